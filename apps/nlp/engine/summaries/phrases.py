"""The runs of a sentence's own words that are well formed enough to be a theme's label.

Each word is given a letter, and a run is well formed if its letters match one of its language's shapes:

    N noun   A adjective   P participle   V verb   Q qualifier   x "not"   ! another negation
    d article   g "of"   p preposition   t "to"   & "and"   c "is"   r "very"   . a stop or mask   - any other word
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ..records import Statement
from ..text import fold
from .corpus import NOUNS, tags
from .qualities import GENERAL, backs, quality
from .wordlists import BROAD_NOUNS, FUNCTION_WORDS, GREEK_CASES, NEGATIONS, QUALIFIERS, VAGUE, among, stem

LONGEST = 6
# How much a word can say of a theme's matter.
NAMES, BROAD, DESCRIBES, EMPTY = 1.0, 0.6, 0.6, 0.12
_ADJECTIVE = "(?:x?Q{0,2}[AP])"
_ENGLISH_NOUN = "x?Q{0,2}(?:[AP](?:&?[AP])?|AtV)?N{1,3}"
_ROMANCE = (
    (f"x?Q?A?N(?:r?{_ADJECTIVE}(?:&A)?)?(?:[gp]d?NA?)?", 1),
    (f"dNA?(?:gd?N)?x?cr?{_ADJECTIVE}", 0.85),
    (f"{_ADJECTIVE}(?:&A|[gp]V)", 0.6),
    ("x?VQ?d?NA?", 0.5),
    (_ADJECTIVE, 0.4),
)
# Each shape, with how well it reads alone.
_SHAPES = {
    "en": (
        (_ENGLISH_NOUN, 1),
        (f"{_ENGLISH_NOUN}(?:[gp]d{{0,2}}[AP]?N{{1,2}})", 0.85),
        (f"[AP]?N{{1,2}}cx?r?r?{_ADJECTIVE}(?:tV|&[AP])?", 0.85),
        (f"{_ADJECTIVE}(?:tV|&[AP])", 0.8),
        ("(?:Vd?)?N{1,2}Q[AP]", 0.8),
        ("x?[VP]p?d{0,2}Q?A?N{1,2}", 0.6),
        ("Q?[AN]tVd?N{1,2}", 0.6),
        ("QNtV", 0.6),
        (_ADJECTIVE, 0.5),
    ),
    "el": (
        ("x?r?Q{0,2}(?:A&?A|A)?NN?(?:gA?N)?", 1),
        ("x?r?Q?A?N(?:pd?A?N|AN|&N)", 0.85),
        (f"dA?N(?:g?N)?x?cr?r?{_ADJECTIVE}(?:&A)?", 0.9),
        ("dA?N(?:g?N)?x?V(?:p?d?A?N|r)?", 0.6),
        ("x?Vr?p?d?Q?A?N(?:gN)?", 0.45),
        (f"r?{_ADJECTIVE}&A", 0.6),
        (f"r?{_ADJECTIVE}pd?N", 0.4),
        (f"r?{_ADJECTIVE}", 0.35),
    ),
    "es": _ROMANCE,
    "it": _ROMANCE,
}
# A mask, an idiom that acts as one adjective, a word, or a mark of punctuation.
_PIECE = re.compile(
    r"(\[[^\]]*\])"
    r"|((?:in person|in class|face to face|step by step|hands on|real world|real life|δια ζώσης|εξ αποστάσεως|en línea"
    r"|a distan(?:cia|za)|in presenza)\b)"
    r"|(\w[\w\u0300-\u036f]*(?:['’–/-]\w+)*)|\S",
    re.IGNORECASE,
)
_JUDGED = re.compile("d?(?P<before>Q{0,2}A)?(?P<noun>N)(?(before)|(?:cr*|r*)(?P<after>x?r*Q*A(?:tV)?))")
_GREEK_OBLIQUE = ("ων", "ου", "ουσ", "ησ", "ασ", "εωσ", "οσ")


class Phrase(NamedTuple):
    """`marks` stand for its content words, whatever their inflection. `form` rates how well it reads, from 0 to 1.

    `stance` is the kind of theme that it describes, or is empty if it only names a matter. `lemma` is the nominative
    of a lone Greek noun in another case. A phrase that only judges one `noun` has a `verdict`, such as "too long".
    """

    marks: frozenset[str]
    text: str
    form: float
    stance: str
    lemma: str
    verdict: str
    noun: str

    @property
    def lone(self) -> bool:
        return len(self.marks) == 1 and " " not in self.text


class Parse(NamedTuple):
    """`marks` gives for each content word how much it can say of a matter."""

    marks: dict[str, float]
    phrases: tuple[Phrase, ...]


class _Word(NamedTuple):
    kind: str
    mark: str = ""
    weight: float = 0
    stance: str = ""
    lemma: str = ""
    oblique: bool = False


def parse(statement: Statement) -> Parse:
    return _parse(statement.text, statement.language, statement.forms, statement.terms, tuple(tags(statement)))


# A sentence is read for its question, for all questions together, and again for its module.
@lru_cache(maxsize=4096)
def _parse(text: str, language: str, forms: tuple[str, ...], terms: tuple[str, ...], parts: tuple[str, ...]) -> Parse:
    # The capital that opens a sentence is no part of the word, unless the word is a name or an acronym.
    if not text[1:2].isupper() and not (parts[:1] == ("PROPN",) and text.startswith(forms[0])):
        text = text[:1].lower()[:1] + text[1:]
    known = {fold(form): (term, part) for form, term, part in zip(forms, terms, parts, strict=True)}
    words: list[_Word] = []
    spans = []
    previous = ""
    backed = {}
    for piece in _PIECE.finditer(text):
        folded = fold(piece[0]).replace("–", "-")
        if piece.lastindex == 3:
            term, part = known.get(folded) or _compound(folded, known)
            words.append(_word(folded, language, term, part, GREEK_CASES.get(previous)))
        else:
            words.append(_Word("A", folded.replace(" ", "-"), DESCRIBES) if piece.lastindex == 2 else _Word("."))
        # Italian "all'esame" is named "esame".
        spans.append((piece.start() + (folded.rfind("'") + 1 if language == "it" else 0), piece.end()))
        previous = folded
        if mark := backs(folded):
            backed[mark] = DESCRIBES
    marks = backed | _bind_qualifiers(words) | {word.mark: word.weight for word in words if word.mark}
    return Parse(marks, tuple(_phrases(text, language, words, spans)))


def _bind_qualifiers(words: list[_Word]) -> dict[str, float]:
    """Mark each qualifier with the words that it governs: "more time for homework" does not back "more homework"."""
    marks: dict[str, float] = {}
    for place, word in enumerate(words):
        if word.kind in "Qx":
            ahead = takewhile(lambda other: other.kind in "NAPVQrcd", words[place + 1 : place + 5])
            governed = [f"{word.mark}>{other.mark}" for other in ahead if other.kind in "NAPV"]
            marks |= dict.fromkeys(governed, EMPTY)
            words[place] = word._replace(mark=governed[0] if governed else "")
    return marks


def _compound(word: str, known: dict[str, tuple[str, str]]) -> tuple[str, str]:
    """The tokeniser splits "self-paced" and "l'esame", which a label keeps whole."""
    if "'" in word:
        return known.get(word.rpartition("'")[2], ("", ""))
    return (word, "ADJ") if not word.isalnum() and known.keys() & re.split("[/-]", word) else ("", "")


@lru_cache(maxsize=50_000)
def _word(folded: str, language: str, term: str, part: str, governed: bool | None) -> _Word:
    """`governed` is what a Greek article before the word says of its case."""
    if sense := next((sense for sense, words in QUALIFIERS.items() if among(folded, words, language)), ""):
        return _Word("x" if sense == "not" else "Q", sense, EMPTY)
    if among(folded, NEGATIONS, language):
        return _Word("!")
    if kind := next((kind for kind, words in FUNCTION_WORDS.items() if among(folded, words, language)), ""):
        return _Word(kind)
    lemma = fold(term)
    greek_verb = language == "el" and lemma.endswith(("ω", "μαι"))
    if not greek_verb and (found := quality(folded, language)):
        weight = EMPTY if f"={found.name}" in GENERAL else DESCRIBES
        return _Word("A", f"={found.name}", weight, found.stance, oblique=language == "el" and _genitive(folded, lemma))
    if not term:
        return _Word("-")
    kind = "N" if part in NOUNS else "V" if part == "VERB" and (greek_verb or language != "el") else "A"
    if kind == "V" and language == "en" and folded.endswith(("ed", "ing")):
        kind = "P"
    weight = DESCRIBES if kind != "N" else BROAD if among(lemma, BROAD_NOUNS, language) else NAMES
    if among(lemma, VAGUE, language) or among(folded, VAGUE, language):
        weight = EMPTY
    oblique = False
    if language == "el" and kind != "V" and governed is not False:
        inflected = folded != lemma or folded.endswith("σ")
        oblique = _genitive(folded, lemma) or (kind == "N" and (folded + "σ" == lemma or bool(governed and inflected)))
    nominative = term if oblique and folded != lemma else ""
    return _Word(kind, stem(lemma) if folded.isalnum() else lemma, weight, "", nominative, oblique)


def _genitive(word: str, lemma: str) -> bool:
    """Whether a Greek word is in the genitive or the masculine plural accusative, as "ύλης" and "συναδέλφους" are."""
    return word != lemma and word.endswith(_GREEK_OBLIQUE if lemma else _GREEK_OBLIQUE[:3])


@lru_cache(maxsize=50_000)
def _shapes(kinds: str, language: str) -> tuple[tuple[int, float], ...]:
    """The length and form of each well-formed run at the start of these letters."""
    shapes = _SHAPES.get(language, _SHAPES["en"])
    forms = (
        next((form for shape, form in shapes if re.fullmatch(shape, kinds[:length])), 0)
        for length in range(1, len(kinds) + 1)
    )
    return tuple((length, form) for length, form in enumerate(forms, 1) if form)


def _phrases(text: str, language: str, words: Sequence[_Word], spans: Sequence[tuple[int, int]]) -> Iterator[Phrase]:
    def typed(start: int, end: int) -> str:
        return text[spans[start][0] : spans[end - 1][1]] if start < end else ""

    kinds = "".join(word.kind for word in words) + "."
    negated = False
    for first, opening in enumerate(words):
        for length, form in _shapes(kinds[first : first + LONGEST].partition(".")[0].partition("-")[0], language):
            end = first + length
            run = words[first:end]
            stance = _stance(run)
            marks = frozenset(word.mark for word in run if word.mark)
            # "I did not find the videos helpful" says nothing of helpful videos.
            if marks and not (stance and negated):
                form *= _start(run, kinds[max(0, first - 3) : first]) * _end(run, kinds[end], language)
                judged = _JUDGED.fullmatch(kinds, first, end) if stance else None
                verdict = typed(*judged.span("before" if judged["before"] else "after")) if judged else ""
                noun = typed(*judged.span("noun")) if judged else ""
                yield Phrase(marks, typed(first, end), form, stance, opening.lemma * (length == 1), verdict, noun)
        negated = opening.kind in "x!" or (negated and opening.kind != ".")


def _stance(run: Sequence[_Word]) -> str:
    """A qualifier or a negation suits either side: "not engaging", "no exams", "more examples"."""
    if any(word.kind in "Qx" for word in run):
        return "either"
    return next((word.stance for word in run if word.stance), "")


def _start(run: Sequence[_Word], before: str) -> float:
    """Less for a run that starts in the middle of a phrase, in the wrong case, or with "liked"."""
    opening, last = run[0], before[-1:] or "."
    form = 0.3 if last in "Qx" and opening.kind != "N" else 0.8 if last in "NAQ" and opening.kind != "d" else 1
    # In "the size of the classes was fine", "classes was fine" has lost its subject.
    if before.rstrip("d").endswith(tuple("pgtNAPV&")) and any(word.kind == "c" for word in run):
        form *= 0.3
    head = next((word for word in run if word.kind == "N"), opening)
    if opening.kind != "V" and (opening.oblique or head.oblique) and not (len(run) == 1 and opening.lemma):
        return form * (0.6 if opening.kind == "Q" else 0.15)
    return 0.3 * form if opening.kind in "VP" and opening.weight == EMPTY and run[-1].kind == "N" else form


def _end(run: Sequence[_Word], after: str, language: str) -> float:
    """Less for a run that breaks off: "office" is only half of "office hours"."""
    last = run[-1]
    if last.kind == "N":
        lone = 1 if len(run) > 1 or (last.weight == NAMES and len(last.mark) > 1) else 0.3
        return lone * (0.6 if after == "N" else 0.7 if after == "g" and last.weight < NAMES else 1)
    if last.kind in "AP":
        if len(run) == 1 and (last.stance or last.kind == "P" or last.weight == EMPTY):
            return 0.1
        return 0.1 if after == "N" and language in ("en", "el") else 0.5 if after in "tg" else 1
    return 1 if after in ".&" or (language == "en" and after not in "dNA") else 0.3
