"""Which of a family's models is best across participants, as a table, a figure and a finding."""

from collections.abc import Mapping, Sequence

import matplotlib.figure
import pandas as pd

from twochoice_analysis.chapter import Figure, Table
from twochoice_analysis.report.formatting import counted

CLEAR_BIC = 10


def rank(scores: pd.DataFrame, criteria: Sequence[str], poor: pd.Series) -> pd.DataFrame:
    """Each criterion summed over participants, less the best sum, and how many it picks."""
    above, models = _above_best(scores, criteria), scores["model"]
    totals = above.groupby(models).sum(min_count=1)
    best = above == 0
    wins = best & (best.groupby(scores["participant"]).cumsum() == 1)  # a tie has one winner
    columns = [
        scores.groupby("model", sort=False)["free"].max(),
        (totals - totals.min()).add_prefix("excess_"),
        wins.groupby(models).sum().add_prefix("best_by_"),
        poor.groupby(models).sum().rename("poor_fits"),
    ]
    return pd.concat(columns, axis=1).sort_values("excess_bic", kind="stable").reset_index()


def best_model(
    ranking: pd.DataFrame, kind: str, descriptions: Mapping[str, str | None]
) -> list[str]:
    if len(ranking) < 2:
        return []
    best, second, people = ranking.iloc[0], ranking.iloc[1], ranking["best_by_bic"].sum()
    about = descriptions[best["model"]]
    lead = f"leads {second['model']} by {second['excess_bic']:,.1f}"
    if people > 1:
        wins = f"{best['best_by_bic']} of {counted(people, 'participant')}"
        lead = f"wins for {wins}, and {lead} summed over them"
    weak = ", which is not decisive" if second["excess_bic"] < CLEAR_BIC else ""
    by_aic = ranking["model"][ranking["excess_aic"].idxmin()]
    return [
        f"The best {kind} by BIC is {best['model']}{f' (“{about}”)' if about else ''}: "
        f"it {lead}{weak}. "
        + ("AIC agrees." if by_aic == best["model"] else f"AIC prefers {by_aic}.")
    ]


def table_and_figure(ranking: pd.DataFrame, scores: pd.DataFrame) -> list[Table | Figure]:
    if len(ranking) < 2:
        return []
    points = scores[["participant", "model"]].assign(excess_bic=_above_best(scores, ["bic"]))
    return [
        Table(
            "ranking",
            "Each criterion summed over participants, above that of the best model, and the "
            "number of participants for whom a model is best, or fits poorly. The proportion of "
            "contaminants, where estimated, counts as a free parameter.",
            ranking,
        ),
        Figure(
            "bic",
            f"A point for each participant and model. A lead of {CLEAR_BIC} is strong evidence.",
            ranking[["model"]].merge(points),
            draw_excess,
        ),
    ]


def draw_excess(frame: pd.DataFrame) -> matplotlib.figure.Figure:
    import seaborn as sns

    models = list(frame["model"].unique())
    figure = matplotlib.figure.Figure((7, 1.1 + 0.4 * len(models)), layout="constrained")
    axis = figure.subplots()
    spread = frame["participant"].rank(method="dense") / (frame["participant"].nunique() + 1)
    rows = frame["model"].map(models.index) + 0.6 * (spread - 0.5)
    sns.scatterplot(x=frame["excess_bic"], y=rows, alpha=0.7, s=22, ax=axis)
    axis.set_yticks(range(len(models)), models)
    axis.set(xlabel="BIC above the participant's best", ylabel="", ylim=(len(models) - 0.5, -0.5))
    return figure


def _above_best(scores: pd.DataFrame, criteria: Sequence[str]) -> pd.DataFrame:
    return scores[list(criteria)] - scores.groupby("participant")[list(criteria)].transform("min")
