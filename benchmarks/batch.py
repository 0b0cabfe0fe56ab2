"""Times `twochoice analyse` on whole simulated studies: python benchmarks/batch.py [STUDY]...

The kernels and the bytecode are compiled beforehand. Memory is the peak of all processes' resident
sets together.
"""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

TWOCHOICE = [sys.executable, "-m", "twochoice_lab"]
STUDIES = {  # config, participants, sessions
    "experiment-2": ("numerosity-within", 6, 5),
    "motion-200": ("motion", 200, 2),
    "numerosity-200": ("numerosity-frequency", 200, 2),
}


def simulate(config: str, participants: int, sessions: int, data: Path) -> None:
    sizes = ["--participants", str(participants), "--sessions", str(sessions)]
    command = [*TWOCHOICE, "simulate", config, *sizes, "--data", str(data)]
    subprocess.run(command, check=True, capture_output=True)


def analyse(data: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and gigabytes."""
    said, peak, cpu_s = data.with_suffix(".txt"), 0, {}
    with said.open("w") as output, ThreadPoolExecutor(1) as waiter:
        started = time.perf_counter()
        process = subprocess.Popen([*TWOCHOICE, "analyse", data], stdout=output, stderr=output)
        ended = waiter.submit(lambda: (process.wait(), time.perf_counter()))
        while not wait([ended], timeout=0.25).done:
            with suppress(psutil.Error):
                family = [main := psutil.Process(process.pid), *main.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu_s |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
    if process.returncode or "Problem" in said.read_text():
        raise SystemExit(said.read_text())
    return ended.result()[1] - started, sum(cpu_s.values()), peak / 1e9


def measure(name: str, folder: Path) -> None:
    config, participants, sessions = STUDIES[name]
    data = folder / name
    simulate(config, 1, sessions, data)
    analyse(data)
    shutil.rmtree(data / "derivatives")
    simulate(config, participants, sessions, data)
    first_s, cpu_s, gigabytes = analyse(data)
    rerun_s, *_ = analyse(data)
    simulate(config, participants + 1, sessions, data)
    added_s, *_ = analyse(data)
    megabytes = (data / "derivatives" / "twochoice" / "report.html").stat().st_size / 1e6
    print(
        f"{name}: {participants} participants by {sessions} sessions of {config}\n"
        f"  logs to report   {first_s:6.1f} s, {gigabytes:.2f} GB\n"
        f"  its CPU time     {cpu_s:6.1f} s\n"
        f"  unchanged rerun  {rerun_s:6.1f} s, {rerun_s / first_s:.1%} of that\n"
        f"  one more person  {added_s:6.1f} s\n"
        f"  report.html      {megabytes:6.1f} MB"
    )


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"{psutil.cpu_count()} cores")
    with TemporaryDirectory() as scratch:
        for study in sys.argv[1:] or STUDIES:
            measure(study, Path(scratch))
