"""Finds the optima of several models together, since those of one family share their peaks."""

from collections.abc import Iterable, Mapping

import numpy as np

from twochoice_analysis.inference.optimiser import Optimum
from twochoice_analysis.inference.search import Search
from twochoice_analysis.models.layout import Layout
from twochoice_analysis.models.model import Model

ABOUT_AS_WELL = 0.05  # in log-likelihood, for each trial
ANOTHER_PEAK = 0.5  # in log-likelihood


def best_optima(searches: Mapping[str, Search]) -> dict[str, Optimum]:
    """Without priors, a few trials make peaks of their own, and each model is searched alone."""
    by_size = sorted(searches, key=lambda name: -len(_layout(searches[name]).owner))
    model = _layout(searches[by_size[0]]).model
    kin = {
        name: searches[name]
        for name in by_size
        if searches[name].penalised and _alike(_layout(searches[name]).model, model)
    }
    found = {} if len(kin) < 2 else (_pooled if model.remembers else _from_largest)(kin)
    return {
        name: found[name] if name in found and found[name].converged else search.best()
        for name, search in searches.items()
    }


def _alike(one: Model, other: Model) -> bool:
    return one is other or (one.remembers and other.remembers and one.family == other.family)


def _from_largest(searches: Mapping[str, Search]) -> dict[str, Optimum]:
    """Without memory, the models that fit about as well as the largest share its highest peak."""
    (first, largest), *others = searches.items()
    found = {first: (best := largest.best())}
    for name, search in others if best.converged else ():
        near = search.near(carried_over(_layout(largest), best.x, search))
        if near.value - best.value < ABOUT_AS_WELL * len(search.limits.trials.used):
            found[name] = near
    return found


def _pooled(searches: Mapping[str, Search]) -> dict[str, Optimum]:
    """A threshold that follows errors often has several peaks. A higher one that any model finds
    is tried by all; and once two have been seen, every model tries all of its starts.
    """
    ends: dict[str, list[Optimum]] = {name: [] for name in searches}
    starts = {name: list(s.limits.starts(s.priors, thorough=True)) for name, s in searches.items()}

    def explore(name: str, starts: Iterable[np.ndarray]) -> None:
        before = ends[name][0].value if ends[name] else np.inf
        ends[name] = searches[name].explore(starts, ends[name])
        if ends[name][0].value < before - ANOTHER_PEAK:
            for other in searches.keys() - {name}:
                start = carried_over(_layout(searches[name]), ends[name][0].x, searches[other])
                ends[other] = searches[other].explore([start], ends[other])

    largest, *others = searches
    explore(largest, starts[largest])
    for name in others:
        explore(name, starts[name][:1])
    if any(found[-1].value > found[0].value + ANOTHER_PEAK for found in ends.values()):
        for name in others:
            explore(name, starts[name][1:])
    return {
        name: search.past_the_edge(search.from_start(ends[name][0].x))
        for name, search in searches.items()
    }


def carried_over(source: Layout, x: np.ndarray, search: Search) -> np.ndarray:
    """The coefficients of the search's model that come closest to the source's values at `x`."""
    layout = _layout(search)
    values = source.model.describe(source.values(x, source.row[layout.example]))
    usual = {name: prior.centre for name, prior in search.priors.stated.items()}
    return layout.nearest(usual | dict(values))


def _layout(search: Search) -> Layout:
    return search.limits.layout
