"""A folder of logs as it is in mid-study, with each trial counted once."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby, starmap
from pathlib import Path

import numpy as np
import pandas as pd

from twochoice_analysis.data.chains import check_one_person, note_breaks, place, without_twins
from twochoice_analysis.data.changes import note_changes
from twochoice_analysis.data.copies import each_trial_once, one_copy
from twochoice_analysis.data.dataset import (
    LOG_SUFFIXES,
    LONGEST_LABEL,
    LOST_FOLDER,
    RunName,
    find_files,
    is_lost_folder,
    no_logs,
)
from twochoice_analysis.data.ids import without_zeros
from twochoice_analysis.data.log_columns import kind_of
from twochoice_analysis.data.logs import Log, read_log, sidecar_beside
from twochoice_analysis.data.participants import join_participants, match_participants
from twochoice_analysis.errors import InputError, first_few

__all__ = ["Log", "load", "read_log", "read_logs", "stack"]

IDENTITY = ("participant", "session", "run", "task", "design", "origin")


def load(path: str | Path) -> pd.DataFrame:
    """Every trial of a data set, or of one log, practice included.

    The logs' own columns come after `participant`, `session`, `run`, `task`, `design` (equal for
    runs with the same settings) and `origin` (recorded, simulated or imported). Then come
    `deadline`, if a run had one, and the columns of participants.tsv. Raises InputError if any log
    is damaged; `read_logs` names those and goes on.
    """
    logs, problems = read_logs(path)
    if problems:
        fix = "Mend these files, or move them to a folder named sourcedata, which is not read."
        raise InputError(f"{first_few(problems)}\n{fix}")
    if not logs:
        raise no_logs(Path(path))
    kinds = {(log.task, log.info.design, log.info.origin) for log in logs}
    for task, group in groupby(sorted(kinds), key=lambda kind: kind[0]):
        if len(found := [f"{design} ({origin})" for _, design, origin in group]) > 1:
            mixed = f"Task {task} has runs that must not be pooled: designs {', '.join(found)}."
            warnings.warn(f"{mixed} Select by the columns `design` and `origin`.", stacklevel=2)
    if notes := [f"{log.path}: {note}" for log in logs for note in log.notes]:
        warnings.warn(first_few(notes), stacklevel=2)
    people, unmatched = match_participants(Path(path), [log.participant for log in logs])
    trials, clashes = join_participants(stack(logs), people)
    if unmatched or clashes:
        warnings.warn(first_few([*unmatched, *clashes]), stacklevel=2)
    trials.attrs["conditions"] = tuple(
        dict.fromkeys(c for log in logs for c in log.info.conditions)
    )
    return trials


def stack(logs: Sequence[Log]) -> pd.DataFrame:
    """The trials of one or more logs in one table, with the IDENTITY columns in front.

    If any run had a deadline, `deadline` gives each trial's in seconds, or NaN. If any has the
    column `interrupted`, it is 0 in those that lack it.
    """
    logs = [log for log in logs if len(log.trials)] or logs[:1]
    trials = pd.concat([log.trials for log in logs], ignore_index=True)
    for name in trials.select_dtypes(exclude=["number"]):
        if trials[name].dtype == object:  # a condition that is text in only some logs
            trials[name] = trials[name].map(_as_text, na_action="ignore")
    if "interrupted" in trials and all(kind_of("interrupted", g.info) is int for g in logs):
        trials["interrupted"] = trials["interrupted"].fillna(0).astype(np.int64)
    rows = [(g.participant, g.session, g.run, g.task, g.info.design, g.info.origin) for g in logs]
    each = np.repeat(np.arange(len(logs)), [len(log.trials) for log in logs])
    stated = [None if "deadline" in log.trials else log.info.deadline_s for log in logs]
    if any(stated):
        deadlines = pd.Series(np.array(stated, float)[each])
        trials["deadline"] = trials.get("deadline", deadlines).fillna(deadlines)
    identity = pd.DataFrame(rows, columns=IDENTITY).take(each).reset_index(drop=True)
    return pd.concat([identity, trials], axis=1)


def read_logs(path: str | Path, mapping: Callable = starmap) -> tuple[list[Log], list[str]]:
    """The usable logs under `path`, in order, and a message for each file that is not usable.

    Messages and notes give paths in full. `privacy.fit_to_share` prepares them for a report.
    `mapping` may share the reading between processes.
    """
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f"{path}: no such folder or file.")
    paths, problems = _logs_and_sidecars(path)
    found: list[Log] = []
    for result in mapping(_log_or_problem, paths):
        if isinstance(result, Log):
            found.append(result)
        else:
            problems.append(result)
    found, twins = without_twins(sorted(found, key=lambda log: (*_series(log), *place(log))))
    logs: list[Log] = []
    for _, series in groupby(found, _series):
        with _listed_in(problems):
            logs += _one_series(list(series), problems)
    logs.sort(key=lambda log: (_series(log)[:2], log.session))
    return note_changes(_note_lookalikes(_one_spelling(logs))), problems + twins


def _log_or_problem(path: Path, sidecar: Path | None) -> Log | str:
    try:
        return read_log(path, sidecar)
    except InputError as error:
        return str(error)


@contextmanager
def _listed_in(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problems.append(str(error))


def _series(log: Log) -> tuple[object, ...]:
    """Equal for one participant's runs of one task."""
    label = log.participant.lower()
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(LONGEST_LABEL), label)  # 2 before 10
    return padded, label, log.task.lower(), log.info.origin == "simulated"


def _one_series(found: list[Log], problems: list[str]) -> list[Log]:
    check_one_person(found)
    runs = []
    for _, copies in groupby(found, place):
        with _listed_in(problems):
            runs.append(one_copy(list(copies)))
    sessions = groupby(note_breaks(runs), lambda log: log.session)
    return [log for _, session in sessions for log in each_trial_once(list(session))]


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def _logs_and_sidecars(root: Path) -> tuple[list[tuple[Path, Path | None]], list[str]]:
    if not root.is_dir():
        return [(root, None)], []
    files = [(RunName.parse(path), path) for path in find_files(root)]
    sidecars = {name: path for name, path in files if name and path.suffix.lower() == ".json"}
    logs: list[tuple[Path, Path | None]] = []
    for name, path in files:
        is_table = path.suffix.lower() in LOG_SUFFIXES
        if is_table and name:  # a copy that was saved elsewhere borrows the original's sidecar
            beside = sidecar_beside(path, name)
            logs.append((path, beside if beside.exists() else sidecars.get(name)))
        elif is_table and path.name.lower().startswith("sub-") and "_events" in path.name.lower():
            logs.append((path, None))
    lost = sidecars.keys() - {RunName.parse(path) for path, _ in logs}
    cause = f"its log is missing, or is not saved as {', '.join(LOG_SUFFIXES)}."
    problems = [f"{sidecars[name]}: {cause}" for name in sorted(lost)]
    return logs, problems + [f"{path}: {LOST_FOLDER}" for _, path in files if is_lost_folder(path)]


def _one_spelling(logs: list[Log]) -> list[Log]:
    """Booths that were given Ab and ab ran one participant."""
    ids: dict[str, str] = {}
    tasks: dict[str, str] = {}
    spelt = []
    for log in logs:
        first = ids.setdefault(log.participant.lower(), log.participant)
        notes = (f"Participant {log.participant} is taken as {first}.",) * (
            first != log.participant
        )
        task = tasks.setdefault(log.task.lower(), log.task)
        spelt.append(replace(log, participant=first, task=task, notes=log.notes + notes))
    return spelt


def _note_lookalikes(logs: list[Log]) -> list[Log]:
    """A booth that was given 7 may have run participant 007."""
    firsts: dict[str, str] = {}
    seen: set[str] = set()
    noted = []
    for log in logs:
        first = firsts.setdefault(without_zeros(log.participant), log.participant)
        if log.participant not in seen and log.participant != first:
            log = log.noting(
                f"The IDs {first} and {log.participant} differ only in their zeros, and count as "
                "two people. If they are one, rename the folder, logs and sidecars of either."
            )
        seen.add(log.participant)
        noted.append(log)
    return noted
