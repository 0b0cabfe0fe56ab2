"""One run of the analysis, from the logs to the content of every output file."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from twochoice_analysis.batch.cache import Cache, frame_digest
from twochoice_analysis.batch.cohorts import make_cohort
from twochoice_analysis.batch.fitting import Fitter
from twochoice_analysis.batch.group_call import SAMPLER
from twochoice_analysis.batch.group_models import chosen
from twochoice_analysis.batch.parallel import Failure, Workers, attempt
from twochoice_analysis.batch.pooling import Pool, differences, pool_logs
from twochoice_analysis.batch.requests import by_family, make_request, means_request, named_models
from twochoice_analysis.batch.settings import saved
from twochoice_analysis.batch.tasks import whole
from twochoice_analysis.batch.version import code_digest, digest, versions
from twochoice_analysis.chapter import Caution, Chapter, Figure, Harm, Options
from twochoice_analysis.data.cohort import Cohort
from twochoice_analysis.data.dataset import BIDS_VERSION
from twochoice_analysis.data.loading import read_logs
from twochoice_analysis.data.participants import match_participants
from twochoice_analysis.data.privacy import fit_to_share
from twochoice_analysis.errors import InputError, suggestion
from twochoice_analysis.findings import bias
from twochoice_analysis.findings.behaviour import behaviour
from twochoice_analysis.findings.fits import Fits
from twochoice_analysis.models.variants import Variant, read_model
from twochoice_analysis.report import estimates
from twochoice_analysis.report.chapters import behaviour as behaviour_chapter
from twochoice_analysis.report.chapters import fits as fits_chapter
from twochoice_analysis.report.contents import CohortResults, Contents
from twochoice_analysis.report.figures.rendering import render
from twochoice_analysis.report.formatting import counted
from twochoice_analysis.report.page import output_files

if TYPE_CHECKING:  # the sampler is slow to import
    from twochoice_analysis.findings.group import GroupFits

DRAWING = "twochoice_analysis.report.figures.sheet"


@dataclass
class _Fitted:
    cohort: Cohort
    quality: Chapter
    families: dict[str, Fits] = field(default_factory=dict)
    shifts: list[bias.Shift] = field(default_factory=list)
    groups: dict[str, "GroupFits"] = field(default_factory=dict)


class Pipeline:
    def __init__(self, data: Path, out: Path, options: Options, workers: Workers) -> None:
        self.data, self.out, self.options = data.resolve(), out, options
        self.named = named_models(options)
        self.cache = Cache(out / ".twochoice-cache")
        self.fitter = Fitter(self.cache, workers)
        self.here = replace(workers, scheduler=None)  # for work that is not worth a cluster
        unused = () if options.hierarchical else ("nutpie", "arviz")
        used = {name: number for name, number in versions().items() if name not in unused}
        self.contents = Contents(self.data.name, used)
        self.fitted_any = False

    def run(self) -> dict[str, bytes]:
        """The outputs, by their paths within the output folder."""
        contents = self.contents
        logs, damaged = read_logs(
            self.data, lambda read, paths: whole(self.here.map(read, paths, "Reading logs"))
        )
        if not logs:
            raise InputError("\n".join([f"{self.data}: no log could be read.", *damaged]))
        logged = list(dict.fromkeys(log.participant for log in logs))
        self.options = replace(self.options, exclude=_matched(self.options.exclude, logged))
        people, unmatched = self._attempt(
            "participants.tsv", match_participants, self.data, logged
        ) or (pd.DataFrame({"participant": logged}), [])
        pools = pool_logs(logs)
        contents.differences = differences(pools)
        fitted = [
            found
            for pool in pools
            if (found := self._fit(pool, people.set_index(people.columns[0])))
        ]
        if not fitted:
            raise InputError("\n".join(self.failures()))
        self.fitted_any = any(found.families or found.groups for found in fitted)
        if self.options.models and not self.fitted_any:
            raise InputError("\n".join(["--model: nothing could be fitted.", *self.failures()]))
        self.fitter.workers.prepare(DRAWING)
        for found in fitted:
            peers = [
                other
                for other in fitted
                if other is not found
                and other.cohort.manipulation
                and other.cohort.info.origin == found.cohort.info.origin
            ]
            contents.cohorts.append(self._results(found, peers))
        self._draw()
        notes = [f"{log.path}: {note}" for log in logs for note in log.notes]
        contents.notes = fit_to_share(notes, self.data)
        contents.cautions = [Caution(Harm.LEFT_OUT, t) for t in fit_to_share(unmatched, self.data)]
        contents.problems = fit_to_share([*damaged, *self.failures()], self.data)
        if self.final:
            self.cache.prune()
        return output_files(contents) | saved(self.options) | self._description()

    @property
    def final(self) -> bool:
        """Whether a second run on the same inputs could do no better."""
        return self.fitted_any and all(
            failure.by_input for failure in self.fitter.failures.values()
        )

    def messages(self) -> list[str]:
        """What the terminal should say about these results."""
        lines = [caution.text for caution in self.contents.cautions]
        for cohort in self.contents.cohorts:
            lines += [
                f"{cohort.name}{' (simulated)' * cohort.simulated}: {cohort.quality.findings[0]}"
            ]
            lines += [
                f"  {cohort.worded(caution)}"
                for caution in cohort.cautions
                if caution.harm < Harm.DETAIL or caution in cohort.quality.cautions
            ]
        if len(self.contents.differences):
            lines += ["Designs or origins differ within a task, so each is analysed apart."]
        if notes := self.contents.notes:
            lines += [f"The report has {counted(len(notes), 'note')} on the logs."]
        return lines + [f"Problem: {problem}" for problem in self.contents.problems]

    def tally(self) -> str:
        made, reused = self.fitter.fitted, self.fitter.reused
        return f"{counted(made, 'participant fit')} made, {reused:,} taken from the cache."

    def failures(self) -> list[str]:
        return [f"{what}: {failure.reason}" for what, failure in self.fitter.failures.items()]

    def tracebacks(self) -> list[str]:
        return [f"{what}:\n{failure.traceback}" for what, failure in self.fitter.failures.items()]

    def _attempt(self, what: str, function: Callable, *arguments: Any) -> Any:
        """None if it fails."""
        if isinstance(result := attempt(function, *arguments), Failure):
            self.fitter.failures[what] = result
            return None
        return result

    def _fit(self, pool: Pool, people: pd.DataFrame) -> _Fitted | None:
        if not (made := self._attempt(pool.name, make_cohort, pool, people, self.options)):
            return None
        found = _Fitted(*made)
        for family, variants in (
            by_family(self.named, found.cohort).items() if len(found.cohort.trials) else ()
        ):
            label = f"{pool.name}, {family} model"
            request = self._attempt(label, make_request, variants, found.cohort, self.options)
            if request and (fits := self.fitter.fit(found.cohort, request, label)):
                if means := self._attempt(
                    label, means_request, variants, found.cohort, self.options
                ):
                    fits = self.fitter.with_means(fits, means, label)
                found.families[family] = fits
                found.shifts += self._attempt(label, bias.shifts, fits) or []
            if request and self.options.hierarchical:
                self._attempt(f"{label}, hierarchical", self._fit_group, found, family, variants)
        return found

    def _fit_group(self, found: _Fitted, family: str, variants: Sequence[Variant]) -> None:
        request = make_request(variants, found.cohort, replace(self.options, method="bayes"))
        asked = [read_model(name).name for name in self.options.models]
        names = chosen(request.variants, request.design, found.families.get(family), asked)
        if request.fitting.method != "bayes":
            raise InputError("A group fit needs a likelihood, which these models lack.")
        if names:
            self.fitter.workers.prepare(SAMPLER, tasks=4 * len(names))
            from twochoice_analysis.batch.group_fitting import fit_groups

            found.groups[family] = fit_groups(
                self.fitter, found.cohort, request, names, self.options.seed
            )

    def _results(self, found: _Fitted, peers: Sequence[_Fitted]) -> CohortResults:
        other_shifts = [shift for peer in peers for shift in peer.shifts]
        cohort, families, chapters, tables = found.cohort, list(found.families.values()), {}, {}
        if len(cohort.trials) and (
            measured := self._attempt(f"{cohort.name}, behaviour", behaviour, cohort)
        ):
            chapters["behaviour"] = self._attempt(
                f"{cohort.name}, behaviour", behaviour_chapter.chapter, cohort, measured
            )
            tables["behaviour"] = behaviour_chapter.table(measured)
            tables["estimates"] = self._attempt(
                f"{cohort.name}, estimates", estimates.table, cohort, measured, families
            )
        for family, fits in found.families.items():
            shifts = found.shifts if family == "diffusion" else []
            chapters[family] = self._attempt(
                f"{cohort.name}, {family} model", fits_chapter.chapter, fits, shifts, other_shifts
            )
        for family, group in found.groups.items():
            from twochoice_analysis.report.chapters.group import chapter

            others = [peer.groups[family] for peer in peers if family in peer.groups]
            chapters[f"{family}-hierarchical"] = self._attempt(
                f"{cohort.name}, {family} model, hierarchical",
                chapter,
                group,
                found.families.get(family),
                others,
            )
        chapters["all-models"] = self._attempt(
            f"{cohort.name}, all models", fits_chapter.across_families, families
        )
        people = list(cohort.trials["participant"].unique())
        made = (
            {name: item for name, item in items.items() if item is not None}
            for items in (chapters, tables)
        )
        return CohortResults(cohort.name, cohort.info, people, found.quality, *made)

    def _draw(self) -> None:
        placed = self.contents.placed()
        figures = {place: item for place, item in placed.items() if isinstance(item, Figure)}
        simulated = tuple(f"{c.name}/" for c in self.contents.cohorts if c.simulated)
        tasks = []
        for place, figure in figures.items():
            draw, stamp = figure.draw, "Simulated data" * place.startswith(simulated)
            data = digest(draw.__module__, draw.__qualname__, frame_digest(figure.frame), stamp)
            tasks.append((data, (draw, figure.frame, stamp)))
        drawings = self.cache.map(render, tasks, None, self.here, "Drawing figures", code_digest())
        for place, drawing in zip(figures, drawings, strict=True):
            if isinstance(drawing, Failure):
                self.fitter.failures[f"figure {place}"] = drawing
            else:
                self.contents.drawings[place] = drawing

    def _description(self) -> dict[str, bytes]:
        """What BIDS asks of a folder under `derivatives`."""
        if self.out.resolve().parent.name != "derivatives":
            return {}
        description = {
            "Name": "Models fitted by twochoice",
            "BIDSVersion": BIDS_VERSION,
            "DatasetType": "derivative",
            "GeneratedBy": [{"Name": "twochoice", "Version": versions()["twochoice"]}],
        }
        return {"dataset_description.json": (json.dumps(description, indent=2) + "\n").encode()}


def _matched(exclude: Mapping[str, str], logged: Sequence[str]) -> dict[str, str]:
    """Under the IDs as the logs spell them. A mistyped one would leave someone in."""
    known, found = {label.casefold(): label for label in logged}, {}
    for given, reason in exclude.items():
        if (label := known.get(str(given).strip().casefold().removeprefix("sub-"))) is None:
            raise InputError(
                f"exclude: no log is of participant {given!r}. {suggestion(given, logged)}"
            )
        found[label] = reason
    return found
