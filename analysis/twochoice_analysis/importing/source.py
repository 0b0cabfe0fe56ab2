"""One file's trials, and an account of the rows that were dropped."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from twochoice_analysis.errors import InputError, suggestion
from twochoice_analysis.importing import order
from twochoice_analysis.importing.answers import answers, first_press, lower_category
from twochoice_analysis.importing.maps import ImportMap, Recoding
from twochoice_analysis.tables import Cells, Sheet, read_table
from twochoice_analysis.tables.cells import NO_VALUE, folded, is_number, match


@dataclass(frozen=True)
class Run:
    """One participant's trials of one session. `session` is None if the map names no column."""

    path: Path
    given_id: str
    participant: str
    session: int | None
    lower: str
    trials: pd.DataFrame


@dataclass(frozen=True)
class Source:
    path: Path
    runs: list[Run]
    dropped: dict[str, int]


def read_source(path: Path, settings: ImportMap) -> Source:
    """The runs in a file, as the map describes them."""
    names = [*settings.columns.participant, *settings.sources.values(), *settings.keep]
    sheet = read_table(path, dict.fromkeys(names), sheet=settings.sheet, encoding=settings.encoding)
    every = {role: _recoded(role, sheet, settings) for role in settings.sources}
    who = [sheet.columns[name] for name in settings.columns.participant]
    ids = order.participants(path, who, settings.recoding("participant"), len(sheet.lines))

    torn = np.zeros(len(ids), bool)
    torn[-1:] = sheet.last_line_cut
    wanted = _wanted(sheet, settings) & ~torn
    subject = every.get("stimulus") or every["response"]
    candidates = wanted & subject.apply(lambda text: bool(text.strip()), bool)
    if not candidates.any():
        raise InputError(f"{path}: no trials, for no row has a value in {subject.name!r}.")
    lower = lower_category(
        {role: cells[candidates] for role, cells in every.items()}, settings.upper
    )
    given = answers({role: cells[candidates] for role, cells in every.items()}, settings, lower)
    kept = candidates.copy()
    kept[candidates] = given["stimulus"].notna()
    if not kept.any():
        raise InputError(f"{path}: no trials, for no row shows what the right answer was.")
    is_trial = kept | _dropped_trials(every, (lower, settings.upper), kept, wanted) & ~torn

    columns = {role: cells[kept] for role, cells in every.items()}
    for cells in who:
        cells[kept].readable().refuse(cells[kept].apply(str.strip) == "", "is not an ID.")
    has_sessions = "session" in columns
    session = order.sessions(columns["session"]) if has_sessions else np.zeros(kept.sum(), int)
    run, keys = pd.MultiIndex.from_arrays([ids[kept], session]).factorize()
    shown = pd.Series(is_trial).groupby(ids).cumsum().to_numpy()
    block, trial = order.counters(columns, run, np.flatnonzero(kept), shown[kept])
    trials = pd.DataFrame(
        {"onset": np.nan, "duration": np.nan, "block": block, "trial": trial}
        | dict(given.dropna(subset="stimulus").reset_index(drop=True))
        | {name: _condition(columns[name], settings.recoding(name)) for name in settings.conditions}
        | {"practice": 0}
    )
    runs = [
        Run(
            path,
            given_id,
            order.label(given_id, path),
            int(number) if has_sessions else None,
            lower,
            own,
        )
        for (given_id, number), (_, own) in zip(
            keys, trials.sort_values(["block", "trial"]).groupby(pd.Series(run)), strict=True
        )
    ]
    dropped = {
        "rows that are not trials": (~is_trial & ~torn).sum(),
        "trials that `keep` leaves out": (is_trial & ~wanted).sum(),
        "trials with no right answer": (is_trial & wanted & ~kept).sum(),
        "last line, which is cut short": torn.sum(),
    }
    return Source(path, runs, {cause: int(count) for cause, count in dropped.items() if count})


def _recoded(role: str, sheet: Sheet, settings: ImportMap) -> Cells:
    cells = sheet.columns[settings.sources[role]]
    if role in ("response", "response_time"):
        cells = cells.rewritten(first_press)
    recoding = settings.recoding(role)
    return cells.rewritten(recoding) if recoding.table else cells


def _is_filled(text: str) -> bool:
    """Python's None is nothing, but none is a usual name for a condition."""
    return text.strip() == "none" or folded(text) not in NO_VALUE


def _wanted(sheet: Sheet, settings: ImportMap) -> np.ndarray:
    wanted = np.ones(len(sheet.lines), bool)
    for name, values in settings.keep.items():
        cells, recode = sheet.columns[name], Recoding(dict.fromkeys(values, "\0"))
        passes = (
            cells.apply(recode) == np.array("\0", object)
            if values
            else cells.apply(_is_filled, bool)
        )
        wanted &= passes
        if len(wanted) and not wanted.any():
            held = filter(str.strip, cells.values)
            fix = f" {suggestion(values[0], held)}" if values and not passes.any() else ""
            raise InputError(f"{cells.source}: no row is left by `keep` on {cells.name!r}.{fix}")
    return wanted


def _dropped_trials(
    columns: dict[str, Cells], categories: tuple[str, str], kept: np.ndarray, wanted: np.ndarray
) -> np.ndarray:
    """Which other rows were trials to the participant, unlike instructions and feedback."""

    def is_category(role: str) -> np.ndarray:
        cells = columns.get(role) or columns["correct"]
        if role not in columns:
            return cells.filled()
        return cells.apply(lambda text: match(text, categories) is not None, bool)

    answered = is_category("response") & columns["response_time"].apply(is_number, bool)
    stimulus = columns.get("stimulus") or columns["correct"]
    has_stimulus = stimulus.apply(lambda text: bool(text.strip()), bool)
    missed = ~kept & ~answered & is_category("stimulus")
    # Fixation and feedback rows may repeat the stimulus too, but they come with every trial.
    are_screens = missed.sum() > (kept | answered).sum() / 2
    return answered & (has_stimulus | wanted) | (missed & ~are_screens)


def _condition(cells: Cells, recoding: Recoding) -> np.ndarray:
    def level(text: str) -> str:
        return text if folded(text) == "none" or _is_filled(text) else ""

    return (cells if recoding.table else cells.respelt()).rewritten(level).labels_or_numbers()
