"""A report's numbers, as the sheets of a workbook."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from apps.accounts.workbooks import Sheets
from apps.surveys.models import Question

from ..documents.material import Document
from ..notation import dimension, question, scale, sentiment, unit_name

Rows = Iterator[list[object]]
FIGURES = ("n", "mean", "median", "sd", "positiveness", "strength", "points")


def report_sheets(document: Document) -> Sheets:
    return {
        _("Report"): _about(document),
        _("Questions"): _questions(document),
        _("Dimensions"): _dimensions(document),
        _("Themes"): _themes(document),
        _("Aspects"): _aspects(document),
    }


def _about(document: Document) -> Rows:
    yield [_("Report"), ", ".join(filter(None, (document["title"], document["class"], document["term"])))]
    yield [_("Responses"), document["responses"]]
    yield [_("Possible responses") if document["several_forms"] else _("Enrolled"), document["enrolled"]]
    yield [_("Response rate"), document["response_rate"]]
    yield [_("Responses left out"), document["left_out"]]


def _numbers(rows: list[Document]) -> range:
    """Every number that students saw on these scales."""
    return range(min((r["first"] for r in rows), default=1), max((r["first"] + r["points"] for r in rows), default=1))


def _figure_headings(numbers: range) -> list[object]:
    names = [_("Answers"), _("Mean"), _("Median"), _("Standard deviation"), _("Positiveness"), _("Strength")]
    chose = (_("Chose %(point)d") % {"point": number} for number in numbers)
    return [*names, _("Points on the scale"), *chose, _("Scale")]


def _figures(row: Document, numbers: range) -> list[object]:
    counts = dict(enumerate(row["counts"], row["first"])) if row["n"] or not row.get("left_out") else {}
    return [
        *(row[name] if counts or name == "points" else None for name in FIGURES),
        *map(counts.get, numbers),
        scale(row),
    ]


def _questions(document: Document) -> Rows:
    rows = document["ratings"]["questions"]
    numbers, about = _numbers(rows), [_("Question"), _("Tutor"), _("Dimension"), _("Direction")]
    sparse = _("Responses left out, since fewer than three of their group answered")
    yield [*about, _("Response rate"), _("Skipped"), _("Not applicable"), *_figure_headings(numbers), sparse]
    for row in rows:
        names = [row["text"], row["tutor"], dimension(row["dimension"]), Question.Direction(row["direction"]).label]
        absent = [row[name] if row["responses"] else None for name in ("skipped", "not_applicable")]
        yield [*names, row["response_rate"], *absent, *_figures(row, numbers), row["left_out"]]


def _dimensions(document: Document) -> Rows:
    rows = [row for row in document["ratings"]["dimensions"] if row["n"]]
    numbers = _numbers(rows)
    yield [_("Dimension"), *_figure_headings(numbers)]
    yield from ([dimension(row["key"]), *_figures(row, numbers)] for row in rows)


def _themes(document: Document) -> Rows:
    yield [_("Question"), _("Theme"), unit_name(document["counted"]), _("Tone")]
    for section in document["sections"]:
        for theme in section["themes"]:
            yield [question(section), theme["label"], theme["students"], sentiment(theme["sentiment"])]


def _aspects(document: Document) -> Rows:
    tones = ("positive", "neutral", "negative")
    yield [_("Aspect"), _("Mentions"), unit_name(document["counted"]), *map(sentiment, tones)]
    for aspect in document["aspects"]:
        yield [aspect["name"], aspect["mentions"], aspect["students"], *(aspect["sentiment"][tone] for tone in tones)]
