"""The one error that users are meant to see, and help in wording it."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_CHOICES_LISTED = 12


class InputError(ValueError):
    """Something the user can mend. The message names the file, the place and the cause."""


def suggestion(given: object, choices: Iterable[object]) -> str:
    """A sentence that offers the choices nearest to `given`, or else lists them."""
    names = {str(choice).casefold(): str(choice) for choice in choices}
    if nearest := get_close_matches(str(given).casefold(), names):
        return f"Did you mean {' or '.join(repr(names[name]) for name in nearest)}?"
    listed = ", ".join(list(names.values())[:MOST_CHOICES_LISTED]) or "none"
    return f"The choices are: {listed}{', ...' if len(names) > MOST_CHOICES_LISTED else '.'}"
