"""A group fit for a Python call."""

from collections.abc import Callable, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any

import pandas as pd

from twochoice_analysis.batch.parallel import Workers
from twochoice_analysis.batch.tasks import whole
from twochoice_analysis.data.checks import require_one
from twochoice_analysis.errors import InputError
from twochoice_analysis.inference.fitting import Fitting
from twochoice_analysis.inference.group.hierarchy import Hierarchy, by_participant, people_in
from twochoice_analysis.models.variants import Variant

if TYPE_CHECKING:
    from twochoice_analysis.inference.group.fit import GroupFit

SAMPLER = "twochoice_analysis.inference.group.sampling"


def fit_group(
    table: pd.DataFrame, variant: Variant, fitting: Fitting, seed: int, jobs: int | None
) -> "GroupFit":
    if fitting.method != "bayes":
        raise InputError(f"A group fit samples the posterior, and has no method {fitting.method}.")
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"seed must be a whole number from 0 on, not {seed!r}.")
    table = by_participant(table)
    require_one(table, "design", "origin")
    trials = fitting.read(table, [variant], apart=True)
    hierarchy = Hierarchy.of(fitting, variant, trials, people_in(table, [variant]))
    with Workers(jobs if hierarchy.is_long else 1).kept() as workers:
        workers.prepare(SAMPLER, tasks=4)
        from twochoice_analysis.inference.group.sampling import sample

        def run(function: Callable, tasks: Mapping[str, tuple], description: str) -> list[Any]:
            return whole(workers.map(function, list(tasks.values()), description))

        return sample([hierarchy], int(seed), run)[0]
