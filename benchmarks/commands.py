"""Every command's wall time, at a usual size and at ten times that, start-up included.

A cold run has nothing compiled, as the first one after installing.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from twochoice_analysis import load

MAP = """\
task: dots
columns: {participant: participant, block: block, stimulus: stimulus, response: response,
  response_time: response_time}
upper: right
"""
RUNS = {"cold": (6, True), "warm": (6, False), "large": (60, False)}  # participants; if cold
UNSIZED = ["--help", "plan motion --participant 1", "init study", "demo"]
SIZED = [
    "simulate motion --participants {n} --data motion",
    "simulate numerosity-frequency --participants {n} --data numerosity",
    "status numerosity",
    "import trials.csv --map map.yaml --data imported",
    "analyse motion",
    "analyse numerosity",
    "analyse numerosity --method g2",
    "analyse numerosity --method chi2",
    "recover motion --participants {n}",
    "recover numerosity-frequency --participants {n}",
]


def seconds(command: str, folder: Path, cold: bool) -> float:
    if command.startswith("import"):
        load(folder / "motion").to_csv(folder / "trials.csv", index=False)
        (folder / "map.yaml").write_text(MAP)
    with TemporaryDirectory() as empty:
        environment = os.environ | ({"NUMBA_CACHE_DIR": empty} if cold else {})
        words, began = [sys.executable, "-m", "twochoice_lab", *command.split()], perf_counter()
        subprocess.run(words, cwd=folder, env=environment, check=True, capture_output=True)
        return perf_counter() - began


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        seconds("demo", Path(scratch), cold=False)
        runs = [(Path(scratch, name), *run) for name, run in RUNS.items()]
        for folder, *_ in runs:
            folder.mkdir()
        print("| Command | 6 participants, cold | 6, warm | 60, warm |\n|---|---|---|---|")
        for command in UNSIZED + SIZED:
            own = runs if command in SIZED else runs[:2]
            times = [seconds(command.format(n=n), folder, cold) for folder, n, cold in own]
            print(f"| {command} |", " | ".join(f"{time:.1f}" for time in times), "|", flush=True)
