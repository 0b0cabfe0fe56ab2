"""How much room text needs, known before anything is drawn."""

from functools import cache
from unicodedata import east_asian_width

SIZE = 8  # points
LINE = 1.25 * SIZE / 72  # inches, as are all lengths here
GAP = 0.07
MOST_LINES = 3


def width(text: str) -> float:
    return max(sum(map(_advance, line)) for line in text.split("\n")) * SIZE / 72


def height(text: str) -> float:
    return LINE * (text.count("\n") + 1) * bool(text)


def wrapped(text: str, room: float) -> str:
    """On lines that fit, broken at spaces and hyphens where that is enough, and else cut short."""
    lines: list[str] = []
    for rest in text.split("\n"):
        while width(rest) > room and len(lines) <= MOST_LINES:
            fits = next(end for end in range(len(rest)) if width(rest[: end + 1]) > room)
            end = max(rest.rfind(" ", 0, fits + 1), rest.rfind("-", 1, fits)) + 1 or max(fits, 1)
            lines.append(rest[:end].rstrip())
            rest = rest[end:]
        lines.append(rest)
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = [lines[MOST_LINES - 1][:-2] + "…"]
    return "\n".join(lines)


@cache
def _advance(character: str) -> float:
    """In ems. The viewer's own fonts draw the characters that this one lacks."""
    from matplotlib.font_manager import findfont, get_font
    from matplotlib.ft2font import LoadFlags

    font = get_font(findfont("DejaVu Sans"))
    if east_asian_width(character) in "WF" or not font.get_char_index(ord(character)):
        return 1
    font.set_size(100, 72)
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
