"""The Python calls that take a table of trials."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from twochoice_analysis.diffusion.comparison import Comparison, compare_models
from twochoice_analysis.diffusion.data import Data, label, prepare
from twochoice_analysis.diffusion.fitting import Fit, fit_structure
from twochoice_analysis.diffusion.model import PARAMETERS, Model, read_model
from twochoice_analysis.diffusion.structure import lay_out
from twochoice_analysis.errors import InputError, suggestion
from twochoice_analysis.inputs import check_contaminants
from twochoice_analysis.likelihood import Window


def fit(
    trials: pd.DataFrame,
    upper: object = None,
    depends_on: Mapping[str, str | Sequence[str]] | None = None,
    fixed: Mapping[str, float | str] | None = None,
    method: str = "ml",
    contaminants: float | None = None,
    *,
    window: Window | None = None,
    model: str | Path | None = None,
    s: float | None = None,
) -> Fit:
    """Fits the model to one person's `response` and `response_time` (seconds).

    upper: the response at the upper boundary; by default high or right.
    depends_on: the columns by which a parameter varies, as in {"v": ["level"]}.
    fixed: values that are not estimated, as in {"sz": 0} or {"z": "a/2"}.
    method: ml, g2 or chi2.
    contaminants: their proportion; estimated by default.
    window: the shortest and longest times to use; by default all are.
    model: a model's name or file, which `depends_on`, `fixed` and `s` then amend.
    s: the noise, which sets the unit of a, z, sz, v, dc and eta; 1 without a model.
    """
    chosen = _amended(Model() if model is None else read_model(model), depends_on, fixed, s)
    data = _prepare(trials, [chosen], upper, window, contaminants)
    return fit_structure(data, lay_out(chosen, data.conditions, contaminants), method)


def compare(
    trials: pd.DataFrame,
    models: Sequence[str | Path],
    upper: object = None,
    method: str = "ml",
    contaminants: float | None = None,
    *,
    window: Window | None = None,
    bootstrap: int = 199,
) -> Comparison:
    """Fits the named models to the same trials and bins, and tests those that are nested.

    `bootstrap` is the number of samples behind a p-value under chi2. The rest is as in `fit`.
    """
    chosen = [read_model(name) for name in ([models] if isinstance(models, str) else models)]
    data = _prepare(trials, chosen, upper, window, contaminants)
    return compare_models(data, chosen, method, contaminants, bootstrap)


def columns_of(models: Sequence[Model]) -> list[str]:
    return list(dict.fromkeys(column for model in models for column in model.columns()))


def check_against(model: Model, trials: pd.DataFrame) -> None:
    """Refuses a model that names a column or a value that the trials lack."""
    for name, rule in model.rules():
        for column in (*rule.where, *rule.by, *rule.negated):
            if column not in trials:
                raise InputError(
                    f"Model {model.name!r}, {name}: the trials have no column {column!r}. "
                    f"{suggestion(column, trials)}"
                )
        for column, values in (*rule.where.items(), *rule.negated.items()):
            known = [label(value).casefold() for value in trials[column].dropna().unique().tolist()]
            for value in values:
                if value.casefold() not in known:
                    raise InputError(
                        f"Model {model.name!r}, {name}: no trial has {column} = {value!r}. "
                        f"{suggestion(value, known)}"
                    )


def _prepare(
    trials: pd.DataFrame,
    models: Sequence[Model],
    upper: object,
    window: Window | None,
    contaminants: float | None,
) -> Data:
    check_contaminants(contaminants)
    data = prepare(trials, columns_of(models), upper, window)
    for model in models:
        check_against(model, trials)
    return data


def _amended(
    model: Model,
    depends_on: Mapping[str, str | Sequence[str]] | None,
    fixed: Mapping[str, float | str] | None,
    s: float | None,
) -> Model:
    depends_on, fixed = depends_on or {}, fixed or {}
    for name in (*depends_on, *fixed):
        if name not in PARAMETERS:
            raise InputError(f"There is no parameter {name!r}. {suggestion(name, PARAMETERS)}")
        if name in depends_on and name in fixed:
            raise InputError(f"{name} cannot both be fixed and depend on a column.")
    changes: dict[str, Any] = {name: {"by": columns} for name, columns in depends_on.items()}
    changes |= {name: {"fixed": value} for name, value in fixed.items()}
    try:
        return Model.model_validate(dict(model) | changes | ({} if s is None else {"s": s}))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        raise InputError(f"{fault['loc'][0]}: {cause}") from None
