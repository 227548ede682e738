"""Whether running an analysis again would change its findings. It is judged within what the reader may see."""

from functools import cached_property

from django.core.cache import cache
from django.db.models import Max, Sum

from apps.accounts.access import Access
from apps.jobs.models import Job
from apps.nlp.sentences import redaction_count, used
from apps.surveys.models import Answer, Offering

from .digests import digest
from .drivers import selection as drivers
from .models import TopicStudy
from .runs import Analysis
from .topics import selection as topics

# Reading more sentences than this would hold a page up, so the verdict is kept until anything is seen to change.
MANY_SENTENCES = 50_000
KEPT_SECONDS = 900


class Freshness:
    def __init__(self, access: Access) -> None:
        self.access = access

    def outdated(self, analysis: Analysis) -> bool:
        if analysis.finished_at is None:
            return False
        if self._sentences <= MANY_SENTENCES:
            return self._changed(analysis)
        key = digest([analysis.pk, analysis.finished_at, self.access.user.pk, self._sentences, self._marks])
        return bool(cache.get_or_set(f"outdated:{key}", lambda: self._changed(analysis), KEPT_SECONDS))

    def _changed(self, analysis: Analysis) -> bool:
        if isinstance(analysis, TopicStudy):
            return topics.changed(self.access, analysis)
        return drivers.changed(self.access, analysis)

    @cached_property
    def _sentences(self) -> int:
        return used().count()

    @cached_property
    def _marks(self) -> list[object]:
        return [
            self.access.institution.today(),
            redaction_count(),
            Answer.objects.count(),
            Offering.objects.aggregate(Sum("revision"), Max("approved_at")),
            Job.objects.aggregate(Max("finished_at")),
        ]
