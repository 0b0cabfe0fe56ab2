"""The one error that users are meant to see, and help in wording it."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice

MOST_CHOICES_COMPARED = 5_000
MOST_CHOICES_LISTED = 12
MOST_MESSAGES_SHOWN = 10
LONGEST_CHOICE = 80

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class InputError(ValueError):
    """Something the user can mend. The message names the file, the place and the cause."""

    def __str__(self) -> str:
        return printable(super().__str__())


def printable(text: str) -> str:
    """`text` with escapes for the characters that a terminal would obey or fail to print."""
    return _CONTROLS.sub(lambda found: repr(found[0])[1:-1], text)


def first_few(messages: Sequence[str]) -> str:
    """A line for each message, as far as anyone would read."""
    more = len(messages) - MOST_MESSAGES_SHOWN
    return "\n".join([*messages[:MOST_MESSAGES_SHOWN], *[f"... and {more:,} more."] * (more > 0)])


def suggestion(given: object, choices: Iterable[object]) -> str:
    """A sentence that offers the choices nearest to `given`, or else lists them."""
    shortened = (str(choice)[:LONGEST_CHOICE] for choice in islice(choices, MOST_CHOICES_COMPARED))
    names = {name.casefold(): name for name in shortened}
    wanted = str(given)[:LONGEST_CHOICE].casefold()
    # As `rt` for `key_resp.rt`, which difflib finds too short to be alike.
    holders = [name for name in names if wanted in re.split(r"[\W_]+", name)]
    if nearest := list(dict.fromkeys([*get_close_matches(wanted, names), *holders]))[:3]:
        return f"Did you mean {' or '.join(repr(names[name]) for name in nearest)}?"
    listed = ", ".join(list(names.values())[:MOST_CHOICES_LISTED]) or "none"
    return f"The choices are: {listed}{', ...' if len(names) > MOST_CHOICES_LISTED else '.'}"
