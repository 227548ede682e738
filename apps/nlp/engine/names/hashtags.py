"""Names that are run together with other words in a hashtag. The whole tag is masked, since its words have no edges."""

import re
from collections.abc import Iterator, Sequence

from ..records import Finding
from .head import is_listed_name
from .ordinary import is_ordinary
from .roster import Roster

_HASHTAG = re.compile(r"(?<![\w#])#(\w{4,60})")
# Shorter names turn up inside other words by chance, and more so from a long list than from a class's tutors.
_SHORTEST_TUTOR, _SHORTEST_NAME = 4, 5
_DOUBTFUL = 0.5


def _parts(tag: str, shortest: int) -> list[str]:
    return [tag[start:end] for start in range(len(tag)) for end in range(start + shortest, len(tag) + 1)]


def _outer_parts(tag: str) -> list[str]:
    """Those that open or close the tag, or open with a capital."""
    parts = _parts(tag, _SHORTEST_NAME)
    return [part for part in parts if tag.startswith(part) or tag.endswith(part) or part.istitle()]


def hashtags(text: str, language: str, rosters: Sequence[Roster], staff: Roster) -> Iterator[Finding]:
    for tag in _HASHTAG.finditer(text) if "#" in text else ():
        if is_ordinary(tag[1], language):
            continue
        unusual = [part for part in _outer_parts(tag[1]) if not is_ordinary(part, language)]
        matches = [roster.match(part) for roster in rosters for part in _parts(tag[1], _SHORTEST_TUTOR)]
        matches += map(staff.match, unusual)
        if people := {person for match in matches if match and match.how == "listed" for person in match.people}:
            yield Finding(*tag.span(1), "tutor", "roster", 1.0, "a tutor in a hashtag", people=tuple(sorted(people)))
        elif any(map(is_listed_name, unusual)):
            yield Finding(*tag.span(1), "name", "list", _DOUBTFUL, "a name in a hashtag", doubtful=True)
