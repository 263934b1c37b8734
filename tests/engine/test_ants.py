"""The ant systems against their pseudocode, and their leaps against their plain steps.

The error rate is `running.ALPHA` for each comparison.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from bounds.errors import UsageError
from tests.reference import ants, basic
from tests.reference.running import assert_engine_matches, assert_same_distribution, runtimes_of
from verify.engine.setting import Setting

FUNCTIONS = {**basic.FUNCTIONS, **ants.FUNCTIONS}


@pytest.mark.parametrize(
    ("problem", "n", "parameters"),
    [
        ("onemax", 10, {"rho": 0.05}),
        ("onemax", 12, {"rho": 0.2, "lam": 4}),
        ("onemax", 2, {"rho": 1}),
        ("needle", 5, {"rho": 0.3, "lam": 2}),
        ("leadingones", 8, {"rho": 0.1}),
        ("leadingones", 8, {"rho": 0.3, "lam": 3}),
        ("binval", 8, {"rho": 0.1, "lam": 3}),
    ],
)
def test_the_one_ant_has_the_distribution_of_the_pseudocode(problem, n, parameters):
    target = FUNCTIONS[problem], basic.optimum(problem, n)
    expected = runtimes_of(ants.one_ant, *target, n, 1000, 300, **parameters)
    assert_engine_matches(expected, "one-ant", problem, n, budget=300, **parameters)


@pytest.mark.parametrize(
    ("problem", "n", "optimum", "parameters"),
    [
        ("sp-trap", 6, 24, {"rho": 0.1}),
        ("sp-trap", 7, 28, {"rho": 0.6, "pivot": "first"}),
        ("sp-trap", 5, 20, {"rho": 0.3, "pivot": "best"}),
    ],
)
def test_mmas_ls_has_the_distribution_of_the_pseudocode(problem, n, optimum, parameters):
    expected = runtimes_of(
        ants.mmas_ls_star, FUNCTIONS[problem], optimum, n, 800, 300, **parameters
    )
    assert_engine_matches(expected, "mmas-ls-star", problem, n, budget=300, **parameters)


@pytest.mark.parametrize(
    ("algorithm", "problem", "n", "parameters"),
    [
        ("one-ant", "leadingones", 12, {"rho": 0.03}),
        ("one-ant", "leadingones", 12, {"rho": 0.1, "lam": 7}),
        ("one-ant", "binval", 12, {"rho": 0.05}),
        ("one-ant", "binval", 30, {"rho": 0.9}),
        ("one-ant", "onemax", 13, {"rho": 0.02}),
        ("one-ant", "zeromax", 14, {"rho": 0.05, "lam": 30}),
        ("mmas-star", "leadingones", 12, {"rho": 0.002}),
        ("mmas-star", "leadingones", 20, {"rho": 0.3}),
        ("mmas", "leadingones", 12, {"rho": 0.002}),
        ("mmas", "leadingones", 24, {"rho": 0.02}),
        ("mmas-star", "binval", 12, {"rho": 0.001}),
        ("mmas-star", "onemax", 14, {"rho": 0.0005}),
        ("mmas-star", "onemax", 60, {"rho": 0.5}),
        ("mmas", "onemax", 14, {"rho": 0.0005}),
        ("mmas-star", "needle", 9, {"rho": 0.001, "budget": 3000}),
        ("mmas-star", "jump", 9, {"rho": 0.2, "k": 3}),
        ("mmas-star", "trap", 4, {"rho": 0.1}),
        ("mmas-star", "nh-onemax", 9, {"rho": 0.01}),
        ("mmas-star", "sp-target", 12, {"rho": 0.1, "gamma": 1.5}),
    ],
)
def test_leaps_leave_the_distribution_as_it_is(algorithm, problem, n, parameters):
    stepped, leapt = (
        verify.simulate(algorithm, problem, n, 6000, seed=seed, method=method, jobs=1, **parameters)
        for seed, method in enumerate(["step", "auto"])
    )
    assert_same_distribution(stepped.evaluations, leapt.evaluations)
    assert_same_distribution(stepped.generations, leapt.generations)


def test_a_frozen_wait_of_1e19_steps_has_its_geometric_distribution():
    runs = verify.simulate("mmas-star", "needle", 16, 2000, rho=0.5, start="zeros", jobs=1)
    expected = np.random.default_rng(0).exponential(16.0**16, 20_000)
    assert_same_distribution(expected, runs.evaluations)


@pytest.mark.parametrize("method", ["step", "auto"])
def test_limits_cut_a_colony_off_exactly(method):
    setting = {"rho": 0.001, "lam": 7, "method": method, "jobs": 1}
    by_budget = verify.simulate("one-ant", "leadingones", 40, 200, budget=1000, **setting)
    assert set(by_budget.evaluations) == {1000}
    assert set(by_budget.generations) == {143}
    by_time = verify.simulate("one-ant", "leadingones", 40, 200, generations=100, **setting)
    assert set(by_time.evaluations) == {701}


@given(st.data(), st.sampled_from(sorted(ants.FUNCTIONS)), st.integers(3, 40))
def test_incremental_fitness_is_the_definition(data, problem, n):
    parameters = {"gamma": data.draw(st.integers(1, 4))} if problem == "sp-target" else {}
    landscape = Setting.of("mmas", problem, n, parameters).landscape
    x, tally = np.zeros(n, np.uint8), landscape.kernel.origin
    path = range(data.draw(st.just(n) | st.integers(0, n)))
    for position in [*path, *data.draw(st.lists(st.integers(0, n - 1), max_size=30)), 0, 1]:
        x[position] ^= 1
        tally = landscape.kernel.flipped(x, tally, position)
        assert landscape.kernel.value(x, tally) == FUNCTIONS[problem](x.tolist(), **parameters)


@pytest.mark.parametrize(("n", "gamma"), [(3, 1), (8, 1), (8, 2), (12, 1.5), (12, 4)])
def test_the_highest_value_of_each_level_is_the_one_found_by_enumeration(n, gamma):
    points = [[(number >> i) & 1 for i in range(n)] for number in range(2**n)]
    for problem, parameters in (("sp-target", {"gamma": gamma}), ("sp-trap", {})):
        best = np.zeros(n + 1)
        values = [FUNCTIONS[problem](x, **parameters) for x in points]
        np.maximum.at(best, np.sum(points, axis=1), values)
        landscape = Setting.of("mmas", problem, n, parameters).landscape
        assert landscape.kernel.best_by_ones.tolist() == best.tolist()
        assert landscape.target == best.max()


@pytest.mark.parametrize("algorithm", ["one-ant", "mmas", "mmas-star", "mmas-ls-star"])
def test_crossing_borders_are_refused(algorithm):
    with pytest.raises(UsageError, match="n >= 2"):
        verify.simulate(algorithm, "onemax", 1)


def test_a_path_too_long_for_one_local_search_is_refused():
    with pytest.raises(UsageError, match="would climb a path"):
        verify.simulate("mmas-ls-star", "race-con", 1800, runs=1, jobs=1, start="prescribed")
    with pytest.raises(UsageError, match="would climb a path"):
        verify.simulate("mmas-ls-star", "long-path", 900, runs=1, jobs=1)
    verify.simulate("mmas-ls-star", "long-path", 900, runs=1, jobs=1, budget=1000)
