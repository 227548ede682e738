"""A plain regression of the classes' ratings, with errors that allow for classes of one module being alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import t as student

from ..records import Floats, Integers

# With fewer, a test between modules could find next to nothing.
LEAST_MODULES = 8


class Units(NamedTuple):
    """For each class, or each sentence, the number of its independent case and of its stratum."""

    cases: Integers
    strata: Integers


def units(modules: Integers) -> Units:
    """Each module is a case. With few modules each class is, and only classes of one module are compared."""
    if modules.max() + 1 >= LEAST_MODULES:
        return Units(modules, np.zeros_like(modules))
    return Units(np.arange(len(modules)), modules)


def regress(
    predictors: Sequence[Floats], outcome: Floats, cases: Integers, strata: Integers
) -> list[tuple[float, float]]:
    """Standardised slopes and their p-values, with the jackknife's errors: CR3, which for single classes is HC3."""
    count, intercepts = cases.max() + 1, np.eye(strata.max() + 1)[strata]
    design = np.column_stack([*((x - x.mean()) / x.std() for x in predictors), intercepts])
    outcome = (outcome - outcome.mean()) / outcome.std()
    gram, moment = design.T @ design, design.T @ outcome

    def slopes(without: np.ndarray) -> Floats:
        rows = design[without]
        inverse = np.linalg.pinv(gram - rows.T @ rows, rcond=1e-10, hermitian=True)
        return np.asarray(inverse @ (moment - rows.T @ outcome[without]))[: len(predictors)]

    whole = slopes(np.zeros(len(outcome), dtype=bool))
    errors = np.sqrt(sum((slopes(cases == case) - whole) ** 2 for case in range(count)))
    freedom = min(count - 1, len(outcome) - design.shape[1])
    p = 2 * student.sf(np.abs(whole) / np.maximum(errors, 1e-12), freedom)
    return list(zip(whole.tolist(), p.tolist(), strict=True))
