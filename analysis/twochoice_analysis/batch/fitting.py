"""Takes a cohort through a family of models: settings, each participant's fit, then a chapter."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, cast

import pandas as pd

from twochoice_analysis.batch.cache import Cache, frame_digest
from twochoice_analysis.batch.parallel import Failure, Workers, attempt
from twochoice_analysis.batch.version import digest
from twochoice_analysis.chapter import Chapter, Family, Options, Tables
from twochoice_analysis.cohort import Cohort
from twochoice_analysis.errors import InputError, suggestion

FAMILIES = {
    "diffusion": "twochoice_analysis.diffusion.family",
    "sequential": "twochoice_analysis.sequential.family",
}


def asked_families(options: Options) -> dict[str, tuple[Family, Options]]:
    """The families that the user's models belong to, each with its own share of those."""
    families = {name: cast(Family, import_module(module)) for name, module in FAMILIES.items()}
    for model in options.models:
        if not any(family.knows(model) for family in families.values()):
            names = [name for family in families.values() for name in family.model_names()]
            cause = f"there is no model or file named {model!r}. {suggestion(model, names)}"
            raise InputError(f"--model: {cause}")
    asked = {}
    for name, family in families.items():
        own = tuple(filter(family.knows, dict.fromkeys(options.models)))
        if own or not options.models:
            asked[name] = family, replace(options, models=own)
    return asked


@dataclass
class Fitter:
    """Goes on past whatever fails, and keeps each failure under the name of what failed."""

    families: dict[str, tuple[Family, Options]]
    cache: Cache
    workers: Workers
    failures: dict[str, Failure] = field(default_factory=dict)
    fitted: int = 0
    reused: int = 0

    def chapters(self, cohort: Cohort) -> dict[str, Chapter]:
        """By family, for those that suit the cohort and could be fitted."""
        people = {
            str(person): trials.reset_index(drop=True)
            for person, trials in cohort.trials.groupby("participant", sort=False)
        }
        digests = [frame_digest(trials) for trials in people.values()]
        for data in digests:
            self.cache.keep(data)
        chapters = {}
        for name, (family, options) in self.families.items():
            label = f"{cohort.name}, {name} model"
            outcome = attempt(family.choose, cohort, options)
            if outcome is not None and not isinstance(outcome, Failure):
                outcome = self._chapter(label, family, outcome, cohort, people, digests)
            if isinstance(outcome, Failure):
                self.failures[label] = outcome
            elif outcome is not None:
                chapters[name] = outcome
        return chapters

    def relate(self, cohorts: list[dict[str, Chapter]]) -> None:
        """Let each family that can add what follows from several cohorts' chapters together."""
        for name, (family, _) in self.families.items():
            chapters = [chapters[name] for chapters in cohorts if name in chapters]
            if hasattr(family, "relate") and (failure := attempt(family.relate, chapters)):
                self.failures[f"{name} model, across cohorts"] = failure

    def _chapter(
        self,
        label: str,
        family: Family,
        settings: Any,
        cohort: Cohort,
        people: dict[str, pd.DataFrame],
        digests: Sequence[str],
    ) -> Chapter | Failure | None:
        tasks = [(data, (t, settings)) for data, t in zip(digests, people.values(), strict=True)]
        before = self.cache.computed
        results = self.cache.map(
            family.fit_participant, tasks, settings, self.workers, f"Fitting {label}"
        )
        fits = {}
        for person, result in zip(people, results, strict=True):
            if isinstance(result, Failure):
                self.failures[f"{label}, participant {person}"] = result
            else:
                fits[person] = result
        self.fitted += self.cache.computed - before
        self.reused += len(fits) - (self.cache.computed - before)
        if not fits:
            return None
        task = digest(*digests), (_stack(fits), cohort, settings)
        how = (settings, list(fits), cohort.name, cohort.design, cohort.info.model_dump_json())
        here = Workers(jobs=1)
        return self.cache.map(family.summarise, [task], how, here, f"Summarising {label}")[0]


def _stack(fits: dict[str, Tables]) -> Tables:
    stacked = {}
    for name in dict.fromkeys(name for tables in fits.values() for name in tables):
        frames = {person: tables[name] for person, tables in fits.items() if name in tables}
        frame = pd.concat(frames, names=["participant"]).drop(
            columns="participant", errors="ignore"
        )
        stacked[name] = frame.reset_index(level=0).reset_index(drop=True)
    return stacked
