"""Refitting an institution's heads to its corrections and ratings. Only consenting responses are learnt from."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Q

from apps.jobs.registry import Progress
from apps.surveys.models import Answer, Question
from apps.surveys.ratings import Counts

from ..analysis import inputs, sentence_rows
from ..engine.labels import refit as engine
from ..engine.labels.heads import Heads
from ..engine.points import corrections as point_corrections
from ..engine.points.clause_rows import InContext
from ..models import Correction, FittedHeads, Sentence
from ..sentences import cleared, used

CONSENTING = Q(answer__response__consent=True)


def _corrections() -> list[engine.Correction]:
    given = defaultdict(list)
    for correction in Correction.objects.filter(field__in=engine.HEADS):
        given[correction.answer_id].append(correction)
    found = []
    for sentence in cleared().filter(CONSENTING, answer__in=given).select_related("answer__question"):
        answer = sentence.answer
        if labels := {c.field: c.value for c in given[answer.pk] if c.overlaps(sentence.start, sentence.end)}:
            vector, purpose = sentence_rows.vector(sentence.vector), answer.question.purpose
            found.append(engine.Correction(vector, sentence.masked, purpose, answer.response_id.hex, **labels))
    return found


def _corrected_points() -> list[point_corrections.Corrected]:
    given = defaultdict(list)
    for correction in Correction.objects.filter(CONSENTING, field="points"):
        given[correction.answer_id].append(correction)
    found, last = [], None
    for sentence in (
        Sentence.objects.filter(answer__in=given).select_related("answer__question").order_by("answer", "start")
    ):
        answer, reading = sentence.answer, sentence_rows.reading(sentence)
        before = sentence_rows.vector(last.vector) if last and last.answer_id == answer.pk else None
        own = [each.value for each in given[answer.pk] if each.overlaps(sentence.start, sentence.end)]
        if own and sentence.state == Sentence.State.CLEAR:
            seen = InContext(reading.vector, reading.clauses, answer.question.purpose, before)
            found.append(point_corrections.Corrected(seen, sentence.masked, own[-1], answer.response_id.hex))
        last = sentence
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
    said: dict[UUID, list[Any]] = defaultdict(list)
    rows = used().filter(CONSENTING, answer__in=ratings).order_by("start")
    for answer, vector, text in rows.values_list("answer", "vector", "masked"):
        said[answer].append((sentence_rows.vector(vector), text))
    return [
        engine.RatedComment(
            np.array([v for v, _ in own]), [t for _, t in own], "general", ratings[pk][0], ratings[pk][1].hex
        )
        for pk, own in said.items()
    ]


def refit(progress: Progress) -> None:
    in_use = FittedHeads.objects.filter(adopted=True).order_by("created_at").last()
    heads = Heads.from_bytes(bytes(in_use.weights)) if in_use else Heads.shipped()
    progress(0, 1)
    labels = engine.refit(heads, _corrections(), _rated())
    points = point_corrections.refit(labels.heads, inputs.own_points(), _corrected_points())
    result = engine.Refit(points.heads, labels.scores | points.scores)
    progress(1, 1)
    FittedHeads.objects.create(
        weights=result.heads.to_bytes() if result.adopt else b"",
        scores={head: asdict(score) for head, score in result.scores.items()},
        adopted=result.adopt,
    )
