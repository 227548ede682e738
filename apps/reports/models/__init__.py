from . import actions, replies
from .reports import Announcement, Benchmark, Build, CachedPdf, Report
from .writings import ModelReply, Writing

__all__ = ["Announcement", "Benchmark", "Build", "CachedPdf", "ModelReply", "Report", "Writing", "actions", "replies"]
