"""A document's numbers, as the sheets of a workbook."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from apps.surveys.models import Question

from ..documents.material import Document
from ..spreadsheets import Sheets
from ..templatetags.reporting import dimension, sentiment

Rows = Iterator[list[object]]
FIGURES = ("n", "mean", "median", "sd", "positiveness", "strength", "points")


def sheets(document: Document) -> Sheets:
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
    yield [_("Enrolled"), document["enrolled"]]
    yield [_("Response rate"), document["response_rate"]]
    yield [_("Responses left out"), document["left_out"]]


def _figure_headings(rows: list[Document]) -> list[object]:
    names = [_("Answers"), _("Mean"), _("Median"), _("Standard deviation"), _("Positiveness"), _("Strength")]
    points = range(1, max((row["points"] for row in rows), default=0) + 1)
    return [*names, _("Points on the scale"), *(_("Chose %(point)d") % {"point": point} for point in points)]


def _figures(row: Document) -> list[object]:
    return [*(row[name] for name in FIGURES), *row["counts"]]


def _questions(document: Document) -> Rows:
    rows = document["ratings"]["questions"]
    about = [_("Question"), _("Tutor"), _("Dimension"), _("Direction")]
    yield [*about, _("Response rate"), _("Skipped"), _("Not applicable"), *_figure_headings(rows)]
    for row in rows:
        names = [row["text"], row["tutor"], dimension(row["dimension"]), Question.Direction(row["direction"]).label]
        yield [*names, row["response_rate"], row["skipped"], row["not_applicable"], *_figures(row)]


def _dimensions(document: Document) -> Rows:
    rows = document["ratings"]["dimensions"]
    yield [_("Dimension"), *_figure_headings(rows)]
    yield from ([dimension(row["key"]), *_figures(row)] for row in rows)


def _themes(document: Document) -> Rows:
    yield [_("Question"), _("Theme"), _("Students"), _("Tone")]
    for section in document["sections"]:
        for theme in section["themes"]:
            yield [section["question"], theme["label"], theme["students"], sentiment(theme["sentiment"])]


def _aspects(document: Document) -> Rows:
    tones = ("positive", "neutral", "negative")
    yield [_("Aspect"), _("Mentions"), _("Students"), *map(sentiment, tones)]
    for aspect in document["aspects"]:
        yield [aspect["name"], aspect["mentions"], aspect["students"], *(aspect["sentiment"][tone] for tone in tones)]
