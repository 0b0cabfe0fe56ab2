"""Finds a disk that is full, read-only or too slow before the participant starts."""

import os
import time
from pathlib import Path
from tempfile import TemporaryFile

ROOM_PER_TRIAL, ROOM_TO_SPARE = 200, 1_000_000  # bytes


def probe_disk(folder: Path, trials: int) -> float:
    """Write more than a session will, and return the seconds that saving a trial takes at best."""
    seconds = []
    with TemporaryFile(dir=folder, prefix=".") as file:
        file.write(os.urandom(ROOM_TO_SPARE + ROOM_PER_TRIAL * trials))  # zeros would compress
        for _ in range(4):
            start = time.perf_counter()
            file.write(bytes(ROOM_PER_TRIAL))
            file.flush()
            os.fsync(file.fileno())
            seconds.append(time.perf_counter() - start)
    return min(seconds)
