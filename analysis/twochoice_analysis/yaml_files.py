"""Reads the YAML that people edit (configs, rigs, models, import maps) into checked settings.

Every value is read as text, and the field's type decides what it means. So `no` is false only
where a switch is expected, `007` stays `007` where text is, and `1e-3` is a number.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from twochoice_analysis.errors import InputError, suggestion

MOST_BYTES = 256_000
MOST_VALUES = 50_000  # counted with aliases written out
MOST_DEPTH = 20
MOST_FAULTS_SHOWN = 10

Place = tuple[str | int, ...]
Settings = TypeVar("Settings", bound=BaseModel)


class Section(BaseModel):
    """Settings whose keys are all known. A validator refuses a value by raising ValueError."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _know_every_key(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        names = {name.casefold(): name for name in cls.model_fields}
        known = {}
        for key, value in given.items():
            name = names.get(str(key).casefold())
            if name is None or name in known:
                cause = "given twice." if name else f"no such key. {suggestion(key, names)}"
                raise PydanticCustomError("key", "{cause}", {"cause": cause, "key": key})
            known[name] = value
        return known


@dataclass(frozen=True)
class Document:
    """A file's content as dicts, lists, text and None, with the line of each place in it."""

    path: Path
    content: dict[str, Any]
    lines: dict[Place, int]

    def parse(self, settings: type[Settings]) -> Settings:
        """The content as `settings`, or an InputError that lists what is wrong with it."""
        try:
            return settings.model_validate(self.content)
        except ValidationError as error:
            faults = dict.fromkeys(self._describe(fault) for fault in error.errors())
            raise InputError("\n".join(list(faults)[:MOST_FAULTS_SHOWN])) from None

    def locate(self, place: Place) -> str:
        """The file, the line and the key, to open a message with."""
        written = {_folded(known): line for known, line in self.lines.items()}
        found: Place = ()
        for step in place:  # pydantic adds steps of its own for the members of a union
            if _folded((*found, step)) in written:
                found = (*found, step)
        if not found:
            return str(self.path)
        key = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in found)
        return f"{self.path}, line {written[_folded(found)]}, {key[1:]}"

    def _describe(self, fault: ErrorDetails) -> str:
        place, given = fault["loc"], fault["input"]
        if fault["type"] == "missing":
            return f"{self.locate(place[:-1])}: the key {place[-1]!r} is missing."
        if fault["type"] == "key":
            return f"{self.locate((*place, fault['ctx']['key']))}: {fault['msg']}"
        if fault["type"] == "value_error":
            return f"{self.locate(place)}: {fault['ctx']['error']}"
        wanted = fault["msg"].removeprefix("Input ").partition(", unable to parse")[0]
        if fault["type"] in ("model_type", "dict_type"):
            wanted = "should hold keys and values"
        elif fault["type"] in ("list_type", "tuple_type"):
            wanted = "should be a list, as in [a, b]"
        found = "nothing" if given is None else f"{given!r:.60}"
        fix = ""
        if fault["type"] in ("float_parsing", "int_parsing"):
            fix = " Write a plain number such as 2 or 0.5, with no unit or comma."
        return f"{self.locate(place)}: {wanted}; found {found}.{fix}"


def read_settings(path: Path, settings: type[Settings]) -> Settings:
    """The file at `path`, checked against `settings`."""
    return read_document(path).parse(settings)


def read_document(path: Path) -> Document:
    """The file at `path`, for callers that choose the settings' class by what it holds."""
    root = _compose(path)
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{path}: expected lines of the form 'key: value'.")
    lines: dict[Place, int] = {}

    def refuse(node: yaml.Node, cause: str) -> InputError:
        return InputError(f"{path}, line {node.start_mark.line + 1}: {cause}")

    def unpack(node: yaml.Node, place: Place, named_by: yaml.Node) -> Any:
        lines[place] = named_by.start_mark.line + 1
        if len(place) > MOST_DEPTH:
            raise refuse(node, f"nested more than {MOST_DEPTH} deep.")
        if len(lines) > MOST_VALUES:
            raise refuse(node, f"more than {MOST_VALUES:,} values, counting what aliases repeat.")
        if isinstance(node, yaml.ScalarNode):
            is_empty = node.style is None and node.value.casefold() in ("", "~", "null")
            return None if is_empty else node.value
        if isinstance(node, yaml.SequenceNode):
            return [unpack(item, (*place, index), item) for index, item in enumerate(node.value)]
        content = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise refuse(key, "a key must be plain text. Put quotes around { and [.")
            if key.value in content:
                first = lines[(*place, key.value)]
                raise refuse(key, f"{key.value!r} is already set on line {first}. Keep one.")
            content[key.value] = unpack(value, (*place, key.value), key)
        return content.pop("<<") | content if isinstance(content.get("<<"), dict) else content

    return Document(path, unpack(root, (), root), lines)


def _compose(path: Path) -> yaml.Node | None:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path}: larger than the limit of {MOST_BYTES:,} bytes.")
        return yaml.compose(path.read_bytes(), yaml.BaseLoader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except RecursionError:
        raise InputError(f"{path}: nested more than {MOST_DEPTH} deep.") from None
    except yaml.reader.ReaderError as error:
        cause = f"character {error.position + 1} is not UTF-8 text. Save the file as UTF-8."
        raise InputError(f"{path}: {cause}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        fix = "Indent with spaces, not tabs, and put quotes around text that holds : # % or *."
        raise InputError(f"{path}, line {line}: not YAML: {error.problem}. {fix}") from None


def _folded(place: Place) -> Place:
    return tuple(step.casefold() if isinstance(step, str) else step for step in place)
