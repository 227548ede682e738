"""What a stored analysis rests on, and so which of its stages a change of the inputs can reach."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import Flag, auto
from functools import cached_property
from typing import Any

from apps.accounts.digests import digest

from ..engine.records import Person
from ..models import StoredBasis


class Change(Flag):
    NONE = 0
    # Tutors or their spellings were added, and none was taken away.
    MORE_NAMES = auto()
    NAMES = auto()
    # Stop words or lemmas to exclude were added, and no other rule changed.
    FEWER_TERMS = auto()
    WORDS = auto()
    NON_ANSWERS = auto()
    ASPECTS = auto()
    POINTS = auto()
    # An aspect or a point is about staff no longer, or is gone.
    LESS_ABOUT_STAFF = auto()
    # Of the models, which reaches every answer.
    MODELS = auto()


# The inputs that are known by one digest each, and what a change of them reaches.
_PARTS = {
    "never_mask": Change.NAMES,
    "keep_languages": Change.WORDS,
    "non_answers": Change.WORDS | Change.NON_ANSWERS,
    "codebook": Change.ASPECTS,
    "points": Change.POINTS,
    "models": Change.MODELS,
}


def spellings_of(person: Person) -> set[str]:
    """With the tutor's random key in each, so that none can be guessed once the tutor is deleted."""
    return {digest(person.key, "name", person.name), *(digest(person.key, "alias", one) for one in person.aliases)}


@dataclass(frozen=True)
class Basis:
    """The institution's inputs at one time. It holds digests and keys, and never a word or a name."""

    # Of all that holds in every language.
    shared: str
    # Of each language's rule set, and of its extra language model.
    rules: dict[str, str]
    pipelines: dict[str, str]
    parts: dict[str, str]
    spellings: list[str]
    # Of each rule that only takes terms out, with its random key, and of all the other rules together.
    striking: list[str]
    other_rules: str
    # The keys of the aspects and own points that are about staff.
    about_staff: list[str]

    @cached_property
    def key(self) -> str:
        return digest(self.shared, self.rules, self.about_staff)

    def stamp(self, tutors: Sequence[Sequence[str]], language: str, purpose: str) -> str:
        return digest(self.shared, self.rules.get(language, self.rules), tutors, purpose)

    def change_since(self, earlier: "Basis", language: str) -> Change:
        change = Change.NONE
        for part, reach in _PARTS.items():
            if self.parts[part] != earlier.parts[part]:
                change |= reach
        if self.pipelines.get(language) != earlier.pipelines.get(language):
            change |= Change.MODELS
        if self.rules.get(language, self.rules) != earlier.rules.get(language, earlier.rules):
            fewer = self.other_rules == earlier.other_rules and set(self.striking).issuperset(earlier.striking)
            change |= Change.FEWER_TERMS if fewer else Change.WORDS
        if self.spellings != earlier.spellings:
            change |= Change.MORE_NAMES if set(self.spellings).issuperset(earlier.spellings) else Change.NAMES
        if not set(self.about_staff).issuperset(earlier.about_staff):
            change |= Change.LESS_ABOUT_STAFF
        return change

    def newcomers(self, staff: Iterable[Person]) -> list[Person]:
        """Those with a name or a spelling that this basis did not have."""
        known = set(self.spellings)
        return [person for person in staff if not known.issuperset(spellings_of(person))]


def record(basis: Basis) -> None:
    """Call before stamping answers with it. Without its record they are sound, but slower to check."""
    if not StoredBasis.objects.filter(key=basis.key).exists():
        StoredBasis.objects.bulk_create([StoredBasis(key=basis.key, digests=asdict(basis))], ignore_conflicts=True)


def recorded() -> list[Basis]:
    """The latest first."""
    rows: Iterable[dict[str, Any]] = StoredBasis.objects.order_by("-created_at").values_list("digests", flat=True)
    return [Basis(**digests) for digests in rows]


def has_other_than(basis: Basis) -> bool:
    """Whether some answers may bear the stamp of another."""
    return StoredBasis.objects.exclude(key=basis.key).exists()


def keep_only(bases: Collection[str]) -> None:
    if (unused := StoredBasis.objects.exclude(key__in=bases)).exists():
        unused.delete()
