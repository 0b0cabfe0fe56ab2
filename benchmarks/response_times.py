"""How far logged response times and intervals are from what an outside observer measures.

The observer watches the photodiode patch in a virtual screen's memory, and presses a key through
xdotool 200 to 500 ms later. Needs Linux with Xvfb and xdotool.
"""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.designs import write_config
from support.robot import Robot
from support.virtual_booth import VirtualBooth
from twochoice_analysis import load

TRIALS = 100
KEYS = {"motion": ["z", "m"], "letters": ["k", "j"], "numerosity-frequency": ["z", "slash"]}


def measure(booth, name, keys):
    changes = {"warm_up_blocks": 0} if "numerosity" in name else {}
    timing = {"gap_ms": 300, "gap_sd_ms": 50}
    config = write_config(
        booth.home, name, blocks=1, trials_per_block=TRIALS, timing=timing, **changes
    )
    arguments = "--participant", "1", "--data", booth.home, "--pilot", "--rig", booth.rig
    robot = Robot(booth, booth.twochoice("run", config, *arguments))
    finger = booth.start("xdotool", "-", stdin=subprocess.PIPE)  # running already, so no start-up
    robot.begin(keys)
    rng, true = Random(0), []
    for _ in range(TRIALS):
        while not robot.sees_stimulus():
            time.sleep(0.0001)
        seen = time.perf_counter()
        time.sleep(rng.uniform(0.2, 0.5))
        true.append(time.perf_counter() - seen)
        print("key", keys[0], file=finger.stdin, flush=True)
        robot.await_blank()
    robot.leave()
    trials = load(booth.home / "sourcedata/pilot")
    return {
        "RT": trials["response_time"] - true,
        "RSI": (trials["rsi"] - trials["rsi_planned"])[1:],
    }


if __name__ == "__main__":
    print(f"Logged RT minus observed, and RSI minus planned, in ms, over {TRIALS} trials")
    for name, keys in KEYS.items():
        with closing(VirtualBooth()) as booth:
            for what, error in measure(booth, name, keys).items():
                low, median, high = np.percentile(error * 1000, [5, 50, 95])
                print(
                    f"{name:<22}{what:<4} median {median:+.2f}, "
                    f"5% to 95% {low:+.2f} to {high:+.2f}, worst {abs(error).max() * 1000:.2f}"
                )
