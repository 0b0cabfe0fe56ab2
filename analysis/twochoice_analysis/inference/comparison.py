"""Several models fitted to one participant, and the tests between those that are nested."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from twochoice_analysis.data.trials import Trials
from twochoice_analysis.inference.fit import Fit
from twochoice_analysis.inference.fitting import Fitting
from twochoice_analysis.inference.least_squares import LeastSquares
from twochoice_analysis.inference.nesting import nested_pairs, no_worse_than_nested
from twochoice_analysis.inference.peaks import carried_over
from twochoice_analysis.models.variants import Variant

FEWEST_SAMPLES = 199  # with fewer, p could hardly fall under .01
ENOUGH_EXCEEDING = 20  # the bootstrap stops here, as p is then plainly large
SAMPLE_TOLERANCE = 3e-3  # a sample only has to fall on the right side of the statistic
TEST_COLUMNS = ["smaller", "larger", "statistic", "df", "p", "p_nominal"]


@dataclass(frozen=True, repr=False)
class Comparison:
    fits: dict[str, Fit]
    scores: pd.DataFrame
    """A row for each model: its objective, information criteria and goodness of fit."""
    tests: pd.DataFrame
    """A row for each nested pair. p_nominal is from chi-square; p allows for few trials, or is
    chi2's bootstrap.
    """

    def __repr__(self) -> str:
        scores = self.scores.filter(
            ["model", "free", "objective", "aic", "bic", "verdict", "converged"]
        )
        return "\n\n".join(
            table.to_string(index=False) for table in (scores, self.tests) if len(table)
        )


def compare(
    fitting: Fitting, trials: Trials, variants: Sequence[Variant], bootstrap: int
) -> Comparison:
    fits = fitting.restore(trials, variants, None)
    nested = nested_pairs(fits)
    fits, tests = no_worse_than_nested(fits, nested), []
    for smaller, larger in nested if fitting.method != "means" else ():
        small, large = fits[smaller], fits[larger]
        statistic = max(small.deviance - large.deviance, 0.0)
        df = len(large.optimum.x) - len(small.optimum.x)
        p = nominal = float(chdtrc(df, statistic))
        if fitting.method == "bayes":  # as in an F test, for the trials that the estimates use up
            p = float(chdtrc(df, statistic * (1 - len(large.optimum.x) / len(trials.used))))
        elif fitting.method == "chi2":
            p = _bootstrap(fitting, fits, small, large, max(bootstrap, FEWEST_SAMPLES))
        tests.append((smaller, larger, statistic, df, p, nominal))
    return Comparison(fits, scores(fits, goodness=True), pd.DataFrame(tests, columns=TEST_COLUMNS))


def scores(fits: dict[str, Fit], goodness: bool) -> pd.DataFrame:
    return pd.DataFrame(
        {"model": name, "free": len(fit.optimum.x), "n": len(fit.trials.used)}
        | (
            {"means": fit.search.objective.size}
            if isinstance(fit.search.objective, LeastSquares)
            else {}
        )
        | {"objective": fit.objective, "log_likelihood": fit.log_likelihood}
        | fit.criteria
        | (fit.goodness if goodness and fit.method != "means" else {})
        | {"converged": fit.converged}
        for name, fit in fits.items()
    )


def _bootstrap(
    fitting: Fitting, fits: dict[str, Fit], small: Fit, large: Fit, samples: int
) -> float:
    """The chance of so large a statistic if the smaller model is true (Besag & Clifford, 1991)."""
    rng, exceeding = np.random.default_rng(0), 0
    statistic, layouts = small.deviance - large.deviance, [fit.layout for fit in fits.values()]
    for done in range(1, samples + 1):
        trials = small.predictions.simulate(rng)
        search = small.search.on(fitting.objective(small.layout, trials, layouts))
        if 2 * search.objective(small.optimum.x)[0] < statistic:  # even a perfect fit gains less
            continue
        null = search.from_start(small.optimum.x, SAMPLE_TOLERANCE)
        search = large.search.on(fitting.objective(large.layout, trials, layouts))
        wider = search.near(carried_over(small.layout, null.x, search), SAMPLE_TOLERANCE)
        exceeding += 2 * (null.value - wider.value) >= statistic
        if exceeding == ENOUGH_EXCEEDING:
            return exceeding / done
    return (exceeding + 1) / (samples + 1)
