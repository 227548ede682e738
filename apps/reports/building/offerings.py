"""Building the class and module reports of offerings, one for each audience."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Q

from apps.jobs import queue
from apps.jobs.registry import Progress
from apps.nlp import cleared, waiting
from apps.surveys import cells as cutting
from apps.surveys.gate import Audience
from apps.surveys.models import Cell, Class, Offering, Question, Response, Teaching

from .. import reading
from ..documents.compose import Composer
from ..documents.format import heading
from ..documents.material import Material, Options
from ..models import Report
from ..written.attaching import Attacher
from . import loading, saving, stamps
from .audiences import Reader
from .kinds import BUILD

# An offering weighs its responses and a little more; a job builds about this much.
JOB_WEIGHT = 3000


@dataclass(frozen=True)
class Share:
    """A class's responses within one cell: all of them, unless the class is too small to be a cell itself."""

    cell: Cell
    size: int
    histogram: cutting.Histogram


@dataclass(frozen=True)
class Subject:
    offering: Offering
    cells: list[Cell]
    comments: list[loading.Placed]
    # For each class, its shares of the cells that it does not have to itself.
    shares: dict[UUID, list[Share]]
    questions: dict[UUID, list[Question]]


def plan() -> bool:
    offerings = Offering.objects.all()
    due = stamps.outdated_offerings(offerings) - set(waiting.for_analysis(offerings))
    due -= set(map(UUID, queue.failed_items(BUILD)))
    sizes = dict(Response.objects.values_list("class_group__offering").annotate(Count("pk"))) if due else {}
    return queue.enqueue_items(BUILD, ((pk.hex, 20 + sizes.get(pk, 0)) for pk in sorted(due)), limit=JOB_WEIGHT)


def build(progress: Progress, items: Sequence[str]) -> None:
    offerings = Offering.objects.filter(pk__in=items)
    before, redactions, options = stamps.of_offerings(offerings), cleared.redactions(), loading.options()
    # A draft is kept only where it differs from the issued version, so that must first lose what was hidden since.
    reading.check_all(offering__in=items, state=Report.State.ISSUED)
    documents = {}
    for done, subject in enumerate(load(items)):
        progress(done, len(items))
        documents[subject.offering.pk] = list(reports(subject, options))
    with transaction.atomic():
        list(offerings.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        # What changed meanwhile is left for the next build.
        current = {pk: stamp for pk, stamp in stamps.of_offerings(offerings).items() if before.get(pk) == stamp}
        built = [item for pk in current for item in documents[pk]]
        saving.save_drafts(Report.objects.filter(offering__in=list(current)), built, redactions=redactions)
        stamps.record({pk.hex: stamp for pk, stamp in current.items()})
        queue.enqueue(queue.REFRESH)


def load(keys: Sequence[str], *, comments: bool = True) -> list[Subject]:
    offerings = Offering.objects.filter(pk__in=keys).select_related("module", "term__year")
    cells = {cell.pk: cell for cell in Cell.objects.filter(offering__in=keys)}
    questions = loading.questions_by_survey(cells.values())
    subjects = {
        offering.pk: Subject(offering, [], [], defaultdict(list), questions)
        for offering in offerings.prefetch_related("classes__teachings__tutor")
    }
    for cell in cells.values():
        subjects[cell.offering_id].cells.append(cell)
    for placed in loading.comments(Q(offering__in=keys, withdrawn_at=None)) if comments else ():
        if placed.cell in cells:
            subjects[cells[placed.cell].offering_id].comments.append(placed)
    small = defaultdict(list)
    shared = Response.objects.filter(cell__in=[pk for pk, cell in cells.items() if not cell.class_group_id])
    for pk, class_id, *row in shared.values_list("cell", "class_group", "lone", "ratings"):
        small[cells[pk], class_id].append(row)
    for (cell, class_id), rows in small.items():
        lone, ratings = zip(*rows, strict=True)
        share = Share(cell, cutting.headcount(lone), cutting.histogram(ratings))
        subjects[cell.offering_id].shares[class_id].append(share)
    return list(subjects.values())


def reports(subject: Subject, options: Options, *, archive: bool = False) -> Iterator[saving.Built]:
    """Every report of an offering or, for an archive, those for outside the unit with their comments closed."""
    builder = _Builder(subject, Composer(options), Attacher(subject.offering.pk.hex), archive)
    everything = [Share(cell, cell.size, cell.histogram) for cell in subject.cells]
    for audience in (Audience.UNIT, Audience.DIRECTOR, Audience.COLLEAGUES):
        yield from builder.report(Reader(audience), everything, None)
    for group in subject.offering.classes.all():
        own = [share for share in everything if share.cell.class_group_id == group.pk] + subject.shares[group.pk]
        tutors = [Reader(Audience.TUTOR, teaching.tutor_id) for teaching in _confirmed(group)]
        for reader in (Reader(Audience.UNIT), Reader(Audience.DIRECTOR), *tutors):
            yield from builder.report(reader, own, group)


def _confirmed(group: Class) -> list[Teaching]:
    return [teaching for teaching in group.teachings.all() if teaching.status == Teaching.Status.CONFIRMED]


@dataclass(frozen=True)
class _Builder:
    subject: Subject
    composer: Composer
    attacher: Attacher
    archive: bool

    def report(self, reader: Reader, shares: list[Share], group: Class | None) -> Iterator[saving.Built]:
        shown = [share for share in shares if _shows(reader, share.cell, group)]
        if not shown or (self.archive and reader.audience == Audience.UNIT):
            return
        offering = self.subject.offering
        top = heading(
            Report.Scope.CLASS if group else Report.Scope.MODULE,
            reader.audience,
            str(offering.module),
            term=offering.term.name,
            year=offering.term.year.name,
            module={"code": offering.module.code, "name": offering.module.name},
            comments_closed=self.archive,
        )
        if group:
            top |= {"class": group.code, "tutors": sorted(teaching.tutor.name for teaching in _confirmed(group))}
        material = self._material(
            reader, shown, group, left_out=sum(s.size for s in shares) - sum(s.size for s in shown)
        )
        document, sources = self.composer.compose(top, material, every_comment=True)
        self.attacher.attach(document, sources)
        where = {"term": offering.term, "offering": offering, "class_group": group, "tutor_id": reader.tutor}
        yield saving.built(document, sources, (share.cell.pk for share in shown), **where)

    def _material(self, reader: Reader, shown: list[Share], group: Class | None, left_out: int) -> Material:
        cells = {share.cell.pk for share in shown}
        surveys = {
            share.cell.survey_id: reader.questions(self.subject.questions[share.cell.survey_id]) for share in shown
        }
        questions = {q for own in surveys.values() for q in own if not self.archive or q.kind == Question.Kind.RATING}
        names = {teaching.tutor_id.hex: teaching.tutor.name for teaching in group.teachings.all()} if group else None
        tallies = (t for s in shown for t in loading.tallies(s.histogram, s.size, surveys[s.cell.survey_id]))
        placed = (p for p in self.subject.comments if p.cell in cells and (not group or p.class_id == group.pk))
        enrolments = [own.enrolment for own in ([group] if group else self.subject.offering.classes.all())]
        return Material(
            questions=loading.in_order(questions),
            responses=sum(share.size for share in shown),
            tallies=reader.tallies(tallies, names),
            comments=reader.comments(placed),
            enrolled=None if None in enrolments else sum(filter(None, enrolments)) * len(surveys),
            left_out=left_out,
        )


def _shows(reader: Reader, cell: Cell, group: Class | None) -> bool:
    if cell.withdrawn_at:
        return False
    if reader.audience == Audience.UNIT:
        return True
    return cell.kind == Cell.Kind.CLASS if group else cell.kind != Cell.Kind.REMAINDER
