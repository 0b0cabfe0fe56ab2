"""Which models are special cases of others."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from twochoice_analysis.inference.fit import Fit
from twochoice_analysis.inference.least_squares import LeastSquares
from twochoice_analysis.inference.peaks import carried_over
from twochoice_analysis.inference.processes import Processes


def nested_pairs(fits: Mapping[str, Fit]) -> list[tuple[str, str]]:
    """The smaller and the larger model, where the larger gives every process that the smaller can.

    That is tried at one point of no special kind, so it holds across models as well as within one.
    """
    pairs = []
    for name, small in fits.items():
        larger = {
            other: large
            for other, large in fits.items()
            if _kind(large) == _kind(small) and len(large.optimum.x) > len(small.optimum.x)
        }
        priors = small.search.priors
        jitter = 0.05 * np.sin(1 + np.arange(len(priors.sd))) * priors.sd - priors.half
        x = priors.to_x(priors.centre + jitter)[0]
        own = _behaviour(small, x) if larger else 0
        for other, large in larger.items():
            if (
                np.abs(own - _behaviour(large, carried_over(small.layout, x, large.search))).max()
                < 1e-5
            ):
                pairs.append((name, other))
    return pairs


def no_worse_than_nested(
    fits: Mapping[str, Fit], nested: Iterable[tuple[str, str]]
) -> dict[str, Fit]:
    """A model that scores worse than one nested in it is searched again from that one's optimum."""
    fits = dict(fits)
    for small, large in sorted(nested, key=lambda pair: len(fits[pair[1]].optimum.x)):
        if fits[large].deviance > fits[small].deviance:
            search = fits[large].search
            onward = search.near(carried_over(fits[small].layout, fits[small].optimum.x, search))
            if onward.value < fits[large].optimum.value:
                fits[large] = replace(fits[large], optimum=onward)
    return fits


def widest(names: Sequence[str], nested: Iterable[tuple[str, str]]) -> str | None:
    """The first of the models in which most others are nested, if any is."""
    holds = Counter(larger for _, larger in nested)
    return max(names, key=holds.__getitem__) if holds else None


def _kind(fit: Fit) -> tuple[str, bool]:
    return fit.layout.model.family, fit.layout.model.has_likelihood


def _behaviour(fit: Fit, x: np.ndarray) -> np.ndarray:
    """Each trial's process, or for lack of a likelihood the means."""
    if isinstance(fit.search.objective, LeastSquares) and not fit.layout.model.has_likelihood:
        return fit.search.objective.residuals(x)[0]
    processes = Processes(fit.layout, fit.trials).move_to(x)
    return processes.plain.take(processes.row[fit.trials.used], axis=0)
