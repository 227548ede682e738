"""Names that are run together with other words in a hashtag. The whole tag is masked, since its words have no edges."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..records import Finding
from .head import is_listed_name
from .name_keys import plain
from .ordinary import is_ordinary
from .roster import Roster

_HASHTAG = re.compile(r"(?<![\w#])#(\w{4,60})")
# Shorter names turn up inside other words by chance, and more so from a long list than from a class's tutors.
_SHORTEST_CAPITALISED, _SHORTEST_TUTOR, _SHORTEST_NAME, _SHORTEST_INFLECTED = 3, 4, 5, 7
_DOUBTFUL = 0.5


def _parts(tag: str, shortest: int) -> list[str]:
    return [tag[start:end] for start in range(len(tag)) for end in range(start + shortest, len(tag) + 1)]


def _outer_parts(tag: str) -> list[str]:
    """Those that open or close the tag, or open with a capital."""
    parts = _parts(tag, _SHORTEST_NAME)
    return [part for part in parts if tag.startswith(part) or tag.endswith(part) or part.istitle()]


def _capitalised(tag: str) -> list[str]:
    """The words of a tag such as DrLeeRocks."""
    words = "".join(f" {letter}" if letter.isupper() else letter if letter.isalpha() else " " for letter in tag)
    return [word for word in words.split() if word.istitle() and len(word) >= _SHORTEST_CAPITALISED]


def _people(roster: Roster, parts: Iterable[str]) -> set[str]:
    return {
        person
        for part in parts
        if (match := roster.match(part)) and (match.how == "listed" or len(part) >= _SHORTEST_INFLECTED)
        for person in match.people
    }


def hashtags(
    text: str, language: str, rosters: Sequence[Roster], staff: Roster, never: Sequence[str]
) -> Iterator[Finding]:
    """`never` has the phrases of the never-mask list, plain and without spaces. They hide no tutor of the module."""
    for tag in _HASHTAG.finditer(text) if "#" in text else ():
        if is_ordinary(tag[1], language):
            continue
        spared = " ".join(phrase for phrase in never if phrase in plain(tag[1]))
        unusual = [part for part in _outer_parts(tag[1]) if not (is_ordinary(part, language) or plain(part) in spared)]
        parts = [*_parts(tag[1], _SHORTEST_TUTOR), *_capitalised(tag[1])]
        if people := _people(staff, unusual).union(*(_people(roster, parts) for roster in rosters)):
            yield Finding(*tag.span(1), "tutor", "roster", 1.0, "a tutor in a hashtag", people=tuple(sorted(people)))
        elif any(map(is_listed_name, unusual)):
            yield Finding(*tag.span(1), "name", "list", _DOUBTFUL, "a name in a hashtag", doubtful=True)
