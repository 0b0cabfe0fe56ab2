"""Keeps each task's result on disk, under a digest of its inputs and of the code."""

import hmac
import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from twochoice_analysis.batch.parallel import Workers
from twochoice_analysis.batch.tasks import Failure, Task
from twochoice_analysis.batch.version import digest

SIGNATURE_BYTES = 32


def frame_digest(frame: pd.DataFrame) -> str:
    """Of a table's names, types and values, however they lie in memory."""
    parts: list[bytes | str] = []
    for name, column in frame.items():
        parts.append(repr((name, column.dtype)))
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
            parts.append(column.to_numpy().tobytes())
        else:
            codes, values = column.array.factorize()
            parts += [codes.tobytes(), repr(values.tolist())]
    return digest(*parts)


class Cache:
    """A result is filed under the data that it came from, and is kept as long as they are."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.computed = 0
        self._in_use: set[str] = set()
        folder.mkdir(exist_ok=True)

    def map[Result](
        self,
        function: Callable[..., Result],
        tasks: Sequence[tuple[str, Task]],
        settings: Any,
        workers: Workers,
        description: str,
        code: str,
    ) -> list[Result | Failure]:
        """Like `Workers.map`, for tasks that each come with a digest of their data.

        That digest, `settings` and the digest `code` must between them decide the result.
        """
        how = joblib.hash((function.__module__, function.__qualname__, settings))
        paths = [self.folder / f"{digest(data, code)}.{how}.result" for data, _ in tasks]
        self._in_use |= {path.name.partition(".")[0] for path in paths}
        results = [_read(path) for path in paths]
        missing = [index for index, result in enumerate(results) if result is None]
        for at, result in workers.as_finished(
            function, [tasks[index][1] for index in missing], description
        ):
            results[missing[at]] = result
            if not isinstance(result, Failure):
                self.computed += 1
                content = pickle.dumps(result)
                paths[missing[at]].write_bytes(_sign(content) + content)
        return results

    def prune(self) -> None:
        """Delete the results of older code, and of data that have left the study."""
        for path in self.folder.glob("*.result"):
            if path.name.partition(".")[0] not in self._in_use:
                path.unlink()


def _read(path: Path) -> Any:
    stored = path.read_bytes() if path.exists() else b""
    signature, content = stored[:SIGNATURE_BYTES], stored[SIGNATURE_BYTES:]
    return pickle.loads(content) if hmac.compare_digest(signature, _sign(content)) else None


def _sign(content: bytes) -> bytes:
    """Data sets get shared, and a pickle can run code: trust only what this installation wrote."""
    installed = Path(__file__).stat()
    return hmac.digest(f"{installed.st_ino} {installed.st_ctime_ns}".encode(), content, "sha256")
