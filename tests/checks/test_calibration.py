"""A quick part of the calibration. Each test fails for sound checks with a chance near 1e-3."""

from functools import cache

import pytest
from scipy.stats import binom

from benchmarks import calibration

SEEDS = 3


@cache
def counts(kind):
    return calibration.verdicts(kind, SEEDS, SEEDS)


@pytest.mark.parametrize("kind", calibration.KINDS)
def test_each_kind_tells_true_from_false(kind):
    """The error rate holds if a false twin is caught on nine seeds in ten."""
    assert counts(kind).alarms < SEEDS
    assert counts(kind).caught > 0


def test_false_alarms_stay_within_alpha():
    """A seed gives several kinds the same runs, so the limit is for alarms that come in threes."""
    alarms = sum(counts(kind).alarms for kind in calibration.KINDS)
    assert alarms <= 3 * binom.isf(1e-3, SEEDS * len(calibration.KINDS) // 3, calibration.ALPHA)


@pytest.mark.parametrize("name", calibration.INTERVALS)
def test_intervals_cover(name):
    assert calibration.covered(name, 60) >= binom.ppf(1e-3, 60, 0.95)


def test_a_fitted_constant_is_covered():
    assert calibration.covered_constant(30) >= binom.ppf(1e-3, 30, 0.95)
