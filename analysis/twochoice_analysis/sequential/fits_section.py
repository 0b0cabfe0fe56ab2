"""The chapter's figures and tables of the estimates, the comparison and each participant."""

import pandas as pd

from twochoice_analysis.chapter import Figure, Table
from twochoice_analysis.ranking import table_and_figure
from twochoice_analysis.sequential import figures, statistics
from twochoice_analysis.sequential.effects_section import BARS, group_means
from twochoice_analysis.sequential.fitting import fit_models
from twochoice_analysis.sequential.models import MEANINGS
from twochoice_analysis.sequential.settings import Settings


def parameter_table(parameters: pd.DataFrame, model: str) -> Table:
    table = parameters.groupby(["parameter", "condition"], sort=False).agg(
        mean=("estimate", "mean"),
        sd=("estimate", "std"),
        median=("estimate", "median"),
        at_bound=("at_bound", "sum"),
    )
    caption = f"Participants' estimates under the {model} model, in the paper's scaled units."
    table = table.reset_index()
    table.insert(1, "meaning", table["parameter"].map(MEANINGS))
    varies = table["condition"].nunique() > 1
    return Table("parameters", caption, table if varies else table.drop(columns="condition"))


def group_fit(trials: pd.DataFrame, settings: Settings) -> Table:
    fit = fit_models(settings.history(trials), settings.models[:1], "means", None)[0]
    caption = (
        f"One fit to the group's {fit.search.size} means, as in the paper. The sum of squares is "
        f"{fit.objective:.3g}{'' if fit.converged else ', and the search did not converge'}."
    )
    return Table("group-fit", caption, fit.parameters.drop(columns="se"))


def comparisons(
    ranking: pd.DataFrame, scores: pd.DataFrame, means: pd.DataFrame
) -> list[Table | Figure]:
    pooled = statistics.pooled(means, ["source", "measure", "label", "participant"])
    return [
        *table_and_figure(ranking, scores),
        Figure(
            "rivals",
            f"The data beside every model, over all conditions (Goldfarb et al.'s Figures 2, "
            f"3 and 5). {BARS}",
            group_means(
                pooled.assign(condition="all"),
                "rt_correct",
                "rt_error",
                "error_rate",
                "around_errors",
            ),
            figures.rivals,
        ),
    ]


def participants(
    details: pd.DataFrame, parameters: pd.DataFrame, scores: pd.DataFrame
) -> dict[str, list[Table | Figure]]:
    model = parameters["model"].iloc[0]
    shown = scores[["participant", "model", "bic", "misfit_means", "misfit_distribution", "poor"]]
    detail, estimates, verdicts = (
        {
            name: rows.drop(columns="participant")
            for name, rows in table.groupby("participant", sort=False)
        }
        for table in (details, parameters.drop(columns="model"), shown)
    )
    caption = (
        "The fitted state over one block, given this participant's errors, and the distribution "
        f"of all analysed RTs against that of the {model} model."
    )
    about = "Each model's misfit to the means (in standard errors) and to the RT distribution."
    return {
        name: [
            Figure("fit", caption, detail[name], figures.participant),
            Table("estimates", f"The {model} model.", estimates[name]),
            Table("models", about, verdicts[name]),
        ]
        for name in detail
    }
