"""One model fitted to one set of trials."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log, nan
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from twochoice_analysis.data.levels import coded, combined
from twochoice_analysis.data.screening import Fate
from twochoice_analysis.data.trials import Trials
from twochoice_analysis.errors import InputError
from twochoice_analysis.inference.goodness import goodness_of_fit
from twochoice_analysis.inference.intervals import Uncertainty, inverse
from twochoice_analysis.inference.least_squares import LeastSquares
from twochoice_analysis.inference.likelihood import Likelihood
from twochoice_analysis.inference.optimiser import Optimum
from twochoice_analysis.inference.predictions import Predictions
from twochoice_analysis.inference.search import Search
from twochoice_analysis.models.layout import Layout
from twochoice_analysis.models.parameters import LEAST_SPREAD, MIXTURE, Scale

HELD = 1.5  # times the prior's SD; data that leave a larger standard error do not hold an estimate
DEGENERATE_CONTAMINANTS = 0.25
MOST_LEVELS_CHECKED, BANDS = 12, 4


@dataclass(frozen=True, repr=False)
class Fit:
    """Estimates, and how well they account for the trials. Tables are made on first use."""

    method: str
    search: Search
    optimum: Optimum
    design_columns: Sequence[str] = ()
    """The conditions of the study, which `goodness` checks whether or not the model names them."""

    def __repr__(self) -> str:
        variant, ending = self.layout.variant, "" if self.converged else ", not converged"
        unit = f" with s = {variant.s:g}" * any(p.in_noise_units for p in variant.model.parameters)
        lines = [
            f"Model {variant.name}{unit}, by {self.method}: log-likelihood "
            f"{self.log_likelihood:.2f}{ending}"
        ]
        for fate, what in {
            Fate.GUESS: "Left out as fast guesses",
            Fate.EXTREME: "So slow as to count only as late",
        }.items():
            if len(times := self.trials.rt[self.trials.fate == fate]):
                lines.append(
                    f"{what}: {len(times):,} trials, from {times.min():.3f} to {times.max():.3f} s"
                )
        return "\n".join(
            [*lines, self.parameters.to_string(float_format="{:.4g}".format, index=False)]
        )

    @property
    def layout(self) -> Layout:
        return self.search.limits.layout

    @property
    def trials(self) -> Trials:
        return self.search.limits.trials

    @property
    def converged(self) -> bool:
        return bool(self.optimum.converged)

    @property
    def objective(self) -> float:
        """What was minimised: minus the log posterior or likelihood, G², χ², or the sum
        of squares.
        """
        if isinstance(self.search.objective, LeastSquares):
            return float(np.sum(self.search.objective.residuals(self.optimum.x)[0] ** 2))
        return float(self.optimum.value * (2 if self.method in ("g2", "chi2") else 1))

    @cached_property
    def deviance(self) -> float:
        """Twice the method's own objective, without the priors."""
        return 2 * self.search.without_priors(self.optimum)

    @cached_property
    def log_likelihood(self) -> float:
        """Of every trial's response and time in seconds; under means, of residuals as if normal."""
        if self.method in ("g2", "chi2"):
            return float(self._likelihood.by_trial(self.optimum.x).sum())
        return -self.deviance / 2

    @property
    def criteria(self) -> dict[str, float]:
        """AIC, AICc (Hurvich & Tsai, 1989) and BIC. Under means, the residuals' variance
        is free.
        """
        free, size = len(self.optimum.x) + (self.method == "means"), self.search.objective.size  # type: ignore[attr-defined]
        aic, spare = self.deviance + 2 * free, size - free - 1
        aicc = aic + 2 * free * (free + 1) / spare if spare > 0 else nan
        return {"aic": aic, "aicc": aicc, "bic": self.deviance + free * log(size)}

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """Each free parameter's estimate, standard error and 95% interval."""
        return pd.DataFrame(self.estimates(relative=False))

    def estimates(self, relative: bool, intervals: bool = True) -> dict[str, Any]:
        """If `relative`, a start is given as a fraction of a wherever it can be."""
        layout, limits, x = self.layout, self.search.limits, self.optimum.x
        estimate, at_bound = layout.reported(x, relative), limits.reached(x)
        estimate[
            at_bound
            & (limits.lowest >= 0)
            & (estimate < 2 * LEAST_SPREAD * layout.units[layout.owner])
        ] = 0
        se, low, high = np.full((3, len(x)), np.nan)
        if intervals and self.method != "means":
            se, low, high = self._uncertainty(relative)
        for index in np.flatnonzero(
            [layout.parameters[owner].saturates for owner in layout.owner]
            & (high > x)
            & (limits.lowest >= 0)
        ):
            if limits.reached(np.where(np.arange(len(x)) == index, high, x))[index]:
                at_bound[index], high[index] = True, np.inf
        return {
            "parameter": [
                c.shown_as[0] if c.shown_as and not relative else c.parameter
                for c in layout.coefficients
            ],
            "condition": [c.condition for c in layout.coefficients],
            "estimate": estimate,
            "se": np.where(at_bound, np.nan, se),
            "ci_low": np.minimum(low, estimate),
            "ci_high": np.maximum(high, estimate),
            "at_bound": at_bound,
        }

    @cached_property
    def held(self) -> np.ndarray:
        """Which estimates the data or the priors hold, so that they may enter a group's."""
        priors, x = self.search.priors, self.optimum.x
        if self.search.penalised:
            return np.ones(len(x), bool)
        if self.method == "means":
            return x < self.search.limits.highest - 1e-6
        se = inverse(self.optimum.curvature).diagonal() ** 0.5
        precise = se < HELD * priors.sd * priors.to_x(priors.to_u(x))[1]
        may_vanish = priors.half | self.layout.among(*(share.name for share in MIXTURE))
        return (precise | may_vanish) & (x < self.search.limits.highest - 1e-6)

    @cached_property
    def conditions(self) -> pd.DataFrame:
        """Every parameter's value in every condition, fixed and tied ones too."""
        layout = self.layout
        columns = self.trials.labels(layout.factors, layout.example)
        numbers = (name for name in layout.variant.columns if name not in columns)
        columns |= {name: self.trials.column(name).to_numpy()[layout.example] for name in numbers}
        counts = np.bincount(layout.row[self.trials.used])
        return pd.DataFrame(columns | {"n": counts} | self.values())

    def values(self) -> dict[str, np.ndarray]:
        """Each of the model's parameters in each of the layout's rows, in the variant's units."""
        return self.layout.shown(self.optimum.x)

    @property
    def states(self) -> pd.DataFrame:
        """The trials, with what the model remembers at each: its `start` and `threshold`."""
        p = self.layout.values(self.optimum.x)
        states = self.layout.model.states(p, self.layout.row, self.trials)
        return self.trials.table.assign(**states).reset_index(drop=True)

    @cached_property
    def predictions(self) -> Predictions:
        return Predictions(self.layout, self.trials, self.optimum.x)

    @cached_property
    def goodness(self) -> dict[str, Any]:
        """G-squared, its size, and a verdict: good, imperfect, poor or degenerate."""
        layout, x = self.layout, self.optimum.x
        if not layout.model.has_likelihood:
            raise InputError(f"The model {layout.model.name} has no likelihood to test its fit by.")
        goodness = goodness_of_fit(self.predictions, self._partitions())
        scales = np.array([parameter.scale for parameter in layout.parameters])[layout.owner]
        ran_away = (~self.held & (scales == Scale.LOG)).any() and self.method != "means"
        if ran_away or (x[layout.among("contaminants")] > DEGENERATE_CONTAMINANTS).any():
            goodness["verdict"] = "degenerate"
        return goodness

    def quantiles(self) -> pd.DataFrame:
        """Each condition's response proportions and RT quantiles, in the data and the model."""
        group, examples = self.trials.groups(self.layout.factors)
        table = self.predictions.quantiles(group)
        labels = self.trials.labels(self.layout.factors, examples[table.index])
        return pd.DataFrame(labels | {name: column.to_numpy() for name, column in table.items()})

    def _partitions(self) -> dict[str, np.ndarray]:
        """By the model's own conditions; and by the stimulus, alone and with each other column."""
        trials, used = self.trials, self.trials.used
        stimulus = trials.groups(["stimulus"] * ("stimulus" in trials.table))[0]
        partitions = {
            "the model's conditions": trials.groups(self.layout.factors)[0],
            "stimulus": stimulus,
        }
        for name in dict.fromkeys([*self.design_columns, *self.layout.variant.columns]):
            column = trials.column(name)
            if is_numeric_dtype(column) and column.iloc[used].nunique() > MOST_LEVELS_CHECKED:
                codes = coded(column.iloc[used].rank(pct=True).mul(BANDS - 1e-9) // 1)[0]
            else:
                codes = trials.levels(name)[0][trials.source[used]]
            partitions[name] = combined(stimulus, codes)[0]
        if self.layout.model.remembers:
            history = (
                trials.transition,
                trials.previous(trials.transition),
                trials.previous(trials.outcome < 0),
            )
            partitions["sequence"] = combined(stimulus, *(1 + codes[used] for codes in history))[0]
        distinct = {
            pd.factorize(group)[0].tobytes(): name for name, group in reversed(partitions.items())
        }
        return {name: partitions[name] for name in distinct.values()}

    @cached_property
    def _likelihood(self) -> Likelihood:
        objective = self.search.objective
        return (
            objective if isinstance(objective, Likelihood) else Likelihood(self.layout, self.trials)
        )

    @cached_property
    def _uncertainty(self) -> Uncertainty:
        return Uncertainty(self.search, self.optimum, self._likelihood, self.log_likelihood)
