"""Runs an analysis of what goes with satisfaction, on whole cells."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from scipy.cluster.hierarchy import DisjointSet

from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.models import current_institution
from apps.nlp.engine.drivers import seeded
from apps.nlp.engine.drivers.classes import Remarks, Satisfaction
from apps.nlp.engine.drivers.pls import NotEstimable
from apps.nlp.engine.drivers.satisfaction import Options, TooFewClasses, analyse, classes_needed
from apps.nlp.engine.records import EMOTIONS, MOODS, SENTIMENTS, Integers
from apps.nlp.engine.topics.corpus import Document, prepare
from apps.nlp.engine.topics.phrases import Phrases
from apps.nlp.engine.topics.search import Progress, at, part
from apps.surveys import gate
from apps.surveys.models import Answer, Cell, Module, Question, Survey
from apps.surveys.ratings import Counts, answered, letter, pool

from .. import evidence
from ..models import DriverAnalysis
from ..runs import OTHER

LEAST_RATINGS = LEAST_SENTENCES = 3


class Said(NamedTuple):
    cell: UUID
    answer: UUID
    language: str
    document: Document
    sentiment: int
    emotion: int
    moods: tuple[float, ...]


def run_drivers(access: Access, analysis: DriverAnalysis, progress: Progress) -> None:
    options, cells = analysis.options, _cells(access, analysis)
    whole = list(cells.exclude(kind=Cell.Kind.REMAINDER).select_related("survey", "offering").order_by("members"))
    ratings = _ratings(whole, overall=options["rating"] == "overall")
    said = _sentences(cells, ratings, part(progress, 0, 0.2))
    sizes = Counter(sentence.cell for sentence in said)
    used = [cell for cell in whole if sizes[cell.pk] >= LEAST_SENTENCES]
    said = [sentence for sentence in said if sizes[sentence.cell] >= LEAST_SENTENCES]
    counts = {"unrated": len(whole) - len(ratings), "silent": len(ratings) - len(used)}
    keys = [*(topic["key"] for topic in options["topics"]), OTHER]
    try:
        if len(used) < classes_needed(0):
            raise TooFewClasses(len(used), classes_needed(len(keys) - 1))
        topics, words = _topics(said, options, part(progress, 0.2, 0.6))
        settings = Options(**{name: options[name] for name in Options.__dataclass_fields__ if name in options})
        rated = [replace(ratings[cell.pk], module=module) for cell, module in zip(used, _modules(used), strict=True)]
        result = analyse(_remarks(said, used, topics), rated, keys, settings, part(progress, 0.6, 0.99))
    except TooFewClasses as error:
        raise _too_few(error, counts) from None
    except NotEstimable as error:
        message = _(
            "These classes are too alike, or say too little on these topics, for the model to be fitted. "
            "Add years or programmes, or choose other topics. The reason in full: %(reason)s"
        )
        raise Refusal(message % {"reason": error}) from None
    responses = sum(cell.size for cell in used)
    every = Cell.objects.filter(offering__in=cells.values("offering"), survey__in=cells.values("survey"))
    counts |= {"responses": responses, "responses_left_out": sum(every.values_list("size", flat=True)) - responses}
    progress(1)
    DriverAnalysis.objects.filter(pk=analysis.pk).update(
        cells={str(cell.pk): str(cell.offering_id) for cell in used},
        result=result | counts,
        words=words,
        finished_at=timezone.now(),
    )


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


def _sentences(cells: QuerySet[Cell], rated: Mapping[UUID, Satisfaction], progress: Progress) -> list[Said]:
    rows = Answer.objects.filter(response__cell__in=cells).values_list("pk", "response__cell")
    answers = [(answer, cell) for answer, cell in rows if cell in rated]
    fields = ("language", "masked", "terms", "sentiment", "emotions", "moods")
    said = []
    for number, sentences in enumerate(evidence.sentences([pair[0] for pair in answers], *fields)):
        answer, cell = answers[number]
        if number % evidence.BATCH == 0:
            progress(number / len(answers))
        for language, masked, terms, sentiment, emotions, moods in sentences:
            emotion = int(np.argmax([emotions[name] for name in EMOTIONS]))
            felt = tuple(moods[name] for name in MOODS)
            document = Document(masked, [terms])
            said.append(Said(cell, answer, language, document, SENTIMENTS.index(sentiment), emotion, felt))
    return said


def _topics(said: Sequence[Said], options: Mapping[str, Any], progress: Progress) -> tuple[Integers, dict[str, Any]]:
    """Each language is modelled on its own, or the topics would be the languages. The seeds keep them in step."""
    chosen = options["topics"]
    topics = np.full(len(said), len(chosen))
    words: dict[str, dict[str, list[str]]] = {topic["key"]: {} for topic in chosen}
    places = defaultdict(list)
    for place, sentence in enumerate(said):
        places[sentence.language].append(place)
    for step, (language, members) in enumerate(sorted(places.items(), key=lambda item: (-len(item[1]), item[0]))):
        defaults = seeded.default_seeds(language)
        seeds = [topic.get("seeds") or defaults.get(topic["key"], []) for topic in chosen]
        keep = {word for group in seeds for word in group}
        corpus = prepare((said[place].document for place in members), keep=keep, distinct=False)
        tick = at(progress, step / len(places))
        found, leading = seeded.assign(corpus, seeds, seed=options["seed"], tick=tick)
        sources = np.array(members)[corpus.sources]
        topics[sources] = found
        if step == 0:
            holders = {p.text: p.answers for p in Phrases(corpus, 1).starting({w for group in leading for w in group})}
            for topic, group in zip(chosen, leading, strict=True):
                words[topic["key"]] = {
                    word: [str(said[source].answer) for source in sources[holders[word][: evidence.WITNESSES]]]
                    for word in group
                    if word in holders
                }
    return topics, {key: list(group.items()) for key, group in words.items()}


def _remarks(said: Sequence[Said], cells: Sequence[Cell], topics: Integers) -> Remarks:
    rows = {cell.pk: row for row, cell in enumerate(cells)}
    return Remarks(
        classes=np.array([rows[sentence.cell] for sentence in said]),
        topics=topics,
        sentiments=np.array([sentence.sentiment for sentence in said]),
        emotions=np.array([sentence.emotion for sentence in said]),
        moods=np.array([sentence.moods for sentence in said]),
    )


def _too_few(error: TooFewClasses, counts: dict[str, int]) -> Refusal:
    message = _(
        "There are too few classes: %(found)d have both ratings and comments, and this analysis needs %(needed)d. "
        "With fewer, chance alone would look like a finding. Classes left out for lack of the chosen rating: "
        "%(unrated)d. For lack of cleared comments: %(silent)d. Add years or programmes, or choose all ratings."
    )
    return Refusal(message % {"found": error.found, "needed": error.needed, **counts})
