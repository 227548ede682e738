"""Chi-square tables, with each cell's Pearson residual and its contribution."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import chi2

from ..topics.corpus import Integers

LEAST_EXPECTED = 5


def table(rows: Integers, columns: Integers, row_names: Sequence[str], column_names: Sequence[str]) -> dict[str, Any]:
    """Crosses two codings of the same sentences. Unused codes are left out; `p` is None if nothing can be tested."""
    observed = np.zeros((len(row_names), len(column_names)), dtype=np.int64)
    np.add.at(observed, (rows, columns), 1)
    used_rows, used_columns = np.flatnonzero(observed.sum(axis=1)), np.flatnonzero(observed.sum(axis=0))
    observed = observed[np.ix_(used_rows, used_columns)]
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    residuals = (observed - expected) / np.sqrt(expected)
    statistic = float((residuals**2).sum())
    freedom = (len(used_rows) - 1) * (len(used_columns) - 1)
    return {
        "rows": [row_names[row] for row in used_rows.tolist()],
        "columns": [column_names[column] for column in used_columns.tolist()],
        "observed": observed.tolist(),
        "residuals": residuals.tolist(),
        "contributions": (residuals**2 / (statistic or 1)).tolist(),
        "chi_square": statistic,
        "freedom": freedom,
        "p": float(chi2.sf(statistic, freedom)) if freedom else None,
        "sparse": bool((expected < LEAST_EXPECTED).mean() > 0.2),
    }
