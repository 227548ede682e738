"""The range of numbers that a heading gives its scale: "(0-10)", "from 1 to 7", "1 = poor, 5 = excellent"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from apps.surveys.text_keys import stems, value_key, words

from . import scale_labels

NUMBER = r"(?<![\w.,/-])([-+]?\d{1,3})(?![\w/%]|[.,]\d)"
GLOSS = r"(?:\s*\([^()\d]{1,60}\))?"
GLOSSED = re.compile(rf"{NUMBER}\s*\(([^()\d]{{1,60}})\)")
LINK = r"(?:\s*(?:-|\.\.+)\s*|\s+(?:to|through|and|εωσ|ωσ|μεχρι|και|a|al|hasta|y|e)\s+(?:το\s+|el\s+)?)"
FROM_TO = re.compile(rf"(?<![\w.,/-])([-+]?\d{{1,2}}){GLOSS}{LINK}([-+]?\d{{1,3}})(?![\w/%-]|[.,]\d)")
ANCHOR = re.compile(
    rf"{NUMBER}\s*(?:=|:|-(?!\s*\d)|\b(?:is|being|means|ειναι|σημαινει|es|significa|indica)\b)\s*([^\d]*)"
)
OUT_OF = re.compile(r"\b(?:out of|με αριστα το|sobre) (\d{1,3})(?![\w%]|[.,]\d)\W*$")

INTRODUCES = re.compile(
    r"\b(from|between|scale|scale of|rate|rating|score|mark|απο|απο το|μεταξυ|κλιμακα|βαθμολογια|de|del|entre|escala"
    r"|puntuacion|da|dall|tra|scala|voto|punteggio)$"
)
SCALE = stems("scale, points, κλίμακα, escala, scala")
# "Weeks 1-5" and "from 1 to 4 pm" number other things than the answers.
NUMBERED = stems(
    """week*, chapter*, lecture*, unit*, lab, labs, session*, year*, part*, topic*, question*, assignment*, module*,
    εβδομάδ*, κεφάλαι*, διαλέξ*, ενότητ*, έτη, εργασί*, ερωτήσ*, semana*, capítulo*, tema*, unidad*, sesion*, pregunta*,
    práctica*, settiman*, capitol*, lezion*, unità, domand*"""
)
USUAL_TOPS = (5, 7, 10)
UNITS = stems(
    """am, pm, hour*, times, day*, week*, year*, student*, people, ώρες, φορές, ημέρες, άτομα, horas, veces, días,
    personas, ore, volte, giorni, persone"""
)


class Range(NamedTuple):
    """`first` is None where only the top is given, as in "out of 10"."""

    first: int | None
    last: int

    @property
    def points(self) -> int:
        return self.last - (1 if self.first is None else self.first) + 1


def stated_range(heading: str) -> Range | None:
    text = re.sub("[–—]", "-", value_key(heading))
    for match in FROM_TO.finditer(text):
        if (found := _range(match.groups())) and _is_of_the_answers(match, found):
            return found
    anchors = [number for number, said in ANCHOR.findall(text) if _label(said) not in scale_labels.NOT_APPLICABLE]
    if len(anchors) > 1 and (found := _range(anchors)):
        return found
    top = OUT_OF.search(text)
    return Range(None, int(top[1])) if top and int(top[1]) > 2 else None


def runs_downwards(heading: str) -> bool:
    """Whether the heading gives its lowest number the higher meaning, as in "1 = excellent, 5 = poor"."""
    text = value_key(heading)
    ends = {int(number): _label(said) for number, said in (*ANCHOR.findall(text), *GLOSSED.findall(text))}
    ends = {number: label for number, label in ends.items() if label not in scale_labels.NOT_APPLICABLE}
    if len(ends) < 2:
        return False
    low, high = ends[min(ends)], ends[max(ends)]
    ranks = (
        [family.side(label) for label in (low, high)] for family in scale_labels.FAMILIES if family.kind != "balance"
    )
    return sum(first - last for first, last in ranks) > 0


def _range(numbers: Sequence[str]) -> Range | None:
    low, high = min(map(int, numbers)), max(map(int, numbers))
    return Range(low, high) if low in (0, 1, -high) and high - low > 1 else None


def _is_of_the_answers(match: re.Match[str], found: Range) -> bool:
    before, after = match.string[: match.start()].rstrip(), match.string[match.end() :].lstrip()
    said = words(before)
    bracketed = before.endswith(("(", "[")) and after.startswith((")", "]", ",", ";", ":", "("))
    introduced = INTRODUCES.search(said)
    subject = (said[: introduced.start()] if introduced else said).split()[-1:]
    if UNITS.match(words(after)[:20]) and after[:1].isalpha():
        return False
    numbered = found != (0, 10) and NUMBERED.match("".join(subject))
    if bracketed:
        part = numbered and found.first == 1 and found.last < min(USUAL_TOPS) and str(found.last) not in after
        return not (part and after[1:].lstrip()[:1].isalpha())
    if SCALE.match(words(after)) or ")" in match[0]:
        return True
    if introduced and (found.first != 1 or found.last in USUAL_TOPS):
        return True
    if numbered and not re.search(rf"{subject[0]}\s*[(\[:,?.]\D{{0,12}}$", before):
        return False
    return bool(introduced) or not words(after) or (not said and after.startswith((":", ")", "]")))


def _label(said: str) -> str:
    """What a number is said to mean, without what leads to the next number."""
    return re.sub(rf"{LINK}$", "", words(re.split(r"[,;)\]]", said)[0]) + " ").strip()
