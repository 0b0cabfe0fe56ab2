"""Whether the default fit is right at the sizes, and with the mess, that labs have.

Each row is one kind of simulated person, whose parameters vary about typical values. `a` to `ter`
are the shares of 95% intervals that cover the truth. `width` is the intervals' median length over
that of the central 95% of the errors, for the parameter where it is largest. `false` is how often
a difference in `a` between two halves of the trials, which differ in nothing, is found at the 5%
level. `off` counts estimates of `a` that are wrong by a factor of two.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from twochoice_analysis import diffusion
from twochoice_analysis.batch.parallel import Failure, Workers

SIZES = (100, 400, 1600, 2500, 7600)
TASKS = {
    "fast": {"a": 1.3, "v": 1.8, "ter": 0.36, "eta": 1.0, "sz": 0.35, "st": 0.14},
    "slow": {"a": 2.8, "v": 0.8, "ter": 0.75, "eta": 0.45, "sz": 0.7, "st": 0.3},
}
MESS = ("deadline", "unstated deadline", "lapses", "window", "guesses", "strays", "extreme trial")
MODELS = Path(__file__).parent / "models"
CHECKED = ("a", "v", "z", "ter")


def person(rng, trials, stimuli, task, variabilities):
    truth = {name: value * rng.lognormal(0, 0.12) for name, value in TASKS[task].items()}
    truth["z"] = truth["a"] * rng.uniform(0.42, 0.58)
    if variabilities == "absent":
        truth |= {"eta": 0, "sz": 0, "st": 0}
    upper = np.arange(trials) % stimuli == 0
    table = diffusion.sample(trials, **truth | {"v": np.where(upper, 1, -1) * truth["v"]}, seed=rng)
    columns = {"stimulus": np.where(upper, "upper", "lower"), "half": rng.integers(2, size=trials)}
    return table.drop(columns="upper").assign(**columns), truth


def spoil(rng, table, mess):
    """Changes the trials, and gives the arguments that the lab would then pass."""
    rt, size = table["response_time"], len(table)
    typical = rt.median()

    def replace(share, times):
        chosen = rng.random(size) < share
        table.loc[chosen, "response"] = rng.choice(["lower", "upper"], chosen.sum())
        table.loc[chosen, "response_time"] = times[chosen]

    if mess in ("deadline", "unstated deadline"):
        deadline = round(rt.quantile(0.84 if mess == "deadline" else 0.9), 1)
        table.loc[rt > deadline, ["response", "response_time"]] = np.nan
        return {"deadline": deadline} if mess == "deadline" else {}
    if mess == "lapses":
        table.loc[rng.random(size) < 0.1, ["response", "response_time"]] = np.nan
    elif mess == "window":
        return {"window": (0.2, round(rt.quantile(0.9), 1))}
    elif mess == "guesses":
        replace(0.12, rng.uniform(0.1, 0.25, size))
    elif mess == "strays":
        replace(0.02, rng.uniform(0.05, 5 * typical, size))
    elif mess == "extreme trial":
        table.loc[0, "response_time"] = 1175
    return {}


def one(seed, trials, stimuli, task, variabilities, mess, method):
    rng = np.random.default_rng([seed, trials, stimuli])
    table, truth = person(rng, trials, stimuli, task, variabilities)
    options = spoil(rng, table, mess) | {"method": method}
    found = diffusion.compare(table, [MODELS / "plain.yaml", MODELS / "halves.yaml"], **options)
    rows = (
        found.fits["plain"]
        .parameters.drop_duplicates("parameter", keep="last")
        .set_index("parameter")
    )
    rows = rows.loc[list(CHECKED)].assign(true=[truth[name] for name in CHECKED])
    return rows.assign(false=found.tests["p"].item() < 0.05)


def summary(people):
    rows = pd.concat(rows for rows in people if not isinstance(rows, Failure))
    by = rows.assign(error=rows["estimate"] - rows["true"]).groupby("parameter", sort=False)
    covered = rows["true"].between(rows["ci_low"], rows["ci_high"]).groupby("parameter", sort=False)
    lengths = (rows["ci_high"] - rows["ci_low"]).groupby("parameter").median()
    width = (lengths / (by["error"].quantile(0.975) - by["error"].quantile(0.025))).max()
    off = np.log2(rows.loc["a", "estimate"] / rows.loc["a", "true"]).abs() >= 1
    shares = {**covered.mean(), "false": rows["false"].mean()}
    return {name: f"{x:.0%}" for name, x in shares.items()} | {
        "width": round(width, 2),
        "off": off.sum(),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=400)
    parser.add_argument("--method", default="bayes")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--only", choices=("clean", "messy"))
    given = parser.parse_args()
    clean = product(given.sizes, (1, 2), TASKS, ("absent", "typical"), ["none"])
    messy = product(given.sizes, [2], ["fast"], ["typical"], MESS)
    kinds = [*clean] * (given.only != "messy") + [*messy] * (given.only != "clean")
    tasks = [(seed, *kind, given.method) for kind in kinds for seed in range(given.people)]
    found = Workers().map(one, tasks, "Fitting")
    if failed := [
        (task, result)
        for task, result in zip(tasks, found, strict=True)
        if isinstance(result, Failure)
    ]:
        print(*failed, sep="\n")
    table = [summary(found[at : at + given.people]) for at in range(0, len(found), given.people)]
    index = pd.MultiIndex.from_tuples(
        kinds, names=["trials", "stimuli", "task", "variabilities", "mess"]
    )
    print(pd.DataFrame(table, index).to_string())
