"""Which statements say the same, in different readers' copies or in an earlier and a later text."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from apps.accounts.digests import digest
from apps.nlp.engine.text import fold

from ..documents.material import Document
from ..documents.rulings import stems
from ..models import Ruling, Writing


class Likeness(NamedTuple):
    """Of a statement, or of several that say the same. Only one of the overall summary can have several `points`."""

    points: frozenset[str]
    # A digest of each wording.
    said: frozenset[str]
    sentences: frozenset[str]
    words: frozenset[str] = frozenset()

    def is_twin(self, other: "Likeness") -> bool:
        """The same words, of the same sentence."""
        return bool(self.said & other.said and self.sentences & other.sentences)

    def stands_with(self, other: "Likeness") -> bool:
        """A point is one claim, so two copies' statements about it correspond even if they cite different sentences."""
        return bool(self.points & other.points) and (len(self.points) > 1) == (len(other.points) > 1)


def of_statement(writing: Writing, statement: Document) -> Likeness:
    cited, places = frozenset(statement["sentences"]), {statement["theme"]}
    if statement["theme"] is None:
        findings = [one for one in writing.statements if one["theme"] is not None]
        restated = [one for one in findings if cited.issubset(one["sentences"])]
        restated.sort(key=lambda one: (one["text"] != statement["text"], len(one["sentences"])))
        places = {one["theme"] for one in restated[:1] or findings if cited.intersection(one["sentences"])}
        places = places or {at for at, theme in enumerate(writing.themes) if cited.intersection(theme["sentences"])}
    points = frozenset(writing.themes[place]["point"] for place in places)
    said = frozenset([digest(fold(statement["text"]))] if statement["text"] else [])
    return Likeness(points, said, cited, frozenset(stems([statement["text"]])))


def of_ruling(ruling: Ruling) -> Likeness:
    return Likeness(frozenset(ruling.points), frozenset(ruling.said), frozenset(ruling.sentences))


def joined(first: Likeness, others: Iterable[Likeness]) -> Likeness:
    for other in others:
        first = Likeness(first.points, first.said | other.said, first.sentences | other.sentences, first.words)
    return first


def _share(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


def pair(
    new: Sequence[Likeness], known: Sequence[Likeness], may: Callable[[int, int], bool] = lambda _new, _known: True
) -> dict[int, int]:
    """The known statement that each new one corresponds to, if any, by their positions. The closest are paired first.

    The new ones stand side by side in one text, so only twins share a known one. `may` rules pairs out.
    """
    ranked = sorted(
        (
            not one.is_twin(other),
            one.said.isdisjoint(other.said),
            -sum(_share(*sets) for sets in zip(one, other, strict=True)),
            there,
            here,
        )
        for here, one in enumerate(new)
        for there, other in enumerate(known)
        if (one.is_twin(other) or one.stands_with(other)) and may(here, there)
    )
    pairs: dict[int, int] = {}
    for different, *_, there, here in ranked:
        if here not in pairs and not (different and there in pairs.values()):
            pairs[here] = there
    return pairs


def lists(writing: Writing) -> tuple[list[Document], list[Document]]:
    """Its statements under points, and then those of its overall summary, which restate them."""
    return (
        [statement for statement in writing.statements if statement["theme"] is not None],
        [statement for statement in writing.statements if statement["theme"] is None],
    )
