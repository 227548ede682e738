"""Which aspects rose or fell, as shares of the students who commented."""

from collections.abc import Sequence

from ..documents.material import Document
from . import comments, series
from .comments import Said, Voiced
from .results import Results
from .scopes import Lineage

# One student's remark is no reason for anything.
FEWEST_STUDENTS = 2


def _rows(results: Results, lineages: Sequence[Lineage], said: Said, tone: str) -> list[Document]:
    """The largest rise first."""
    rows = [{"aspect": aspect, **series.row(results, lineages, Voiced(said, aspect, tone))} for aspect in said.aspects]
    return sorted(rows, key=_rise, reverse=True)


def _rise(row: Document) -> tuple[float, float]:
    return row["change"].difference if row["change"] else 0, row["estimate"].value if row["estimate"] else 0


def document(results: Results, tones: Sequence[str]) -> Document:
    cells = comments.cells_of(results, results.calendar.columns, results.scope.keys)
    said = comments.tally(cells)
    anything = Voiced(said, "", "mentioned")
    bases = [anything.estimate(results.parts(results.scope.keys, period)) for period in results.calendar.columns]
    tables = []
    for tone in tones:
        rows = _rows(results, results.scope.lineages, said, tone)
        highest = max((p.estimate.high for row in rows for p in row["points"] if p.estimate), default=1)
        tables.append({"tone": tone, "label": comments.TONES[tone], "rows": rows, "highest": highest})
    return {
        "analysed_alike": not said.outdated,
        "commenters": [base.students if base else 0 for base in bases],
        "counted": [base.counted if base else "students" for base in bases],
        "tones": tables if said.aspects else [],
    }


def most_criticised(results: Results, lineage: Lineage, said: Said, count: int = 3) -> list[Document]:
    parts = results.parts(lineage.keys, results.period)
    shares = ((aspect, Voiced(said, aspect, "criticised").estimate(parts)) for aspect in said.aspects)
    found: list[Document] = [
        {"aspect": aspect, "students": share.counts[1], "of": share.students, "counted": share.counted}
        for aspect, share in shares
        if share and share.counts[1] >= FEWEST_STUDENTS
    ]
    return sorted(found, key=lambda row: -row["students"])[:count]


def explanation(results: Results, table: Document, count: int, each: int = 3) -> list[Document]:
    """The aspects of a table on which that tone grew most, each with some sentences. No sentence is given twice."""
    unused = comments.plainest(comments.cells_of(results, [results.period], results.scope.keys), table["tone"])
    found: list[Document] = []
    for row in table["rows"]:
        if len(found) < count and row["estimate"] and row["estimate"].counts[1] >= FEWEST_STUDENTS:
            quotes = [quoted for quoted in unused if row["aspect"] in quoted.aspects][:each]
            unused = [quoted for quoted in unused if quoted not in quotes]
            found.append({key: row[key] for key in ("aspect", "estimate", "change")} | {"quotes": quotes})
    return found or ([{"aspect": "", "quotes": unused[: 2 * each]}] if unused else [])
