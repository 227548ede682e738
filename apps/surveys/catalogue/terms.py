"""Telling the academic year and the part of it from a term's name."""

import re
from typing import NamedTuple

from ..text_keys import stems, words

SPAN = re.compile(r"(?<!\d)((?:19|20)\d\d)\s*[-–/_]\s*(?:19|20)?(\d\d)(?!\d|[-/.]\d\d(?!\d))")
SHORT_SPAN = re.compile(r"(?<![\d/-])(\d\d)\s*[-–/]\s*(\d\d)(?![\d/-])")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d")
SEASONS = {
    "autumn": stems("autumn, fall, fa, f, χειμεριν*, χειμ, φθινοπωριν*, otoño, autunn*, wise, ws"),
    "winter": stems("winter, invierno, invern*"),
    "spring": stems("spring, sp, εαριν*, εαρ, άνοιξη, primavera, primaveril*, sose"),
    "summer": stems("summer, su, θεριν*, καλοκαίρι, verano, estate, estiv*"),
}
ORDINALS = (
    stems("1, 01, i, a, α, first, πρώτο, primer*, primo"),
    stems("2, 02, ii, b, β, second*, δεύτερο, segundo"),
    stems("3, 03, iii, γ, third, τρίτο, tercer*, terzo"),
    stems("4, 04, iv, fourth"),
)
POSITIONS = {"autumn": 1, "winter": 1, "spring": 2, "summer": 3}


class Dated(NamedTuple):
    """`part` is a season, the words that tell the term from the year's others, or empty for the whole year."""

    starts: int
    position: int
    part: str


def date_term(name: str) -> Dated | None:
    """None where the name holds no year. "Spring 2025" belongs to the year that starts in 2024."""
    spans = [m for m in (SPAN.search(name), SHORT_SPAN.search(name)) if m and (int(m[1]) + 1) % 100 == int(m[2])]
    if not (match := spans[0] if spans else YEAR.search(name)):
        return None
    year = int(match[1] if spans else match[0])
    rest = words(re.sub(r"(\d+)", r" \1 ", f"{name[: match.start()]} {name[match.end() :]}"))
    rest = re.sub(r"^a a\b", "", rest).strip()
    starts = year + 2000 if year < 100 else year
    if season := next((season for season, pattern in SEASONS.items() if pattern.search(rest)), ""):
        return Dated(starts - (not spans and season != "autumn"), POSITIONS[season], season)
    position = next((n for n, pattern in enumerate(ORDINALS, 1) if pattern.search(rest)), 0)
    return Dated(starts, position or 1, str(position or rest))
