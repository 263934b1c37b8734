"""One-sided confidence limits. Each is wrong with a chance of at most its `alpha`."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, betaincinv

Floats = NDArray[np.float64]

_STAKES = np.r_[0.5 ** np.arange(1, 11), 0.7, 0.9, 0.99][:, None]
_LEAST_SHIFT = -21.0
"""The logarithm of the share of a sample's mean below which a limit counts as zero."""


def lowest_chance(successes: int, trials: int, alpha: float) -> float:
    """The exact binomial limit of Clopper and Pearson."""
    return float(betaincinv(successes, trials - successes + 1, alpha)) if successes else 0.0


def highest_chance(successes: int, trials: int, alpha: float) -> float:
    return 1 - lowest_chance(trials - successes, trials, alpha)


def lowest_mean(values: Floats, alpha: float) -> float:
    """A lower limit on the mean of a non-negative variable, with no other assumption.

    If the mean is at most m, staking a share of one's wealth on each value against m is a fair
    bet at best, so by Markov's inequality it multiplies the wealth by 1/alpha with a chance of at
    most alpha (Waudby-Smith and Ramdas 2024). Censoring only lowers the wealth.
    """
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) > 2000:  # rounding down keeps the limit valid
        rounded = np.ldexp(np.floor(np.frexp(values)[0] * 4096) / 4096, np.frexp(values)[1])
        levels, counts = np.unique(rounded, return_counts=True)
    mean = float(levels @ (counts / len(values)))
    if not 0 < mean < math.inf:
        return 0.0
    # The log wealth is convex in log m and falls, so no step of Newton's passes the limit.
    relative, shift = levels / mean, -1.0
    for _ in range(50):
        factors = 1 + _STAKES * (relative * math.exp(-shift) - 1)
        each = np.log(factors) @ counts
        total = np.logaddexp.reduce(each)
        slope = np.exp(each - total) @ ((1 - (1 - _STAKES) / factors) @ counts)
        step = float((total + math.log(alpha / len(_STAKES))) / slope)
        if step < 0 and shift == _LEAST_SHIFT:
            return 0.0
        shift = max(shift + step, _LEAST_SHIFT)
        if abs(step) < 1e-7:
            break
    return mean * math.exp(shift)


def mean_limits(
    floors: Floats, ceilings: Floats, support: tuple[float, float], alpha: float
) -> tuple[float, float]:
    """Limits on the mean of values that are each known to lie between a floor and a ceiling."""
    least, most = support
    low = least + lowest_mean(floors - least, alpha) if math.isfinite(least) else -math.inf
    if not math.isfinite(most):
        return low, math.inf
    return low, most - lowest_mean(most - np.minimum(ceilings, most), alpha)


FEWEST_RUNS = 30
"""For a sample's own spread to be trusted."""


def presumed_support(
    floors: Floats, ceilings: Floats, support: tuple[float, float]
) -> tuple[float, float]:
    """`support`, cut off where it lies further from the sample than the sample is wide."""
    if len(floors) < FEWEST_RUNS:
        return support
    least, most = float(floors.min()), float(ceilings.max())
    # A sample without spread tells nothing of the scale, so its size stands in.
    width = most - least if most > least else max(abs(most), 1.0)
    return max(support[0], least - width), min(support[1], most + width)


def quantile_ranks(trials: int, level: float, alpha: float) -> tuple[int, int]:
    """Places in the sorted sample that enclose the quantile; -1 or `trials` where none does."""
    at_most = bdtr(np.arange(trials + 1), trials, level)
    return int(np.sum(at_most <= alpha)) - 1, int(np.sum(at_most < 1 - alpha))
