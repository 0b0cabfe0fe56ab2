"""Numbers and tables as people read them. Saved tables keep every digit."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
import pandas as pd
from pandas.api.types import is_bool

BLANK = "–"
DIGITS = 3
MOST_DECIMALS = 4
MOST_NAMED = 8
# Differences in the criteria matter however large they are, and test statistics get quoted.
FIXED_DECIMALS = {
    "aic": 1,
    "aicc": 1,
    "bic": 1,
    "likelihood": 1,
    "statistic": 2,
    "t": 2,
    "F": 2,
    "percent": 1,
    "hat": 3,
    "elpd": 1,
    "ess": 0,
}
ESTIMATES = ("estimate", "mean", "median", "se", "sd", "ci_low", "ci_high")
UNITS = ("s", "ms", "percent")
COLUMN_NAMES = {
    "level": "the stimulus level",
    "p_alternation": "the probability of alternation",
    "rsi_ms": "the response-stimulus interval in ms",
}
HEADINGS = {
    "free": "free parameters",
    "p_fit": "p of fit",
    "aicc": "AICc",
    "r_hat": "R-hat",
    "excess_aicc": "excess AICc",
}
NOTHING_TO_SAY = {"at_bound": 0, "condition": "all", "flags": ""}
CAPITALS = {"rt", "se", "sd", "aic", "bic", "ci", "rsi", "gg", "pes", "ess", "elpd"}


@dataclass(frozen=True)
class ShownColumn:
    heading: str
    numeric: bool
    cells: list[str]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def share_of(count: int, people: int) -> str:
    if count == people > 1:
        return "both participants" if people == 2 else f"all {people} participants"
    return f"{count or 'none'} of {counted(people, 'participant')}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def column_name(column: str) -> str:
    """For prose. A lab's own names stay as they are."""
    return COLUMN_NAMES.get(column, column)


def axis_name(column: str) -> str:
    return capitalised(column_name(column).removeprefix("the "))


def model_name(name: str) -> str:
    """`Model II`, as Leite and Ratcliff write; any other name would read as a word unless
    quoted.
    """
    return f"Model {name}" if set(name) <= set("IVX") else f"model “{name}”"


def milliseconds(window_s: tuple[float, float]) -> str:
    return f"{1000 * window_s[0]:,g} to {1000 * window_s[1]:,g} ms"


def named(names: Sequence[str], word: str = "and", most: int = MOST_NAMED) -> str:
    """`a, b and c`, cut short if there are many."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def clauses(parts: Sequence[str]) -> str:
    """Like `named`, for parts that have commas and `and`s of their own."""
    mark = "; " if len(parts) > 2 else ", "
    return mark.join([*parts[:-1], "and " * (len(parts) > 1) + parts[-1]])


def p_is(value: float) -> str:
    shown = _show_p(value)
    return f"p {shown}" if shown[0] in "<>" else f"p = {shown}"


def show_columns(frame: pd.DataFrame) -> list[ShownColumn]:
    """The columns that say anything. A parameter's estimates and intervals get the same
    decimals.
    """
    every = {str(name): _values(column) for name, column in frame.items()}
    columns = {name: values for name, values in every.items() if _says_anything(name, values)}
    scales = defaultdict(list)
    for name, values in columns.items():
        if values.dtype != object:
            scales[_scale(name)].append(values)
    decimals = {
        scale: np.full(len(frame), _decimals(np.ravel(values))) for scale, values in scales.items()
    }
    if "parameter" in columns and "estimate" in scales:
        names, values = columns["parameter"], np.array(scales["estimate"])
        for rows in (names == name for name in set(names)):
            decimals["estimate"][rows] = _decimals(values[:, rows].ravel())
    return [
        _show_column(name, values, decimals.get(_scale(name), ()))
        for name, values in columns.items()
    ]


def _values(column: pd.Series) -> np.ndarray:
    """Numbers as numbers, and anything else as objects. What is missing is NaN."""
    if column.dtype.kind in "iu" and not column.hasnans:
        return column.to_numpy(int)
    return column.to_numpy(float if column.dtype.kind in "iuf" else object, na_value=np.nan)


def _says_anything(name: str, values: np.ndarray) -> bool:
    idle = name in NOTHING_TO_SAY and (values == NOTHING_TO_SAY[name]).all()
    return not (idle or pd.isna(values).all())


def _scale(name: str) -> str:
    unit = name.rpartition("_")[2]
    return unit if unit in UNITS else "estimate" if name in ESTIMATES else name


def _show_column(name: str, values: np.ndarray, decimals: Iterable[int]) -> ShownColumn:
    words, numeric = name.split("_"), values.dtype != object
    if not numeric:
        cells = list(map(_show_value, values))
        if name == "meaning":  # once for each parameter
            cells = [
                cell * (cell != above) for cell, above in zip(cells, ["", *cells], strict=False)
            ]
    elif "p" in (words[0], words[-1]) and name != "p_alternation":
        cells = list(map(_show_p, values.tolist()))
    else:
        if values.dtype.kind == "f" and words[-1] in FIXED_DECIMALS:
            decimals = [FIXED_DECIMALS[words[-1]]] * len(values)
        cells = list(map(_show_number, values.tolist(), decimals))
    if len(words) > 1 and words[-1] in UNITS:
        words[-1] = f"({words[-1].replace('percent', '%')})"
    heading = " ".join(word.upper() if word in CAPITALS else word for word in words)
    return ShownColumn(HEADINGS.get(name, heading), numeric, cells)


def _decimals(values: np.ndarray) -> int:
    """Enough for three digits of a typical value, and no more than the values have."""
    sizes = [abs(value) for value in values.tolist() if value and math.isfinite(value)]
    if not sizes:
        return 0
    wanted = min(max(DIGITS - 1 - math.floor(math.log10(median(sizes))), 0), MOST_DECIMALS)
    exact = (d for d in range(wanted) if all(abs(x - round(x, d)) <= 1e-12 * x for x in sizes))
    return next(exact, wanted)


def _show_number(value: float, decimals: int) -> str:
    if math.isnan(value):
        return BLANK
    return f"{value:z,.{decimals}f}".replace("-", "−").replace("inf", "∞")


def _show_p(value: float) -> str:
    if value > 0.999:
        return "> .999"
    return "< .001" if value < 0.001 else _show_number(value, 3).removeprefix("0")


def _show_value(value: object) -> str:
    if isinstance(value, str):
        return value
    if is_bool(value):
        return "yes" if value else "no"
    if isinstance(value, float):
        return _show_number(value, _decimals(np.array([value])))
    return BLANK if pd.isna(value) is True else str(value)
