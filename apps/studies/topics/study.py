"""Runs a topic study: each audience is prepared, explored, tuned and fitted on its own."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.nlp.engine.topics import lda, phrases, search
from apps.nlp.engine.topics.corpus import LEAST, Corpus, prepare, restrict
from apps.nlp.engine.topics.describe import Description, describe
from apps.nlp.engine.topics.filler import without_filler
from apps.nlp.engine.topics.model import TopicModel
from apps.nlp.engine.topics.search import Progress, part

from ..models import AudienceModel, TopicStudy
from . import selection, storing
from .reading import Reading
from .selection import Selection
from .storing import Outcome, Shown

LEADING = 25


@dataclass(frozen=True)
class Fit:
    """An earlier one. `same_text` is whether it was made from the text that there is now."""

    model: TopicModel
    tuning: dict[str, Any]
    same_text: bool
    labelled: bool


@dataclass(frozen=True)
class Plan:
    """`topics` is the number to fit, or 0 for the proposed one."""

    language: str
    earlier: AudienceModel
    topics: int
    reading: Reading

    def fits(self, corpus: Corpus) -> Iterator[Fit]:
        """The last run's, and then the one whose labels were set aside.

        If text has left, only the last run's serves, and not if a topic rested mostly on that text.
        """
        earlier = self.earlier
        for weights, read, tuning, labelled, topics in (
            (earlier.weights, earlier.read, earlier.tuning, any(earlier.labels), earlier.topics),
            (earlier.weights_aside, earlier.read_aside, earlier.tuning_aside, bool(earlier.labels_aside), []),
        ):
            if not weights:
                continue
            model = TopicModel.from_bytes(bytes(weights))
            if self.reading.holds(read) or (topics and _keep_half(topics, model, corpus)):
                same = bytes(read) == self.reading.record() and model.vocabulary == corpus.vocabulary
                yield Fit(model, tuning, same, labelled)


def _keep_half(topics: list[dict[str, Any]], model: TopicModel, corpus: Corpus) -> bool:
    """Whether each of the model's topics has at least half as many answers as it had."""
    now = Counter(model.mixtures(restrict(corpus, model.vocabulary)).argmax(axis=1).tolist())
    return all(2 * now[number] >= topic["answers"] for number, topic in enumerate(topics))


def run_study(access: Access, study: TopicStudy, progress: Progress, *, audience: str = "", topics: int = 0) -> None:
    """The whole study or, with `audience`, that audience again with the number of topics that the unit chose."""
    answers = selection.chosen(access, study)
    if not (present := selection.audiences(answers)):
        raise Refusal(_("No answers match this choice of surveys, questions and years."))
    stored = {model.audience: model for model in study.audiences.all()}
    audiences = [audience] if audience else sorted({*present, *stored})
    # Taken first, so that a change during the run leaves the study out of date.
    language, digests, _consenting = next(selection.inputs(access, [study]))
    outcomes = []
    for number, name in enumerate(audiences):
        earlier = stored.get(name) or AudienceModel()
        coded = earlier.codings.filter(categories__isnull=False).values_list("answer", flat=True)
        chosen = selection.select(answers, name, language, set(coded))
        plan = Plan(language, earlier, topics or _kept_number(earlier), chosen.reading)
        stretch = part(progress, number / len(audiences), (number + 0.99) / len(audiences))
        outcome = Outcome(
            name, chosen.cells, digests.get(name), chosen.reading, {"language": language, "chosen_topics": plan.topics}
        )
        _study(outcome, study, chosen, plan, stretch)
        outcomes.append(outcome)
    progress(1)
    storing.save(study, outcomes, whole=not audience)


def _kept_number(earlier: AudienceModel) -> int:
    return earlier.chosen_topics or (len(earlier.topics) if any(earlier.labels) or earlier.labels_aside else 0)


def _study(outcome: Outcome, study: TopicStudy, chosen: Selection, plan: Plan, progress: Progress) -> None:
    documents = chosen.documents(part(progress, 0, 0.1))
    if study.frozen:
        frozen = TopicModel.from_bytes(bytes(study.frozen.weights))
        known = set(frozen.vocabulary)
        prepared = prepare(documents, least=1, keep=known)
        whole = without_filler(prepared, [plan.language], keep=known)
        corpus = restrict(whole, frozen.vocabulary)
        prepared = restrict(prepared, sorted(known | ({*prepared.vocabulary} - {*whole.vocabulary})))
    else:
        prepared = prepare(documents)
        whole = corpus = without_filler(prepared, [plan.language])
    counts = chosen.counts | _counts(corpus) | {"unknown_terms": len(whole.tokens) - len(corpus.tokens)}
    fields = outcome.fields
    fields |= {
        "counts": counts,
        "curve": [],
        "tuning": {},
        "years": {},
        "weights": b"",
        "read": chosen.reading.record(),
    }
    outcome.words = set(corpus.vocabulary)
    outcome.answers = [chosen.answers[source] for source in corpus.sources]
    if corpus.short_of(LEAST):
        outcome.phrases = _phrases(corpus, prepared, None)
        return
    model = frozen if study.frozen else _fit(fields, corpus, study.options, plan, part(progress, 0.1, 0.9))
    found = describe(corpus, model, lambda: progress(0.9), frozen=bool(study.frozen), with_filler=prepared)
    fields |= {"years": _years(found, corpus, chosen), "weights": found.model.to_bytes()}
    outcome.topics, outcome.main = _topics(found, corpus, chosen), found.main.tolist()
    outcome.phrases = _phrases(corpus, prepared, found)


def _counts(corpus: Corpus) -> dict[str, Any]:
    return {
        "duplicates": corpus.duplicates,
        "empty": corpus.empty,
        "answers": len(corpus),
        "terms": len(corpus.tokens),
        "vocabulary": len(corpus.vocabulary),
    }


def _fit(fields: dict[str, Any], corpus: Corpus, options: dict[str, Any], plan: Plan, progress: Progress) -> TopicModel:
    fits = list(plan.fits(corpus))
    if plan.earlier.curve and fits and fits[0].same_text:
        trials = [search.Trial(**row | {"settings": lda.Settings(**row["settings"])}) for row in plan.earlier.curve]
    else:
        trials = search.curve(
            corpus, most=options["most_topics"], seed=options["seed"], progress=part(progress, 0, 0.45)
        )
    proposed = search.levelling_point(trials)
    # With less text than before, the curve may stop short of the chosen number.
    start = min(trials, key=lambda trial: abs(trial.settings.topics - plan.topics)) if plan.topics else proposed
    figures = {"proposed": proposed.settings.topics, "answers": len(search.sample(corpus))}
    fields["curve"] = [asdict(trial) for trial in trials]
    for fit in (fit for fit in fits if len(fit.model) == start.settings.topics):
        if fit.same_text:
            fields["tuning"] = fit.tuning
            return fit.model
        if fit.labelled:
            fields["tuning"] = fit.tuning | figures | {"continued": True}
            return search.continued(corpus, fit.model, lda.Settings(**fit.tuning["settings"]), part(progress, 0.45, 1))
    tuned = search.refine(corpus, start.settings, part(progress, 0.45, 0.85))
    fields["tuning"] = asdict(tuned) | figures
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


def _phrases(corpus: Corpus, prepared: Corpus, found: Description | None) -> list[Shown]:
    topics = found.topics if found else []
    rows: dict[str, Shown] = {}
    for size in (1, 2, 3):
        every = phrases.Phrases(corpus, size, prepared)
        if size == 1:
            shown = every.starting({word for topic in topics for word in topic.words})
        else:
            shown = [phrase for topic in topics for phrase in (topic.bigrams if size == 2 else topic.trigrams)]
        rows |= {phrase.text: Shown(phrase, size, None) for phrase in shown}
        rows |= {phrase.text: Shown(phrase, size, phrase.score) for phrase in every.leading(LEADING)}
    return list(rows.values())
