"""Tasks for other processes, which must be able to import them."""

import os
import time

import numpy as np
from threadpoolctl import threadpool_info

from twochoice_analysis.errors import InputError


def invert(number):
    if number < 0:
        raise InputError("negative.")
    return 1 / number


def sum_up(seed):
    values = np.random.default_rng(seed).random(200_000)
    return values @ values, os.getpid(), {pool["num_threads"] for pool in threadpool_info()}


def die_on(number, fatal):
    if number == fatal:
        os._exit(1)
    return number


def slow_total(frame):
    time.sleep(0.1)
    return frame["x"].sum(), os.getpid()
