"""Intervals from the profile of the deviance, and the search for a curve of any form."""

import dataclasses
import itertools
import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from verify.stats.intervals import Floats
from verify.stats.noise import Noise
from verify.stats.regression import Curve, Regression, minimise, regress_curve, solved

_STARTS = (1.1, 2.1, 0.45, 0.1, 3.2, -0.9, 0.01, 1.6, 0.001, 5.0, -0.1, 30.0)
"""Not round, so that n^k does not start on top of a term n or n^2."""
_SEARCHES = 4
_DOUBLINGS = 9


def regress_nonlinear(
    curve: Curve, linear: NDArray[np.bool_], means: Floats, noise: Noise
) -> Regression:
    """`linear` marks the coefficients in which the curve is linear once the others are fixed."""
    from scipy.optimize import least_squares  # slow to load, and seldom needed

    def completed(others: Floats) -> Floats:
        estimates = np.zeros(len(linear))
        estimates[~linear] = others
        offset, slopes = curve(estimates)
        design, target = slopes[:, linear] / means[:, None], 1 - offset / means
        if linear.any() and np.isfinite(design).all() and np.isfinite(target).all():
            estimates[linear] = solved(design, target)
        return estimates

    def misses(others: Floats) -> Floats:
        ratios = curve(completed(others))[0] / means
        return np.asarray(np.nan_to_num(np.log(np.clip(ratios, 1e-30, 1e30)), nan=100))

    grid = map(np.array, itertools.product(_STARTS, repeat=int(np.sum(~linear))))
    starts = sorted(grid, key=lambda others: float(np.sum(misses(others) ** 2)))[:_SEARCHES]
    ends = (completed(least_squares(misses, start, max_nfev=60).x) for start in starts)
    start, lost = min((minimise(curve, end, means, noise) for end in ends), key=lambda end: end[1])
    if not (math.isfinite(lost) and np.isfinite(curve(start)[1]).all()):
        raise FloatingPointError
    return profiled(curve, regress_curve(curve, start, means, noise), means, noise)


def profiled(curve: Curve, found: Regression, means: Floats, noise: Noise) -> Regression:
    """`found` with intervals that follow the deviance, and so the skew of the estimates."""
    limits = [
        [_limit(curve, found, place, end, means, noise) for end in ends]
        for place, ends in enumerate(found.intervals)
    ]
    return dataclasses.replace(found, intervals=np.array(limits))


def _limit(
    curve: Curve, found: Regression, place: int, guess: float, means: Floats, noise: Noise
) -> float:
    """Where the deviance, at its least over the other coefficients, has risen enough."""
    from scipy.optimize import brentq

    free = np.arange(len(found.estimates)) != place
    centre = float(found.estimates[place])
    if not math.isfinite(guess) or found.critical < 1e-16 or guess == centre:
        return guess
    inner, others = centre, found.estimates[free]

    @cache
    def profile(value: float) -> tuple[Floats, float]:
        if value == centre:
            return others, -1.0

        def held(rest: Floats) -> tuple[Floats, Floats]:
            values, slopes = curve(np.insert(rest, place, value))
            return values, slopes[:, free]

        rest, lost = minimise(held, others, means, noise)
        # The root of the rise is nearly linear in the value, so the search takes few steps.
        return rest, min(math.sqrt(max(lost - found.deviance, 0) / found.critical) - 1, 1e3)

    for doubling in range(-2, _DOUBLINGS):
        outer = centre + (guess - centre) * 2.0**doubling
        rest, excess = profile(outer)
        if excess > 0:
            return float(
                brentq(lambda v: profile(v)[1], inner, outer, xtol=abs(guess - centre) / 1e4)
            )
        inner, others = outer, rest
    return math.copysign(math.inf, guess - centre)
