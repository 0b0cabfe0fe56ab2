"""Several models fitted to one participant, and the tests between those that are nested."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from twochoice_analysis.diffusion.data import Data
from twochoice_analysis.diffusion.fitting import Fit, fit_structure
from twochoice_analysis.diffusion.model import Model
from twochoice_analysis.diffusion.objectives import Objective, objective_for
from twochoice_analysis.diffusion.predictions import resample
from twochoice_analysis.diffusion.search import TOLERANCE, search
from twochoice_analysis.diffusion.structure import lay_out
from twochoice_analysis.errors import InputError
from twochoice_analysis.optimiser import Optimum

ENOUGH_EXCEEDING = 20  # the bootstrap stops here, as p is then plainly large
SAMPLE_TOLERANCE = 3e-3  # a sample only has to fall on the right side of the statistic
TEST_COLUMNS = ["smaller", "larger", "statistic", "df", "p", "p_nominal"]


@dataclass(frozen=True)
class Comparison:
    fits: dict[str, Fit]
    scores: pd.DataFrame
    """A row for each model: its objective, information criteria and goodness of fit."""
    tests: pd.DataFrame
    """A row for each nested pair. Under chi2, p is from the bootstrap and p_nominal the paper's."""

    def __repr__(self) -> str:
        scores = self.scores[["model", "free", "objective", "aic", "bic", "verdict", "converged"]]
        tables = [table for table in (scores, self.tests) if len(table)]
        return "\n\n".join(table.to_string(index=False) for table in tables)


def compare_models(
    data: Data, models: Sequence[Model], method: str, contaminants: float | None, bootstrap: int
) -> Comparison:
    if len({model.name for model in models}) < len(models):
        raise InputError(f"Models need different names: {', '.join(m.name for m in models)}.")
    structures = [lay_out(model, data.conditions, contaminants) for model in models]
    fits = {s.model.name: fit_structure(data, s, method) for s in structures}
    nested = [
        (small.model.name, large.model.name)
        for small, large in permutations(structures, 2)
        if len(small.free) < len(large.free) and large.contains(small)
    ]
    for small, large in sorted(nested, key=lambda pair: len(fits[pair[1]].structure.free)):
        if fits[large].objective > fits[small].objective:
            optimum = _onward(objective_for(method, data), fits[small].cells, fits[large])
            fits[large] = replace(fits[large], optimum=optimum)
    scores = [
        {"model": name, "free": len(fit.structure.free), "n": len(data.rt)}
        | {"objective": fit.objective, "log_likelihood": fit.log_likelihood}
        | fit.criteria
        | fit.goodness
        | {"converged": fit.converged}
        for name, fit in fits.items()
    ]
    tests = [(small, large, *_test(fits[small], fits[large], bootstrap)) for small, large in nested]
    return Comparison(fits, pd.DataFrame(scores), pd.DataFrame(tests, columns=TEST_COLUMNS))


def _onward(
    objective: Objective, cells: np.ndarray, fit: Fit, tolerance: float = TOLERANCE
) -> Optimum:
    """The best of `fit`'s model, searched from these cells."""
    limits = fit.limits
    start = fit.structure.nearest(cells)
    start = np.where(limits.squared, limits.unsquared(start) ** 2, start)
    return search(objective, limits, start, tolerance)


def _test(small: Fit, large: Fit, bootstrap: int) -> tuple[float, int, float, float]:
    statistic = max(2 * (small.optimum.value - large.optimum.value), 0.0)
    df = len(large.structure.free) - len(small.structure.free)
    nominal = float(chdtrc(df, statistic))
    p = _bootstrap(small, large, statistic, bootstrap) if small.method == "chi2" else nominal
    return statistic, df, p, nominal


def _bootstrap(small: Fit, large: Fit, statistic: float, samples: int) -> float:
    """The chance of so large a statistic if the smaller model is true (Besag & Clifford, 1991)."""
    rng, exceeding = np.random.default_rng(0), 0
    for done in range(1, samples + 1):
        objective = objective_for(small.method, resample(small.data, small.cells, rng))
        if 2 * objective(small.cells)[0] < statistic:  # even a perfect fit would gain less
            continue
        null = _onward(objective, small.cells, small, SAMPLE_TOLERANCE)
        wider = _onward(objective, small.structure.cells(null.x), large, SAMPLE_TOLERANCE)
        exceeding += 2 * (null.value - wider.value) >= statistic
        if exceeding == ENOUGH_EXCEEDING:
            return exceeding / done
    return (exceeding + 1) / (samples + 1)
