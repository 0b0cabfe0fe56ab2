"""CPU time of `twochoice simulate`, start-up included, at a usual size and at a large one."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

for config in ("motion", "numerosity-frequency"):
    for participants in (6, 200):
        with TemporaryDirectory() as data:
            options = f"--participants={participants}", "--sessions=2", f"--data={data}"
            command = sys.executable, "-m", "twochoice_lab", "simulate", config, *options
            before = os.times()
            subprocess.run(command, check=True, capture_output=True)
            after = os.times()
        cpu, wall = sum(after[2:4]) - sum(before[2:4]), after.elapsed - before.elapsed
        print(
            f"{config:<22}{participants:>4} x 2 sessions: {cpu:.1f} s of CPU, {wall:.1f} s in all"
        )
