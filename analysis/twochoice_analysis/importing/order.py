"""Who did each trial, and when. History is read from the counter, so its gaps must be true ones."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from twochoice_analysis.dataset import LONGEST_LABEL, as_label
from twochoice_analysis.errors import InputError
from twochoice_analysis.importing.maps import Recoding
from twochoice_analysis.tables import Cells
from twochoice_analysis.tables.cells import folded, is_number, tidy


def participants(path: Path, columns: list[Cells], recode: Recoding, n_rows: int) -> np.ndarray:
    """Each row's ID as the file has it, after `values`. Several columns are joined by a space."""
    if not columns:
        return np.full(n_rows, recode(path.stem), object)
    ids = np.full(n_rows, "", object)
    for cells in columns:
        ids += cells.apply(lambda text: re.sub(r"^(\d+)[.,]0+$", r"\1", tidy(text)) + " ")
    return Cells.of(str(path), "", ids, columns[0].lines).apply(lambda text: recode(text.strip()))


def label(given: str, path: Path) -> str:
    """An ID in letters and digits. An x keeps numbers apart, so 1-11 is not 11-1."""
    made = as_label(re.sub(r"(?<=\d)[\W_]+(?=\d)", "x", given.removeprefix("sub-")))
    if not 0 < len(made) <= LONGEST_LABEL:
        raise InputError(
            f"{path}: the ID {given!r:.80} cannot name a file. In the map, name a `participant` "
            f"column or recode it under `values: participant:`, as 1 to {LONGEST_LABEL} plain "
            "letters and digits."
        )
    return made


def sessions(cells: Cells) -> np.ndarray:
    cause = "is not a session's number. In the map, number it under `values: session:`."
    cells.refuse(cells.apply(lambda text: not re.fullmatch(r"\d{1,9}", folded(text)), bool), cause)
    return cells.whole_numbers()


def counters(
    columns: dict[str, Cells], run: np.ndarray, row: np.ndarray, shown: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The block and the trial of each kept row.

    `run` tells participants and sessions apart. `row` counts all the rows of the file, and `shown`
    only a participant's trials, dropped ones too.
    """
    if "trial" not in columns:
        block = _blocks(columns.get("block"), run, by_stretch=True)
        return block, _from_one(shown, run, block)
    cells = columns["trial"]
    cells.refuse(~cells.filled(), "is not a trial's number.")
    block, trial = _blocks(columns.get("block"), run, by_stretch=False), cells.whole_numbers()
    cells.refuse(
        pd.DataFrame({"run": run, "block": block, "trial": trial}).duplicated().to_numpy(),
        "comes twice in one block of one participant's session. In the map, name the columns that "
        "tell them apart (block, session, or a list for participant), or leave `trial` out.",
    )
    screens = row - shown
    if len(row) > 1 and np.median(np.diff(screens)) >= 1 > np.median(abs(np.diff(trial - row))):
        return block, _from_one(trial - screens, run, block)  # it counts screens, as in jsPsych
    return block, trial + max(1 - trial.min(), 0)


def _from_one(count: np.ndarray, run: np.ndarray, block: np.ndarray) -> np.ndarray:
    return count - pd.Series(count).groupby([run, block]).transform("min").to_numpy() + 1


def _blocks(cells: Cells | None, run: np.ndarray, by_stretch: bool) -> np.ndarray:
    """The file's own numbers if it has them. In file order, blocks A, B, A are three blocks."""
    if cells is None:
        return np.ones(len(run), int)
    cells.refuse(cells.apply(lambda text: not text.strip(), bool), "does not name a block.")
    cells = cells.readable().rewritten(folded)
    table = pd.DataFrame({"run": run, "code": cells.codes})
    first = ~table.duplicated()
    starts = table["code"] != table.groupby("run")["code"].shift() if by_stretch else first
    is_whole = all(is_number(text) and re.fullmatch(r"-?\d{1,9}", text) for text in cells.values)
    if is_whole and starts.equals(first):
        numbers = cells.whole_numbers()
        return numbers + max(1 - numbers.min(), 0)
    count = starts.groupby(run).cumsum()
    return (count if by_stretch else count.groupby([run, cells.codes]).transform("min")).to_numpy()
