"""The answers of a topic study: consenting, cleared, and within what its author may see."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from apps.accounts.access import Access
from apps.nlp.engine.topics.corpus import Document
from apps.nlp.sentences import used
from apps.surveys import gate
from apps.surveys.models import Answer, Cell

from .. import evidence
from ..digests import digest, tallies
from ..models import TopicStudy

AUDIENCE, YEAR = "response__survey__audience", "response__survey__term__year"
FILTERS = {"surveys": "response__survey", "questions": "question", "years": YEAR}


@dataclass(frozen=True)
class Selection:
    """One audience's answers in one language, the oldest year first. `counts` says what was left out."""

    answers: list[UUID]
    years: list[str]
    cells: dict[str, str]
    counts: dict[str, int]

    def documents(self, progress: Callable[[float], None]) -> Iterator[Document]:
        for number, rows in enumerate(evidence.sentences(self.answers, "masked", "terms")):
            if number % evidence.BATCH == 0:
                progress(number / len(self.answers))
            yield Document(" ".join(masked for masked, _ in rows), [terms for _, terms in rows])


def chosen(access: Access, study: TopicStudy) -> QuerySet[Answer]:
    """Every answer that the study's options pick, with or without consent. An empty choice picks everything."""
    visible = Q(response__class_group=None) | Q(
        response__cell__in=gate.cells(access, gate.Audience.UNIT, comments=True)
    )
    picked = {f"{field}__in": study.options[name] for name, field in FILTERS.items() if study.options.get(name)}
    if study.frozen:
        picked[AUDIENCE] = study.frozen.audience
    return Answer.objects.filter(visible, **picked)


def audiences(answers: QuerySet[Answer]) -> list[str]:
    return sorted(answers.values_list(AUDIENCE, flat=True).distinct())


def language_of(study: TopicStudy, answers: QuerySet[Answer]) -> str:
    """Once there are topics, or people's work on them, the language no longer follows the commonest."""
    settled = (
        study.frozen or study.audiences.exclude(topics=[], labels_aside=[], categories=[]).only("language").first()
    )
    if language := settled.language if settled else study.options.get("language"):
        return language
    counted = answers.filter(response__consent=True).exclude(language="").values("language").annotate(n=Count("pk"))
    return counted.order_by("-n", "language").values_list("language", flat=True).first() or ""


def inputs(answers: QuerySet[Answer], language: str) -> dict[str, str]:
    """For each audience that has any, a digest of the text that a run would model, or that has yet to be analysed."""
    consenting = answers.filter(response__consent=True)
    read = used().filter(answer__in=consenting.filter(language=language))
    found = tallies(read, f"answer__{AUDIENCE}", f"answer__{YEAR}__name", "masked", "terms")
    waiting = dict(consenting.filter(analysed="", sentences=None).values_list(AUDIENCE).annotate(Count("pk")))
    return {audience: digest([found.get(audience), waiting.get(audience)]) for audience in {*found, *waiting}}


def changed(access: Access, study: TopicStudy) -> bool:
    answers = chosen(access, study)
    if study.inputs is None:
        counts = study.audiences.values_list("counts", flat=True)
        then = sum(one["chosen"] - one["without_consent"] - one["not_analysed"] for one in counts)
        return answers.filter(response__consent=True).count() != then
    return inputs(answers, language_of(study, answers)) != study.inputs


def select(answers: QuerySet[Answer], audience: str, language: str, coded: Collection[UUID]) -> Selection:
    """Of answers that repeat each other a study reads the first, so those that were `coded` lead their year."""
    answers = answers.filter(**{AUDIENCE: audience})
    consenting = answers.filter(response__consent=True)
    analysed = consenting.exclude(analysed="")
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
