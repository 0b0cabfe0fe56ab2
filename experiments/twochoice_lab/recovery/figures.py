"""Pictures of a design's recovery and power."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure


def recovered(estimates: pd.DataFrame) -> Figure:
    groups = estimates.groupby("parameter", sort=False)
    columns = 3 if len(groups) % 3 == 0 else 4
    rows = -(-len(groups) // columns)
    figure = Figure(figsize=(2.3 * columns, 2.3 * rows), layout="constrained")
    for place, (name, points) in enumerate(groups, 1):
        axis = figure.add_subplot(rows, columns, place, title=name)
        sns.scatterplot(points, x="true", y="estimate", s=14, alpha=0.7, ax=axis)
        axis.axline((points["true"].mean(),) * 2, slope=1, color="0.6", lw=0.8)
        axis.locator_params(nbins=4)
    return figure


def power(table: pd.DataFrame) -> Figure:
    groups = table.groupby(["parameter", "effect"], sort=False)
    figure = Figure(figsize=(4.2 * len(groups), 3.3), layout="constrained")
    for place, ((name, effect), lines) in enumerate(groups, 1):
        axis = figure.add_subplot(1, len(groups), place, title=f"A change of {effect:g} in {name}")
        axis.axhline(0.8, color="0.6", lw=0.7, ls=":")
        trials = lines["trials"].map("{:,}".format)
        sns.lineplot(lines, x="participants", y="power", hue=trials, style=trials, ax=axis)
        axis.set_ylim(0, 1.02)
    return figure
