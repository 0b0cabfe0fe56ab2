"""A sheet's legend, placed by arithmetic. Lengths are in inches."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.transforms import ScaledTranslation

from twochoice_analysis.report.figures.lettering import GAP, LINE, height, width, wrapped

PHONE = 4.4
MARK = 0.19
ENTRY = 0.42  # without its text
BETWEEN_ENTRIES = 0.02


def add_legend(
    figure: Figure, keys: Mapping[str, Line2D | Rectangle], room: float
) -> tuple[float, float]:
    """Down the columns, from the figure's top left corner. Gives its width and height."""
    if not keys:
        return 0, 0
    labels = [wrapped(label, PHONE - ENTRY - 2 * GAP) for label in keys]
    for rows in range(1, len(labels) + 1):
        columns = np.array_split(np.array(labels), -(-len(labels) // rows))
        widths = [ENTRY + max(map(width, column)) for column in columns]
        if sum(widths) <= min(room, PHONE):
            break
    corner = figure.dpi_scale_trans + ScaledTranslation(0, 1, figure.transFigure)  # type: ignore[arg-type]
    marks, lowest = iter(keys.values()), 0.0
    for column, x in zip(columns, np.cumsum([GAP / 2, *widths[:-1]]), strict=True):
        y = -GAP / 2
        for label in column:
            mark, middle = next(marks), y - height(label) / 2
            if isinstance(mark, Line2D):
                mark.set(data=(x + np.linspace(0, MARK, 3), [middle] * 3), markevery=[1])
            else:
                mark.set_bounds(x, middle - LINE / 4, MARK, LINE / 2)
            figure.add_artist(mark).set_transform(corner)
            centred = "center" if "\n" in label else "center_baseline"
            figure.text(x + MARK + GAP, middle, label, va=centred, transform=corner)
            y -= height(label) + BETWEEN_ENTRIES
        lowest = min(lowest, y)
    return sum(widths) + GAP, GAP / 2 - lowest
