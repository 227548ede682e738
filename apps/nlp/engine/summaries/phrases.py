"""The runs of a sentence's own words that could serve as a theme's label."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..records import Statement
from ..text import fold
from .corpus import NOUNS, tags
from .wordlists import JOINERS, NEGATIONS, POOR_NAMES, QUALIFIERS

LONGEST = 5
MOST_TERMS = 3
# A mask, an idiom that acts as one adjective, a word, or a mark of punctuation.
_PIECE = re.compile(
    r"(\[[^\]]*\])"
    r"|((?:in person|in class|face to face|step by step|hands on|δια ζώσης|εξ αποστάσεως|en línea|a distan(?:cia|za)"
    r"|in presenza)\b)"
    r"|(\w[\w\u0300-\u036f]*(?:['’–/-]\w+)*)|\S",
    re.IGNORECASE,
)
_NONE: frozenset[str] = frozenset()


class Phrase(NamedTuple):
    """`key` is the same for every inflection. `form` rates how well the words would stand alone, from 0 to 1."""

    key: tuple[str, ...]
    text: str
    form: float
    language: str


class _Word(NamedTuple):
    """`kind` is N for a noun, A an adjective, V a verb, Q a qualifier, j a joining word, and - for any other."""

    start: int
    end: int
    term: str
    kind: str
    vague: bool
    negation: bool


def phrases(statement: Statement) -> Iterator[Phrase]:
    """Every short run that starts on a content word or a qualifier and ends on a content word."""
    adjective_follows = statement.language in ("es", "it")
    text = statement.text
    # The capital that opens a sentence is no part of the word, unless the word is a name or an acronym.
    if text[1:2].islower() and not (statement.tags[:1] == ("PROPN",) and text.startswith(statement.forms[0])):
        text = text[0].lower()[0] + text[1:]
    named = False
    for clause in _clauses(statement):
        kinds = "".join(word.kind for word in clause)
        for first, opening in enumerate(clause):
            if opening.kind in "j-":
                continue
            # A sentence tends to name its matter first.
            start = _start(clause, first) * (0.75 if named else 1)
            named = named or (opening.kind == "N" and not opening.vague)
            key: tuple[str, ...] = ()
            for last in range(first, min(first + LONGEST, len(clause))):
                word = clause[last]
                if word.kind == "-" or len(key) == MOST_TERMS:
                    break
                if word.kind != "j":
                    key += (word.term,)
                if word.kind in "NAV":
                    form = start * _shape(kinds[first : last + 1], adjective_follows) * (0.3 if word.vague else 1)
                    # "Office" is only half of "office hours".
                    form *= 0.6 if kinds[last + 1 : last + 2] == "N" else 1
                    yield Phrase(key, text[opening.start : word.end], form, statement.language)


def _start(clause: Sequence[_Word], first: int) -> float:
    if any(word.negation for word in clause[max(0, first - 2) : first]):
        return 0.2
    inside = first and clause[first - 1].kind in "NA" and not clause[first - 1].vague
    # "Great lectures" is a fair name, and "liked lectures" is not.
    return (0.4 if clause[first].vague and clause[first].kind != "A" else 1) * (0.7 if inside else 1)


def _shape(kinds: str, adjective_follows: bool) -> float:
    """Noun phrases read best, then "easy to follow" and "work at my own pace", then a lone verb."""
    if "V" not in kinds and (kinds[-1] == "N" or (adjective_follows and kinds.endswith("NA"))):
        return 1
    if kinds[-1] == "N":
        return 0.7 if "V" not in kinds[1:] else 0.4
    return 0.6 if kinds in ("AjV", "AjA", "QA") else 0.45 if kinds == "A" else 0.25


def _clauses(statement: Statement) -> Iterator[list[_Word]]:
    """Stretches of words that no mask or punctuation interrupts."""
    qualifiers, joiners, vague, negations = (
        lists.get(statement.language, _NONE) for lists in (QUALIFIERS, JOINERS, POOR_NAMES, NEGATIONS)
    )
    terms = {
        fold(form): (term, "N" if tag in NOUNS else "V" if tag == "VERB" else "A")
        for form, term, tag in zip(statement.forms, statement.terms, tags(statement), strict=True)
    }
    clause: list[_Word] = []
    for piece in _PIECE.finditer(statement.text):
        if piece.lastindex in (2, 3):
            word = fold(piece[0])
            if piece.lastindex == 2:
                term, kind = word.replace(" ", "-"), "A"
            elif word in qualifiers or word in joiners:
                term, kind = word, "Q" if word in qualifiers else "j"
            else:
                term, kind = terms.get(word) or _compound(word, terms)
                if "-" in word or "–" in word:
                    term = word.replace("–", "-")
            # Italian "all'esame" is named "esame".
            elided = piece[0].replace("’", "'").rfind("'") + 1 if statement.language == "it" else 0
            clause.append(
                _Word(piece.start() + elided, piece.end(), term, kind, kind != "Q" and word in vague, word in negations)
            )
        elif clause:
            yield clause
            clause = []
    if clause:
        yield clause


def _compound(word: str, terms: dict[str, tuple[str, str]]) -> tuple[str, str]:
    """The tokeniser splits "self-paced" and "l'esame", which a label keeps whole."""
    if word.isalnum():
        return "", "-"
    if "'" in word:
        return terms.get(word.rpartition("'")[2], ("", "-"))
    return (word, "A") if any(part in terms for part in re.split("[–/-]", word)) else ("", "-")
