"""Chi-square tables, with each cell's Pearson residual, its contribution, and whether it may be chance."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from scipy.stats import chi2, norm

from ..records import Floats, Integers
from .certainty import holm
from .regression import Units

Table = dict[str, Any]


def table(
    rows: Integers, columns: Integers, units: Units, row_names: Sequence[str], column_names: Sequence[str]
) -> Table:
    """Crosses two codings of the same sentences. Unused codes are left out; `p` is None if nothing can be tested.

    `p` is Pearson's, for independent sentences. `cell_ps` count each case, a class or a module, once.
    """
    by_case = np.zeros((units.cases.max() + 1, len(row_names), len(column_names)), dtype=np.int64)
    np.add.at(by_case, (units.cases, rows, columns), 1)
    strata = np.zeros(len(by_case), dtype=np.int64)
    strata[units.cases] = units.strata
    used_rows, used_columns = np.unique(rows), np.unique(columns)
    by_case = by_case[:, used_rows][:, :, used_columns]
    observed = by_case.sum(axis=0)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    residuals = (observed - expected) / np.sqrt(expected)
    statistic = float((residuals**2).sum())
    freedom = (len(used_rows) - 1) * (len(used_columns) - 1)
    cell_ps = _cell_ps([by_case[strata == one] for one in np.unique(strata)], residuals).tolist() if freedom else []
    return {
        "rows": [row_names[row] for row in used_rows.tolist()],
        "columns": [column_names[column] for column in used_columns.tolist()],
        "observed": observed.tolist(),
        "residuals": residuals.tolist(),
        "contributions": (residuals**2 / (statistic or 1)).tolist(),
        "chi_square": statistic,
        "freedom": freedom,
        "p": float(chi2.sf(statistic, freedom)) if freedom else None,
        "cell_ps": cell_ps,
    }


def _cell_ps(strata: Sequence[Integers], residuals: Floats) -> Floats:
    """A cell's excess over its stratum's expected count is a sum over the cases, whose squares estimate its variance.

    That of independent sentences is the floor, because the squares understate it in a nearly empty cell.
    """
    excess, squares, floor = np.zeros((3, *residuals.shape))
    for by_case in strata:
        rows, columns, total = by_case.sum(axis=2, keepdims=True), by_case.sum(axis=1, keepdims=True), by_case.sum()
        row, column = rows.sum(axis=0) / total, columns.sum(axis=0) / total
        own = by_case - rows * column - columns * row + rows.sum(axis=1, keepdims=True) * row * column
        excess += own.sum(axis=0)
        squares += (own**2).sum(axis=0)
        floor += total * row * (1 - row) * column * (1 - column)
    # An excess counts only in the direction that the table shows.
    scores = np.maximum(excess * np.sign(residuals), 0) / np.sqrt(np.maximum(squares, floor).clip(1e-12))
    return np.asarray(2 * norm.sf(scores))


def corrected(tables: Mapping[str, Table]) -> dict[str, Table]:
    """The tables, with `cell_ps` corrected for the cells of them all."""
    ps = iter(holm([p for one in tables.values() for row in one["cell_ps"] for p in row]))
    return {
        key: one | {"cell_ps": [list(islice(ps, len(row))) for row in one["cell_ps"]]} for key, one in tables.items()
    }
