"""Codebooks: the one that ships, and reading one from JSON."""

import json

from .. import json_fields, shipped
from ..records import LANGUAGES, Aspect, EngineError
from ..text import fold

MOST_ASPECTS = 200
MOST_SEEDS = 500
MOST_EXAMPLES = 20_000
LONGEST_NAME = 200
LONGEST_TEXT = 5_000
_FIELDS = ("name", "description", "seeds", "examples", "about_staff")


def default_codebook(language: str) -> list[Aspect]:
    """The shipped aspects, named in one language, with the seeds and examples of all four.

    They are SETSum's, with assignments and projects merged and labs and recitations merged, plus workload, feedback,
    deadlines, online meetings, the platform and administration.
    """
    if language not in LANGUAGES:
        raise EngineError(f"There is no codebook in '{language}'. Choose one of {', '.join(LANGUAGES)}.")
    order = sorted(LANGUAGES, key=lambda code: code != language)
    return [
        Aspect(
            name=entry[language]["name"],
            description=entry[language]["description"],
            seeds=tuple(dict.fromkeys(seed for code in order for seed in entry[code]["seeds"])),
            examples=tuple(example for code in order for example in entry[code]["examples"]),
            about_staff=entry["about_staff"],
        )
        for entry in json.loads(shipped.text("codebook.json"))
    ]


def wordings(field: str = "name") -> dict[str, dict[str, str]]:
    """Each shipped aspect's name or description in every language, under its English name, by which points know it."""
    entries = json.loads(shipped.text("codebook.json"))
    return {entry["en"]["name"]: {language: entry[language][field] for language in LANGUAGES} for entry in entries}


def _aspect(entry: object, number: int) -> Aspect:
    where = f"Aspect {number} of the codebook"
    given = json_fields.given(entry, where, _FIELDS, '{"name": "Workload"}')
    name = json_fields.text(given.get("name", ""), f"{where}: its name", LONGEST_NAME)
    if not name:
        raise EngineError(f"{where} has no name.")
    return Aspect(
        name=name,
        description=json_fields.text(given.get("description", ""), f"{where}: its description", LONGEST_TEXT),
        seeds=json_fields.texts(given.get("seeds", []), f"{where}: its seeds", MOST_SEEDS, LONGEST_NAME),
        examples=json_fields.texts(given.get("examples", []), f"{where}: its examples", MOST_EXAMPLES, LONGEST_TEXT),
        about_staff=json_fields.flag(given.get("about_staff", False), f"{where}: about_staff"),
    )


def parse(json_data: object) -> list[Aspect]:
    """Check a decoded JSON codebook: a list of objects, each with at least a name."""
    if not isinstance(json_data, list) or not json_data:
        raise EngineError('A codebook is a list of one or more aspects, such as [{"name": "Workload"}].')
    if len(json_data) > MOST_ASPECTS:
        raise EngineError(f"A codebook may have at most {MOST_ASPECTS} aspects.")
    aspects = [_aspect(entry, number) for number, entry in enumerate(json_data, 1)]
    if sum(len(aspect.examples) for aspect in aspects) > MOST_EXAMPLES:
        raise EngineError(f"A codebook may have at most {MOST_EXAMPLES:,} examples in all.")
    names = [fold(aspect.name) for aspect in aspects]
    for position, aspect in enumerate(aspects):
        if names[position] in names[:position]:
            raise EngineError(f"The codebook has two aspects named {aspect.name!r}.")
    return aspects
