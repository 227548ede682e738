"""Finding a study or an analysis for a user, and saying where it stands. Every answer comes from the gate."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeVar
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.models import Role
from apps.jobs.models import Job
from apps.surveys import gate
from apps.surveys.models import Cell

from . import runs
from .models import AudienceModel, DriverAnalysis, Result, TopicStudy
from .runs import Analysis

R = TypeVar("R", bound=Result)


class Sight:
    """One user's view, read once for any number of results."""

    def __init__(self, access: Access) -> None:
        self.access = access

    def knows(self, result: Result) -> bool:
        """Whether the result exists for this user.

        A cell leaves the gate when it is cut again or withdrawn. Members of the unit who do not teach its offering
        still know of the result then, so that they can run it again and keep their coding.
        """
        if self.access.has(Role.UNIT):
            return all(result.cells[cell] in self._managed for cell in self._lost(result))
        return (
            isinstance(result, DriverAnalysis)
            and result.audience == gate.Audience.DIRECTOR
            and result.programme_id in self._programmes
            and not self._lost(result)
        )

    def known(self, results: Iterable[R]) -> list[R]:
        return [result for result in results if self.knows(result)]

    def withdrawn(self, result: Result) -> bool:
        """Whether it rests on a withdrawn cell, and so may show nothing."""
        return not self._withdrawn.isdisjoint(result.cells)

    def outdated(self, result: Result) -> bool:
        return bool(self._lost(result))

    def _lost(self, result: Result) -> set[str]:
        return result.cells.keys() - self._cells

    @cached_property
    def _cells(self) -> set[str]:
        return _keys(gate.cells(self.access, gate.Audience.DIRECTOR, comments=True).values_list("pk", flat=True))

    @cached_property
    def _withdrawn(self) -> set[str]:
        return _keys(Cell.objects.exclude(withdrawn_at=None).values_list("pk", flat=True))

    @cached_property
    def _managed(self) -> set[str]:
        return _keys(gate.managed_offerings(self.access).values_list("pk", flat=True))

    @cached_property
    def _programmes(self) -> set[object]:
        return set(gate.directed_programmes(self.access).values_list("pk", flat=True))


def _keys(keys: Iterable[object]) -> set[str]:
    return set(map(str, keys))


def find(sight: Sight, kind: type[R], key: UUID) -> R:
    result = get_object_or_404(kind, pk=key)
    if not sight.knows(result):
        raise Http404
    return result


def audience_model(access: Access, key: UUID, audience: str) -> AudienceModel:
    sight = Sight(access)
    study = find(sight, TopicStudy, key)
    if sight.withdrawn(study):
        raise Http404
    return get_object_or_404(study.audiences.defer("weights"), audience=audience)


def changeable(access: Access, kind: type[Analysis], key: UUID) -> Analysis:
    analysis = find(Sight(access), kind, key)
    if not runs.may_change(access, analysis):
        raise Refusal(_("Only its author or the evaluation unit can change this analysis."))
    return analysis


def standing(sight: Sight, analysis: Analysis) -> dict[str, Any]:
    """What every list, page and API reply says of an analysis. `ready` is whether it has results to show."""
    job, withdrawn = analysis.job, sight.withdrawn(analysis)
    state = Job.State(job.state if job else Job.State.DONE if analysis.finished_at else Job.State.CANCELLED)
    return {
        "id": str(analysis.pk),
        "name": analysis.name,
        "created_at": analysis.created_at,
        "finished_at": analysis.finished_at,
        "state": state.value,
        "state_name": str(state.label),
        "active": state in Job.ACTIVE,
        "percent": job.percent if job else 0,
        "error": job.error if job and state == Job.State.FAILED else "",
        "ready": analysis.finished_at is not None and not withdrawn,
        "outdated": sight.outdated(analysis),
        "withdrawn": withdrawn,
    }


def listing(access: Access, kind: type[Analysis]) -> list[dict[str, Any]]:
    sight = Sight(access)
    analyses: list[Analysis] = list(kind.objects.select_related("job"))
    return [standing(sight, analysis) for analysis in sight.known(analyses)]
