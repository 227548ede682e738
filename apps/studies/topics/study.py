"""Runs a topic study: each audience is prepared, explored, tuned and fitted on its own."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.nlp.engine.topics import lda, phrases, search
from apps.nlp.engine.topics.corpus import LEAST, SOUND, Corpus, prepare, restrict
from apps.nlp.engine.topics.describe import Description, describe
from apps.nlp.engine.topics.filler import without_filler
from apps.nlp.engine.topics.model import TopicModel
from apps.nlp.engine.topics.search import Progress, part

from ..models import AudienceModel, TopicStudy
from . import selection, storing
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
    """`topics` is the number to fit, or 0 for the proposed one. The digests are of the text now and at the last run."""

    language: str
    earlier: AudienceModel
    topics: int
    digest: str | None
    last_digest: str | None

    def fits(self, corpus: Corpus) -> Iterator[Fit]:
        """The last run's, and then the one whose labels were set aside."""
        earlier, aside = self.earlier, self.earlier.fit_aside
        for weights, tuning, digest, labelled in (
            (earlier.weights, earlier.tuning, self.last_digest, any(earlier.labels)),
            (earlier.weights_aside, aside.get("tuning", {}), aside.get("digest"), bool(earlier.labels_aside)),
        ):
            if weights:
                model = TopicModel.from_bytes(bytes(weights))
                yield Fit(model, tuning, digest == self.digest and model.vocabulary == corpus.vocabulary, labelled)


def run_study(access: Access, study: TopicStudy, progress: Progress, *, audience: str = "", topics: int = 0) -> None:
    """The whole study or, with `audience`, that audience again with the number of topics that the unit chose."""
    answers = selection.chosen(access, study)
    if not (present := selection.audiences(answers)):
        raise Refusal(_("No answers match this choice of surveys, questions and years."))
    stored = {model.audience: model for model in study.audiences.all()}
    audiences = [audience] if audience else sorted({*present, *stored})
    language = selection.language_of(study, answers)
    # Taken first, so that a change during the run leaves the study out of date.
    inputs = selection.inputs(answers, language)
    outcomes = []
    for number, name in enumerate(audiences):
        earlier = stored.get(name) or AudienceModel()
        coded = earlier.codings.filter(categories__isnull=False).values_list("answer", flat=True)
        chosen = selection.select(answers, name, language, set(coded))
        plan = Plan(
            language, earlier, topics or _kept_number(earlier), inputs.get(name), (study.inputs or {}).get(name)
        )
        stretch = part(progress, number / len(audiences), (number + 0.99) / len(audiences))
        outcome = Outcome(name, chosen.cells, plan.digest, {"language": language, "chosen_topics": plan.topics})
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
        whole = without_filler(prepare(documents, least=1, keep=known), [plan.language], keep=known)
        corpus = restrict(whole, frozen.vocabulary)
    else:
        whole = corpus = without_filler(prepare(documents), [plan.language])
    counts = chosen.counts | _counts(corpus) | {"unknown_terms": len(whole.tokens) - len(corpus.tokens)}
    fields = outcome.fields
    fields |= {"counts": counts, "curve": [], "tuning": {}, "years": {}, "weights": b""}
    outcome.answers = [chosen.answers[source] for source in corpus.sources]
    if corpus.short_of(LEAST):
        outcome.phrases = _phrases(corpus, None)
        return
    model = frozen if study.frozen else _fit(fields, corpus, study.options, plan, part(progress, 0.1, 0.9))
    found = describe(corpus, model, lambda: progress(0.9), frozen=bool(study.frozen))
    fields |= {"years": _years(found, corpus, chosen), "weights": found.model.to_bytes()}
    outcome.topics, outcome.main = _topics(found, corpus, chosen), found.main.tolist()
    outcome.phrases = _phrases(corpus, found)


def _counts(corpus: Corpus) -> dict[str, Any]:
    return {
        "duplicates": corpus.duplicates,
        "empty": corpus.empty,
        "answers": len(corpus),
        "terms": len(corpus.tokens),
        "vocabulary": len(corpus.vocabulary),
        "thin": bool(corpus.short_of(SOUND)),
    }


def _fit(fields: dict[str, Any], corpus: Corpus, options: dict[str, Any], plan: Plan, progress: Progress) -> TopicModel:
    fits = list(plan.fits(corpus))
    if plan.earlier.curve and fits[0].same_text:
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


def _phrases(corpus: Corpus, found: Description | None) -> list[Shown]:
    topics = found.topics if found else []
    rows: dict[str, Shown] = {}
    for size in (1, 2, 3):
        every = phrases.Phrases(corpus, size)
        if size == 1:
            shown = every.starting({word for topic in topics for word in topic.words})
        else:
            shown = [phrase for topic in topics for phrase in (topic.bigrams if size == 2 else topic.trigrams)]
        rows |= {phrase.text: Shown(phrase, size, None) for phrase in shown}
        rows |= {phrase.text: Shown(phrase, size, phrase.score) for phrase in every.leading(LEADING)}
    return list(rows.values())
