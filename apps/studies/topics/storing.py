"""Saves a run's results over the last one's, with all that people have decided, even while it ran."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db import transaction
from django.utils import timezone

from apps.nlp.engine.topics import phrases
from apps.nlp.engine.topics.category_matches import MOST_SAMPLE, sample_size
from apps.surveys.models import Answer

from .. import evidence
from ..models import AudienceModel, Coding, Phrase, TopicStudy
from . import labels
from .reading import Reading

EXAMPLES = 200


class Shown(NamedTuple):
    phrase: phrases.Phrase
    size: int
    tf_idf: float | None


@dataclass
class Outcome:
    """One audience's results. `answers` are in the corpus's order, and `main` has their topics, if any."""

    audience: str
    cells: dict[str, str]
    digest: str | None
    reading: Reading
    fields: dict[str, Any]
    words: set[str] = field(default_factory=set)
    topics: list[dict[str, Any]] = field(default_factory=list)
    phrases: list[Shown] = field(default_factory=list)
    answers: list[UUID] = field(default_factory=list)
    main: list[int] = field(default_factory=list)


@transaction.atomic
def save(study: TopicStudy, outcomes: list[Outcome], *, whole: bool) -> None:
    cells = dict(study.frozen.cells if study.frozen else {} if whole else study.cells)
    inputs = {} if whole else study.inputs
    for outcome in outcomes:
        cells |= outcome.cells
        if inputs is not None:
            inputs = {name: value for name, value in (inputs | {outcome.audience: outcome.digest}).items() if value}
    if not TopicStudy.objects.filter(pk=study.pk).update(cells=cells, inputs=inputs, finished_at=timezone.now()):
        return
    for outcome in outcomes:
        model, _created = AudienceModel.objects.get_or_create(study=study, audience=outcome.audience)
        model.lock()
        frozen = study.frozen if outcome.topics else None
        waiting = {entry["id"] for entry in model.labels_aside}
        labels.carry(model, outcome.topics, frozen.labels if frozen else [""] * len(outcome.topics))
        for entry in model.labels_aside:
            entry["words"] = [pair for pair in entry["words"] if pair[0] in outcome.words]
        if not (outcome.fields["counts"]["chosen"] or model.labels_aside or model.categories):
            model.delete()
            continue
        _set_fit_aside(model, waiting, outcome.reading)
        model.save(update_fields=["topics", "labels", "labels_aside"])
        AudienceModel.objects.filter(pk=model.pk).update(**outcome.fields)
        _replace_phrases(model, outcome, _replace_codings(model, outcome))


def _set_fit_aside(model: AudienceModel, waiting: set[str], reading: Reading) -> None:
    """Keep the fit that more labels wait for, while its text is still read. People may go back to its number."""
    if 2 * sum(entry["id"] in waiting for entry in model.labels_aside) <= len(model.labels_aside):
        model.weights_aside, model.read_aside, model.tuning_aside = model.weights, model.read, model.tuning
    if not (model.labels_aside and reading.holds(model.read_aside)):
        model.weights_aside, model.read_aside, model.tuning_aside = b"", b"", {}
    model.save(update_fields=["weights_aside", "read_aside", "tuning_aside"])


def _replace_codings(model: AudienceModel, outcome: Outcome) -> list[int]:
    """Returns the positions of the sample. What was said of an answer does not depend on the topics, so it stays."""
    coded = dict(model.codings.filter(categories__isnull=False).values_list("answer", "categories"))
    drawn = sample_size(len(outcome.main), MOST_SAMPLE)
    read = enumerate(outcome.answers if outcome.main else ())
    places = {key: position for position, key in read if position < drawn or key in coded}
    rows = [Coding(answer_id=key, position=place, topic=outcome.main[place]) for key, place in places.items()]
    rows += [Coding(answer_id=key) for key in coded if key not in places]
    model.codings.all().delete()
    for first in range(0, len(rows), evidence.BATCH):
        batch = rows[first : first + evidence.BATCH]
        present = set(Answer.objects.filter(pk__in=[row.answer_id for row in batch]).values_list("pk", flat=True))
        for row in batch:
            row.model, row.categories = model, coded.get(row.answer_id)
        Coding.objects.bulk_create(row for row in batch if row.answer_id in present)
    return list(places.values())


def _replace_phrases(model: AudienceModel, outcome: Outcome, sample: list[int]) -> None:
    """A phrase keeps its key, so that links to it hold. One that was judged stays, unseen, in case it comes back."""
    rows = {
        text: Phrase(pk=key, model=model, text=text, size=size, answers=0, fits=fits)
        for key, text, size, fits in model.phrases.values_list("pk", "text", "size", "fits")
    }
    for phrase, size, tf_idf in outcome.phrases:
        row = rows.setdefault(phrase.text, Phrase(model=model, text=phrase.text, size=size))
        row.answers, row.tf_idf = len(phrase.answers), tf_idf
        row.examples = [str(outcome.answers[place]) for place in phrase.answers[:EXAMPLES]]
        row.witnesses = row.examples[: evidence.WITNESSES]
        row.sampled = np.intersect1d(phrase.answers, np.array(sample, dtype=int)).tolist() if size > 1 else []
    model.phrases.all().delete()
    Phrase.objects.bulk_create([row for row in rows.values() if row.answers or row.fits is not None], batch_size=200)
