"""Name each theme with a phrase that its own students wrote."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from .corpus import Corpus, wording
from .phrases import Phrase, phrases
from .stance import Side

# A theme is named from its most typical sentences; more would cost time and change nothing.
READ = 150
_MASK = re.compile(r"\[[^\]]*\]")


def name(corpus: Corpus, sides: Sequence[Side], language: str | None) -> list[str]:
    """One label for each side, no two alike. Earlier sides choose first. Empty where no words can be found."""
    frequency = Counter(term for point in corpus.points for term in set(point.terms))
    taken: set[object] = set()
    labels = []
    for side in sides:
        candidates = _candidates(corpus, side, language, frequency)
        key, label = next(((k, text) for k, text in candidates if not taken & {k, wording(text)}), ((), ""))
        taken |= {key, wording(label)}
        labels.append(label)
    return labels


def contains(text: str, label: str) -> bool:
    return f" {wording(label)} " in f" {wording(text)} "


def _candidates(
    corpus: Corpus, side: Side, language: str | None, frequency: Counter[str]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Labels from the best down: in the reader's language first, and as a last resort a sentence's opening."""
    own = [point for point in side.points if corpus.points[point].language == language]
    for points in (own[:READ], side.points[:READ]):
        yield from _ranked(corpus, points, frequency)
    for point in side.points[:READ]:
        for stretch in _MASK.split(corpus.points[point].text):
            if text := " ".join(stretch.split()[:8]).strip(" .,;:!?·")[:60]:
                yield (text,), text


def _ranked(corpus: Corpus, points: Sequence[int], frequency: Counter[str]) -> Iterator[tuple[tuple[str, ...], str]]:
    inside = Counter(term for point in points for term in set(corpus.points[point].terms))
    # How much of the theme a lemma covers, and how little it is used elsewhere.
    telling = {
        term: count / len(points) * math.log(1 + (len(corpus.points) + 1) / frequency[term])
        for term, count in inside.items()
    }
    uses: dict[tuple[str, ...], list[Phrase]] = {}
    for point in points:
        for phrase in {phrase.key: phrase for phrase in phrases(corpus.points[point])}.values():
            uses.setdefault(phrase.key, []).append(phrase)

    def score(key: tuple[str, ...]) -> float:
        found = uses[key]
        form = sum(phrase.form for phrase in found) / len(found)
        weight = sum(telling.get(term, 0.1) for term in key) * (0.6 if len(key) == 1 else 1)
        return form * weight * (len(found) - 0.7) ** 0.4

    for key in sorted(uses, key=score, reverse=True):
        yield key, _best_spelling(uses[key])


def _best_spelling(found: Sequence[Phrase]) -> str:
    """The commonest wording, as typed by someone who used accents and no needless capitals."""
    counts = Counter(wording(phrase.text) for phrase in found)
    text = max(
        (phrase.text for phrase in found),
        key=lambda t: (not t.isupper(), counts[wording(t)], t.lower() != wording(t), -sum(map(str.isupper, t))),
    )
    text = " ".join(text.split())
    return text.lower() if text.isupper() and len(text) > 5 else text
