"""A model laid over trials: the way from its free coefficients to each trial's parameters."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd

from twochoice_analysis.data.levels import coded, combined
from twochoice_analysis.data.trials import DERIVED, Trials
from twochoice_analysis.errors import InputError, suggestion
from twochoice_analysis.models.blocks import (
    Block,
    Coefficient,
    Levels,
    block_of_rules,
    check_values,
)
from twochoice_analysis.models.formulas import MOST_COEFFICIENTS, design_matrix, is_factor
from twochoice_analysis.models.model import Model, Values
from twochoice_analysis.models.parameters import MIXTURE, Parameter, Scale
from twochoice_analysis.models.rules import Rule, everywhere
from twochoice_analysis.models.variants import Variant

MOST_CONDITIONS = 2000

Mixture = Mapping[str, float | None]
"""The fixed value of each of MIXTURE, or None where it is free."""


@dataclass(frozen=True)
class Layout:
    """A *row* is one person's trials that the model cannot tell apart.

    In each row, a parameter is on its scale the sum of its offset and of design times coefficient
    over the coefficients that it owns. Coefficients are in the variant's units.
    """

    variant: Variant
    coefficients: list[Coefficient]
    owner: np.ndarray
    scales: np.ndarray
    """By parameter, those of MIXTURE last."""
    row: np.ndarray
    """By trial."""
    example: np.ndarray
    """By row, as are the rest: one of its trials."""
    person: np.ndarray
    design: np.ndarray
    offset: np.ndarray
    factors: list[str]
    """The columns whose levels it tells apart, as opposed to numbers."""

    @property
    def model(self) -> Model:
        return self.variant.model

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return (*self.model.parameters, *MIXTURE)

    @cached_property
    def units(self) -> np.ndarray:
        return np.array([parameter.unit(self.variant.s) for parameter in self.parameters])

    @cached_property
    def sizes(self) -> np.ndarray:
        """A large change in each coefficient."""
        usual = np.array(
            [p.prior.sd if p.scale == Scale.PLAIN else p.prior.centre for p in self.parameters]
        )
        usual = (usual * self.units) ** (1 + (self.scales == Scale.SQUARE))
        usual = np.where(self.scales >= Scale.LOG, 1.0, usual)
        return usual[self.owner] / np.abs(self.design).max(axis=0)

    def unsquared(self, x: np.ndarray) -> np.ndarray:
        return np.where(self.scales[self.owner] == Scale.SQUARE, np.sqrt(np.abs(x)), x)

    def reported(self, x: np.ndarray, relative: bool) -> np.ndarray:
        """The coefficients along the last axis as tables show them; unless `relative`,
        `shown_as`.
        """
        shown, names = self.unsquared(x), [parameter.name for parameter in self.parameters]
        for index, coefficient in enumerate(self.coefficients):
            if coefficient.shown_as and not relative:
                other, row = names.index(coefficient.shown_as[1]), coefficient.shown_as[2]
                scaled = self.offset[row, other] + x @ (self.design[row] * (self.owner == other))
                shown[..., index] *= Scale(self.scales[other]).undo(scaled)
        return shown

    def among(self, *names: str) -> np.ndarray:
        return np.array([c.parameter in names for c in self.coefficients], bool)

    def values(
        self, x: np.ndarray, rows: np.ndarray | slice = slice(None)
    ) -> dict[str, np.ndarray]:
        """Each parameter in each row, at unit noise. `x` is everyone's, or has a row for each
        person.
        """
        terms = self.design[rows] * (x if x.ndim == 1 else x[self.person[rows]])
        scaled = self.offset[rows] + terms @ np.eye(len(self.parameters))[self.owner]
        return {
            parameter.name: Scale(self.scales[index]).undo(scaled[:, index]) / self.units[index]
            for index, parameter in enumerate(self.parameters)
        }

    def shown(self, x: np.ndarray) -> dict[str, np.ndarray]:
        """The model's own among those `values`, as it describes them, in the variant's units."""
        p = self.model.describe(self.values(x))
        return {q.name: p[q.name] * q.unit(self.variant.s) for q in self.model.parameters}

    def nearest(self, values: Values, weights: np.ndarray | float = 1.0) -> np.ndarray:
        """The coefficients that come closest to these values at unit noise, on each one's scale."""
        x, weights = np.zeros(len(self.coefficients)), np.broadcast_to(weights, len(self.design))
        sums: dict[str, list[int]] = {}
        for index, parameter in enumerate(self.parameters):
            sums.setdefault(parameter.added_to or parameter.name, []).append(index)
        for indices in sums.values():
            if not (own := (self.owner[:, None] == indices).any(axis=1)).any():
                continue
            wanted = -self.offset[:, indices].sum(axis=1)
            for index in indices:
                (low, high), scale = self.parameters[index].limits, Scale(self.scales[index])
                low = max(low, 1e-6) if scale >= Scale.LOG else low
                value = np.clip(values[self.parameters[index].name], low, high)
                wanted += scale.of(value * self.units[index])
            weighted = self.design[:, own].T * weights
            x[own] = np.linalg.lstsq(weighted @ self.design[:, own], weighted @ wanted)[0]
        return x

    def keeping(self, kept: np.ndarray) -> "Layout":
        """With the other coefficients at zero."""
        coefficients = [c for c, keep in zip(self.coefficients, kept, strict=True) if keep]
        design = np.ascontiguousarray(self.design[:, kept])
        return replace(self, coefficients=coefficients, owner=self.owner[kept], design=design)

    def of_person(self, person: int) -> "Layout":
        """For `Trials.of_person`."""
        rows = np.flatnonzero(self.person == person)
        own = np.flatnonzero(self.person[self.row] == person)
        alone = replace(
            self,
            row=self.row[own] - rows[0],
            example=np.searchsorted(own, self.example[rows]),
            person=0 * rows,
            design=self.design[rows],
            offset=self.offset[rows],
        )
        vars(alone)["sizes"] = self.sizes  # they may lack a level
        return alone

    def averaged(self, trials: np.ndarray, group: np.ndarray) -> "Layout":
        """For one person, with a row for the mean of each group of these trials."""
        design, offset = (
            pd.DataFrame(each[self.row[trials]]).groupby(group).mean().to_numpy()
            for each in (self.design, self.offset)
        )
        rows = np.arange(len(design))
        return replace(self, row=rows, example=rows, person=0 * rows, design=design, offset=offset)

    def copies(self, count: int) -> "Layout":
        """For `Trials.copies`."""
        rows, trials, people = len(self.design), len(self.row), self.person.max() + 1

        def again(values: np.ndarray, step: int) -> np.ndarray:
            return (values + step * np.arange(count)[:, None]).ravel()

        return replace(
            self,
            row=again(self.row, rows),
            example=again(self.example, trials),
            person=again(self.person, people),
            design=np.tile(self.design, (count, 1)),
            offset=np.tile(self.offset, (count, 1)),
        )


def lay_out(variant: Variant, trials: Trials, mixture: Mixture) -> Layout:
    """Raises InputError if the model leaves a condition out or cannot be identified."""
    variant, used = variant.model.suited_to(trials, variant), np.sort(trials.used, kind="stable")
    columns, factors = _columns(variant, trials, used)
    codes = {name: (trials.levels(name)[0][used], trials.levels(name)[1]) for name in factors}
    numbers = [
        np.unique(np.asarray(columns[name], float), return_inverse=True)[1]
        for name in columns
        if name not in factors
    ]
    condition, conditions = combined(0 * used, *(c for c, _ in codes.values()))
    if len(conditions) > MOST_CONDITIONS:
        raise InputError(
            f"{', '.join(factors)} make {len(conditions):,} conditions, past the limit of "
            f"{MOST_CONDITIONS:,}. Group their values into levels, or put a number in a formula."
        )
    group, examples = combined(trials.person[used], condition, *numbers)
    levels = {name: Levels(codes[examples], labels) for name, (codes, labels) in codes.items()}

    blocks, rows = {}, len(examples)
    for parameter in variant.model.parameters:
        rules = variant.rules_of(parameter)
        with _naming(variant, parameter.name):
            if formula := rules[0].formula:
                table = pd.DataFrame(
                    {c: columns[c] for c in rules[0].columns}, trials.table.index[used]
                )
                terms, matrix = design_matrix(formula, table)
                coefficients = [Coefficient(parameter.name, term=term) for term in terms]
                block = Block(coefficients, matrix[examples], np.zeros(rows), parameter.scale)
            else:
                _check_size(rules, levels)
                block = block_of_rules(parameter, rules, levels, rows)
            blocks[parameter.name] = block
    blocks = variant.model.arrange(blocks, variant)
    for share in MIXTURE:
        blocks[share.name] = block_of_rules(share, everywhere(mixture[share.name]), {}, rows)

    coefficients = [c for block in blocks.values() for c in block.coefficients]
    if not 0 < len(coefficients) <= MOST_COEFFICIENTS:
        raise InputError(
            f"Model {variant.name!r} has {len(coefficients)} free parameters; a fit needs 1 to "
            f"{MOST_COEFFICIENTS}."
        )
    # A trial that only counts as history takes the row of that person's last one that is used.
    last = np.maximum(np.cumsum(np.bincount(used, minlength=len(trials.rt))) - 1, 0)
    row = group[np.minimum(last + (trials.person[used[last]] < trials.person), len(used) - 1)]
    return Layout(
        variant,
        coefficients,
        np.repeat(np.arange(len(blocks)), [len(block.coefficients) for block in blocks.values()]),
        np.array([block.scale for block in blocks.values()], int),
        row,
        used[examples],
        trials.person[used[examples]],
        np.ascontiguousarray(np.hstack([block.matrix for block in blocks.values()])),
        np.column_stack([block.offset for block in blocks.values()]),
        factors,
    )


def check_against(variant: Variant, table: pd.DataFrame) -> None:
    """Refuses a model that names a column or a value that the trials lack."""
    labels = cache(lambda c: coded(table[c])[1] if c in table else ["-1", "0", "1"])
    for name, rules in variant.rules.items():
        with _naming(variant, name):
            for rule in rules:
                for column in rule.columns:
                    if column not in table and column not in DERIVED:
                        fix = suggestion(column, [*table, *DERIVED])
                        raise InputError(f"the trials have no column {column!r}. {fix}")
                check_values(rule, {c: labels(c) for c in (*rule.where, *rule.negated)})


def _columns(variant: Variant, trials: Trials, used: np.ndarray) -> tuple[dict, list[str]]:
    """The values in the trials that are used, and which of the columns are factors."""
    columns = {}
    for name in variant.columns:
        column = trials.column(name)
        column = column if len(used) == len(column) else column.iloc[used]
        if (missing := column.isna().to_numpy()).any():
            raise InputError(
                f"Row {column.index[missing.argmax()]}: {name!r} is missing, as it is in "
                f"{missing.sum():,} of {len(missing):,} trials. Fill it in, or leave them out."
            )
        columns[name] = column.array
    factors = [
        column
        for rules in variant.rules.values()
        for rule in rules
        for column in rule.columns
        if not rule.formula or is_factor(rule.formula, pd.Series(columns[column], name=column))
    ]
    return columns, list(dict.fromkeys(factors))


def _check_size(rules: tuple[Rule, ...], levels: Mapping[str, Levels]) -> None:
    for column in (column for rule in rules for column in rule.by):
        if (count := len(levels[column].labels)) > MOST_COEFFICIENTS:
            raise InputError(
                f"{column} has {count:,} levels, and a fit takes at most {MOST_COEFFICIENTS} free "
                "parameters. Group its values into levels, or put a number in a formula."
            )


@contextmanager
def _naming(variant: Variant, parameter: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Model {variant.name!r}, {parameter}: {error}") from None
