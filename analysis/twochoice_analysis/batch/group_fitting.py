"""Takes a cohort through a family's group fits, in parallel and through the cache."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import joblib
import numpy as np

from twochoice_analysis.batch.cache import frame_digest
from twochoice_analysis.batch.fitting import Fitter, needed_columns
from twochoice_analysis.batch.group_models import usable_columns, with_between
from twochoice_analysis.batch.tasks import whole
from twochoice_analysis.batch.version import digest
from twochoice_analysis.data.cohort import Cohort
from twochoice_analysis.data.screening import Fate
from twochoice_analysis.findings.effects import is_covariate
from twochoice_analysis.findings.group import GroupFits
from twochoice_analysis.inference.group.checks import check
from twochoice_analysis.inference.group.hierarchy import Hierarchy, by_participant
from twochoice_analysis.inference.group.sampling import sample
from twochoice_analysis.inference.group.validation import cross_validate
from twochoice_analysis.inference.participant import BAND, Request
from twochoice_analysis.models.formulas import columns_in

MOST_CHECKED = 4  # columns


def fit_groups(
    fitter: Fitter, cohort: Cohort, request: Request, names: Sequence[str], seed: int
) -> GroupFits:
    """Of the request's models with these `names`."""
    variants = [variant for name in names for variant in request.variants if variant.name == name]
    request, table = replace(request, variants=(*variants,)), needed_columns(cohort, request)
    everyone = table["participant"].unique()
    answered = set(table["participant"][cohort.fate == Fate.MEASURED])
    left_out = {who: "no response could be fitted" for who in everyone if who not in answered}
    people = cohort.people.reindex([who for who in everyone if who in answered])
    stated = [name for v in variants for f in v.between.values() for name in columns_in(f)]
    columns, unused = ([], {}) if stated else usable_columns(people)
    for name in (name for name in (*stated, *columns) if name in people):
        left_out |= dict.fromkeys(people.index[people[name].isna()], f"their {name} is missing")
    table = by_participant(table[~table["participant"].isin(left_out)])
    trials = request.read(table, apart=True)
    if not stated:
        variants = [with_between(request.fitting.lay_out(v, trials), columns) for v in variants]
    hierarchies = [Hierarchy.of(request.fitting, v, trials, people) for v in variants]
    people = hierarchies[0].between.people.filter(dict.fromkeys([*stated, *columns]))
    inputs = frame_digest(table), frame_digest(people), joblib.hash((request, variants, seed))

    def run(function: Callable, tasks: Mapping[str, tuple], description: str) -> list[Any]:
        filed = [(digest(*inputs, name), task) for name, task in tasks.items()]
        return whole(fitter.run(function, filed, (), f"{description}, {cohort.name} as a group"))

    fits = dict(zip(names, sample(hierarchies, seed, run), strict=True))
    drawn = {n: (f.hierarchy, np.concatenate(f.chains.u)) for n, f in fits.items() if f.converged}
    compared = drawn if len(drawn) > 1 else {}
    validations = dict(zip(compared, run(cross_validate, compared, "Validating"), strict=True))
    checks = None
    if names[0] in drawn:
        groups = [name for name in people if not is_covariate(people[name])]
        factors = [name for name in request.columns if len(trials.levels(name)[1]) > 1]
        factors.sort(key=lambda name: name == "stimulus")
        most = MOST_CHECKED - 2 * variants[0].model.remembers
        checked = [*groups[:1], *factors, *[BAND] * bool(request.number), *groups[1:]][:most]
        (checks,) = run(check, {names[0]: (*drawn[names[0]], checked, seed)}, "Checking")
    return GroupFits(cohort, request, fits, validations, checks, unused, left_out)
