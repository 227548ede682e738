"""Building the class and module reports of offerings, one for each audience."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Count, QuerySet

from apps.jobs import queue
from apps.jobs.registry import Progress
from apps.nlp import backlog
from apps.nlp.analysis import inputs, upgrade
from apps.nlp.sentences import redaction_count
from apps.surveys import cells as cutting
from apps.surveys.gate import Audience
from apps.surveys.models import Offering, Response

from ..job_kinds import BUILD
from ..models import Report
from . import from_cells, outlines, redaction, stamps, versions
from .class_builder import Builder
from .class_drafts import drafts, load
from .material import Options

# An offering weighs its responses and a little more; a job builds about this much.
JOB_WEIGHT = 3000


def plan(offerings: QuerySet[Offering]) -> dict[UUID, str]:
    """Queue those that are out of date. Gives the stamps of them all, on which those of the totals rest."""
    # Before any stamp is taken, since the library of points is part of it.
    inputs.install_defaults()
    present = stamps.of_offerings(offerings)
    due = stamps.outdated_offerings(present) - set(backlog.for_analysis(offerings))
    due -= set(map(UUID, queue.failed_items(BUILD)))
    due -= upgrade.offerings_behind(offerings.filter(pk__in=due))
    ahead = outlines.offerings_ahead(offerings.filter(pk__in=due)) if due else {}
    responses = Response.objects.filter(class_group__offering__in=list(ahead))
    sizes = dict(responses.values_list("class_group__offering").annotate(Count("pk")))
    queue.enqueue_items(BUILD, ((pk.hex, 20 + sizes.get(pk, 0)) for pk in sorted(due)), limit=JOB_WEIGHT)
    return present


def build(progress: Progress, items: Sequence[str]) -> None:
    # The job may have been queued before an upgrade.
    behind = upgrade.offerings_behind(Offering.objects.filter(pk__in=items))
    keys = [key for key in map(UUID, items) if key not in behind]
    offerings = Offering.objects.filter(pk__in=keys)
    before, redactions, ahead = stamps.of_offerings(offerings), redaction_count(), outlines.offerings_ahead(offerings)
    options = from_cells.options() if ahead else None
    # A draft is kept only where it differs from the issued version, so that must first lose what was hidden since.
    redaction.check_all(offering__in=keys, state=Report.State.ISSUED)
    documents = {}
    for done, subject in enumerate(load(keys, with_comments=ahead)):
        progress(done, len(keys))
        builder, audiences = options and Builder(subject, options), ahead.get(subject.offering.pk, ())
        documents[subject.offering.pk] = [
            builder.report(draft) if builder and draft.reader.audience in audiences else draft.outline()
            for draft in drafts(subject)
        ]
    with transaction.atomic():
        cutting.lock_all(offerings)
        # What changed meanwhile is left for the next build, and what another has built is left as it is.
        now = stamps.of_offerings(offerings)
        current = [pk for pk in stamps.outdated_offerings(now) if before.get(pk) == now[pk]]
        built = [item for pk in current for item in documents[pk]]
        versions.save_drafts(Report.objects.filter(offering__in=current), built, redactions=redactions)
        stamps.record({pk.hex: now[pk] for pk in current})
        queue.enqueue(queue.REFRESH)


def fill_in(keys: Collection[UUID], options: Options, *, archive: bool = False) -> None:
    """Compose these offerings' drafts for outside the unit; for an archive, with their comments closed.

    Call it with the offerings locked.
    """
    redactions, built = redaction_count(), []
    for subject in load(keys, with_comments=() if archive else keys):
        builder = Builder(subject, options, archive=archive)
        built += [builder.report(draft) for draft in drafts(subject) if draft.reader.audience != Audience.UNIT]
    versions.save_drafts(Report.outward(offering__in=keys), built, redactions=redactions)


def composed(outline: Report) -> versions.Built | None:
    """What an outline stands for, unless its offering no longer has such a report."""
    assert outline.offering_id
    cells = set(outline.cells.values_list("pk", flat=True))
    for subject in load([outline.offering_id], with_comments=[outline.offering_id]):
        for draft in drafts(subject):
            if draft.outline().report.series == outline.series and draft.cells == cells:
                return Builder(subject, from_cells.options()).report(draft)
    return None
