"""Films motion trials from the real window, on a clock that makes it a screen of any rate.

Run as: film.py RIG OUT CONFIG:HZ ...
"""

import math
import sys
from pathlib import Path

import numpy as np
from psychopy import core, visual

from twochoice_analysis.yaml_files import read_settings
from twochoice_lab.apparatus import Press
from twochoice_lab.booth.apparatus import open_booth
from twochoice_lab.config import load_experiment
from twochoice_lab.plan import make_plan
from twochoice_lab.rig import Rig

LATE_FRAME, SECONDS = 3, 0.3


class Screen:
    def __init__(self, hz):
        self.hz, self.tick, self.times, self.frames = hz, 0, [], None

    def now(self):
        return (self.tick + 0.1) / self.hz

    def flip(self, window):
        self.tick += 2 if len(self.times) == LATE_FRAME else 1
        if self.frames is not None:
            self.times.append(self.tick / self.hz)
            self.frames.append(np.array(window.getMovieFrame("back")))
        real_flip(window)
        return self.tick / self.hz


def film(config, hz, rig):
    screen, plan = Screen(hz), make_plan(load_experiment(config), "1")
    visual.Window.flip, core.getTime = lambda window: screen.flip(window), screen.now
    with open_booth(plan, rig) as booth:
        press = lambda: len(screen.times) > SECONDS * hz and Press("z", screen.now())  # noqa: E731
        booth.keyboard.next_press, screen.frames = press, []
        shown = booth.present(plan.trials[0], math.inf)
    return {
        "frames": screen.frames,
        "times": np.array(screen.times) - shown.onset,
        "dropped": shown.dropped_frames,
        "sign": 1 if plan.trials[0].item.answer == "right" else -1,
    }


if __name__ == "__main__":
    real_flip = visual.Window.flip
    rig_file, out, *wanted = sys.argv[1:]
    for number, (config, _, hz) in enumerate(each.rpartition(":") for each in wanted):
        np.savez(
            Path(out, str(number)), **film(config, int(hz), read_settings(Path(rig_file), Rig))
        )
