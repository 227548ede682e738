# ruff: noqa: F401
from .actions import Action
from .replies import Complaint, Reply
from .reports import Announcement, Benchmark, Build, CachedPdf, Report
from .writings import ModelReply, Writing
