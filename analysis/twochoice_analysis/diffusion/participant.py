"""One participant's fits, as the tables that a chapter is made from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from twochoice_analysis.chapter import Tables
from twochoice_analysis.diffusion import predictions
from twochoice_analysis.diffusion.calls import columns_of
from twochoice_analysis.diffusion.comparison import compare_models
from twochoice_analysis.diffusion.data import prepare
from twochoice_analysis.diffusion.fitting import Fit
from twochoice_analysis.diffusion.model import Model
from twochoice_analysis.diffusion.settings import Settings, with_expectation
from twochoice_analysis.diffusion.structure import EVERYWHERE

BINS = 80


def fit_participant(trials: pd.DataFrame, settings: Settings) -> Tables:
    """In the tables, a `level` is what sets the drift, and a `group` is the rest of a condition."""
    if settings.markov:
        trials = with_expectation(trials, settings.lower, settings.upper)
    data = prepare(trials, columns_of(settings.models), settings.upper, settings.window)
    comparison = compare_models(
        data, settings.models, settings.method, settings.contaminants, settings.bootstrap
    )
    drift, others = split_columns(settings.models)
    levels, groups = _labels(data.conditions, drift), _labels(data.conditions, others, others[-1:])
    edges = np.linspace(0, min(settings.window[1], 4) if settings.window else 4, BINS + 1)
    tables: dict[str, list[pd.DataFrame]] = {}
    for name, fit in comparison.fits.items():
        quantiles = predictions.quantiles(data, fit.cells)
        quantiles.insert(0, "level", levels[quantiles.index])
        quantiles.insert(0, "group", groups[quantiles.index])
        made = {
            "parameters": fit.parameters,
            "biases": _biases(fit, groups),
            "quantiles": quantiles,
            "histograms": predictions.histograms(data, fit.cells, groups, edges),
        }
        for kind, table in made.items():
            tables.setdefault(kind, []).append(table.assign(model=name)[["model", *table]])
    stacked = {kind: pd.concat(parts, ignore_index=True) for kind, parts in tables.items()}
    return stacked | {"scores": comparison.scores, "tests": comparison.tests}


def split_columns(models: Sequence[Model]) -> tuple[list[str], list[str]]:
    """The columns that set the drift but not the boundaries, and the others, with `bias` last."""
    drift = {c for model in models for rule in model.v for c in (*rule.by, *rule.negated)}
    drift -= {c for model in models for rule in (*model.a, *model.z) for c in rule.by}
    columns = sorted(columns_of(models), key=lambda column: column == "bias")
    return [c for c in columns if c in drift], [c for c in columns if c not in drift]


def _labels(
    conditions: list[dict[str, str]], columns: list[str], named: Sequence[str] = ()
) -> np.ndarray:
    """As in `payoff, bias low`, where bias is the one column that is `named`."""
    parts = ([f"{name} " * (name in named) + c[name] for name in columns] for c in conditions)
    return np.array([", ".join(values) or EVERYWHERE for values in parts])


def _biases(fit: Fit, groups: np.ndarray) -> pd.DataFrame:
    """Each group's starting point as a fraction of a, its drift criterion, a and ter.

    `dc_as_start` is the change in that fraction that would sway choices of a neutral stimulus as
    much: log odds move by 4 z / a with the start, and by a dc / s^2 with the criterion.
    """
    values, s = fit.conditions, fit.structure.model.s
    a, z, dc = values["a"], values["z"], values["dc"]
    columns = {"group": groups, "start": z / a, "dc": dc, "dc_as_start": a * dc / (4 * s**2)}
    columns |= {"a": a, "ter": values["ter"]}
    return pd.DataFrame(columns).groupby("group", sort=False, as_index=False).mean()
