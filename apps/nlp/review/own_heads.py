"""Refitting an institution's heads to its corrections and ratings. Only consenting responses are learnt from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from uuid import UUID

import numpy as np
from django.db.models import Q, QuerySet

from apps.jobs import queue
from apps.jobs.registry import Progress
from apps.surveys.models import Answer, Question
from apps.surveys.ratings import Counts

from .. import library
from ..analysis import inputs, sentence_rows
from ..backlog import REFIT
from ..engine.first_pass import encode_masked
from ..engine.labels import refit as engine
from ..engine.points import corrections as point_corrections
from ..engine.points.clause_rows import InContext
from ..engine.records import Reading, Vectors
from ..models import Correction, FittedHeads, Sentence
from ..sentences import cleared, used

CONSENTING = Q(answer__response__consent=True)


def _readings(rows: QuerySet[Sentence]) -> list[tuple[Sentence, Reading]]:
    """What earlier models analysed is encoded here, since it may wait long to be analysed again."""
    sentences = list(rows)
    earlier = [row for row in sentences if sentence_rows.by_earlier_models(row)]
    encoded = encode_masked([(row.masked, row.language) for row in earlier]) if earlier else []
    fresh = {row.pk: Reading({}, each.vector, each.clauses) for row, each in zip(earlier, encoded, strict=True)}
    return [(row, fresh.get(row.pk) or sentence_rows.reading(row)) for row in sentences]


def _corrections() -> list[engine.Correction]:
    given = defaultdict(list)
    for correction in Correction.objects.filter(field__in=engine.HEADS):
        given[correction.answer_id].append(correction)
    found = []
    rows = cleared().defer(None).filter(CONSENTING, answer__in=given).select_related("answer__question")
    for sentence, reading in _readings(rows):
        answer = sentence.answer
        if labels := {c.field: c.value for c in given[answer.pk] if c.overlaps(sentence.start, sentence.end)}:
            vector, purpose = reading.vector, answer.question.purpose
            found.append(engine.Correction(vector, sentence.masked, purpose, answer.response_id.hex, **labels))
    return found


def _corrected_points() -> list[point_corrections.Corrected]:
    given = defaultdict(list)
    for correction in Correction.objects.filter(CONSENTING, field="points"):
        given[correction.answer_id].append(correction)
    found = []
    last: dict[UUID, Vectors | None] = {}
    readable = set(cleared().filter(answer__in=given).values_list("pk", flat=True))
    rows = Sentence.objects.filter(answer__in=given).select_related("answer__question").order_by("answer", "start")
    for sentence, reading in _readings(rows):
        answer = sentence.answer
        own = [each.value for each in given[answer.pk] if each.overlaps(sentence.start, sentence.end)]
        if own and sentence.pk in readable:
            seen = InContext(reading.vector, reading.clauses, answer.question.purpose, last.get(answer.pk))
            found.append(point_corrections.Corrected(seen, sentence.masked, own[-1], answer.response_id.hex))
        last[answer.pk] = reading.vector if sentence.pk in readable else None
    return found


def _rated() -> list[engine.RatedComment]:
    overall = Question.objects.filter(overall=True, kind=Question.Kind.RATING).exclude(
        direction=Question.Direction.NONE
    )
    scales = {question.questionnaire_id: question for question in overall}
    answers = Answer.objects.filter(
        response__consent=True, response__lone="", question__purpose="general", question__questionnaire__in=scales
    )
    ratings: dict[UUID, tuple[float, UUID]] = {}
    for pk, form, response, given in answers.order_by("pk").values_list(
        "pk", "question__questionnaire", "response", "response__ratings"
    )[: engine.MOST_RATED]:
        scale = scales[form]
        if point := given.get(str(scale.number)):
            counts = Counts.of({str(point): 1}, scale.points or 0).best_last(scale.direction).points
            ratings[pk] = (counts.index(1) / (len(counts) - 1), response)
    said: dict[UUID, list[tuple[Vectors, str]]] = defaultdict(list)
    for sentence, reading in _readings(used().defer(None).filter(CONSENTING, answer__in=ratings).order_by("start")):
        said[sentence.answer_id].append((reading.vector, sentence.masked))
    return [
        engine.RatedComment(
            np.array([v for v, _ in own]), [t for _, t in own], "general", ratings[pk][0], ratings[pk][1].hex
        )
        for pk, own in said.items()
    ]


def to_relearn() -> bool:
    """Whether heads were adopted under earlier models, and nothing was tried under the present ones."""
    fitted = FittedHeads.objects.all()
    return fitted.filter(adopted=True).exists() and not fitted.filter(fitted_on=inputs.shipped_models()).exists()


def plan_relearning() -> bool:
    """Queue a refit if an upgrade calls for one, and say so. One that failed is left to the unit."""
    if not to_relearn() or inputs.shipped_models() in queue.failed_items(REFIT):
        return False
    queue.enqueue(REFIT, items=[inputs.shipped_models()])
    return True


def refit(progress: Progress, items: Sequence[str] = ()) -> None:
    """`items` only tells the job that an upgrade asked for from the unit's."""
    heads = inputs.load_heads(inputs.heads_in_use())
    progress(0, 1)
    labels = engine.refit(heads, _corrections(), _rated())
    points = point_corrections.refit(labels.heads, library.own_points(), _corrected_points())
    result = engine.Refit(points.heads, labels.scores | points.scores)
    progress(1, 1)
    FittedHeads.objects.create(
        weights=result.heads.to_bytes() if result.adopt else b"",
        scores={head: asdict(score) for head, score in result.scores.items()},
        shortfalls={head: asdict(one) for head, one in (labels.shortfalls | points.shortfalls).items()},
        adopted=result.adopt,
        fitted_on=inputs.shipped_models(),
    )
