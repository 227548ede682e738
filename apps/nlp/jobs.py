from apps.jobs.registry import handler

from . import analysis, waiting

handler(waiting.ANALYSE)(analysis.analyse)
