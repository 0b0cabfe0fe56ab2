"""What a family of models hands to the report, and the steps by which it gets there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas as pd

    from twochoice_analysis.cohort import Cohort

Tables = dict[str, "pd.DataFrame"]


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


@dataclass
class Chapter:
    """One family's results for one cohort. All text is plain, never markup."""

    title: str
    findings: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    group: list[Table | Figure] = field(default_factory=list)
    comparisons: list[Table | Figure] = field(default_factory=list)
    participants: dict[str, list[Table | Figure]] = field(default_factory=dict)
    methods: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Options:
    """What the user asked of `analyse`."""

    models: Sequence[str] = ()
    """Names or files; with none, each family decides whether and how it suits the design."""
    method: str = "ml"
    """ml for both families, g2 or chi2 for diffusion, means for sequential. The other uses ml."""
    contaminants: float | None = None
    """A fixed proportion; None estimates it."""
    bootstrap: int = 199
    """Samples behind each chi2 comparison's p-value."""


class Family(Protocol):
    """A module that takes one kind of model from trials to a chapter.

    It may also have `relate(chapters)`, which gets its chapters for all cohorts of one origin, and
    edits their findings in place.
    """

    def knows(self, model: str) -> bool:
        """Whether this `--model` is one of the family's."""

    def model_names(self) -> list[str]:
        """The shipped models."""

    def choose(self, cohort: Cohort, options: Options) -> Any | None:
        """The settings for `fit_participant`, or None if the family leaves this cohort alone.

        `options.models` holds only what the family knows, and the family is not asked when the
        user named only other families' models. Settings pickle, and hold no file paths.
        """

    def fit_participant(self, trials: pd.DataFrame, settings: Any) -> Tables:
        """A pure function, cached and run in other processes. Raises InputError if it cannot."""

    def summarise(self, tables: Tables, cohort: Cohort, settings: Any) -> Chapter:
        """`tables` are all participants' stacked, each with a `participant` column in front."""
