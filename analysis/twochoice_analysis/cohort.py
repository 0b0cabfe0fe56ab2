"""Trials that may be analysed together."""

from dataclasses import dataclass

import pandas as pd

from twochoice_analysis.schema import RunInfo


@dataclass(frozen=True)
class Design:
    """All that a fit may know about a study besides one participant's trials."""

    lower: str
    upper: str
    conditions: tuple[str, ...]
    window_s: tuple[float, float] | None
    imported: bool = False


@dataclass(frozen=True)
class Cohort:
    """One task under one design, from people or from simulation but never both.

    `trials` are in the order shown and hold no practice. Unanswered trials and those outside the
    window are still there, because they count as history.
    """

    name: str
    design: Design
    trials: pd.DataFrame
    info: RunInfo
