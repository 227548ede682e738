"""Runs a topic study: each audience is prepared, explored, tuned and fitted on its own."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.nlp.engine.topics import lda, phrases, search
from apps.nlp.engine.topics.category_matches import MOST_SAMPLE, sample_size
from apps.nlp.engine.topics.corpus import Corpus, prepare, restrict
from apps.nlp.engine.topics.describe import Description, describe
from apps.nlp.engine.topics.model import TopicModel
from apps.nlp.engine.topics.search import Progress, part
from apps.surveys.models import Answer

from .. import evidence
from ..models import AudienceModel, Coding, Phrase, TopicStudy
from . import selection
from .selection import Selection

LEADING = 25
EXAMPLES = 200


@dataclass
class Outcome:
    """One audience's results, not yet saved. `sample` holds the answers to code, each with its main topic."""

    audience: str
    cells: dict[str, str]
    fields: dict[str, Any]
    phrases: list[Phrase] = field(default_factory=list)
    sample: list[tuple[Any, int]] = field(default_factory=list)


def run_study(access: Access, study: TopicStudy, progress: Progress, *, audience: str = "", topics: int = 0) -> None:
    """The whole study or, with `audience`, that audience again with the number of topics that the unit chose."""
    answers = selection.chosen(access, study.options)
    audiences = [audience] if audience else selection.audiences(answers)
    if study.frozen:
        audiences = [name for name in audiences if name == study.frozen.audience]
    if not audiences:
        raise Refusal(_("No answers match this choice of surveys, questions and years."))
    earlier = study.audiences.filter(audience=audience).first()
    settled = earlier or study.frozen
    language = settled.language if settled else study.options["language"] or selection.commonest_language(answers)
    outcomes = []
    for number, name in enumerate(audiences):
        chosen = selection.select(answers, name, language)
        stretch = part(progress, number / len(audiences), (number + 0.99) / len(audiences))
        outcome = Outcome(name, chosen.cells, {"language": language})
        _study(outcome, study, chosen, earlier.curve if earlier else [], topics, stretch)
        outcomes.append(outcome)
    progress(1)
    _save(study, outcomes, whole=not audience)


def _study(
    outcome: Outcome, study: TopicStudy, chosen: Selection, curve: list[Any], topics: int, progress: Progress
) -> None:
    documents = chosen.documents(part(progress, 0, 0.1))
    if study.frozen:
        frozen = TopicModel.from_bytes(bytes(study.frozen.weights))
        whole = prepare(documents, least=1, keep=set(frozen.vocabulary))
        corpus = restrict(whole, frozen.vocabulary)
    else:
        whole = corpus = prepare(documents)
    counts = chosen.counts | _counts(corpus) | {"unknown_terms": len(whole.tokens) - len(corpus.tokens)}
    fields = outcome.fields
    fields |= {"counts": counts, "curve": [], "tuning": {}, "topics": [], "years": {}, "weights": b"", "labels": []}
    if not corpus.enough:
        outcome.phrases = _phrases(corpus, chosen, None)
        return
    model = frozen if study.frozen else _fit(fields, corpus, study.options, curve, topics, part(progress, 0.1, 0.9))
    found = describe(corpus, model, lambda: progress(0.9), frozen=bool(study.frozen))
    fields |= {
        "topics": _topics(found, corpus, chosen),
        "years": _years(found, corpus, chosen),
        "weights": found.model.to_bytes(),
        "labels": study.frozen.labels if study.frozen else [""] * len(model),
    }
    outcome.phrases = _phrases(corpus, chosen, found)
    drawn = range(sample_size(len(corpus), MOST_SAMPLE))
    outcome.sample = [(chosen.answers[corpus.sources[i]], int(found.main[i])) for i in drawn]


def _counts(corpus: Corpus) -> dict[str, Any]:
    return {
        "duplicates": corpus.duplicates,
        "empty": corpus.empty,
        "answers": len(corpus),
        "terms": len(corpus.tokens),
        "vocabulary": len(corpus.vocabulary),
        "thin": corpus.thin,
    }


def _fit(
    fields: dict[str, Any], corpus: Corpus, options: dict[str, Any], curve: list[Any], topics: int, progress: Progress
) -> TopicModel:
    trials = [search.Trial(**row | {"settings": lda.Settings(**row["settings"])}) for row in curve]
    trials = trials or search.curve(
        corpus, most=options["most_topics"], seed=options["seed"], progress=part(progress, 0, 0.45)
    )
    proposed = search.levelling_point(trials)
    start = next((trial for trial in trials if trial.settings.topics == topics), proposed)
    tuned = search.refine(corpus, start.settings, part(progress, 0.45, 0.85))
    fields["curve"] = [asdict(trial) for trial in trials]
    fields["tuning"] = asdict(tuned) | {"proposed": proposed.settings.topics, "answers": len(search.sample(corpus))}
    return search.final(corpus, tuned.settings, part(progress, 0.85, 1))


def _topics(found: Description, corpus: Corpus, chosen: Selection) -> list[dict[str, Any]]:
    return [
        {
            "share": topic.share,
            "answers": topic.answers,
            "coherence": topic.coherence,
            "point": topic.point,
            # Pairs, because PostgreSQL does not keep the order of an object's keys.
            "words": list(topic.words.items()),
            "bigrams": [(phrase.text, int(phrase.score)) for phrase in topic.bigrams],
            "trigrams": [(phrase.text, int(phrase.score)) for phrase in topic.trigrams],
            "typical": [str(chosen.answers[source]) for source in corpus.sources[topic.typical]],
        }
        for topic in found.topics
    ]


def _years(found: Description, corpus: Corpus, chosen: Selection) -> dict[str, list[int]]:
    pairs = Counter(zip((chosen.years[source] for source in corpus.sources), found.main.tolist(), strict=True))
    return {year: [pairs[year, topic] for topic in range(len(found.topics))] for year in {year for year, _ in pairs}}


def _phrases(corpus: Corpus, chosen: Selection, found: Description | None) -> list[Phrase]:
    sampled = sample_size(len(corpus), MOST_SAMPLE)
    topics = found.topics if found else []

    def row(phrase: phrases.Phrase, size: int, tf_idf: float | None = None) -> Phrase:
        examples = [str(chosen.answers[source]) for source in corpus.sources[phrase.answers[:EXAMPLES]]]
        return Phrase(
            text=phrase.text,
            size=size,
            answers=len(phrase.answers),
            tf_idf=tf_idf,
            examples=examples,
            witnesses=examples[: evidence.WITNESSES],
            sampled=phrase.answers[phrase.answers < sampled].tolist() if size > 1 else [],
        )

    rows: dict[str, Phrase] = {}
    for size in (1, 2, 3):
        every = phrases.Phrases(corpus, size)
        if size == 1:
            shown = every.starting({word for topic in topics for word in topic.words})
        else:
            shown = [phrase for topic in topics for phrase in (topic.bigrams if size == 2 else topic.trigrams)]
        rows |= {phrase.text: row(phrase, size) for phrase in shown}
        rows |= {phrase.text: row(phrase, size, phrase.score) for phrase in every.leading(LEADING)}
    return list(rows.values())


@transaction.atomic
def _save(study: TopicStudy, outcomes: list[Outcome], *, whole: bool) -> None:
    cells = dict(study.frozen.cells if study.frozen else {} if whole else study.cells)
    for outcome in outcomes:
        cells |= outcome.cells
    if not TopicStudy.objects.filter(pk=study.pk).update(cells=cells, finished_at=timezone.now()):
        return
    if whole:
        study.audiences.exclude(audience__in=[outcome.audience for outcome in outcomes]).delete()
    for outcome in outcomes:
        model, _created = AudienceModel.objects.get_or_create(study=study, audience=outcome.audience)
        if bytes(model.weights) == outcome.fields["weights"]:
            del outcome.fields["labels"]
        AudienceModel.objects.filter(pk=model.pk).update(**outcome.fields)
        _replace_rows(model, outcome)


def _replace_rows(model: AudienceModel, outcome: Outcome) -> None:
    """What people said of an answer or a phrase does not depend on the topics, so it outlives them."""
    judged = dict(model.phrases.filter(fits__isnull=False).values_list("text", "fits"))
    coded = dict(model.codings.filter(categories__isnull=False).values_list("answer", "categories"))
    model.phrases.all().delete()
    model.codings.all().delete()
    for phrase in outcome.phrases:
        phrase.model, phrase.fits = model, judged.get(phrase.text)
    Phrase.objects.bulk_create(outcome.phrases, batch_size=200)
    for first in range(0, len(outcome.sample), evidence.BATCH):
        batch = outcome.sample[first : first + evidence.BATCH]
        present = set(Answer.objects.filter(pk__in=[key for key, _ in batch]).values_list("pk", flat=True))
        Coding.objects.bulk_create(
            Coding(model=model, answer_id=key, position=position, topic=topic, categories=coded.get(key))
            for position, (key, topic) in enumerate(batch, first)
            if key in present
        )
