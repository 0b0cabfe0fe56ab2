import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import lsq_linear
from threadpoolctl import threadpool_info, threadpool_limits

from twochoice_analysis.inference.optimiser import minimise, nearest_feasible


def linear(matrix, least):
    return lambda x: (matrix @ x - least, matrix)


def squares(residuals, jacobian):
    return lambda x: (
        residuals(x) @ residuals(x) / 2,
        residuals(x) @ jacobian(x),
        jacobian(x).T @ jacobian(x),
    )


@given(seed=st.integers(0, 10**6))
def test_bounded_least_squares_matches_scipy(seed):
    rng = np.random.default_rng(seed)
    design, target = rng.normal(size=(12, 5)) * 10 ** rng.uniform(-2, 2, 5), rng.normal(size=12)
    box = linear(np.vstack([np.eye(5), -np.eye(5)]), np.full(10, -0.2))
    found = minimise(squares(lambda x: design @ x - target, lambda _: design), np.zeros(5), box)
    assert found.converged
    assert np.abs(found.x).max() <= 0.2 + 1e-12
    exact = lsq_linear(design, target, (-0.2, 0.2), "bvls")
    assert found.value == pytest.approx(exact.cost, abs=1e-5)


def test_follows_rosenbrocks_valley_to_a_slanted_wall():
    valley = squares(
        lambda x: np.array([10 * (x[1] - x[0] ** 2), 1 - x[0]]),
        lambda x: np.array([[-20 * x[0], 10], [-1, 0]]),
    )
    wall = linear(np.array([[-1.0, -1.0]]), np.array([-1.0]))
    found = minimise(valley, np.array([-1.2, 1.0]), wall, tolerance=1e-12)
    along = np.linspace(0, 1, 1_000_001)
    best = along[np.argmin(100 * (1 - along - along**2) ** 2 + (1 - along) ** 2)]
    np.testing.assert_allclose(found.x, [best, 1 - best], atol=1e-5)


def test_says_when_it_runs_out_of_evaluations():
    slope = squares(lambda x: 1e6 * np.exp(-x), lambda x: np.diag(-1e6 * np.exp(-x)))
    free = linear(np.ones((1, 1)), np.array([-1.0]))
    assert not minimise(slope, np.zeros(1), free, most_evaluations=3).converged


def test_nearest_feasible_projects_or_reports_a_contradiction():
    rows = np.array([[1.0, 1.0], [-1.0, -1.0]])
    np.testing.assert_allclose(nearest_feasible(np.array([-2.0, 3.0]), rows), [1, 1])
    assert nearest_feasible(np.array([-2.0, 1.0]), rows) is None


def test_stays_within_a_curved_wall():
    far = squares(lambda x: x - [3, 4], lambda _: np.eye(2))
    found = minimise(far, np.array([0.5, -0.5]), lambda x: (1 - x[None] @ x, -2 * x[None]), 1e-10)
    np.testing.assert_allclose(found.x, [0.6, 0.8], atol=1e-4)


def test_a_search_keeps_to_one_thread_and_then_gives_the_others_back():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info()}

    def bowl(x):
        seen.update(threads())
        return x @ x / 2, x, np.eye(1)

    seen = set()
    with threadpool_limits(2):
        before = threads()
        minimise(bowl, np.ones(1), linear(np.eye(1), -1))
        assert seen == {1} and threads() == before


@pytest.mark.parametrize(("start", "ends_at"), [(3.0, 1), (-3.0, -1)])
def test_a_search_stops_short_only_in_the_bowl_of_a_known_optimum(start, ends_at):
    wells = squares(lambda x: 5 * (x**2 - 1), lambda x: np.diag(10 * x))
    free = linear(np.eye(1), -10)
    known, alone = minimise(wells, np.array([1.5]), free), minimise(wells, np.array([start]), free)
    found = minimise(wells, np.array([start]), free, known=[known])
    assert found.x == pytest.approx(ends_at, abs=1e-3)
    assert (found.evaluations < alone.evaluations) == (ends_at == 1)
