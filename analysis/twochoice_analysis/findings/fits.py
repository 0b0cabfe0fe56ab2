"""All participants' fits of one family of models, brought together."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from twochoice_analysis.data.cohort import Cohort
from twochoice_analysis.data.levels import order
from twochoice_analysis.findings import effects
from twochoice_analysis.findings.effects import Effect
from twochoice_analysis.findings.ranking import Ranking, pooled_tests, rank
from twochoice_analysis.findings.statistics import t_test
from twochoice_analysis.inference.nesting import widest
from twochoice_analysis.inference.participant import Request, Tables
from twochoice_analysis.models.variants import Variant


@dataclass(frozen=True)
class Fits:
    """`tables` are those of inference.participant, stacked under a column `participant`."""

    cohort: Cohort
    request: Request
    tables: Tables = field(default_factory=dict)
    by_means: "Fits | None" = None
    """Every model's one fit to the group's means, with the tables of inference.group_means."""

    @cached_property
    def ranking(self) -> Ranking:
        return rank(self.tables["scores"])

    @cached_property
    def nested(self) -> pd.DataFrame:
        return pooled_tests(self.tables["tests"])

    @cached_property
    def measuring(self) -> str:
        """The model from which effects are read: the one in which most others are nested.

        A model that was picked for lacking an effect could not measure it.
        """
        pairs = zip(self.nested["smaller"], self.nested["larger"], strict=True)
        return (
            widest([variant.name for variant in self.request.variants], pairs) or self.ranking.best
        )

    @property
    def shown(self) -> list[str]:
        return list(dict.fromkeys([self.ranking.best, self.measuring]))

    def variant(self, name: str) -> Variant:
        return next(variant for variant in self.request.variants if variant.name == name)

    def of(self, table: str, model: str) -> pd.DataFrame:
        rows = self.tables[table]
        return rows[rows["model"] == model].drop(columns="model")

    def degenerate(self, model: str) -> list[str]:
        scores = self.of("scores", model)
        return (
            list(scores["participant"][scores["verdict"] == "degenerate"])
            if "verdict" in scores
            else []
        )

    def sound(self, table: str, model: str) -> pd.DataFrame:
        """Without degenerate fits, nor estimates that the data do not hold."""
        rows = self.of(table, model)
        rows = rows[~rows["participant"].isin(self.degenerate(model))]
        return rows[rows["held"]] if "held" in rows else rows

    def means(self, model: str) -> pd.DataFrame:
        groups = self.sound("parameters", model).groupby(["parameter", "condition"], sort=False)
        table = groups["estimate"].agg(n="size", mean="mean", sd="std", se="sem", median="median")
        return table.assign(at_bound=groups["at_bound"].sum()).reset_index()

    def levels_of(self, column: str) -> list[str]:
        stated = {factor.name: factor.levels for factor in self.request.design.factors}
        if levels := stated.get(column):
            return list(levels)
        at, every = self.request.columns.index(column), self.tables["conditions"]["levels"]
        return sorted(dict.fromkeys(each[at] for each in every.unique()), key=order)

    def varying(self, model: str) -> Iterator[tuple[str, str]]:
        """Each measure of the model, with each factor that it follows, the stimulus aside."""
        variant = self.variant(model)
        for measure, parameters in variant.model.measured_by.items():
            for column in variant.columns_of(*parameters):
                if column in self.request.columns and column not in ("stimulus", "sign"):
                    yield measure, column

    @cached_property
    def effects(self) -> list[Effect]:
        """Of the factors and numbers in the measuring model, and of what differs between people."""
        conditions, request = self.sound("conditions", self.measuring), self.request
        variant = self.variant(self.measuring)
        tested: list[Effect | None] = []
        for measure, column in self.varying(self.measuring):
            wide = effects.by_level(conditions, request.columns, column, measure)
            tested.append(effects.within(wide, measure, column, self.levels_of(column)))
        terms = self.sound("parameters", self.measuring).query(
            "is_term and condition != 'Intercept'"
        )
        for (parameter, term), rows in terms.groupby(["parameter", "condition"], sort=False):
            if set(variant.columns_of(parameter)) & set(request.numbers_of(variant)):
                each = rows.set_index("participant")[["estimate"]]
                tested.append(
                    Effect(parameter, term, "term", t_test(each["estimate"]), values=each)
                )
        free = set(self.of("parameters", self.measuring)["parameter"])
        main = [
            m
            for m, names in variant.model.measured_by.items()
            if free & set(names) and m not in variant.model.minor
        ]
        overall = effects.by_person(conditions, main)
        return [*effects.corrected(tested), *effects.between_people(overall, self.cohort.people)]
