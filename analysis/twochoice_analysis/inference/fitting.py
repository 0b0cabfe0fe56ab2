"""From models and trials to fits, by any method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from twochoice_analysis.data.checks import check_contaminants
from twochoice_analysis.data.cohort import ALTERNATION
from twochoice_analysis.data.levels import combined
from twochoice_analysis.data.screening import Screen, Window
from twochoice_analysis.data.trials import Trials, read_trials
from twochoice_analysis.errors import InputError, suggestion
from twochoice_analysis.inference.bins import Bins
from twochoice_analysis.inference.fit import Fit
from twochoice_analysis.inference.least_squares import LeastSquares
from twochoice_analysis.inference.likelihood import Likelihood
from twochoice_analysis.inference.limits import Limits
from twochoice_analysis.inference.nesting import nested_pairs, no_worse_than_nested
from twochoice_analysis.inference.observations import GUESSES_S
from twochoice_analysis.inference.optimiser import Optimum
from twochoice_analysis.inference.peaks import best_optima
from twochoice_analysis.inference.priors import Priors
from twochoice_analysis.inference.search import Search
from twochoice_analysis.models.layout import Layout, Mixture, check_against, lay_out
from twochoice_analysis.models.variants import Variant

METHODS = ("bayes", "ml", "g2", "chi2", "means")
FEWEST_TRIALS = 20
TRIALS_PER_PARAMETER, WITHOUT_PRIORS = 2, 5
FEWEST_GUESSES = 2
FAR_SHARE = 0.001


@dataclass(frozen=True)
class Fitting:
    """How to fit, whatever the model."""

    method: str = "bayes"
    contaminants: float | None = None
    window: Window | None = None
    deadline: float | None = None
    upper: object = None
    """The answer at the upper boundary; or both answers; or ... if either will do."""
    design_columns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(
                f"There is no method {self.method!r}. {suggestion(self.method, METHODS)}"
            )
        check_contaminants(self.contaminants)

    @property
    def screen(self) -> Screen:
        return Screen(self.window, self.deadline, robust=self.contaminants != 0)

    def read(self, table: pd.DataFrame, variants: Sequence[Variant], apart: bool = False) -> Trials:
        """`table` must be free of practice, as `checked_trials` leaves it."""
        for variant in variants:
            check_against(variant, table)
        columns = [column for variant in variants for column in variant.columns]
        in_order = any(variant.model.remembers for variant in variants)
        trials = read_trials(table, self.upper, self.screen, columns, in_order, apart)
        if self.method == "bayes":
            return replace(trials, far_share=FAR_SHARE)
        if self.contaminants != 0:
            return trials
        # The plain likelihood of the answers, which guesses at no deadline.
        stated = self.screen.stated_latest(trials.table)
        return replace(trials.without(self._unexplained(trials)), latest=stated)

    def _unexplained(self, trials: Trials) -> np.ndarray:
        """Which trials are unanswered, with no stated deadline."""
        return np.isnan(trials.rt) & np.isinf(self.screen.deadlines(trials.table))

    def mixture(self, trials: Trials) -> Mixture:
        """A share is free only where there are trials that it could explain."""
        if self.method == "means":
            return {"lapses": 0, "guesses": 0, "contaminants": 0}
        estimated = self.contaminants is None
        early = (trials.rt[trials.measured] < 0.9 * GUESSES_S[1]).sum() >= FEWEST_GUESSES
        lapsing = self.contaminants != 0 or self._unexplained(trials)[trials.late].any()
        return {
            "lapses": None if len(trials.late) and lapsing else 0,
            "guesses": None if estimated and early and self.method == "bayes" else 0,
            "contaminants": self.contaminants,
        }

    def fit(
        self,
        trials: Trials,
        variants: Sequence[Variant],
        optima: Mapping[str, Optimum] | None = None,
    ) -> dict[str, Fit]:
        """All on the same bins or means. None scores worse than a model that is nested in it."""
        fits = self.restore(trials, variants, optima)
        return no_worse_than_nested(fits, nested_pairs(fits))

    def restore(
        self, trials: Trials, variants: Sequence[Variant], optima: Mapping[str, Optimum] | None
    ) -> dict[str, Fit]:
        """Searches only if the optima are not given."""
        searches = self.searches(trials, variants)
        optima = optima or best_optima(searches)
        return {
            name: Fit(self.method, search, optima[name], self.design_columns)
            for name, search in searches.items()
        }

    def searches(self, trials: Trials, variants: Sequence[Variant]) -> dict[str, Search]:
        check_names(variants)
        layouts, searches = [self.lay_out(variant, trials) for variant in variants], {}
        for variant, layout in zip(variants, layouts, strict=True):
            objective, priors = self.objective(layout, trials, layouts), Priors(layout, trials)
            limits = Limits(layout, trials, every_trial=isinstance(objective, Likelihood))
            searches[variant.name] = Search(objective, limits, priors, self.method == "bayes")
        return searches

    def lay_out(self, variant: Variant, trials: Trials) -> Layout:
        model = variant.model
        if self.method not in model.methods:
            raise InputError(
                f"Model {variant.name!r} cannot be fitted by {self.method}. Its methods are "
                f"{', '.join(model.methods)}."
            )
        if self.method == "means" and any(parameter.name == "st" for parameter in model.parameters):
            variant = variant.amended(fixed={"st": 0})
        layout = lay_out(variant, trials, self.mixture(trials))
        free, size = len(layout.coefficients), len(trials.measured)
        needed = free * (TRIALS_PER_PARAMETER if self.method == "bayes" else WITHOUT_PRIORS)
        if size < (needed := max(needed, FEWEST_TRIALS)):
            raise InputError(
                f"Model {variant.name!r} has {free} free parameters, which {size} trials cannot "
                f"determine: it needs at least {needed}, and many more to be precise. Fix some "
                "parameters, or let fewer vary."
            )
        if model.remembers and trials.position is not None and (trials.position > 0).sum() < needed:
            raise InputError(
                f"Model {variant.name!r} needs at least {needed} trials that directly follow "
                f"another, and there are {(trials.position > 0).sum()}."
            )
        return layout

    def objective(self, layout: Layout, trials: Trials, rivals: Sequence[Layout]) -> Any:
        """`rivals` are all the models that are compared, this one among them."""
        if self.method in ("g2", "chi2"):
            condition = combined(*(rival.row for rival in rivals))[0]
            return Bins(layout, trials, condition, pearson=self.method == "chi2")
        if self.method == "means":
            by = [ALTERNATION] if ALTERNATION in trials.table.dropna(axis=1, how="all") else []
            by += [name for rival in rivals for name in rival.factors if name in trials.table]
            return LeastSquares(layout, trials, list(dict.fromkeys(by)))
        return Likelihood(layout, trials)


def check_names(variants: Sequence[Variant]) -> None:
    if len({variant.name for variant in variants}) < len(variants):
        raise InputError(f"Models need different names: {', '.join(v.name for v in variants)}.")
