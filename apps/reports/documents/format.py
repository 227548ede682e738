"""The document's format version, its heading, and the part of it that follows from the rest."""

from typing import Any, NamedTuple

FORMAT = 2


def heading(scope: str, audience: str, title: str, **more: object) -> dict[str, Any]:
    """What a document says about itself."""
    return {
        "scope": scope,
        "audience": audience,
        "title": title,
        "term": None,
        "year": None,
        "module": None,
        "class": None,
        "tutors": [],
        "coverage": None,
        "comments_closed": False,
        "course_only": False,
        "reviewed": audience != "unit",
        "too_few": False,
        **more,
    }


class Counted(NamedTuple):
    label: str
    students: int
    stance: str


def points_of(document: dict[str, Any]) -> list[dict[str, Any]]:
    return [*document["keep"], *document["change"]]


def label(theme: dict[str, Any], language: str) -> str:
    """A point is worded in every language. Any other theme is in its students' words."""
    return theme["labels"].get(language, theme["label"])


def synopsis(document: dict[str, Any], section: dict[str, Any], language: str) -> str:
    """The section in a few sentences, from its themes and counts alone, in any of the interface's languages."""
    from apps.nlp.engine.summaries.synopsis import compose

    themes = [Counted(label(theme, language), theme["students"], theme["stance"]) for theme in section["themes"]]
    students = section["counts"]["students"]
    text = compose(themes, students=students, purpose=section["purpose"], language=language, unit=document["counted"])
    # A handful of comments was never searched for themes, so only their number is told.
    return text if section["mode"] == "summary" else text.partition(". ")[0].rstrip(".") + "."
