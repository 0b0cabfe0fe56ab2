"""The Python calls that fit the model and its rivals."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from twochoice_analysis.criteria import information_criteria
from twochoice_analysis.errors import InputError, suggestion
from twochoice_analysis.inputs import check_contaminants, require_one_person
from twochoice_analysis.likelihood import Window
from twochoice_analysis.report.formatting import fit_summary
from twochoice_analysis.sequential.history import Columns, History, read_history
from twochoice_analysis.sequential.least_squares import LeastSquares
from twochoice_analysis.sequential.maximum_likelihood import MaximumLikelihood
from twochoice_analysis.sequential.models import MODELS, Model, Values, model_named
from twochoice_analysis.sequential.settings import ALTERNATION
from twochoice_analysis.sequential.trial_likelihood import trial_states

METHODS = ("ml", "means")
FEWEST_TRIALS_PER_PARAMETER = 5
MOST_LEVELS = 100


@dataclass(frozen=True)
class Fit:
    """One model's estimates, in the paper's scaled units."""

    model: Model
    method: str
    values: Values
    log_likelihood: float
    """Of every trial under ml. Under means, of the residuals as if normal with one variance."""
    converged: bool
    search: MaximumLikelihood | LeastSquares

    def __repr__(self) -> str:
        return fit_summary(f"The {self.model.name} model", self)

    @property
    def objective(self) -> float:
        """What was minimised: minus the log-likelihood, or the sum of squares."""
        if isinstance(self.search, LeastSquares):
            return float(np.sum(self.search.residuals(self.model, self.values) ** 2))
        return -self.log_likelihood

    @property
    def criteria(self) -> dict[str, float]:
        """AIC, AICc and BIC. Under means the residuals' variance counts as a parameter."""
        free = len(self.search.space(self.model).free) + (self.method == "means")
        return information_criteria(-2 * self.log_likelihood, free, self.search.size)

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """Each free parameter. There is no `se` at a bound, without information, or under means."""
        space, p, history = self.search.space(self.model), self.values, self.search.history
        names, (at_bound, held) = space.names[space.free], space.reached(p)
        se = np.full(len(names), np.nan)
        if isinstance(self.search, MaximumLikelihood):
            at_bound |= (names == "z_up") & (p.z_up > self.search.useful_rise(p) - 1e-8)
            information = self.search.likelihood(self.model, p, space.free)[2]
            se = _standard_errors(information, held)
        table = pd.DataFrame(
            {
                "parameter": names,
                "condition": ["all"] * (len(names) - len(p.snr)) + history.levels,
                "estimate": p.vector[space.free].round(8),  # so that a bound at zero reads as zero
                "se": np.where(at_bound, np.nan, se),
                "at_bound": at_bound,
            }
        )
        return table.iloc[np.argsort(names != "snr", kind="stable")].reset_index(drop=True)

    @property
    def states(self) -> pd.DataFrame:
        """The trials with their `threshold`, and their `start` toward the correct answer.

        Under priming of the drift, `start` is the bias that goes to the drift instead.
        """
        bias, threshold = trial_states(self.search.history, self.values)
        return self.search.history.trials.assign(start=bias[0], threshold=threshold[0])


def fit(
    trials: pd.DataFrame,
    method: str = "ml",
    contaminants: float | None = None,
    *,
    model: str = "sequential",
    window: Window | None = None,
    difficulty: Columns | None = None,
) -> Fit:
    """Fits one person's trials, or under `means` a whole group's.

    method: ml, or means for the paper's least squares, by `p_alternation` where there is one.
    contaminants: their proportion under ml; estimated by default.
    model: sequential, no-history, priming-only, threshold-only or drift-priming.
    window: the shortest and longest times to use, in seconds; the others still count as history.
    difficulty: the columns by which snr varies. In numerosity logs, the distance from the cutoff.
    """
    history = _history(trials, method, window, difficulty)
    return fit_models(history, [model], method, contaminants)[0]


def compare(
    trials: pd.DataFrame,
    method: str = "ml",
    contaminants: float | None = None,
    *,
    window: Window | None = None,
    difficulty: Columns | None = None,
) -> pd.DataFrame:
    """The model and its four rivals by AIC, AICc and BIC, best first. Arguments are as in `fit`."""
    fits = fit_models(_history(trials, method, window, difficulty), MODELS, method, contaminants)
    return scores(fits).sort_values("bic", ignore_index=True)


def fit_models(
    history: History, names: Iterable[str], method: str, contaminants: float | None
) -> list[Fit]:
    models = [model_named(name) for name in names]
    check_contaminants(contaminants)
    if len(history.levels) > MOST_LEVELS:
        raise InputError(
            f"There are {len(history.levels)} difficulty levels, and at most {MOST_LEVELS} can be "
            "fitted. Put them into bands."
        )
    search = MaximumLikelihood(history, contaminants) if method == "ml" else LeastSquares(history)
    free = max(len(search.space(model).free) for model in models)
    usable = np.count_nonzero(
        ~np.isnan(history.rt) & (history.position > 0) & (history.outcome > 0)
    )
    if usable < (needed := FEWEST_TRIALS_PER_PARAMETER * free):
        raise InputError(
            f"The sequential fit has {free} free parameters, so it needs at least {needed} correct "
            f"answers that directly follow another trial, and there are {usable}."
        )
    if search.size <= free:
        raise InputError(f"{search.size} means cannot determine {free} parameters. Use ml.")
    points = {model: search.optimum(model) for model in models}
    return [
        Fit(m, method, x.p, -float(x.value), bool(x.converged), search) for m, x in points.items()
    ]


def scores(fits: Iterable[Fit]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "model": fit.model.name,
            "free": len(fit.parameters),
            "log_likelihood": fit.log_likelihood,
            "objective": fit.objective,
            **fit.criteria,
            "converged": fit.converged,
        }
        for fit in fits
    )


def _history(
    trials: pd.DataFrame, method: str, window: Window | None, difficulty: Columns | None
) -> History:
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. {suggestion(method, METHODS)}")
    history = read_history(trials, (), difficulty, window).of_one_task()
    if method == "ml":
        require_one_person(history.trials)
        return history
    require_one_person(history.trials.drop(columns="participant"))
    by = [ALTERNATION] if ALTERNATION in history.trials.dropna(axis=1, how="all") else []
    return read_history(trials, by, difficulty, window)


def _standard_errors(information: np.ndarray, held: np.ndarray) -> np.ndarray:
    """From the outer product of the trials' scores, along the constraints that hold."""
    informed = information.diagonal() > 1e-6
    scale = np.where(informed, information.diagonal(), 1) ** -0.5
    basis = null_space(np.vstack([held * scale, np.eye(len(scale))[~informed]]))
    reduced = basis.T @ (information * scale * scale[:, None]) @ basis
    values, vectors = np.linalg.eigh(reduced)
    loadings, flat = (basis @ vectors) ** 2, values < 1e-9
    errors = scale * np.sqrt(loadings[:, ~flat] @ (1 / values[~flat]))
    return np.where(informed & (loadings[:, flat].sum(axis=1) < 1e-6), errors, np.nan)
