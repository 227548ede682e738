"""Building a term's programme and institution reports.

The unit's follow all the data. The directors' are built from released cells and approved text alone, and are issued
as they are built.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from apps.accounts.digests import digest
from apps.accounts.models import current_institution
from apps.jobs import queue
from apps.jobs.registry import Progress
from apps.nlp.analysis import upgrade
from apps.nlp.sentences import redaction_count
from apps.surveys import enrolment, gate
from apps.surveys.gate import Audience
from apps.surveys.models import Cell, Class, Module, Offering, Programme, Question, Term

from ..job_kinds import BUILD_TOTALS
from ..models import Build, Report
from . import from_cells, outlines, stamps, versions
from .audiences import Reader
from .compose import Composer
from .format import FORMAT, heading
from .material import Document, Material
from .written_text import Attacher, subject_of

INSTITUTION = "all"
# The reports of terms with so few are short work.
FEW_RESPONSES = 3000
LONG_BUILD = timedelta(seconds=10)


class Subject(NamedTuple):
    audience: str
    term: str
    programme: str

    @classmethod
    def parse(cls, text: str) -> "Subject":
        return cls(*text.split(":"))

    def __str__(self) -> str:
        return ":".join(self)

    def offerings(self) -> QuerySet[Offering]:
        of_term = Offering.objects.filter(term=UUID(self.term))
        if self.programme == INSTITUTION:
            return of_term
        return of_term.filter(module__in=Module.objects.filter(programmes=UUID(self.programme)))

    def cells(self, *, comments: bool = False) -> Q:
        return _shown(self.audience, comments=comments) & Q(offering__in=self.offerings())

    def is_behind(self) -> bool:
        """Whether it has comments that earlier models analysed."""
        return upgrade.cells_behind().filter(self.cells(comments=True)).exists()


def _shown(audience: str, *, comments: bool) -> Q:
    return Q(withdrawn_at=None) if audience == Audience.UNIT else gate.released(comments=comments)


def _stamps(offerings: QuerySet[Offering], own: Mapping[UUID, str]) -> dict[str, str]:
    """Those of the totals, from the offerings' `own`."""
    parts: dict[str, list[str]] = defaultdict(list)
    writings = stamps.of_writings()
    released: dict[UUID, list[str]] = defaultdict(list)
    # Choosing a language model has the directors' text written, for the unit to check.
    writer = list(filter(None, [current_institution().language_model]))
    # With the revision, since these reports count sentences that they do not hold, and one may have been withheld.
    for offering, *cell in Cell.objects.filter(gate.released(), offering__in=offerings).values_list(
        "offering", "pk", "comments_open", "offering__approved_at", "offering__revision"
    ):
        released[offering] += [repr(cell), *writer]
    for offering, term, programme, name in offerings.values_list(
        "pk", "term", "module__programmes", "module__programmes__name"
    ):
        if offering in own:
            parts[str(Subject(Audience.UNIT, term.hex, INSTITUTION))].append(own[offering])
            if programme:
                parts[str(Subject(Audience.UNIT, term.hex, programme.hex))] += [own[offering], name]
                parts[str(Subject(Audience.DIRECTOR, term.hex, programme.hex))] += released[offering]
    return {subject: digest(FORMAT, sorted(set(marks)), writings[subject]) for subject, marks in parts.items()}


def plan(own: Mapping[UUID, str]) -> None:
    """`own` has the stamp of every offering."""
    resting = Build.objects.filter(rest_until__gt=timezone.now()).values_list("subject", flat=True)
    due = set(stamps.outdated(_stamps(Offering.objects.all(), own))) - {*resting, *queue.failed_items(BUILD_TOTALS)}
    if due and upgrade.cells_behind().exists():
        due = {subject for subject in due if not Subject.parse(subject).is_behind()}
    # The institution's report takes longest, so it starts first and other workers do the programmes beside it.
    widest_first = sorted(due, key=lambda subject: (not subject.endswith(INSTITUTION), subject))
    cells = Cell.objects.filter(offering__term__in={Subject.parse(subject).term for subject in due})
    short = cells.aggregate(responses=Sum("size", default=0))["responses"] <= FEW_RESPONSES
    queue.enqueue_items(BUILD_TOTALS, ((subject, 1) for subject in widest_first), limit=1, short=short)


def build(progress: Progress, items: Sequence[str]) -> None:
    for done, item in enumerate(items):
        progress(done, len(items))
        _build(Subject.parse(item))


def _build(subject: Subject) -> None:
    started, redactions = time.monotonic(), redaction_count()
    stamp = _stamps(subject.offerings(), stamps.of_offerings(subject.offerings())).get(str(subject))
    if stamp is None or not stamps.outdated({str(subject): stamp}) or subject.is_behind():
        return
    term = Term.objects.select_related("year").get(pk=subject.term)
    programme = None if subject.programme == INSTITUTION else Programme.objects.get(pk=subject.programme)
    cells = list(Cell.objects.filter(subject.cells()))
    make = _report if outlines.total_ahead(subject.audience, Cell.objects.filter(subject.cells())) else _outline
    documents = [make(subject, term, programme, cells)] if cells else []
    took = timedelta(seconds=time.monotonic() - started)
    existing = Report.objects.filter(term=term, programme=programme, offering=None, audience=subject.audience)
    with transaction.atomic():
        if Cell.objects.filter(subject.cells()).filter(pk__in=[cell.pk for cell in cells]).count() != len(cells):
            queue.enqueue(queue.REFRESH)
            return
        versions.save_drafts(existing, documents, redactions=redactions)
        for_unit = subject.audience == Audience.UNIT
        if not for_unit:
            versions.issue(existing, announce=False)
        rest = timezone.now() + 10 * took if for_unit and took > LONG_BUILD else None
        stamps.record({str(subject): stamp}, rest_until=rest)


def composed(outline: Report) -> versions.Built:
    """What an outline stands for."""
    subject = Subject.parse(subject_of(outline))
    return _report(subject, outline.term, outline.programme, list(outline.cells.all()))


def _heading(subject: Subject, term: Term, programme: Programme | None) -> Document:
    scope = Report.Scope.PROGRAMME if programme else Report.Scope.INSTITUTION
    title = programme.name if programme else current_institution().name
    return heading(scope, subject.audience, title, term=term.name, year=term.year.name)


def _outline(subject: Subject, term: Term, programme: Programme | None, cells: list[Cell]) -> versions.Built:
    return versions.outline(_heading(subject, term, programme), (c.pk for c in cells), term=term, programme=programme)


def _report(subject: Subject, term: Term, programme: Programme | None, cells: list[Cell]) -> versions.Built:
    reader, surveys = Reader(subject.audience), from_cells.questions_by_survey(cells)
    keys, covered = {cell.pk for cell in cells}, {cell.offering_id for cell in cells}
    closed = subject.audience != Audience.UNIT and not any(cell.comments_open for cell in cells)
    questions = {q for own in surveys.values() for q in own if not closed or q.kind != Question.Kind.OPEN}
    tallies = (t for cell in cells for t in from_cells.tallies(cell.histogram, cell.size, surveys[cell.survey_id]))
    sizes = Cell.objects.filter(offering__in=subject.offerings()).values_list("offering").annotate(Sum("size"))
    responses = sum(cell.size for cell in cells)
    placed = from_cells.comments(subject.cells(comments=True), as_approved=subject.audience != Audience.UNIT)
    enrolled = enrolment.by_offering(Class.objects.filter(offering__in=subject.offerings()))
    surveyed = Counter(offering for offering, _ in {(cell.offering_id, cell.survey_id) for cell in cells})
    possible = sum(enrolled[pk].possible(n) for pk, n in surveyed.items()) if covered <= enrolled.keys() else None
    everything = Material(
        questions=from_cells.in_order(questions),
        responses=responses,
        tallies=list(tallies),
        enrolled=possible,
        several_forms=possible is not None and possible > sum(enrolled[pk].students for pk in covered),
        left_out=sum(size for offering, size in sizes if offering in covered) - responses,
    )
    material = reader.material(everything, (item for item in placed if item.cell in keys))
    coverage = {"offerings": len(covered), "of": subject.offerings().count()}
    top = _heading(subject, term, programme) | {"coverage": coverage, "comments_closed": closed}
    document, sources = Composer(from_cells.options()).compose(top, material, every_comment=False)
    Attacher(str(subject)).attach(document, sources, keys)
    return versions.built(document, sources, keys, term=term, programme=programme)
