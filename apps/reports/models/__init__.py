from . import actions, replies, writings
from .reports import Benchmark, Build, CachedPdf, Report

__all__ = ["Benchmark", "Build", "CachedPdf", "Report", "actions", "replies", "writings"]
