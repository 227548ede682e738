"""The answers of a topic study: consenting, cleared, and within what its author may see."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from apps.accounts.access import Access
from apps.accounts.digests import digest
from apps.nlp.engine.topics.corpus import Document
from apps.nlp.sentences import used
from apps.surveys import gate
from apps.surveys.models import Answer, Cell

from .. import evidence
from ..digests import tallies
from ..models import AudienceModel, FrozenModel, TopicStudy
from .reading import Reading

AUDIENCE, YEAR = "response__survey__audience", "response__survey__term__year"
FILTERS = {"surveys": "response__survey", "questions": "question", "years": YEAR}
PART = ("response__survey", "question", "language")
# A study reads the answers that have both, in its language.
CONSENT, ANALYSED = Q(response__consent=True), ~Q(analysed="")


@dataclass(frozen=True)
class Selection:
    """One audience's answers in one language, the oldest year first. `counts` says what was left out.

    `reading` is filled as the documents are read.
    """

    answers: list[UUID]
    years: list[str]
    cells: dict[str, str]
    counts: dict[str, int]
    reading: Reading = field(default_factory=Reading)

    def documents(self, progress: Callable[[float], None]) -> Iterator[Document]:
        for number, rows in enumerate(evidence.sentences(self.answers, "masked", "terms")):
            if number % evidence.BATCH == 0:
                progress(number / len(self.answers))
            self.reading.add(self.answers[number], rows)
            yield Document(" ".join(masked for masked, _ in rows), [terms for _, terms in rows])


class Inputs(NamedTuple):
    """`digests` has, for each audience with any, one of the text that a run would model or that awaits analysis."""

    language: str
    digests: dict[str, str]
    consenting: int


def chosen(access: Access, study: TopicStudy) -> QuerySet[Answer]:
    """Every answer that the study's options pick, with or without consent."""
    return _visible(access).filter(_among(_picked(study, study.frozen)))


def _visible(access: Access) -> QuerySet[Answer]:
    cells = gate.cells(access, gate.Audience.UNIT, comments=True)
    return Answer.objects.filter(Q(response__class_group=None) | Q(response__cell__in=cells))


def _picked(study: TopicStudy, frozen: FrozenModel | None) -> dict[str, list[str]]:
    """The values that each field of an answer may have. An empty choice picks everything."""
    picked = {lookup: study.options[name] for name, lookup in FILTERS.items() if study.options.get(name)}
    return picked | ({AUDIENCE: [frozen.audience]} if frozen else {})


def _among(picked: Mapping[str, list[str]]) -> Q:
    return Q(**{f"{lookup}__in": values for lookup, values in picked.items()})


def audiences(answers: QuerySet[Answer]) -> list[str]:
    return sorted(answers.values_list(AUDIENCE, flat=True).distinct())


def inputs(access: Access, studies: Sequence[TopicStudy]) -> Iterator[Inputs]:
    """One for each. The text is read once for them all, in parts: one survey's answers to a question in a language."""
    frozen = FrozenModel.objects.only("audience", "language").in_bulk({one.frozen_id for one in studies} - {None})
    # Once there are topics, or people's work on them, the language no longer follows the commonest.
    worked = AudienceModel.objects.filter(study__in=studies).exclude(topics=[], labels_aside=[], categories=[])
    settled = dict(worked.values_list("study", "language"))
    picks = [_picked(study, frozen.get(study.frozen_id)) for study in studies]
    answers = _visible(access).filter(CONSENT, reduce(or_, map(_among, picks)) if all(picks) else Q())
    parts = answers.values(*FILTERS.values(), AUDIENCE, f"{YEAR}__name", "language").order_by()
    counted = list(parts.annotate(answers=Count("pk"), waiting=Count("pk", filter=~ANALYSED)))
    found = []
    for study, pick in zip(studies, picks, strict=True):
        own = [part for part in counted if all(str(part[lookup]) in values for lookup, values in pick.items())]
        fixed = frozen[study.frozen_id].language if study.frozen_id else settled.get(study.pk)
        found.append((fixed or study.options.get("language") or _commonest(own), own))
    read = used().filter(answer__in=answers.filter(ANALYSED, language__in={language for language, _own in found}))
    said = tallies(read, [f"answer__{lookup}" for lookup in PART], "masked", "terms")
    for language, own in found:
        held = defaultdict(list)
        for part in own:
            tally = said.get(tuple(part[lookup] for lookup in PART))
            if part["language"] in (language, "") and (tally or part["waiting"]):
                held[part[AUDIENCE]].append(digest(part[f"{YEAR}__name"], tally, part["waiting"]))
        digests = {audience: digest(sorted(marks)) for audience, marks in held.items()}
        yield Inputs(language, digests, sum(part["answers"] for part in own))


def _commonest(parts: Sequence[Mapping[str, Any]]) -> str:
    sizes: Counter[str] = Counter()
    for part in parts:
        sizes[part["language"]] += part["answers"]
    return max(sorted(filter(None, sizes)), key=sizes.__getitem__, default="")


def changed(access: Access, studies: Sequence[TopicStudy]) -> set[UUID]:
    """Those that would read other text. One that has no digests is judged by its number of answers."""
    then: Counter[UUID] = Counter()
    for key, counts in AudienceModel.objects.filter(study__in=studies).values_list("study", "counts"):
        then[key] += counts["chosen"] - counts["without_consent"] - counts["not_analysed"]
    return {
        study.pk
        for study, now in zip(studies, inputs(access, studies), strict=True)
        if (now.consenting != then[study.pk] if study.inputs is None else now.digests != study.inputs)
    }


def select(answers: QuerySet[Answer], audience: str, language: str, coded: Collection[UUID]) -> Selection:
    """Of answers that repeat each other a study reads the first, so those that were `coded` lead their year."""
    answers = answers.filter(**{AUDIENCE: audience})
    consenting = answers.filter(CONSENT)
    analysed = consenting.filter(ANALYSED)
    read = analysed.filter(language=language)
    found = read.values_list("pk", f"{YEAR}__name", f"{YEAR}__starts")
    rows = sorted(found, key=lambda row: (row[2], row[0] not in coded, row[0].int))
    cells = Cell.objects.filter(pk__in=read.values("response__cell")).values_list("pk", "offering")
    total, with_consent, ready = answers.count(), consenting.count(), analysed.count()
    return Selection(
        answers=[row[0] for row in rows],
        years=[row[1] for row in rows],
        cells={str(cell): str(offering) for cell, offering in cells},
        counts={
            "chosen": total,
            "without_consent": total - with_consent,
            "not_analysed": with_consent - ready,
            "other_languages": ready - len(rows),
        },
    )
