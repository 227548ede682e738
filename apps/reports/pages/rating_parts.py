"""A document's ratings, made ready for the page."""

from itertools import pairwise
from typing import Any

from django.utils.translation import gettext as _

from apps.accounts.models import Institution
from apps.surveys import ratings
from apps.surveys.models import Question

from ..charts import shapes
from ..documents.figures import total_of
from ..documents.material import Document

# A benchmark is rounded to one decimal, so a gap this small may be the rounding.
ROUNDING = 0.05


def _bar(figures: Document) -> str:
    counts, first = figures["counts"], figures["first"]
    label = "; ".join(_("%(n)d chose %(point)d") % {"n": n, "point": point} for point, n in enumerate(counts, first))
    return shapes.bar(counts, shapes.scale_colours(len(counts), figures.get("direction", "high")), label)


def letter(figures: Document, institution: Institution | None) -> str:
    if not (institution and institution.show_letters) or figures["positiveness"] is None:
        return ""
    return ratings.letter(
        figures["positiveness"],
        figures["strength"],
        bounds=institution.positiveness_bounds,
        strength_bound=institution.strength_bound,
    )


def totals(document: Document, institution: Institution | None, benchmark: Document | None) -> list[Document]:
    marks = {total_of(figure): figure["mean"] for figure in (benchmark or {}).get("figures", ())}
    rows = []
    for total in document["ratings"]["dimensions"]:
        if total["n"]:
            mark = marks.get(total_of(total))
            more = {"bar": _bar(total), "letter": letter(total, institution), "benchmark": mark}
            rows.append(total | more | {"gap": "" if mark is None else _gap(total, mark)})
    return rows


def _gap(total: Document, mark: float) -> str:
    margin = ratings.margin(total["sd"], total["students"], total["points"])
    if margin is None or abs(total["mean"] - mark) <= margin + ROUNDING:
        return "noise"
    return "above" if total["mean"] > mark else "below"


def groups(document: Document, institution: Institution | None) -> list[dict[str, Any]]:
    """The questions under their dimensions."""
    rows = [q | {"bar": _bar(q), "letter": letter(q, institution)} for q in document["ratings"]["questions"]]
    found = [
        {"key": key, "questions": [row for row in rows if row["dimension"] == key]}
        for key in (*Question.Dimension.values, "")
    ]
    return [group | {"legends": _legends(group["questions"])} for group in found if group["questions"]]


def _legends(questions: Any) -> list[list[tuple[str, int, str]]]:
    """A colour key for each scale among the questions."""
    scales = dict.fromkeys((q["points"], q["first"], q["direction"], tuple(q["labels"])) for q in questions if q["n"])
    return [
        [
            (shapes.swatch(fill), first + place, labels[place] if len(labels) == points else "")
            for place, fill in enumerate(shapes.scale_colours(points, direction))
        ]
        for points, first, direction, labels in scales
    ]


def plane(rows: list[Document], institution: Institution | None) -> str:
    if institution and institution.show_letters:
        edges, middle = [1, *reversed(institution.positiveness_bounds), 0], institution.strength_bound
        names = iter(ratings.LETTERS)
        regions = [(next(names), a, b, c, d) for b, a in pairwise(edges) for c, d in ((middle, 1), (0, middle))]
    else:
        regions = [("", a, a + 0.5, c, c + 0.5) for a in (0, 0.5) for c in (0, 0.5)]
    return shapes.plane(rows, regions, (_("Positiveness"), _("Strength")))
