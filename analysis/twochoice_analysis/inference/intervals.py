"""Standard errors and 95% intervals, for each coefficient as `Layout.reported` gives it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from twochoice_analysis.errors import InputError
from twochoice_analysis.inference.ensemble import posterior_draws
from twochoice_analysis.inference.likelihood import Likelihood
from twochoice_analysis.inference.limits import MARGIN, Limits
from twochoice_analysis.inference.optimiser import Optimum
from twochoice_analysis.inference.priors import Priors
from twochoice_analysis.inference.search import Search
from twochoice_analysis.models.parameters import MIXTURE
from twochoice_analysis.threads import one_thread

Z_95 = ndtri(0.975)
MANY, FEW = 1000, 100  # trials, from which a likelihood is near normal; and a memoryless posterior
CLEAR_OF_ZERO = 4  # standard errors
FLATTER, SHARPER = 3, 1.7  # as ratios of standard errors
RULED_OUT = 6.0  # in log-likelihood; a sharp leading edge gives this test a long tail
CLOSE_ENOUGH = 0.05  # to a smaller model's optimum, in log-likelihood

Intervals = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Standard errors, and the lower and upper ends."""


@dataclass(frozen=True)
class _Smaller:
    """A fit with some spreads `absent`, in the coefficients of the model that has them."""

    absent: np.ndarray
    x: np.ndarray
    covariance: np.ndarray
    loss: float
    """Of log-likelihood."""


@dataclass(frozen=True)
class Uncertainty:
    """Wald's intervals, or where the curvature is no guide, the quantiles of the posterior.

    A fit without priors that has few trials takes the intervals of the fit with them.

    Spreads trade off against other parameters along a ridge that bends, and narrows toward zero.
    The curvature at the optimum does not show its far end, and a posterior has little mass there
    even if the spreads are absent. So that end is fitted, and the intervals are stretched to it.
    """

    search: Search
    optimum: Optimum
    likelihood: Likelihood
    log_likelihood: float

    @one_thread()
    def __call__(self, relative: bool) -> Intervals:
        limits, x = self.search.limits, self.optimum.x
        if self._is_normal:
            se, low, high = _wald(limits, x, self._covariance, relative, Z_95)
            if self.search.penalised:  # a share rests on a few trials, and is normal in its logit
                shares = limits.layout.among(*(share.name for share in MIXTURE))
                reach = Z_95 * se[shares] / (x * (1 - x))[shares]
                low[shares], high[shares] = expit(logit(x[shares]) + np.outer([-1, 1], reach))
        elif not self.search.penalised:
            return self._with_priors(relative)
        else:
            draws = limits.layout.reported(self._draws, relative)
            se, (low, high) = draws.std(axis=0), np.quantile(draws, (0.025, 0.975), axis=0)
        for end, z in self._far_ends:
            _, lower, higher = _wald(limits, end.x, end.covariance, relative, z)
            low, high = np.fmin(low, np.where(end.absent, 0, lower)), np.fmax(high, higher)
        return se, low, high

    @cached_property
    def _is_normal(self) -> bool:
        """Not where the curvature at the optimum is far from what the trials' scores imply: flatter
        on a ridge, or sharper where single responses hold the leading edge.
        """
        layout, limits = self.likelihood.layout, self.search.limits
        soon = self.search.penalised and not layout.model.remembers
        if len(self.likelihood.trials.used) < (FEW if soon else MANY):
            return False
        main = ~limits.squared & (layout.owner < len(layout.model.parameters))
        on_ridge = not all(self._clear_of_zero(self.optimum.x, self._inverse))
        flat = on_ridge and (self._flatness[main] > FLATTER).any()
        return not (flat or (self._flatness[layout.among("st")] < 1 / SHARPER).any())

    def _clear_of_zero(self, x: np.ndarray, covariance: np.ndarray) -> np.ndarray:
        """For each spread."""
        return (x > CLEAR_OF_ZERO * covariance.diagonal() ** 0.5)[self.search.limits.squared]

    @cached_property
    def _flatness(self) -> np.ndarray:
        """Each standard error, over that from the trials' scores."""
        if self.search.objective is not self.likelihood or self.likelihood.layout.model.remembers:
            return np.ones(len(self.optimum.x))
        scores = inverse(self.search.curvature(self.optimum))
        return np.sqrt(self._inverse.diagonal() / scores.diagonal())

    @cached_property
    def _covariance(self) -> np.ndarray:
        """A posterior has no mass below zero, which narrows a spread near it and all that trades
        off with that. And `st` is known no better than the trials' scores imply.
        """
        covariance, x = self._inverse, self.optimum.x
        for k in np.flatnonzero(self.likelihood.layout.among("st") & (self._flatness < 1)):
            covariance = _scaled_along(covariance, k, self._flatness[k] ** -2)
        for k in np.flatnonzero(self.search.limits.squared) if self.search.penalised else ():
            if (z := x[k] / covariance[k, k] ** 0.5) < CLEAR_OF_ZERO:
                lost = z * np.exp(-z * z / 2) / (np.sqrt(2 * np.pi) * ndtr(z))
                covariance = _scaled_along(covariance, k, 1 - lost)
        return covariance

    @cached_property
    def _inverse(self) -> np.ndarray:
        return inverse(self._information())

    def _information(self) -> np.ndarray:
        search, x = self.search, self.optimum.x
        if search.objective is not self.likelihood:
            return self.optimum.curvature
        prior = _of_priors(search.priors, x) if search.penalised else 0
        # Starts near a threshold ripple the Hessian, and at a bound it need not be positive.
        if not self.likelihood.layout.model.remembers:
            observed = self.likelihood.information(x) + prior
            if _is_positive(observed):
                return observed
        return self.likelihood(x)[2] + prior

    @cached_property
    def _with_priors(self) -> "Uncertainty":
        search = replace(self.search, objective=self.likelihood, penalised=True)
        mode = search.best()
        return Uncertainty(search, mode, self.likelihood, -search.without_priors(mode))

    @cached_property
    def _draws(self) -> np.ndarray:
        return posterior_draws(self.likelihood, self.search.priors, self.optimum)

    @cached_property
    def _far_ends(self) -> list[tuple[_Smaller, float]]:
        """Those that the data allow, each with the standard errors that its interval spans.

        Without `sz`, that is the slice of the profile likelihood's interval. With no spreads at
        all, it is that model's own interval.
        """
        spreads, x, covariance = self.search.limits.squared, self.optimum.x, self._inverse
        sz, ends = spreads & self.likelihood.layout.among("sz"), []
        if (spreads & ~sz).any() and (end := self._without(sz, _moved_to_zero(x, covariance, sz))):
            if end.loss > RULED_OUT:
                return []
            x, covariance = end.x, end.covariance
            if (left := Z_95**2 - 2 * max(end.loss, 0)) > 0:
                ends.append((end, left**0.5))
        if self._clear_of_zero(x, covariance)[~sz[spreads]].any():
            return ends
        if (end := self._without(spreads)) and end.loss <= RULED_OUT:
            ends.append((end, Z_95))
        return ends

    def _without(self, absent: np.ndarray, near: np.ndarray | None = None) -> _Smaller | None:
        kept, trials = ~absent, self.likelihood.trials
        if kept.all() or absent.all():
            return None
        layout = self.likelihood.layout.keeping(kept)
        limits, priors = Limits(layout, trials), Priors(layout, trials)
        search = Search(self.likelihood.of(layout), limits, priors, True)
        try:
            start = (
                next(limits.starts(priors, thorough=False))
                if near is None
                else limits.inside(near[kept], MARGIN)
            )
        except InputError:
            return None
        found = search.from_start(start, CLOSE_ENOUGH)
        x, information = self.search.limits.lowest.copy(), np.zeros((len(kept), len(kept)))
        x[kept], information[np.ix_(kept, kept)] = found.x, search.curvature(found)
        loss = search.without_priors(found) + self.log_likelihood
        return _Smaller(absent, x, inverse(information), loss)


def _scaled_along(covariance: np.ndarray, k: np.integer, factor: float) -> np.ndarray:
    """With one coefficient's variance times `factor`, and the others' regressions on it kept."""
    return covariance + (factor - 1) * np.outer(covariance[k], covariance[k]) / covariance[k, k]


def _moved_to_zero(x: np.ndarray, covariance: np.ndarray, absent: np.ndarray) -> np.ndarray:
    """The optimum with those coefficients at zero, if the likelihood were quadratic. No other
    changes by more than half.
    """
    known = np.nan_to_num(covariance)
    change = known[:, absent] @ np.linalg.lstsq(known[np.ix_(absent, absent)], x[absent])[0]
    return x - np.clip(change, -np.abs(x) / 2, np.abs(x) / 2)


def _of_priors(priors: Priors, x: np.ndarray) -> np.ndarray:
    u = priors.to_u(x)
    return priors.curvature(u) / np.outer(*[priors.to_x(u)[1]] * 2)


def _wald(
    limits: Limits, x: np.ndarray, covariance: np.ndarray, relative: bool, z: float
) -> Intervals:
    """That of a spread is symmetric in its square, where the likelihood is nearer to quadratic."""
    layout, known = limits.layout, ~np.isnan(covariance.diagonal())
    steps = np.diag(1e-6 * layout.sizes)
    centre, *nudged = layout.reported(np.vstack([x, x + steps]), relative) ** (1 + limits.squared)
    slopes = (nudged - centre) / steps.diagonal()[:, None]
    se = np.where(
        known, np.sqrt(np.einsum("ij,ik,kj->j", slopes, np.nan_to_num(covariance), slopes)), np.nan
    )
    floor = np.where(limits.lowest >= 0, 0, -np.inf)
    low, high = (layout.unsquared(np.maximum(centre + sign * z * se, floor)) for sign in (-1, 1))
    return se / np.where(limits.squared, 2 * layout.unsquared(x), 1), low, high


def _is_positive(information: np.ndarray) -> bool:
    if not (np.isfinite(information).all() and (information.diagonal() > 0).all()):
        return False
    return bool(
        np.linalg.eigvalsh(information / np.outer(*[information.diagonal() ** 0.5] * 2))[0] > 1e-9
    )


def inverse(information: np.ndarray) -> np.ndarray:
    """The covariance. The variance is NaN for a coefficient along a direction that the data leave
    open.
    """
    sizes = np.sqrt(np.maximum(information.diagonal(), 1e-12))
    values, vectors = np.linalg.eigh(information / np.outer(sizes, sizes))
    flat = values < 1e-9
    covariance = (vectors[:, ~flat] / values[~flat]) @ vectors[:, ~flat].T / np.outer(sizes, sizes)
    unknown = np.flatnonzero(
        ((vectors[:, flat] ** 2).sum(axis=1) > 1e-6) | (information.diagonal() < 1e-6)
    )
    covariance[unknown, unknown] = np.nan
    return covariance
