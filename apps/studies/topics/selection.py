"""The answers of a topic study: consenting, cleared, and within what its author may see."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from apps.accounts.access import Access
from apps.nlp.engine.topics.corpus import Document
from apps.surveys import gate
from apps.surveys.models import Answer, Cell

from .. import evidence

FILTERS = {"surveys": "response__survey", "questions": "question", "years": "response__survey__term__year"}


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


def chosen(access: Access, options: Mapping[str, Any]) -> QuerySet[Answer]:
    """Every answer that the options pick, with or without consent. An empty choice picks everything."""
    visible = Q(response__class_group=None) | Q(
        response__cell__in=gate.cells(access, gate.Audience.UNIT, comments=True)
    )
    picked = {f"{field}__in": options[name] for name, field in FILTERS.items() if options.get(name)}
    return Answer.objects.filter(visible, **picked)


def audiences(answers: QuerySet[Answer]) -> list[str]:
    return sorted(answers.values_list("response__survey__audience", flat=True).distinct())


def commonest_language(answers: QuerySet[Answer]) -> str:
    counted = answers.filter(response__consent=True).exclude(language="").values("language").annotate(n=Count("pk"))
    return counted.order_by("-n", "language").values_list("language", flat=True).first() or ""


def select(answers: QuerySet[Answer], audience: str, language: str) -> Selection:
    answers = answers.filter(response__survey__audience=audience)
    consenting = answers.filter(response__consent=True)
    analysed = consenting.exclude(analysed="")
    used = analysed.filter(language=language)
    year = "response__survey__term__year"
    rows = list(used.order_by(f"{year}__starts", "pk").values_list("pk", f"{year}__name"))
    cells = Cell.objects.filter(pk__in=used.values("response__cell")).values_list("pk", "offering")
    total, with_consent, ready = answers.count(), consenting.count(), analysed.count()
    return Selection(
        answers=[key for key, _ in rows],
        years=[name for _, name in rows],
        cells={str(cell): str(offering) for cell, offering in cells},
        counts={
            "chosen": total,
            "without_consent": total - with_consent,
            "not_analysed": with_consent - ready,
            "other_languages": ready - len(rows),
        },
    )
