"""How many of the students who commented criticised, praised or mentioned each aspect, over the years."""

from collections.abc import Sequence

from ..documents.material import Document
from . import series
from .comments import TONES, Comments, Voiced
from .results import Results


def _rows(results: Results, said: Comments, tone: str) -> list[Document]:
    """The largest first."""
    scope = results.scope
    every = (part for period in results.calendar.columns for part in results.parts(scope.keys, period))
    subjects = sorted(subject for own, subject in said.taken_in(every) if own == tone)
    rows = [{"aspect": one, **series.row(results, scope.lineages, Voiced(said, tone, one))} for one in subjects]
    return sorted(rows, key=lambda row: -row["estimate"].value if row["estimate"] else 0)


def document(results: Results, said: Comments, tones: Sequence[str]) -> Document:
    anything = Voiced(said, "mentioned", "")
    bases = [anything.estimate(results.parts(results.scope.keys, period)) for period in results.calendar.columns]
    tables = []
    for tone in tones:
        if rows := _rows(results, said, tone):
            highest = max((p.estimate.high for row in rows for p in row["points"] if p.estimate), default=1)
            tables.append({"tone": tone, "label": TONES[tone], "rows": rows, "highest": highest})
    return {
        "analysed_alike": not said.outdated,
        "commenters": [base.students if base else 0 for base in bases],
        "counted": [base.counted if base else "students" for base in bases],
        "tones": tables,
    }
