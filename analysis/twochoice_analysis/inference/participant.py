"""What `analyse` asks of one participant's trials: every model's fit, then the best in detail.

Both steps are pure functions, which are cached and run in other processes. In their tables,
`levels` is a tuple with a label for each of the request's `columns`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from twochoice_analysis.data.cohort import Design, with_expectation
from twochoice_analysis.data.history import with_difficulty
from twochoice_analysis.data.measures import (
    LONGER_HISTORIES,
    paper_means,
    sequence_means,
    slowing_means,
)
from twochoice_analysis.data.trials import Trials
from twochoice_analysis.inference.comparison import compare
from twochoice_analysis.inference.fit import Fit
from twochoice_analysis.inference.fitting import Fitting
from twochoice_analysis.inference.optimiser import Optimum
from twochoice_analysis.models.defaults import needs_expectation
from twochoice_analysis.models.variants import Variant

Tables = dict[str, pd.DataFrame]
BAND, BANDS = "band", 5
HISTOGRAM_BINS, LONGEST_EVEN_S = 80, 4
WIDENING_EDGES = np.r_[0:2:0.05, 2:4:0.1, 4:16.1:0.4]  # the same for all, since people are averaged
TRIALS_SIMULATED = 18_000  # ten runs of the design of Goldfarb et al., as in their paper
LONGEST_BLOCK_DRAWN = 200


@dataclass(frozen=True)
class Request:
    """Models of one family, and how to fit them."""

    variants: tuple[Variant, ...]
    fitting: Fitting
    design: Design
    bootstrap: int = 0

    @property
    def columns(self) -> list[str]:
        """The factors of the design and of the models, after the stimulus where that adds
        to them.
        """
        design = self.design
        stimulus = ["stimulus"] * (not design.accuracy_coded and not design.named("evidence"))
        rules = (rule for v in self.variants for rules in v.rules.values() for rule in rules)
        named = [column for rule in rules for column in rule.factors if column != "stimulus"]
        return list(dict.fromkeys([*stimulus, *(factor.name for factor in design.factors), *named]))

    @property
    def announced(self) -> list[str]:
        """The factors whose level people know before the stimulus comes."""
        return [
            f.name
            for f in self.design.factors
            if (f.blocked or f.role == "bias") and len(f.levels) > 1
        ]

    @property
    def covariates(self) -> list[str]:
        """Those that a model uses."""
        return [c for c in self.design.covariates if any(c in v.columns for v in self.variants)]

    @property
    def number(self) -> str | None:
        """The one along which figures set the data beside the model."""
        return next((c for v in self.variants for c in v.columns if c in self.design.numbers), None)

    @property
    def block_factor(self) -> list[str]:
        """The one, if any, by which sequential effects are split."""
        return (
            self.design.named("sequence") or [f.name for f in self.design.factors if f.blocked]
        )[:1]

    def numbers_of(self, variant: Variant) -> list[str]:
        """The columns that it has slopes on."""
        return [name for name in variant.columns if name not in (*self.columns, "sign")]

    def table(self, trials: pd.DataFrame) -> pd.DataFrame:
        """With the columns that the design implies."""
        if any(needs_expectation(variant, self.design) for variant in self.variants):
            trials = with_expectation(trials, self.design)
        if any("distance" in variant.columns for variant in self.variants):
            trials = with_difficulty(trials, None)[0]
        return trials

    def read(self, trials: pd.DataFrame, apart: bool = False) -> Trials:
        """A trial that lacks a covariate of any of the models counts only as history."""
        table = self.table(trials)
        if self.number:
            ranks = table.groupby("participant")[self.number].rank(pct=True)
            table = table.assign(**{BAND: np.ceil(BANDS * ranks)})
        read = self.fitting.read(table, self.variants, apart)
        return (
            read.without(read.table[self.covariates].isna().any(axis=1).to_numpy())
            if self.covariates
            else read
        )


def fit_participant(trials: pd.DataFrame, request: Request) -> tuple[Tables, dict[str, Optimum]]:
    found = compare(request.fitting, request.read(trials), request.variants, request.bootstrap)
    tables = {
        "scores": found.scores,
        "tests": found.tests,
        "parameters": by_model({name: _parameters(fit, False) for name, fit in found.fits.items()}),
        "conditions": by_model(
            {name: _conditions(fit, request.columns) for name, fit in found.fits.items()}
        ),
    }
    return tables, {name: fit.optimum for name, fit in found.fits.items()}


def describe_participant(
    trials: pd.DataFrame, optima: Mapping[str, Optimum], request: Request, shown: Sequence[str]
) -> Tables:
    """Intervals for the `shown` models, and the predictions of the first of them."""
    needed = [v for v in request.variants if v.name in shown or v.model.remembers]
    fits = request.fitting.restore(request.read(trials), needed, optima)
    best = fits[shown[0]]
    tables = {"intervals": by_model({name: _parameters(fits[name], True) for name in shown})}
    if best.layout.model.remembers:
        return tables | _sequential_predictions(fits, shown[0], request)
    return tables | _distributions(best, request)


def stacked(people: Mapping[str, Tables]) -> Tables:
    """Everyone's tables of each name as one, under a column `participant`."""
    found = {}
    for name in dict.fromkeys(name for tables in people.values() for name in tables):
        frames = [tables[name] for tables in people.values()]
        table = pd.concat(frames, ignore_index=True).drop(columns="participant", errors="ignore")
        table.insert(
            0, "participant", pd.Index(list(people)).repeat([len(frame) for frame in frames])
        )
        found[name] = table
    return found


def by_model(tables: Mapping[str, Mapping[str, Sequence]]) -> pd.DataFrame:
    return pd.concat(
        [pd.DataFrame({"model": name, **table}) for name, table in tables.items()],
        ignore_index=True,
    )


def _parameters(fit: Fit, intervals: bool) -> dict:
    levels = [coefficient.term is not None for coefficient in fit.layout.coefficients]
    return fit.estimates(relative=True, intervals=intervals) | {"held": fit.held, "is_term": levels}


def level_tuples(
    trials: Trials, columns: Sequence[str], examples: np.ndarray
) -> list[tuple[str, ...]]:
    return list(zip(*trials.labels(columns, examples).values(), strict=True)) or [()] * len(
        examples
    )


def _conditions(fit: Fit, columns: Sequence[str]) -> dict:
    """The mean of each of the model's measures. One that the data do not hold is NaN."""
    trials, layout = fit.trials, fit.layout
    group, examples = trials.groups(columns)
    row, sizes = layout.row[trials.used], np.bincount(group)
    values = {name: value[row] for name, value in fit.values().items()}
    for index in np.flatnonzero(~fit.held & (layout.owner < len(layout.model.parameters))):
        name = layout.coefficients[index].parameter
        values[name] = np.where(layout.design[row, index] == 0, values[name], np.nan)
    measures = layout.model.measures(values, trials.sign[trials.used])
    return {"levels": level_tuples(trials, columns, examples), "n": sizes} | {
        name: np.bincount(group, value) / sizes for name, value in measures.items()
    }


def _distributions(fit: Fit, request: Request) -> Tables:
    trials, window = fit.trials, request.design.window_s
    edges = WIDENING_EDGES
    if window and window[1] <= LONGEST_EVEN_S:
        edges = np.linspace(0, window[1], HISTOGRAM_BINS + 1)
    columns = [*request.columns, *[BAND] * bool(request.number)]
    tables = {}
    unbanded = {"unbanded": request.columns} if request.number else {}
    for name, by in {"quantiles": columns, "histograms": request.announced, **unbanded}.items():
        group, examples = trials.groups(by)
        table = (
            fit.predictions.quantiles(group)
            if name != "histograms"
            else fit.predictions.histograms(group, edges)
        )
        levels = pd.Series(level_tuples(trials, by, examples)).take(table.index)
        tables[name] = table.assign(levels=levels).reset_index(drop=True)
    return tables


def predicted_means(
    fits: Mapping[str, Fit], request: Request, size: int
) -> tuple[Tables, dict[str, Trials]]:
    """From about `size` trials of each model, run through the same stimuli; and those trials."""
    rng, simulated, parts = np.random.default_rng(0), {}, {}
    for name, fit in fits.items():
        simulated[name] = fit.predictions.simulate(rng, max(1, size // len(fit.trials.rt)))
        history = simulated[name].history(request.block_factor)
        parts[name] = paper_means(history), sequence_means(history, LONGER_HISTORIES)
    means, histories = (
        pd.concat([part[index].assign(source=name) for name, part in parts.items()])
        for index in range(2)
    )
    return {"means": means, "histories": histories}, simulated


def _sequential_predictions(fits: Mapping[str, Fit], best: str, request: Request) -> Tables:
    tables, simulated = predicted_means(fits, request, TRIALS_SIMULATED)
    history = simulated[best].history(request.block_factor, fits[best].layout.variant.difficulty)
    return tables | {
        "slowing": slowing_means(history).assign(source=best),
        "detail": _detail(fits[best], simulated[best]),
    }


def _detail(fit: Fit, simulated: Trials) -> pd.DataFrame:
    """The fitted state over the first of the longest blocks, and the distribution of signed RTs."""
    trials, layout = fit.trials, fit.layout
    assert trials.position is not None
    last = np.minimum(trials.position, LONGEST_BLOCK_DRAWN - 1).argmax()
    block = slice(last - trials.position[last], last + 1)
    states = layout.model.states(layout.values(fit.optimum.x), layout.row, trials)
    number, errors = trials.position[block] + 1, trials.outcome[block] < 0
    series = {name: (number, values[block]) for name, values in states.items()}
    series["error"] = number[errors], -series["threshold"][1][errors]
    longest = 1.1 * np.quantile(trials.rt[trials.measured], 0.99)
    edges = np.linspace(-longest, longest, 61)
    for name, each in {"data": trials, "model": simulated}.items():
        counts = np.histogram((each.rt * each.outcome)[each.measured], edges)[0]
        series[name] = (
            (edges[1:] + edges[:-1]) / 2,
            counts / (max(len(each.measured), 1) * (edges[1] - edges[0])),
        )
    return pd.concat(
        pd.DataFrame({"series": name, "x": x, "y": y}) for name, (x, y) in series.items()
    )
