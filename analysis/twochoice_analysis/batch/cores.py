"""Shares tasks between this process and others on the same machine."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import suppress
from importlib import import_module
from math import inf
from queue import Empty, SimpleQueue
from threading import Thread
from time import perf_counter
from typing import Any

from twochoice_analysis.batch.tasks import Failure, Task, attempt

START_UP_S = 1.5  # about what a new process spends on imports and on loading compiled code
ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_LOST = object()


def tune_own_process() -> None:
    """Looking for garbage would take a tenth of its time, and idle threads of linear algebra would
    spin on a core that another process needs. Call it before NumPy is imported.
    """
    gc.set_threshold(1_000_000, 5, 5)
    os.environ.update(ONE_THREAD)


def _set_up() -> None:
    from joblib.externals.loky import process_executor

    tune_own_process()
    # loky would take our imports for a leak, warn of it, and start the process again.
    process_executor._MAX_MEMORY_LEAK_SIZE = inf


class _Process:
    """Has an executor to itself, so that its death touches no other's tasks."""

    def __init__(self) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self.executor = ProcessPoolExecutor(1, initializer=_set_up, env=ONE_THREAD)
        self.ready: Future = self.executor.submit(os.getpid)

    def run(self, function: Callable, task: Task) -> Any:
        try:
            return self.executor.submit(attempt, function, *task).result()
        except BrokenExecutor:
            return _LOST
        except Exception as error:
            return Failure(f"another process could not run it: {error!r}")

    def stop(self) -> None:
        self.executor.shutdown(kill_workers=True)


class Cores:
    """At most `jobs` processes at work, or one for each core."""

    def __init__(self, jobs: int | None) -> None:
        from joblib import cpu_count

        self.jobs = jobs or cpu_count()
        self.others: list[_Process] = []

    def start(self, count: int) -> None:
        self.others += [_Process() for _ in range(count - len(self.others))]

    def prepare(self, module: str) -> None:
        """Has the other processes import this, while this one does something else."""
        for other in self.others:
            with suppress(BrokenExecutor):
                other.ready = other.executor.submit(_import, module)

    def close(self) -> None:
        while self.others:
            self.others.pop().stop()

    def run(self, function: Callable, tasks: Sequence[Task]) -> Iterator[tuple[int, Any]]:
        """Each task's index and result. Nothing waits for a process that is still starting."""
        lost = []
        for index, result in self._shared(function, tasks):
            if result is _LOST:
                lost.append(index)
            else:
                yield index, result
        for index in lost:  # one at a time, to learn which task kills its process
            self.close()
            self.start(1)
            if (result := self.others[0].run(function, tasks[index])) is _LOST:
                result = Failure("its process died, perhaps for lack of memory.")
                self.close()
            yield index, result

    def _shared(self, function: Callable, tasks: Sequence[Task]) -> Iterator[tuple[int, Any]]:
        """This process works too, until it is clear that one for each job would repay their start.

        So kernels are compiled before most processes start, and those load them from the cache.
        """
        from numba.core.event import install_timer

        waiting, finished = deque(range(len(tasks))), SimpleQueue[tuple[int, Any]]()

        def feed(other: _Process, leaving: int) -> None:
            with suppress(IndexError, RuntimeError, CancelledError):  # no task or process is left
                other.ready.result()
                while len(waiting) > leaving:
                    index = waiting.popleft()
                    finished.put((index, result := other.run(function, tasks[index])))
                    if result is _LOST:
                        return

        def feeders(others: Sequence[_Process]) -> list[Thread]:
            # The second keeps a task queued, except at the end, when it might keep it from another.
            made = [
                Thread(target=feed, args=(o, n), daemon=True)
                for o in others
                for n in (0, self.jobs)
            ]
            for thread in made:
                thread.start()
            return made

        threads, own_s, compiling = feeders(self.others), list[float](), list[float]()
        left = len(tasks)
        try:
            while left:
                resting = len(self.others) >= self.jobs
                if (
                    waiting
                    and finished.empty()
                    and not (resting and any(map(Thread.is_alive, threads)))
                ):
                    with (
                        suppress(IndexError),
                        install_timer("numba:compiler_lock", compiling.append),
                    ):
                        index, began = waiting.popleft(), perf_counter()
                        finished.put((index, attempt(function, *tasks[index])))
                        own_s.append(perf_counter() - began)
                    work_s = (sum(own_s) - sum(compiling)) / max(len(own_s), 1) * len(waiting)
                    now, most = len(self.others), min(self.jobs, len(waiting))
                    if most > max(now, 1) and work_s * (1 / (now + 1) - 1 / most) > START_UP_S:
                        self.start(most)
                        threads += feeders(self.others[now:])
                with suppress(Empty):
                    yield finished.get(timeout=0.1)
                    left -= 1
        finally:
            waiting.clear()


def _import(module: str) -> None:
    """With numba's own tables, which the first compiled call would otherwise wait for."""
    from numba.core.registry import cpu_target

    import_module(module)
    cpu_target.typing_context.refresh()
    cpu_target.target_context.refresh()
