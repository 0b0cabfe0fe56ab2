"""`twochoice analyse`: from a data set's logs to tables, figures and a report."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from twochoice_analysis.chapter import Options

Jobs = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Use at most this many cores.", show_default="all"),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the fits to this Dask cluster.")
]


def analyse(
    data: Annotated[Path, typer.Argument(help="The data set's folder.", show_default=False)],
    out: Annotated[
        Path | None,
        typer.Option(help="Where the results go.", show_default="DATA/derivatives/twochoice"),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A model's name or file. Repeat it to compare several.",
            show_default="those that suit the design",
        ),
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="bayes or ml; g2 or chi2 for diffusion; means for sequential.",
            show_default=Options.method,
        ),
    ] = None,
    contaminants: Annotated[
        float | None,
        typer.Option(help="Fix the proportion of stray responses.", show_default="estimated"),
    ] = None,
    bootstrap: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Samples behind each chi2 comparison's p-value.",
            show_default=str(Options.bootstrap),
        ),
    ] = None,
    window: Annotated[
        tuple[float, float] | None,
        typer.Option(
            metavar="LOW HIGH",
            help="The response times to analyse, in seconds.",
            show_default="the study's",
        ),
    ] = None,
    find_window: Annotated[
        bool, typer.Option("--find-window", help="Search for the window in steps of 50 ms.")
    ] = False,
    hierarchical: Annotated[
        bool, typer.Option("--hierarchical", help="Also fit all participants together.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(help="For the hierarchical fit's chains.", show_default="0")
    ] = None,
    settings: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A saved analysis, which other options amend."),
    ] = None,
    debug: Annotated[
        bool, typer.Option("--debug", help="Show the traceback behind each failure.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Fit the models to a data set, and write tables, figures and report.html."""
    from twochoice_analysis.batch.cores import tune_own_process

    tune_own_process()
    from twochoice_analysis.batch.parallel import Workers
    from twochoice_analysis.batch.settings import read_settings
    from twochoice_analysis.batch.study import analyse_study

    given: dict[str, Any] = {
        "models": model or None,
        "method": method,
        "contaminants": contaminants,
    }
    given |= {"bootstrap": bootstrap, "hierarchical": hierarchical or None, "seed": seed}
    options = read_settings(settings) if settings else Options()
    options = replace(options, **{key: value for key, value in given.items() if value is not None})
    workers = Workers(jobs, scheduler)
    report = analyse_study(
        data, out, options, window=window, find_window=find_window, workers=workers, debug=debug
    )
    typer.echo(f"Report: {report}")
