"""One log and its sidecar, read as the lab wrote them or as a spreadsheet saved them again."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from twochoice_analysis.dataset import RunName, read_sidecar
from twochoice_analysis.errors import InputError
from twochoice_analysis.schema import COLUMNS, MISSING, RunInfo
from twochoice_analysis.tables import Cells, read_table
from twochoice_analysis.tables.cells import NO_VALUE, folded, match
from twochoice_analysis.tables.writing import unguarded

ESSENTIAL = ("block", "trial", "practice", "stimulus", "response", "response_time", "correct")
FLAGS = ("practice", "correct")
NAMING = "sub-007_ses-01_task-motion_run-01_events.tsv"


@dataclass(frozen=True)
class Log:
    """One run. `trials` has the log's own columns, in the order shown; `notes` name no file."""

    path: Path
    participant: str
    session: int
    run: int
    task: str
    info: RunInfo
    trials: pd.DataFrame
    notes: tuple[str, ...] = ()


def read_log(path: str | Path, sidecar: Path | None = None) -> Log:
    """The whole trials of one log. Raises InputError if it or its sidecar is damaged."""
    path = Path(path)
    name = RunName.parse(path)
    if name is None:
        raise InputError(f"{path}: not named like a log, such as {NAMING}.")
    info = read_sidecar(sidecar or sidecar_beside(path, name))
    needed = (*ESSENTIAL, *info.conditions)
    if _ends_within_header(path):
        nothing = np.empty(0, int)
        columns = {column: Cells(str(path), column, [], nothing, nothing) for column in needed}
        notes = ["It ends before its first trial."]
    else:
        columns, notes = _whole_rows(path, read_table(path, needed, COLUMNS).columns)
    present = [column for column in dict.fromkeys((*COLUMNS, *needed)) if column in columns]
    trials = {column: _typed(column, columns[column], info) for column in present}
    _check(trials, columns)
    in_order = _in_order(pd.DataFrame(trials, copy=False), columns["trial"], notes)
    who = (name.participant, name.session, name.run, name.task)
    return Log(path, *who, info, in_order, tuple(notes))


def sidecar_beside(path: Path, name: RunName) -> Path:
    """A copy named "..._events (1).tsv" may have its own sidecar, or share the original's."""
    own = path.with_suffix(".json")
    return own if own.exists() else path.with_name(f"{name}_events.json")


def _ends_within_header(path: Path) -> bool:
    """A run that was killed as it began leaves an empty file, or part of the header."""
    try:
        with path.open("rb") as file:
            start = file.read(1000).rstrip(b"\0")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    return b"onset\t".startswith(start[:6]) and bool(re.fullmatch(rb"[\w\t]*", start))


def _whole_rows(path: Path, columns: dict[str, Cells]) -> tuple[dict[str, Cells], list[str]]:
    """Without a torn last line, or the units and totals that someone put above or below."""
    last_name, last = list(columns.items())[-1]
    rows = np.flatnonzero(columns["stimulus"].apply(lambda text: bool(text.strip()), bool))
    start, stop = (rows[0], rows[-1] + 1) if len(rows) else (0, 0)
    if stop and _is_torn(path, last_name, last, stop - 1):
        stop -= 1
    if stop - start == len(last.lines):
        return columns, []
    responses = columns["response"]
    outside = np.ones(len(last.lines), bool)
    outside[start:stop] = False
    unexplained = outside & responses.apply(lambda text: bool(text.strip()), bool)
    if len(rows):
        unexplained[rows[-1]] = False
    columns["stimulus"].refuse(unexplained, "is not allowed in a trial.")
    notes = [f"Line {line} is not a whole trial, and was left out." for line in last.lines[outside]]
    return {name: cells[~outside] for name, cells in columns.items()}, notes[:10]


def _is_torn(path: Path, name: str, last: Cells, row: int) -> bool:
    """Logs end each line with a one-character flag, so a cut anywhere leaves that cell empty."""
    text = last.values[last.codes[row]].strip()
    if not text:
        return name == "practice" or last.codes[row] not in last.codes[:row]
    if text == MISSING or (name in FLAGS and not MISSING.startswith(text)):
        return False
    # Any other last cell may have lost its end, if the file is still as the lab would write it.
    content = path.read_bytes().rstrip(b"\0")
    as_written = content.startswith(b"onset\t") and b"\r" not in content
    return as_written and not content.endswith(b"\n") and row == len(last.codes) - 1


def _typed(name: str, cells: Cells, info: RunInfo) -> np.ndarray:
    if name in ("stimulus", "response"):
        return cells.apply(partial(_one_of, (info.lower, info.upper)))
    if name not in COLUMNS or (info.origin == "imported" and name in info.conditions):
        return cells.rewritten(unguarded).labels_or_numbers()
    if name == "bias":
        return cells.apply(partial(_one_of, (info.lower, info.upper, "neutral")))
    if COLUMNS[name].kind is str:
        return cells.respelt().labels()
    return cells.whole_numbers() if COLUMNS[name].kind is int else cells.numbers()


def _one_of(choices: tuple[str, ...], text: str) -> str | None:
    choice = match(unguarded(text), choices)
    if choice is None and folded(text) not in NO_VALUE:
        raise ValueError(f"is neither {' nor '.join(map(repr, choices))}.")
    return choice


def _check(trials: dict[str, np.ndarray], columns: dict[str, Cells]) -> None:
    for name in ("block", "trial", "practice", "stimulus"):
        columns[name].refuse(pd.isna(trials[name]), "is not allowed in a trial.")
    for name in FLAGS:
        columns[name].refuse((trials[name] < 0) | (trials[name] > 1), "is neither 0 nor 1.")
    answered, time = pd.notna(trials["response"]), trials["response_time"]
    columns["response_time"].refuse(answered & ~(time >= 0), "is not the time of a response.")
    columns["response"].refuse(~answered & (time > 0), "stands beside a response time.")
    scored = answered & (trials["correct"] != (trials["stimulus"] == trials["response"]))
    columns["correct"].refuse(scored, "does not agree with the stimulus and the response.")
    if answered.sum() >= 10 and np.median(time[answered]) > 100:
        cause = "is not in seconds. A spreadsheet may have dropped the decimal points."
        columns["response_time"].refuse(time > 100, cause)


def _in_order(trials: pd.DataFrame, counter: Cells, notes: list[str]) -> pd.DataFrame:
    blocks, counts = np.diff(trials["block"]), np.diff(trials["trial"])
    if ((blocks > 0) | ((blocks == 0) & (counts > 0))).all():
        return trials
    copied = trials.duplicated().to_numpy()
    twice = trials.duplicated(["block", "trial"]).to_numpy() & ~copied
    counter.refuse(twice, "is in its block twice, with different values.")
    if copied.any():
        notes.append(f"Rows that repeat an earlier one were counted once: {copied.sum()}.")
    return trials[~copied].sort_values(["block", "trial"], ignore_index=True)
