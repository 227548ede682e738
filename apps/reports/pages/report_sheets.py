"""A report's numbers, as the sheets of a workbook."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from apps.accounts.workbooks import Sheets
from apps.nlp.models import LibraryPoint
from apps.surveys.models import Question

from ..comparisons.legend import words
from ..documents.format import label, points_of
from ..documents.material import Document
from ..notation import question, scale, sentiment, share_of, unit_name
from .report_parts import language_for

Rows = Iterator[list[object]]
FIGURES = ("n", "mean", "median", "sd", "positiveness", "strength", "points")


def report_sheets(shown: Document) -> Sheets:
    """From what `report_parts.context` gives the page, so that the two carry the same points and counts."""
    document = shown["document"]
    written = [section for section in document["sections"] if "statements" in (section["written"] or ())]
    return {
        _("Report"): _about(document, shown.get("since")),
        pgettext("that students make", "Points"): _points(shown),
        _("Questions"): _questions(shown["questions"]),
        _("Dimensions"): _dimensions(shown["totals"]),
        **({_("Choices"): _choices(shown["choices"])} if shown["choices"] else {}),
        _("Themes"): _themes(document),
        **({_("Written summary"): _written(written)} if written else {}),
        _("Aspects"): _aspects(document),
    }


def _about(document: Document, since: Document | None) -> Rows:
    yield [_("Report"), ", ".join(filter(None, (document["title"], document["class"], document["term"])))]
    yield [_("Responses"), document["responses"]]
    yield [_("Possible responses") if document["several_forms"] else _("Enrolled"), document["enrolled"]]
    yield [_("Response rate"), document["response_rate"]]
    yield [_("Responses left out"), document["left_out"]]
    students = document["counted"] == "students"
    yield [_("Students who commented") if students else _("Comments"), document["commenters"]]
    yield [_("Of those, covered by the points"), document["covered"]]
    yield [_("Last time"), since and since["term"]]


def _points(shown: Document) -> Rows:
    document, stances = shown["document"], dict(LibraryPoint.Stance.choices)
    head = [_("Listed under"), pgettext("that students make", "Point"), unit_name(document["counted"])]
    yield [*head, _("Share of those who commented"), _("Since last time"), _("Last time"), _("Sentence")]
    for point in (point for stance in stances for part in ("leading", "more") for point in shown[stance][part]):
        since, plainest = point["since"] or {}, document["sentences"][point["refs"][0]]["text"]
        counts = [point["students"], point["students"] / max(document["commenters"], point["students"])]
        yield [
            stances[point["stance"]],
            point["label"],
            *counts,
            words(since.get("fate", "")),
            since.get("before"),
            plainest,
        ]
    listed = {point["point"] for point in points_of(document)}
    for change in shown["changes"]:
        for point in (one for one in (*change["leading"], *change["more"]) if one["point"] not in listed):
            yield [
                stances[point["stance"]],
                point["label"],
                point["students"],
                None,
                words(change["fate"]),
                point["before"],
            ]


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


def _change_headings() -> list[object]:
    return [_("Last time"), pgettext("difference", "Change"), _("Verdict")]


def _change(row: Document) -> list[object]:
    change = row["change"] or {}
    return [change.get("before"), change.get("difference"), words(change.get("verdict", ""))]


def _sparse() -> str:
    return _("Responses left out, since fewer than three of their group answered")


def _questions(rows: list[Document]) -> Rows:
    numbers, about = _numbers(rows), [_("Question"), _("Tutor"), _("Dimension"), _("Direction")]
    yield [
        *about,
        _("Response rate"),
        _("Skipped"),
        _("Not applicable"),
        *_figure_headings(numbers),
        _sparse(),
        *_change_headings(),
        _("Programme"),
    ]
    for row in rows:
        names = [row["text"], row["tutor"], row["dimension_name"], Question.Direction(row["direction"]).label]
        absent = [row[name] if row["responses"] else None for name in ("skipped", "not_applicable")]
        yield [
            *names,
            row["response_rate"],
            *absent,
            *_figures(row, numbers),
            row["left_out"],
            *_change(row),
            row["benchmark"],
        ]


def _dimensions(rows: list[Document]) -> Rows:
    numbers = _numbers(rows)
    yield [_("Dimension"), *_figure_headings(numbers), *_change_headings(), _("Programme")]
    yield from ([row["name"], *_figures(row, numbers), *_change(row), row["benchmark"]] for row in rows)


def _choices(rows: list[Document]) -> Rows:
    figures = [_("Option"), _("Chose it"), pgettext("the base of a share", "Out of"), _("Share")]
    yield [_("Question"), _("Tutor"), _("Dimension"), *figures, _sparse(), *_change_headings(), _("Notes")]
    for row in rows:
        names = [row["text"], row["tutor"], row["dimension_name"]]
        for option in row["options"]:
            figures = [option["label"], option["count"], row["n"], option["share"]]
            yield [*names, *figures, row["left_out"], *_change(option), share_of(row["kind"])]
        if not row["options"]:
            yield [*names, *[None] * len(figures), row["left_out"]]


def _themes(document: Document) -> Rows:
    here = _("Students under this question") if document["counted"] == "students" else _("Comments under this question")
    yield [_("Question"), _("Theme"), here, _("Tone")]
    for section in document["sections"]:
        for theme in section["themes"]:
            worded = label(theme, language_for(document))
            yield [question(section), worded, theme["students"], sentiment(theme["sentiment"])]


def _written(sections: list[Document]) -> Rows:
    yield [_("Question"), pgettext("that students make", "Point"), _("Statement"), _("Whose words")]
    for section in sections:
        checked = _("A language model's (%(model)s), checked against the sentences that it cites") % section["written"]
        for one in section["written"]["statements"]:
            whose = _("The evaluation unit's, not compared with the comments") if one["reworded"] else checked
            yield [question(section), one["theme"] or _("Overall summary"), one["text"], whose]
        if section["written"].get("incomplete"):
            lacking = _(
                "The model or its content filter refused some of the comments, so this text may lack harsh criticism."
            )
            yield [question(section), "", lacking, "Gnomi"]


def _aspects(document: Document) -> Rows:
    tones = ("positive", "neutral", "negative")
    head = [_("Aspect"), _("Mentions"), unit_name(document["counted"])]
    yield [*head, *map(sentiment, tones), _("Praised"), _("Criticised")]
    for aspect in document["aspects"]:
        counts = [aspect["mentions"], aspect["students"], *(aspect["sentiment"][tone] for tone in tones)]
        yield [aspect["name"], *counts, aspect["praised"], aspect["criticised"]]
