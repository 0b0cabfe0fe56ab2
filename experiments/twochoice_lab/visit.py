"""One participant's visit: the checks, the session, and the log."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from twochoice_analysis.errors import InputError
from twochoice_lab.apparatus import Quit
from twochoice_lab.booth.apparatus import open_booth
from twochoice_lab.booth.checks import Check
from twochoice_lab.log import LogWriter, describe_run
from twochoice_lab.progress import Start
from twochoice_lab.rig import Rig
from twochoice_lab.session import Row, Session
from twochoice_lab.storage import probe_disk


def run_visit(
    root: Path, start: Start, rig: Rig | None, pilot: bool, say: Callable[[str], None]
) -> None:
    """Returns when the session ends or someone presses Escape."""
    plan = start.plan
    with closing(LogWriter(root, plan, start.run)) as log:
        saving_s = probe_disk(log.path.parent, len(plan.trials))
        with open_booth(plan, rig) as booth, suppress(Quit, KeyboardInterrupt):
            disk = Check(
                "Disk",
                saving_s < min(trial.gap_s for trial in plan.trials) / 2,
                f"saving a trial takes {saving_s * 1000:.0f} ms",
                "That would delay trials. Give --data a folder on this machine's own disk.",
            )
            _judge([*booth.check(), disk], pilot, say if rig else lambda _: None)
            log.begin(describe_run(plan, "recorded", booth.describe() | {"pilot": pilot}))

            def save(row: Row) -> None:
                try:
                    log.append(row)
                except OSError as error:
                    raise InputError(
                        f"The run stopped, because {log.path} could not be written: "
                        f"{error.strerror}. Every trial before block {row['block']}, trial "
                        f"{row['trial']} is saved. Mend the disk, and the same command goes on."
                    ) from None

            booth.check_keys(may_skip=pilot)
            Session(plan, booth, save, start.done).run()


def _judge(checks: list[Check], pilot: bool, say: Callable[[str], None]) -> None:
    failed = "\n".join(str(check) for check in checks if not check.passed)
    if failed and not pilot:
        raise InputError(
            f"This booth would give wrong sizes or times, so nothing was run.\n{failed}\n"
            "To try the task anyway, add --pilot."
        )
    if failed:
        say(f"A real run would be refused here:\n{failed}")
