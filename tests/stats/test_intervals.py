import numpy as np
import pytest

from verify.stats.intervals import _STAKES, lowest_mean

RNG = np.random.default_rng(0)
SAMPLES = {
    "exponential": RNG.exponential(1e200, 500),
    "heavy": RNG.pareto(0.5, 200),
    "constant": np.full(1000, 7.0),
    "rare": np.r_[np.zeros(995), np.ones(5)],
    "two": np.array([1.0, 3.0]),
}


@pytest.mark.parametrize("alpha", [0.3, 1e-3, 1e-9])
@pytest.mark.parametrize("name", SAMPLES)
def test_the_lowest_mean_is_where_the_bet_multiplies_wealth_by_one_over_alpha(name, alpha):
    values = SAMPLES[name]
    wealth = np.prod(1 + _STAKES * (values / lowest_mean(values, alpha) - 1), axis=1).mean()
    assert wealth == pytest.approx(1 / alpha, rel=1e-6)


def test_too_little_evidence_gives_zero():
    assert lowest_mean(np.zeros(9), 0.05) == lowest_mean(np.array([0.0, 1.0]), 1e-30) == 0
