# ruff: noqa: F401
from .feedback import Action, Complaint, Reply
from .reports import Announcement, Benchmark, Build, CachedPdf, Report, taught_alone
from .writings import ModelReply, Ruling, Writing
