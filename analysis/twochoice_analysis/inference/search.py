"""Finds the coefficients at which an objective is lowest, with or without priors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from twochoice_analysis.inference.likelihood import Likelihood, Terms
from twochoice_analysis.inference.limits import MARGIN, Limits
from twochoice_analysis.inference.optimiser import Optimum, minimise
from twochoice_analysis.inference.priors import Priors

TOLERANCE, ROUGH_TOLERANCE = 1e-6, 0.02
BESIDE_PRIORS = 1e-4  # a hundredth of a standard error
SMOOTH_FROM = 3000  # trials; among fewer, a fast one can make a peak of the likelihood by itself
FEW_PEAKS_FROM = 1500  # trials; a posterior without memory then has peaks only at the leading edge
EDGE_STEP, SHORT_STEP, EDGE_REACH = 0.03, 0.01, 0.12  # as shares of ter
MANY_ROWS, THINNING = 4000, 7  # of conditions; a search then begins on every seventh trial
PROMISING = 3.0  # a rough search that ends this near the best is carried on


@dataclass(frozen=True)
class Search:
    objective: Callable[[np.ndarray], Terms]
    limits: Limits
    priors: Priors
    penalised: bool
    """Whether the priors are part of what is minimised."""

    def best(self) -> Optimum:
        """From the model's usual starts, and from all of them where there may be several peaks."""
        layout = self.limits.layout
        rough = layout.among("guesses").any() or (
            not self.penalised and len(layout.row) < SMOOTH_FROM
        )
        few = self.penalised and not layout.model.remembers and len(layout.row) >= FEW_PEAKS_FROM
        found = self._best_of(bool(rough and not few))
        sharp = not self.penalised and (self.limits.reached(found.x) & layout.among("st")).any()
        if (few or not rough) and (sharp or not found.converged):
            found = min(found, self._best_of(True), key=lambda optimum: optimum.value)
        return self.past_the_edge(found)

    def past_the_edge(self, found: Optimum) -> Optimum:
        """Or a higher peak of the posterior, with the leading edge a little earlier."""
        has_edge = {"ter", "st"} <= {parameter.name for parameter in self.limits.layout.parameters}
        while self.penalised and has_edge and (other := self._with_earlier_edge(found)):
            found = other
        return found

    def from_start(
        self, start: np.ndarray, tolerance: float | None = None, known: Sequence[Optimum] = ()
    ) -> Optimum:
        """With priors, the gradient and curvature that come back are on the priors' scales, and
        a search that nears one of the `known` optima ends there.
        """
        if not self.penalised:
            tolerance, roughness = tolerance or TOLERANCE, self.limits.layout.model.roughness
            return minimise(self.objective, start, self.limits, tolerance, roughness=roughness)
        priors = self.priors

        def evaluate(u: np.ndarray) -> Terms:
            x, slopes = priors.to_x(u)
            (value, gradient, curvature), (penalty, pull) = self.objective(x), priors.penalty(u)
            curvature = curvature * slopes * slopes[:, None] + priors.curvature(u)
            # What the bend of the scale adds where the data pull toward zero.
            curvature[priors.logs, priors.logs] += (
                priors.powers * np.maximum(gradient * slopes, 0)[priors.logs]
            )
            return value + penalty, gradient * slopes + pull, curvature

        def constraints(u: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            x, slopes = priors.to_x(u)
            slack, jacobian = self.limits(x)
            kept = np.append(binding, np.ones(len(slack) - len(binding), bool))
            return slack[kept], jacobian[kept] * slopes

        plain = np.ones(len(start))
        plain[priors.logs] = plain[priors.logits] = 0
        binding = np.abs(self.limits.box) @ plain > 0  # the other scales have no ends
        lowest = priors.centre - 4 * priors.sd
        u = priors.to_u(start)
        u = np.where(plain, u, np.maximum(u, lowest))
        found = minimise(
            evaluate,
            u,
            constraints,
            tolerance or BESIDE_PRIORS,
            longest=1.5 * priors.sd,
            known=[replace(other, x=priors.to_u(other.x)) for other in known],
        )
        return replace(found, x=priors.to_x(found.x)[0])

    def curvature(self, optimum: Optimum) -> np.ndarray:
        """By the coefficients themselves."""
        if not self.penalised:
            return optimum.curvature
        slopes = self.priors.to_x(self.priors.to_u(optimum.x))[1]
        return optimum.curvature / np.outer(slopes, slopes)

    def without_priors(self, optimum: Optimum) -> float:
        """The objective's own value."""
        penalty = self.priors.penalty(self.priors.to_u(optimum.x))[0] if self.penalised else 0
        return float(optimum.value - penalty)

    def on(self, objective: Callable[[np.ndarray], Terms]) -> "Search":
        return replace(self, objective=objective)

    def near(self, x: np.ndarray, tolerance: float | None = None) -> Optimum:
        return self.from_start(self.limits.inside(x, MARGIN), tolerance)

    def explore(self, starts: Iterable[np.ndarray], known: Sequence[Optimum] = ()) -> list[Optimum]:
        """Where rough searches from these starts end, with the `known` ends; the lowest first."""
        ends = list(known)
        for start in starts:
            ends.append(self.from_start(self.limits.inside(start, MARGIN), ROUGH_TOLERANCE, ends))
        return sorted(ends, key=lambda end: end.value)

    def _with_earlier_edge(self, found: Optimum) -> Optimum | None:
        """A response just before the edge passes for a stray, and so does not pull on it.

        The edge is tried one step earlier, and a step before all such responses. Where starts come
        close to a threshold, responses crowd the edge, so the step is short.
        """
        layout, trials = self.limits.layout, self.limits.trials
        p = layout.model.describe(layout.values(found.x))
        ter, st = (p[name][layout.row[trials.measured]] for name in ("ter", "st"))
        early = (ter - st / 2 - trials.rt[trials.measured]) / ter
        step, after = (
            (SHORT_STEP, SHORT_STEP / 3) if layout.model.remembers else (EDGE_STEP, EDGE_STEP)
        )
        near = early[(early > -after) & (early < EDGE_REACH)]
        if not len(near):
            return None
        name, factor = ("st", 2) if layout.among("st").any() else ("ter", -1)
        steps = [step, *[near.max() + step] * int(near.max() > step / 2)]
        starts = (layout.nearest({**p, name: p[name] + factor * by * p["ter"]}) for by in steps)
        other = min((self.near(x, ROUGH_TOLERANCE) for x in starts), key=lambda end: end.value)
        if other.value > found.value - ROUGH_TOLERANCE:
            return None
        other = self.from_start(other.x)
        return other if other.converged and other.value < found.value - ROUGH_TOLERANCE else None

    def _best_of(self, thorough: bool) -> Optimum:
        starts = list({x.tobytes(): x for x in self.limits.starts(self.priors, thorough)}.values())
        if len(starts) > 1:
            ends = self.explore(starts)
            if self.limits.layout.model.roughness > ROUGH_TOLERANCE:  # no finer search is possible
                return ends[0]
            starts = [ends[0].x]
            for end in ends[1:]:
                apart = [(end.x - x) / self.limits.layout.sizes for x in starts]
                if end.value < ends[0].value + PROMISING and np.abs(apart).max(axis=1).min() > 0.1:
                    starts.append(end.x)
        else:
            starts = [self._nearer(starts[0])]
        return min(map(self.from_start, starts), key=lambda optimum: optimum.value)

    def _nearer(self, start: np.ndarray) -> np.ndarray:
        """Where trials share no work, the first steps are cheaper on a part of them."""
        layout, trials = self.limits.layout, self.limits.trials
        if len(layout.design) < MANY_ROWS or not isinstance(self.objective, Likelihood):
            return start
        part = trials.without(np.arange(len(trials.rt)) % THINNING > 0)
        rough = replace(self, objective=Likelihood(layout, part), penalised=True)
        return self.limits.inside(rough.from_start(start, 1.0).x, 10 * MARGIN, MARGIN)
