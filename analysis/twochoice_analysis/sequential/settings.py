"""Whether `analyse` fits the sequential model to a cohort, and how."""

from dataclasses import dataclass, replace

import pandas as pd

from twochoice_analysis.chapter import Options
from twochoice_analysis.cohort import Cohort
from twochoice_analysis.likelihood import Window
from twochoice_analysis.sequential.history import History, read_history
from twochoice_analysis.sequential.models import MODELS

ALTERNATION = "p_alternation"


@dataclass(frozen=True)
class Settings:
    models: tuple[str, ...]
    """The first is the one that figures set beside the data."""
    method: str
    contaminants: float | None
    window: Window | None
    by: str | None
    """The condition of a block, by which the effects are split."""
    difficulty: tuple[str, ...] | None

    def history(self, trials: pd.DataFrame) -> History:
        """With cells that have a `participant`, and a `condition` in words."""
        history = read_history(trials, [self.by] if self.by else [], self.difficulty, self.window)
        names = [self._in_words(value) for value in history.cells.iloc[:, -1]]
        return replace(history, cells=history.cells[["participant"]].assign(condition=names))

    def _in_words(self, value: object) -> str:
        if self.by == ALTERNATION and isinstance(value, float | int):
            return f"{100 * value:g}% alternation"
        return f"{self.by} {value}" if self.by else "all blocks"


def choose(cohort: Cohort, options: Options) -> Settings | None:
    design = cohort.design
    if not (options.models or design.imported or ALTERNATION in design.conditions):
        return None
    named = tuple(dict.fromkeys(name.casefold() for name in options.models))
    others = tuple(column for column in design.conditions if column != ALTERNATION)
    blocked = [ALTERNATION] if ALTERNATION in design.conditions else cohort.blocked_conditions()
    return Settings(
        models=named if named and "sequential" not in named else tuple(MODELS),
        method="means" if options.method == "means" else "ml",
        contaminants=options.contaminants,
        window=design.window_s,
        by=blocked[0] if blocked else None,
        difficulty=others if design.imported else None,
    )
