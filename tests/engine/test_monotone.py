"""Jumps on monotone functions against plain steps and exact chains.

The error rate is `running.ALPHA` for each comparison.
"""

import numpy as np
import pytest
from scipy import stats

import verify
from bounds import UsageError
from tests.reference.running import ALPHA, assert_same_distribution
from verify.engine.setting import Setting

WEIGHTS = [1, 1, 1, 2, 3, 5, 5, 20]


@pytest.mark.parametrize(
    ("algorithm", "parameters"),
    [
        ("one-plus-one-ea", {}),
        ("one-plus-one-ea", {"rate": 0.3}),
        ("one-plus-one-ea", {"rate": 0.05, "skip_copies": True}),
        ("one-plus-one-ea-strict", {"start": "zeros"}),
        ("rls", {}),
    ],
)
def test_a_climber_has_the_law_of_its_chain(algorithm, parameters):
    setting = {"algorithm": algorithm, "problem": "linear", "n": 8, "weights": WEIGHTS}
    runs = verify.simulate(**setting, runs=10**6, jobs=1, **parameters).evaluations
    times = np.array([2, 5, 10, 20, 40, 80])
    law = stats.binom(len(runs), verify.exact(**setting, **parameters).cdf(times))
    counts = np.sum(runs[:, None] <= times, axis=0)
    assert 2 * len(times) * np.minimum(law.cdf(counts), law.sf(counts - 1)).min() > ALPHA


@pytest.mark.parametrize(
    ("algorithm", "problem", "n", "parameters"),
    [
        ("mmas-star", "onemax", 10, {"rho": 0.3}),
        ("mmas-star", "onemax", 40, {"rho": 0.1}),
        ("mmas", "onemax", 10, {"rho": 0.6, "start": "zeros"}),
        ("mmas", "onemax", 20, {"rho": 0.2, "budget": 90}),
        ("one-pso", "onemax", 10, {}),
        ("one-pso", "onemax", 30, {"vmax": 2, "generations": 150}),
        ("one-pso", "linear", 8, {"weights": WEIGHTS}),
    ],
)
def test_jumps_leave_the_distribution_as_it_is(algorithm, problem, n, parameters):
    stepped, jumped = (
        verify.simulate(algorithm, problem, n, 40_000, seed=i, method=method, jobs=1, **parameters)
        for i, method in enumerate(["step", "auto"])
    )
    assert_same_distribution(stepped.evaluations, jumped.evaluations)
    assert np.array_equal(jumped.evaluations, jumped.generations + 1)


@pytest.mark.parametrize(
    ("algorithm", "n", "parameters"),
    [
        ("mu-plus-one-ea", 12, {"mu": 4}),
        ("mu-plus-one-ea", 8, {"mu": 1, "rate": 0.5}),
        ("mu-plus-one-ea", 2, {"mu": 6, "start": "zeros"}),
        ("mu-plus-lambda-ea", 16, {"mu": 3, "lam": 7, "rate": 0.2}),
        ("mu-plus-lambda-ea", 20, {"mu": 9, "lam": 2, "budget": 200}),
    ],
)
def test_a_population_of_counts_has_the_law_of_one_of_bit_strings(algorithm, n, parameters):
    stepped, counted = (
        verify.simulate(algorithm, "onemax", n, 50_000, seed=i, method=m, jobs=1, **parameters)
        for i, m in enumerate(["step", "auto"])
    )
    assert_same_distribution(stepped.evaluations, counted.evaluations)
    assert_same_distribution(stepped.generations, counted.generations)


@pytest.mark.parametrize(
    ("problem", "parameters", "is_monotone"),
    [
        ("onemax", {}, True),
        ("binval", {}, True),
        ("zeromax", {}, False),
        ("needle", {}, False),
        ("linear", {"weights": [1, 2, 0]}, False),
        ("linear", {"weights": [1, -2, 10**30]}, False),
    ],
)
def test_only_functions_that_every_bit_raises_are_monotone(problem, parameters, is_monotone):
    assert Setting.of("rls", problem, 3, parameters).landscape.is_monotone == is_monotone


@pytest.mark.parametrize("algorithm", ["one-plus-one-ea", "mu-plus-one-ea"])
@pytest.mark.parametrize("rate", [0, 1])
def test_a_rate_that_may_never_reach_the_optimum_needs_a_budget(algorithm, rate):
    with pytest.raises(UsageError, match="may never reach an optimum"):
        verify.simulate(algorithm, "linear", 30, rate=rate)
    runs = verify.simulate(algorithm, "linear", 30, 3, rate=rate, budget=50, jobs=1)
    assert runs.evaluations.tolist() == [50] * 3
