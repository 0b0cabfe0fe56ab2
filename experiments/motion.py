"""Open this in PsychoPy's Runner, or run it with Python. A dialog asks for the participant's ID."""

from pathlib import Path

from twochoice_lab.booth.dialog import run_from_dialog

run_from_dialog("motion", study=Path(__file__).resolve().parents[1])
