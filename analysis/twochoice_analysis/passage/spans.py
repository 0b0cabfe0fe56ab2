"""Means over spans of decision time, read from panels.

Uniform non-decision time turns the density or the distribution function into its mean over a
span, which is a difference of two integrals.
"""

from math import inf, sqrt

import numpy as np

from twochoice_analysis.passage import ETA2, ST2, SZ2, TER, A, V, Z
from twochoice_analysis.passage.compiler import compiled
from twochoice_analysis.passage.density import store
from twochoice_analysis.passage.panels import CHANNELS, LEAST_SPAN, fill, lay_edges, read


@compiled
def evaluate(
    cells: np.ndarray,
    curves: np.ndarray,
    bounds: np.ndarray,
    rt: np.ndarray,
    rows: np.ndarray,
    cumulative: bool,
    since: float,
    out: np.ndarray,
    table: np.ndarray,
    edges: np.ndarray,
    filled: np.ndarray,
    below: np.ndarray,
) -> None:
    """Stores each time's result in its row. Times come by curve: 2 cell + upper."""
    for index in range(len(curves)):
        cell, upper = curves[index] // 2, curves[index] % 2 == 1
        a, v, z, ter = cells[cell, A], cells[cell, V], cells[cell, Z], cells[cell, TER]
        eta2, sz, st = cells[cell, ETA2], sqrt(cells[cell, SZ2]), sqrt(cells[cell, ST2])
        if upper:
            v, z = -v, a - z
        trials = range(bounds[index], bounds[index + 1])

        first, last = inf, 0.0
        for trial in trials:
            end = rt[trial] - ter + st / 2
            if end > 0:
                first, last = min(first, end), max(last, end)
        earliest = (since - ter - st / 2) * (1 - LEAST_SPAN)
        count = lay_edges(edges, earliest, first, last, st, cumulative, a, v, z, eta2, sz)
        if count == 0:
            continue
        for channel in range(CHANNELS):
            below[channel] = 0.0
        for panel in range(count):
            filled[panel] = cumulative
            if cumulative:
                left, right = edges[panel], edges[panel + 1]
                fill(table, panel, left, right, below, cumulative, a, v, z, eta2, sz)

        for trial in trials:
            end = rt[trial] - ter + st / 2
            if not end > edges[0]:
                continue
            end = min(end, 2 * edges[count] + st)
            span = max(st, LEAST_SPAN * end)
            end += (span - st) / 2 if cumulative else 0.0
            begin = end - span
            # Past the last panel, the density is zero and the distribution function is flat.
            past = max(end - max(begin, edges[count]), 0.0)
            f, f_a, f_v = past * below[0], past * below[1], past * below[2]
            f_z, f_eta2, f_sz2 = past * below[3], past * below[4], past * below[5]
            at_end = below[0]
            at_begin = below[0] if begin >= edges[count] else 0.0
            panel = count - 1
            while panel > 0 and edges[panel] >= end:
                panel -= 1
            while panel >= 0 and edges[panel + 1] > begin:
                left, right = edges[panel], edges[panel + 1]
                if not filled[panel]:
                    fill(table, panel, left, right, below, cumulative, a, v, z, eta2, sz)
                    filled[panel] = True
                scale = 2 / (right - left)
                part = read(table, panel, (min(end, right) - left) * scale - 1)
                f, f_a, f_v = f + part[0], f_a + part[1], f_v + part[2]
                f_z, f_eta2, f_sz2 = f_z + part[3], f_eta2 + part[4], f_sz2 + part[5]
                if end <= right:
                    at_end = part[6] * scale
                if begin >= left:
                    part = read(table, panel, (begin - left) * scale - 1)
                    f, f_a, f_v = f - part[0], f_a - part[1], f_v - part[2]
                    f_z, f_eta2, f_sz2 = f_z - part[3], f_eta2 - part[4], f_sz2 - part[5]
                    at_begin = part[6] * scale
                elif part[0] < 1e-10 * f and right < end:
                    break
                panel -= 1
            f, f_a, f_v, f_z = max(f, 0.0) / span, f_a / span, f_v / span, f_z / span
            f_ter, f_st2 = (at_begin - at_end) / span, ((at_begin + at_end) / 2 - f) / (2 * span**2)
            f_eta2, f_sz2 = f_eta2 / span, f_sz2 / span
            store(out, rows[trial], upper, (f, f_a, f_v, f_z, f_ter, f_eta2, f_sz2, f_st2))
