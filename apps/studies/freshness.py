"""Whether running an analysis again would change its findings. It is judged within what the reader may see."""

from collections.abc import Sequence
from uuid import UUID

from apps.accounts.access import Access

from .drivers import selection as drivers
from .models import DriverAnalysis, TopicStudy
from .runs import Analysis
from .topics import selection as topics


def outdated(access: Access, analyses: Sequence[Analysis]) -> set[UUID]:
    """The keys of those that are. The sentences behind them are read once, however many share them."""
    finished = [one for one in analyses if one.finished_at]
    found: set[UUID] = set()
    if studies := [one for one in finished if isinstance(one, TopicStudy)]:
        found |= topics.changed(access, studies)
    if others := [one for one in finished if isinstance(one, DriverAnalysis)]:
        found |= drivers.changed(access, others)
    return found
