"""A piece of work that may fail without stopping the rest."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from twochoice_analysis.errors import InputError
from twochoice_analysis.threads import one_thread

Task = tuple[Any, ...]


@dataclass(frozen=True)
class Failure:
    """Stands for the result of a task that raised. If `by_input`, it would fail again."""

    reason: str
    by_input: bool = False
    traceback: str = field(default="", compare=False)


def attempt[Result](function: Callable[..., Result], *arguments: Any) -> Result | Failure:
    """The function's result or its Failure."""
    try:
        with one_thread():
            return function(*arguments)
    except InputError as error:
        return Failure(str(error), True, traceback.format_exc())
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        place = [frame for frame in frames if "twochoice_" in frame.filename][-1]
        where = f"{Path(place.filename).name}, line {place.lineno}"
        return Failure(
            f"unexpected {type(error).__name__}: {error} ({where})", False, traceback.format_exc()
        )


def whole(results: list[Any]) -> list[Any]:
    """Raises the first failure, for work that needs all of its parts."""
    for result in results:
        if isinstance(result, Failure):
            if result.by_input:
                raise InputError(result.reason)
            raise RuntimeError(result.traceback or result.reason)
    return results
