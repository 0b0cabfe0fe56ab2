"""How a model file says what a parameter depends on."""

from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from twochoice_analysis.data.yaml_files import Section
from twochoice_analysis.models.formulas import columns_in
from twochoice_analysis.models.parameters import Parameter, Scale

MIDWAY = "a/2"


def _listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Rule(Section):
    """One value for the conditions that match `where`, or one for each value of `by` there."""

    where: dict[str, Names] = Field(default_factory=dict)
    by: Names = ()
    negated: dict[str, Names] = Field(default_factory=dict)
    fixed: float | Literal["a/2"] | None = None
    formula: str | None = None

    @property
    def factors(self) -> tuple[str, ...]:
        """The columns whose levels it tells apart, formulas aside."""
        return (*self.where, *self.by, *self.negated)

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_in(self.formula) if self.formula else self.factors

    @field_validator("fixed", mode="before")
    @classmethod
    def _a_number(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        try:
            return MIDWAY if given.replace(" ", "").casefold() == MIDWAY else float(given)
        except ValueError:
            raise ValueError(
                "expected free, a number such as 0.5, {by: COLUMN} or {formula: TERMS}; "
                f"found {given!r}."
            ) from None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.fixed is not None and self.by:
            raise ValueError("a value cannot both be fixed and vary 'by' a column.")
        if self.formula is not None:
            if self.fixed is not None or self.factors:
                raise ValueError("a formula stands alone, without by, where, negated or fixed.")
            columns_in(self.formula)
        return self


@lru_cache(maxsize=64)
def everywhere(fixed: float | None) -> tuple[Rule]:
    """One value for all conditions, which is free if None."""
    return (Rule(fixed=fixed),)


def _spelt_out(given: Any) -> Any:
    """The short forms: `free`, a fixed value, or a single rule."""
    if given is None:
        raise ValueError("expected free, a number, or {by: COLUMN}; found nothing.")
    if isinstance(given, dict | list | tuple | Rule):
        return _listed(given)
    return [{}] if str(given).casefold() == "free" else [{"fixed": given}]


Rules = Annotated[tuple[Rule, ...], BeforeValidator(_spelt_out), Field(min_length=1)]
"""The first that matches a condition decides."""


def checked(parameter: Parameter, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    name, signed = parameter.name, parameter.scale == Scale.PLAIN
    for rule in rules:
        if rule.negated and not signed:
            raise ValueError(f"{name} cannot be negated, as it cannot be negative.")
        if rule.fixed == MIDWAY and name != "z":
            raise ValueError(f"only z can be {MIDWAY}.")
        if isinstance(rule.fixed, float) and rule.fixed < 0 and not signed:
            raise ValueError(f"{name} cannot be negative.")
        if isinstance(rule.fixed, float) and rule.fixed >= 1 and parameter.scale == Scale.LOGIT:
            raise ValueError(f"{name} is a fraction, from 0 to 1.")
        if rule.formula and name == "z":
            raise ValueError("give the formula for zr, the start as a fraction of a.")
    if any(not rule.where for rule in rules[:-1]):
        raise ValueError("a rule without 'where' matches everything, so it must come last.")
    if len(rules) > 1 and rules[-1].formula:
        raise ValueError("a formula stands alone, without other rules.")
    return rules
