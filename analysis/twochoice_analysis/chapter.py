"""What is asked of `analyse`, and the parts that a report is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas as pd


@dataclass(frozen=True)
class Options:
    """All that shapes the results of `analyse`."""

    models: Sequence[str] = ()
    """Names or files; with none, those that suit each design."""
    method: str = "bayes"
    """A model that lacks it is fitted by its own default."""
    contaminants: float | None = None
    """A fixed proportion; None estimates it."""
    bootstrap: int = 199
    """Samples behind each chi2 comparison's p-value."""
    window_s: tuple[float, float] | None = None
    find_window: bool = False
    """Either takes the place of each study's own window."""
    exclude: Mapping[str, str] = field(default_factory=dict)
    """The reason for leaving out each of these participants."""
    hierarchical: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Table:
    """Saved as NAME.tsv, and printed in the report if `shown`."""

    name: str
    caption: str
    frame: pd.DataFrame
    shown: bool = True


@dataclass(frozen=True)
class Figure:
    """Saved as NAME.svg, with `frame` as NAME.tsv.

    `draw` is a module-level function that looks at nothing but `frame`, so that figures can be
    cached and drawn in other processes.
    """

    name: str
    caption: str
    frame: pd.DataFrame
    draw: Callable[[pd.DataFrame], matplotlib.figure.Figure]


class Harm(IntEnum):
    """What a caution may cost if it goes unread, worst first."""

    WRONG_RESULT = 0
    DOUBTFUL_DATA = 1
    LEFT_OUT = 2
    DETAIL = 3


@dataclass(frozen=True)
class Caution:
    harm: Harm
    text: str
    """Follows the names of `who`, if it is about someone, and stands in their panels too."""
    who: Sequence[str] = ()


@dataclass
class Chapter:
    """One kind of result for one cohort. All text is plain, never markup."""

    title: str
    findings: list[str] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    group: list[Table | Figure] = field(default_factory=list)
    comparisons: list[Table | Figure] = field(default_factory=list)
    participants: dict[str, list[Table | Figure]] = field(default_factory=dict)
    methods: list[str] = field(default_factory=list)
    """Paragraphs."""
    references: list[str] = field(default_factory=list)
    """Keys of report.references."""
    files: dict[str, bytes] = field(default_factory=dict)
    """Saved in the chapter's folder under these names."""


def each_participant(table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """With their own rows, for their panel."""
    for person, rows in table.drop(columns="participant").groupby(
        table["participant"].to_numpy(), sort=False
    ):
        yield str(person), rows.reset_index(drop=True)
