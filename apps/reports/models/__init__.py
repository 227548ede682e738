# ruff: noqa: F401
from .feedback import Action, Complaint, Reply
from .reports import Announcement, Benchmark, Build, CachedPdf, Report
from .writings import ModelReply, Writing
