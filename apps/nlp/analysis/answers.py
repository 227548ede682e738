"""Analysing the answers that wait, in short chunks that any number of workers can share."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from apps.accounts.digests import digest
from apps.accounts.models import current_institution
from apps.jobs import queue
from apps.jobs.registry import Progress
from apps.surveys import cells
from apps.surveys.models import Answer, Cell, Offering
from apps.surveys.responses import submission

from .. import aspect_names, backlog
from ..backlog import ANALYSE, OFFERING
from ..engine import records
from ..engine.analyser import Analyser
from ..engine.points.library import library
from ..engine.progress import unheard
from ..models import Correction, Decision, Sentence
from ..sentences import approved_answers
from . import basis, chunks, erased_spans, inputs, sentence_rows, states, upgrade
from .chunks import Stored
from .storing import Changes

CHUNK = 1000
J = TypeVar("J", Decision, Correction)


def plan_analysis(offerings: QuerySet[Offering] | None = None) -> UUID | None:
    """Queue a job for each chunk of waiting answers (by default, of all), and give the piece of work, if any."""
    given_up = {item.split("/")[0] for item in queue.failed_items(ANALYSE)}
    waiting = Answer.objects.filter(analysed="").values_list(OFFERING).annotate(Count("pk")).order_by(OFFERING)
    if offerings is not None:
        waiting = waiting.filter(chunks.in_offerings(offerings))
    items = chunks.items((pair for pair in waiting if chunks.subject(pair[0]) not in given_up), CHUNK)
    if items:
        inputs.record_versions(inputs.current(()))
    return queue.enqueue_items(ANALYSE, items, limit=CHUNK)


_last: dict[str, Analyser] = {}
# A worker runs short jobs in a second thread.
_building = threading.Lock()


def analyser(current: inputs.Inputs) -> Analyser:
    """Building one encodes the codebook and indexes the roster, so a worker keeps the one it used last."""
    key = digest(current_institution().pk, current.basis.key, repr(current.points))
    with _building:
        if key not in _last:
            heads = inputs.load_heads(current.heads)
            _last.clear()
            _last[key] = Analyser(current.rules, current.staff, current.codebook, heads, current.points)
        return _last[key]


def asked(answer: Stored, current: inputs.Inputs) -> records.Answer:
    """As the engine knows it, before anything that was stored or decided."""
    if answer.class_id is None:
        return records.Answer(answer.text, answer.purpose)
    tutors, colleagues = current.tutors.get(answer.class_id, ()), current.colleagues.get(answer.class_id, ())
    return records.Answer(answer.text, answer.purpose, tutors=tutors, colleagues=colleagues)


class _Run:
    """A full analysis of some answers, with what people decided about them. It stores nothing."""

    def __init__(self, answers: Sequence[Stored], current: inputs.Inputs, progress: Callable[[float], None]) -> None:
        keys = [answer.pk for answer in answers]
        self.decisions, self.corrections = _judgements(Decision, keys), _judgements(Correction, keys)
        self.before: dict[UUID, list[Sentence]] = defaultdict(list)
        for sentence in Sentence.objects.filter(answer__in=keys).order_by("start"):
            self.before[sentence.answer_id].append(sentence)
        self.confirmed = {pk: upgrade.confirmed_masks(self.before[pk]) for pk in keys}
        results = analyser(current).analyse([self._asked(answer, current) for answer in answers], progress)
        staff_aspects = {aspect.name for aspect in current.codebook if aspect.about_staff}
        points, self.after = library(current.points), {}
        for answer, sentences in zip(answers, results, strict=True):
            rows = self.after[answer.pk] = [sentence_rows.row(answer.pk, one, staff_aspects) for one in sentences]
            earlier = {(row.start, row.end): row for row in self.before[answer.pk]}
            for row in rows:
                if old := earlier.get((row.start, row.end)):
                    erased_spans.carry_over(old, row, answer.text)
                states.correct(row, self.corrections[answer.pk], points)
            states.settle(rows, self.decisions[answer.pk])
        self.changes = Changes(chain(*self.before.values()), chain(*self.after.values()))

    def _asked(self, answer: Stored, current: inputs.Inputs) -> records.Answer:
        overrides = states.overrides([*self.decisions[answer.pk], *self.confirmed[answer.pk]])
        readings = [sentence_rows.reading(sentence) for sentence in self.before[answer.pk] if sentence.reading]
        return replace(asked(answer, current), overrides=overrides, readings=readings)


def would_differ(answers: Sequence[Stored], current: inputs.Inputs) -> set[UUID]:
    """Those of which a new analysis would store something else."""
    sentences = Sentence.objects.filter(answer__in=[answer.pk for answer in answers])
    earlier = set(sentences.exclude(analysed_with=inputs.shipped_models()).values_list("answer", flat=True))
    rest = [answer for answer in answers if answer.pk not in earlier]
    return earlier | _Run(rest, current, unheard).changes.answers if rest else earlier


def analyse(progress: Progress, items: Sequence[str]) -> None:
    answers = list(chunks.answers_of(items, Q(analysed="")))
    current = inputs.current({answer.class_id for answer in answers})
    progress(0, len(answers))
    # Storing them is the last tenth.
    run = _Run(answers, current, lambda share: progress(int(0.9 * share * len(answers)), len(answers)))
    stamps = _stamps(answers, run, current)
    progress(len(answers), len(answers))
    basis.record(current.basis)
    with transaction.atomic():
        untouched = _untouched(answers, run)
        # With an aspect that was renamed or deleted meanwhile, they all keep waiting.
        if not {aspect.name for aspect in current.codebook} <= set(aspect_names.current().values()):
            untouched = {}
        # An approval that began before these answers started to wait has ended once this lock is had.
        offerings = Offering.objects.filter(pk__in=set(untouched.values()))
        cells.lock_all(offerings)
        # Only an offering with a cell whose comments are open can have approved answers.
        released = Cell.objects.filter(offering__in=offerings, comments_open=True).exists()
        changed = run.changes.store(untouched, approved_answers(untouched) if released else ())
        Decision.objects.bulk_create(mask for pk in untouched for mask in run.confirmed[pk])
        chunks.stamp(pair for pair in stamps if pair[0].pk in untouched)
        if any(row.alerts for pk in changed for row in run.after[pk]):
            queue.enqueue(backlog.NOTIFY, urgent=True)
        cells.touch(offering for pk, offering in untouched.items() if pk in changed or not run.before[pk])
    submission.mix_again([pk for pk in untouched if not run.before[pk]])


def _untouched(answers: Sequence[Stored], run: _Run) -> dict[UUID, UUID | None]:
    """Lock the answers, and give the offering of each that nobody has decided on, erased or analysed meanwhile.

    The others keep waiting, or keep that result.
    """
    chunk = [answer.pk for answer in answers]
    locked = Answer.objects.filter(pk__in=chunk).select_for_update().order_by("pk")
    texts = {pk: text for pk, text, stamp in locked.values_list("pk", "text", "analysed") if not stamp}
    decided, corrected = _judgements(Decision, chunk), _judgements(Correction, chunk)
    known = {row.pk for rows in run.before.values() for row in rows}
    stored = Sentence.objects.filter(answer__in=chunk).values_list("pk", "answer")
    redone = {answer for pk, answer in stored if pk not in known}
    return {
        a.pk: a.offering_id
        for a in answers
        if (texts.get(a.pk), decided[a.pk], corrected[a.pk]) == (a.text, run.decisions[a.pk], run.corrections[a.pk])
        and a.pk not in redone
    }


def _judgements(model: type[J], answers: list[UUID]) -> dict[UUID, list[J]]:
    found = defaultdict(list)
    for judgement in model.objects.filter(answer__in=answers).order_by("created_at", "pk"):
        found[judgement.answer_id].append(judgement)
    return found


def _stamps(answers: Sequence[Stored], run: _Run, current: inputs.Inputs) -> list[tuple[Stored, str]]:
    stamp, stamps = cache(current.stamp), []
    for answer in answers:
        languages = {sentence.language for sentence in run.after[answer.pk]}
        language = languages.pop() if len(languages) == 1 else ""
        stamps.append((answer._replace(language=language), stamp(answer.class_id, language, answer.purpose)))
    return stamps
