"""Arguments and output that several commands have in common."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

if TYPE_CHECKING:
    from twochoice_lab.config import Experiment

ConfigName = Annotated[
    str,
    typer.Argument(
        metavar="CONFIG",
        help="A YAML file, or a name such as motion: ./configs/NAME.yaml, else the shipped file.",
    ),
]
Participant = Annotated[str, typer.Option(metavar="ID", help="Letters and digits, such as 007.")]
DataFolder = Annotated[Path, typer.Option(metavar="DIR", help="The data set's folder.")]

console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def open_experiment(config: str) -> "Experiment":
    """Load a config, and say which file it was."""
    from twochoice_lab.config import load_experiment

    experiment = load_experiment(config)
    console.print(f"Using {experiment.source}")
    return experiment
