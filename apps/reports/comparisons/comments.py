"""What the cleared sentences of some cells say: students per aspect, and the sentences themselves."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID

from django.db.models import Case, Q, QuerySet, Value, When
from django.utils.translation import gettext_lazy as _

from apps.nlp.analysis import staleness
from apps.nlp.engine.text import digest
from apps.nlp.models import Sentence
from apps.nlp.sentences import APPROVED_TEXT, used
from apps.surveys.cells import Source, told_apart
from apps.surveys.models import Answer, Cell

from . import chance
from .chance import Estimate
from .periods import Period
from .results import Part, Results

TONES = {"criticised": _("Criticised"), "praised": _("Praised"), "mentioned": _("Mentioned")}
_GOOD = {"criticised": -1, "praised": 1, "mentioned": 0}
# Every sentence is also one that mentions its aspects.
_TONE = Case(
    When(Q(sentiment="negative") | Q(suggestion=True), then=Value("criticised")),
    When(sentiment="positive", then=Value("praised")),
    default=Value("mentioned"),
)
_CELL = "answer__response__cell"


def cells_of(results: Results, periods: Iterable[Period | None], modules: Collection[UUID]) -> QuerySet[Cell]:
    terms = [term for period in periods if period for term, _place in period.terms]
    return results.cells(comments=True).filter(offering__term__in=terms, offering__module__in=modules)


def _used(cells: QuerySet[Cell]) -> QuerySet[Sentence]:
    return used(cells).exclude(approved_text="")


@dataclass
class Counted:
    """For each cell, how many commented, and how many of them took each tone on each aspect."""

    every: Counter[UUID] = field(default_factory=Counter)
    taking: dict[tuple[str, str], Counter[UUID]] = field(default_factory=lambda: defaultdict(Counter))

    @classmethod
    def of(cls, points: Mapping[tuple[UUID, UUID], set[tuple[str, str]]]) -> "Counted":
        counted = cls()
        for (cell, _author), made in points.items():
            counted.every[cell] += 1
            for point in made:
                counted.taking[point][cell] += 1
        return counted


@dataclass
class Said:
    """The cells' comments, counted by student and by comment. In `mixed` cells, students cannot be told apart."""

    cells: QuerySet[Cell]
    counts: dict[str, Counted]
    mixed: set[UUID]
    _ps: dict[tuple[frozenset[Part], ...], dict[tuple[str, str], float]] = field(default_factory=dict)

    @property
    def aspects(self) -> list[str]:
        return sorted({aspect for aspect, _tone in self.counts["students"].taking})

    def units(self, parts: Iterable[Part]) -> frozenset[str]:
        """What can be counted in all these cells."""
        cells = [part.cell for part in parts if self.counts["students"].every[part.cell]]
        return frozenset(() if not cells else self.counts if self.mixed.isdisjoint(cells) else ["comments"])

    @cached_property
    def outdated(self) -> set[UUID | None]:
        """The offerings whose comments were not all analysed with the present codebook and models."""
        answers = Answer.objects.filter(response__cell__in=self.cells)
        waiting = answers.filter(analysed="").values_list("response__cell__offering", flat=True).distinct()
        return {*waiting, *staleness.stale_offerings(answers)}

    def ps(self, before: Sequence[Part], after: Sequence[Part]) -> dict[tuple[str, str], float]:
        """The p of each aspect's change in each tone, corrected for all of them that these cells took."""
        key = (frozenset(before), frozenset(after))
        if key not in self._ps:
            found, common = {}, self.units(before) & self.units(after)
            for taken in self.counts["students"].taking:
                old, new = (Voiced(self, *taken).estimate(side, common) for side in (before, after))
                if old and new and (old.value or new.value):
                    found[taken] = chance.p_of_gap(old, new)
            self._ps[key] = dict(zip(found, chance.corrected([*found.values()]), strict=True))
        return self._ps[key]


def tally(cells: QuerySet[Cell]) -> Said:
    points: dict[str, dict[tuple[UUID, UUID], set[tuple[str, str]]]] = {
        unit: defaultdict(set) for unit in ("students", "comments")
    }
    rows = _used(cells).values_list(_CELL, "answer__response", "answer", _TONE, "aspects")
    for cell, response, answer, own, aspects in rows.iterator(5000):
        made = [(aspect, tone) for aspect in aspects for tone in ("mentioned", own)]
        points["students"][cell, response].update(made)
        points["comments"][cell, answer].update(made)
    return Said(cells, {unit: Counted.of(made) for unit, made in points.items()}, _mixed(cells))


def _mixed(cells: QuerySet[Cell]) -> set[UUID]:
    classes: dict[UUID, dict[Source, set[UUID]]] = defaultdict(dict)
    fields = (f"response__{name}" for name in ("cell", *Source._fields))
    for cell, *row in Answer.objects.filter(response__cell__in=cells).values_list(*fields).distinct():
        source = Source._make(row)
        classes[source.class_group].setdefault(source, set()).add(cell)
    return {cell for own in classes.values() if not told_apart(own) for held in own.values() for cell in held}


class Voiced:
    """The share of commenting students who took one tone on one aspect, as a measure."""

    points, first = 0, 0

    def __init__(self, said: Said, aspect: str, tone: str) -> None:
        self.key, self.label, self.good = f"{tone}:{aspect}", f"{TONES[tone]}: {aspect}", _GOOD[tone]
        self.aspect, self.tone = aspect, tone
        self.said = said

    def items(self, parts: Iterable[Part]) -> frozenset[str]:
        return self.said.units(parts)

    def estimate(self, parts: Iterable[Part], only: Collection[str] | None = None) -> Estimate | None:
        parts = list(parts)
        unit = "students" if "students" in (only or self.said.units(parts)) else "comments"
        counted = self.said.counts[unit]
        taking = counted.taking.get((self.aspect, self.tone), Counter())
        return chance.share(sum(taking[p.cell] for p in parts), sum(counted.every[p.cell] for p in parts), unit)

    def alike(self, parts: Iterable[Part]) -> bool:
        return self.said.outdated.isdisjoint(part.offering for part in parts)

    def corrected(self, p: float, before: Sequence[Part], after: Sequence[Part]) -> float:
        return self.said.ps(before, after).get((self.aspect, self.tone), p)


@dataclass(frozen=True, slots=True)
class Quoted:
    """A masked sentence, with nothing that leads to its response or its class."""

    text: str
    language: str
    sentiment: str
    suggestion: bool
    aspects: list[str]
    module: str


def sentences(cells: QuerySet[Cell], tone: str, aspect: str = "") -> list[Quoted]:
    """In the order of their text's hash, which tells nothing of who wrote them or when."""
    found = (quoted for quoted, _confidence in _quoted(cells, tone) if not aspect or aspect in quoted.aspects)
    return sorted(found, key=lambda quoted: (digest(quoted.text), quoted.module))


def plainest(cells: QuerySet[Cell], tone: str) -> list[Quoted]:
    """Each different sentence once. First come those that can be read alone and whose tone is least in doubt."""

    def rank(pair: tuple[Quoted, float]) -> tuple[bool, bool, float, str]:
        quoted, confidence = pair
        doubtful = tone == "criticised" and quoted.sentiment != "negative"
        return doubtful, not 30 <= len(quoted.text) <= 260, -round(confidence, 2), digest(quoted.text)

    return list({quoted.text: quoted for quoted, _confidence in sorted(_quoted(cells, tone), key=rank)}.values())


def _quoted(cells: QuerySet[Cell], tone: str) -> Iterable[tuple[Quoted, float]]:
    fields = (APPROVED_TEXT, "language", "sentiment", "suggestion", "aspects", f"{_CELL}__offering__module__code")
    taking = _used(cells) if tone == "mentioned" else _used(cells).alias(tone=_TONE).filter(tone=tone)
    rows = taking.values_list("confidence", *fields)
    return ((Quoted(*row), confidence) for confidence, *row in rows.iterator(5000))
