"""The classes of an analysis of satisfaction: whole cells with their ratings, within what its reader may see."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from scipy.cluster.hierarchy import DisjointSet

from apps.accounts.access import Access
from apps.accounts.models import Role, current_institution
from apps.nlp.engine.drivers.classes import Satisfaction
from apps.nlp.models import Sentence
from apps.nlp.sentences import APPROVED_TEXT, used
from apps.surveys import gate
from apps.surveys.models import Answer, Cell, Module, Question, Survey
from apps.surveys.ratings import Counts, answered, letter, pool

from ..digests import Tally, digest, tallies
from ..models import DriverAnalysis

LEAST_RATINGS = LEAST_SENTENCES = 3
READ = ("language", "masked", "terms", "sentiment", "emotions", "moods")


@dataclass(frozen=True)
class Selection:
    """`whole` leaves out of `cells` those that are too small, and `ratings` those of the rest that too few rated."""

    cells: QuerySet[Cell]
    whole: list[Cell]
    ratings: dict[UUID, Satisfaction]

    def read(self) -> str:
        """A digest of all that a run would model, or that has yet to be analysed."""
        waiting = Answer.objects.filter(response__cell__in=self.cells, analysed="", sentences=None)
        rated = sum(cell in self.ratings for cell in waiting.values_list("response__cell", flat=True))
        return digest([self._digest(used(self.cells), *READ), rated])

    def approved(self) -> str:
        """A digest of as much of it as directors may read."""
        return self._digest(used(self.cells).exclude(approved_text=""), APPROVED_TEXT)

    def compared(self, sentences: QuerySet[Sentence], *fields: Any) -> dict[UUID, Tally]:
        said = tallies(sentences, "answer__response__cell", *fields)
        return {cell: said[cell] for cell in self.ratings if cell in said and said[cell].sentences >= LEAST_SENTENCES}

    def _digest(self, sentences: QuerySet[Sentence], *fields: Any) -> str:
        said = self.compared(sentences, *fields)
        rated = [(cell, self.ratings[cell.pk]) for cell in self.whole if cell.pk in said]
        modules = [rating.module for _cell, rating in rated]
        # Only which classes share a module matters, not its code.
        first = {module: place for place, module in reversed([*enumerate(modules)])}
        return digest(
            [(cell.members, said[cell.pk], round(one.rating, 9), one.quality, first[one.module]) for cell, one in rated]
        )


def select(access: Access, analysis: DriverAnalysis) -> Selection:
    cells = _cells(access, analysis)
    whole = list(cells.exclude(kind=Cell.Kind.REMAINDER).select_related("survey", "offering").order_by("members"))
    ratings = _ratings(whole, overall=analysis.options["rating"] == "overall")
    modules = zip(whole, _modules(whole), strict=True)
    return Selection(
        cells,
        whole,
        {cell.pk: replace(ratings[cell.pk], module=module) for cell, module in modules if cell.pk in ratings},
    )


def changed(access: Access, analysis: DriverAnalysis) -> bool:
    """A director is not told of text that awaits approval, or of cells that are not released."""
    found = select(access, analysis)
    sentences = used(found.cells)
    unapproved = not access.has(Role.UNIT) and sentences.filter(approved_text__isnull=False).exists()
    if analysis.inputs is None:
        readable = sentences.exclude(approved_text="") if unapproved else sentences
        return {*map(str, found.compared(readable))} != analysis.cells.keys()
    if found.read() == analysis.inputs["read"]:
        return False
    return not unapproved or found.approved() != analysis.inputs["approved"]


def _cells(access: Access, analysis: DriverAnalysis) -> QuerySet[Cell]:
    cells = gate.cells(access, analysis.audience, comments=True).filter(survey__audience=Survey.Audience.STUDENTS)
    if analysis.audience == gate.Audience.DIRECTOR:
        cells = cells.filter(gate.released(comments=True))
    if analysis.programme_id:
        cells = cells.filter(offering__module__programmes=analysis.programme_id)
    if years := analysis.options["years"]:
        cells = cells.filter(offering__term__year__in=years)
    return cells


def _modules(cells: Sequence[Cell]) -> list[str]:
    """Each cell's module. A renamed module is still the same one, so it goes by the first of its codes."""
    codes = dict(Module.objects.values_list("pk", "code"))
    same = DisjointSet(codes)
    for new, earlier in gate.predecessors().items():
        for old in earlier:
            same.merge(new, old)
    return [min(codes[key] for key in same.subset(cell.offering.module_id)) for cell in cells]


def _ratings(cells: Sequence[Cell], *, overall: bool) -> dict[UUID, Satisfaction]:
    questions = Question.objects.filter(kind=Question.Kind.RATING).exclude(direction=Question.Direction.NONE)
    asked: dict[UUID, dict[int, Question]] = defaultdict(dict)
    for question in questions.filter(overall=True) if overall else questions:
        asked[question.questionnaire_id][question.number] = question
    ratings = {}
    for cell in cells:
        given = [counts for _question, counts in answered(cell.histogram, asked[cell.survey.questionnaire_id])]
        if any(counts.n >= LEAST_RATINGS for counts in given):
            ratings[cell.pk] = satisfaction(given)
    return ratings


def satisfaction(given: Sequence[Counts]) -> Satisfaction:
    """Scales of one length are pooled, whatever their numbers. Different scales count by their numbers of answers."""
    lengths = sorted({len(counts.points) for counts in given if counts.n})
    pools = [pool([(Counts(one.points) for one in given if len(one.points) == length)]).counts for length in lengths]
    figures = np.array([(one.mean, one.positiveness, one.strength) for one in pools], dtype=float)
    figures[:, 0] = (figures[:, 0] - 1) / (np.array(lengths) - 1)
    answers = np.array([one.n for one in pools])
    rating, positiveness, strength = (answers / answers.sum() @ figures).tolist()
    institution = current_institution()
    bounds, strength_bound = institution.positiveness_bounds, institution.strength_bound
    return Satisfaction(rating, letter(positiveness, strength, bounds=bounds, strength_bound=strength_bound))
