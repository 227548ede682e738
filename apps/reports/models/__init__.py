from .actions import Action
from .replies import Complaint, Reply
from .reports import Announcement, Benchmark, Build, CachedPdf, Report
from .writings import ModelReply, Writing

__all__ = [
    "Action",
    "Announcement",
    "Benchmark",
    "Build",
    "CachedPdf",
    "Complaint",
    "ModelReply",
    "Reply",
    "Report",
    "Writing",
]
