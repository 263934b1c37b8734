"""The constants that a check fits to its measurements."""

import math

import numpy as np
import pytest

from benchmarks.fitting import at, draw, generator
from bounds.bound_text import parse_bound
from verify.checks.constants import Measurement, fitted_model
from verify.checks.estimate import Estimate

SIZES = 16 * 2.0 ** np.arange(13)
SQUARE = parse_bound("O(n^2)")


def exact(means):
    return [
        Measurement(*pair) for pair in zip(at(SIZES), map(Estimate.exactly, means), strict=True)
    ]


def test_a_model_that_fits_the_larger_sizes_names_them():
    model, values = fitted_model(SQUARE, "", exact(3 * SIZES**2 * np.exp(32 / SIZES)), None)
    assert model.adequate and model.where.endswith(" to 65536")
    assert model.constants[0].estimate == pytest.approx(3, rel=0.01)
    assert math.isnan(values[0]) and values[-1] == pytest.approx(3 * 65536**2, rel=0.01)


def test_a_loose_bound_fits_no_range():
    model, _ = fitted_model(SQUARE, "", exact(SIZES**1.5), None)
    assert (model.adequate, model.where) == (False, "")


def test_intervals_cover_with_few_runs_at_large_sizes():
    """Each limit is four standard errors below its nominal rate: 1 seed in 10,000 fails."""
    rng, counts, covered, whole = generator("unequal"), np.geomspace(2000, 16, 13).round(), [], []
    for _ in range(200):
        found = []
        for point, size, runs in zip(at(SIZES), SIZES, counts.astype(int), strict=True):
            times = draw(rng, np.r_[3 * size**2], 0.3, "Gumbel", runs)[0]
            mean, error = times.mean(), times.std(ddof=1) / runs**0.5
            found.append(Measurement(point, Estimate(mean, *[(mean, mean)] * 3, error, runs)))
        model, _ = fitted_model(SQUARE, "", found, None)
        covered.append(model.constants[0].low < 3 < model.constants[0].high)
        whole.append(model.adequate and not model.where)
    assert np.mean(covered) > 0.88 and np.mean(whole) > 0.96
