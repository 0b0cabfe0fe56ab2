"""A model with a rule for each parameter, and the YAML files that give one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, PositiveFloat, ValidationError, create_model, model_validator

from twochoice_analysis.data.yaml_files import Section, read_document
from twochoice_analysis.errors import InputError, suggestion
from twochoice_analysis.models.catalogue import MODELS
from twochoice_analysis.models.formulas import columns_in
from twochoice_analysis.models.model import Model
from twochoice_analysis.models.parameters import MIXTURE, Parameter, Scale
from twochoice_analysis.models.rules import Rule, Rules, checked, everywhere

SHIPPED = Path(str(files("twochoice_configs"))) / "models"


class GivenPrior(Section):
    """What a model file changes of a parameter's prior."""

    mean: float | None = None
    """In the parameter's own units."""
    sd: PositiveFloat | None = None
    spread: PositiveFloat | None = None
    """The scale of the half-normal prior of its SD between people."""
    effect: PositiveFloat | None = None
    """The prior SD of each term of `between`."""
    correlated: bool = True
    """Whether its coefficients may be correlated between people."""


@dataclass(frozen=True)
class Variant:
    name: str
    model: Model
    rules: Mapping[str, tuple[Rule, ...]] = field(default_factory=dict)
    """For the parameters that it names."""
    s: float = 1.0
    description: str | None = None
    between: Mapping[str, str] = field(default_factory=dict)
    priors: Mapping[str, GivenPrior] = field(default_factory=dict)

    def rules_of(self, parameter: Parameter) -> tuple[Rule, ...]:
        return self.rules.get(parameter.name, everywhere(parameter.default))

    @property
    def columns(self) -> list[str]:
        named = (c for rules in self.rules.values() for rule in rules for c in rule.columns)
        return list(dict.fromkeys(named))

    def columns_of(self, *parameters: str) -> list[str]:
        rules = (rule for name in parameters for rule in self.rules.get(name, ()))
        return list(dict.fromkeys(column for rule in rules for column in rule.columns))

    @property
    def difficulty(self) -> list[str]:
        """The columns that tell how strong a stimulus is."""
        return self.columns_of(self.model.difficulty)

    def in_units(self, s: float) -> "Variant":
        """The same model, with noise `s`."""
        rules, priors, factor = dict(self.rules), dict(self.priors), s / self.s

        def scaled(section: Any, *keys: str) -> Any:
            numbers = {
                key: value for key in keys if isinstance(value := getattr(section, key), float)
            }
            return section.model_copy(
                update={key: value * factor for key, value in numbers.items()}
            )

        for name, scale in ((p.name, p.scale) for p in self.model.parameters if p.in_noise_units):
            if name in rules:
                rules[name] = tuple(scaled(rule, "fixed") for rule in rules[name])
            if name in priors:
                priors[name] = scaled(
                    priors[name], "mean", *("sd", "spread", "effect") * (scale == Scale.PLAIN)
                )
        return replace(self, s=s, rules=rules, priors=priors)

    def amended(
        self,
        depends_on: Mapping[str, str | Sequence[str]] | None = None,
        fixed: Mapping[str, float | str] | None = None,
        formulas: Mapping[str, str] | None = None,
        **settings: Any,
    ) -> "Variant":
        """With what a Python call gives, in place of what the file says."""
        changes: dict[str, Any] = {}
        names = [parameter.name for parameter in self.model.parameters]
        for key, given in {"by": depends_on, "fixed": fixed, "formula": formulas}.items():
            for name, value in (given or {}).items():
                if name not in names:
                    raise InputError(f"There is no parameter {name!r}. {suggestion(name, names)}")
                if name in changes:
                    raise InputError(f"Give {name} in only one of depends_on, fixed and formulas.")
                changes[name] = {key: value}
        changes |= {key: value for key, value in settings.items() if value is not None}
        if not changes:
            return self
        try:
            parsed: Any = _file_of(self.model).model_validate(changes)
        except ValidationError as error:
            fault = error.errors()[0]
            place, cause = fault["loc"][:1], fault["msg"].removeprefix("Value error, ")
            raise InputError(": ".join([*map(str, place), cause])) from None
        return self._with(parsed)

    def _with(self, parsed: Any) -> "Variant":
        given = {key: getattr(parsed, key) for key in parsed.model_fields_set - {"base"}}
        rules = {p.name: given.pop(p.name) for p in self.model.parameters if p.name in given}
        replaced = {"z", "zr"} if rules.keys() & {"z", "zr"} else set()
        kept = {name: old for name, old in self.rules.items() if name not in replaced}
        merged: dict[str, Any] = {
            key: {**getattr(self, key), **given.pop(key, {})} for key in ("between", "priors")
        }
        return replace(self, rules=kept | rules, **merged, **given)


class _File(Section):
    name: str | None = None
    description: str | None = None
    base: str | None = None
    s: PositiveFloat = 1.0

    @model_validator(mode="after")
    def _one_start(self) -> Any:
        if {"z", "zr"} <= self.model_fields_set:
            raise ValueError("give the start as z or as zr, not both.")
        return self


@cache
def _file_of(model: Model) -> type[Section]:
    known = {parameter.name: parameter for parameter in (*model.parameters, *MIXTURE)}
    keys: dict[str, Any] = {
        p.name: (Annotated[Rules, AfterValidator(partial(checked, p))], ())
        for p in model.parameters
    }
    for key, kind in {"between": str, "priors": GivenPrior}.items():
        keys[key] = Annotated[dict[str, kind], AfterValidator(partial(_by_name, known))], {}  # type: ignore[valid-type]
    return create_model("ModelFile", __base__=_File, **keys)


def _by_name(known: dict[str, Parameter], given: dict[str, Any]) -> dict[str, Any]:
    found = {}
    for key, value in given.items():
        name = "zr" if key.casefold() == "z" else key.casefold()  # people differ in the fraction
        if name not in known:
            raise ValueError(f"there is no parameter {key!r}. {suggestion(key, known)}")
        if isinstance(value, str):
            columns_in(value)
        elif value.mean is not None and not _is_possible(known[name], value.mean):
            raise ValueError(f"{name} cannot be {value.mean:g}. Give the mean in its own units.")
        found[name] = value
    return found


def _is_possible(parameter: Parameter, value: float) -> bool:
    return parameter.scale == Scale.PLAIN or (
        value > 0 and (value < 1 or parameter.scale == Scale.LOG)
    )


def model_names() -> list[str]:
    return sorted({*MODELS, *(path.stem for path in SHIPPED.glob("*.yaml"))}, key=str.casefold)


def find_model(name: str | Path) -> Path | None:
    """A path, or else the name of a file in ./configs/models or of a shipped one."""
    if Path(name).suffix.casefold() in (".yaml", ".yml"):
        return Path(name)
    for folder in (Path("configs", "models"), SHIPPED):
        for path in folder.glob("*.yaml"):
            if path.stem.casefold() == str(name).casefold():
                return path
    return None


def read_model(name: str | Path) -> Variant:
    """What `find_model` finds, named after its file; or else a model with its own defaults."""
    if path := find_model(name):
        return read_model_file(path)
    if model := MODELS.get(str(name).casefold()):
        return Variant(model.name, model, description=model.description)
    raise InputError(f"There is no model {str(name)!r}. {suggestion(name, model_names())}")


def read_model_file(path: Path) -> Variant:
    """Without `base`, the model is the one that has most of the parameters that are named."""
    document = read_document(path)
    keys = {key.casefold(): value for key, value in document.content.items()}
    model = max(MODELS.values(), key=lambda m: sum(p.name in keys for p in m.parameters))
    if (base := keys.get("base")) is not None:
        if str(base).casefold() not in MODELS:
            cause = f"there is no model {base!r:.60}. {suggestion(base, MODELS)}"
            raise InputError(f"{document.locate(('base',))}: {cause}")
        model = MODELS[base.casefold()]
    variant = Variant(path.stem, model)._with(document.parse(_file_of(model)))
    return variant if variant.name else replace(variant, name=path.stem)
