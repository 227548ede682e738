"""Finding an analysis for a user, and saying where it stands."""

from typing import Any, TypeVar
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.jobs.models import Job
from apps.nlp.models.studies import AudienceModel, Result, TopicStudy
from apps.nlp.studies import starting
from apps.nlp.studies.starting import Analysis
from apps.nlp.studies.visibility import Sight

R = TypeVar("R", bound=Result)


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
    if not starting.may_change(access, analysis):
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
