"""Which growth classes can explain a series of means.

A class stands for its leading term with any constant, times 1 + a lower-order share that obeys
`ASSUMPTION`. Its misfit is the least deviance over all of these.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import chdtrc, ndtri

from verify.stats.intervals import Floats

LOWER_ORDER_SHARE = 0.5
ASSUMPTION = (
    "Lower-order terms total at most half the leading term at the smallest size, and fall behind "
    "it like a power of the size or of its logarithm."
)
MIN_SIZES = 4
WRONG_CLASS = 0.007
"""The chance of excluding the true class in favour of a given other."""
_SCORE = -float(ndtri(WRONG_CLASS))
MARGIN = _SCORE**2
"""A class that loses by this misfit is excluded, whatever its distance from the best."""
TOLERANCE = 0.015
"""Counts as noise, for what one lower-order term cannot imitate of several."""
FIT_LEVEL = 1e-4

_LEAST_EXPONENTIAL_RISE = math.log(4)
"""Over the range. Without it, 2^(cn) with a tiny c would rival a constant for ever."""
_SHARES = LOWER_ORDER_SHARE * np.array([-1, -0.9, -0.8, -0.65, -0.5, -0.3, -0.15, 0.2, 0.4, 0.7, 1])


@dataclass(frozen=True)
class GrowthClass:
    """n^power * log(n)^logs, or 2 to c times that."""

    power: float
    logs: int = 0
    exponential: bool = False

    def log_term(self, sizes: Floats) -> Floats:
        return np.asarray(self.power * np.log(sizes) + self.logs * np.log(np.log(sizes)))


CLASSES = (
    *(GrowthClass(power, logs) for power in (0, 1, 2, 3) for logs in (0, 1)),
    *(GrowthClass(power) for power in (0.5, 1.5, 2.5, 4, 5, 6)),
    GrowthClass(1, 2),
    GrowthClass(1, exponential=True),
)
LAST_RESORT = (GrowthClass(1, 1, exponential=True),)
"""On most ranges that runs can reach it looks like 2^(cn), so it is tried only if that fails."""


@dataclass(frozen=True)
class LogMeans:
    sizes: Floats
    """Rising, from 2 or more."""
    logs: Floats
    relative: Floats
    floors: Floats
    """One where the value is only a lower bound on the mean, else zero."""


def plausible(means: LogMeans) -> list[GrowthClass]:
    """The classes that the data cannot exclude, the best first; none if no class fits."""
    shapes, spare = _shapes(means.sizes), max(int(np.sum(1 - means.floors)) - 1, 1)
    for classes in (CLASSES, LAST_RESORT):
        misfits = {one: _best(one, means, shapes, means.sizes[-1])[0] for one in classes}
        least = min(misfits.values())
        if chdtrc(spare, least) > FIT_LEVEL:
            best, *close = sorted(
                (one for one in classes if misfits[one] <= least + MARGIN), key=misfits.__getitem__
            )
            kept = (
                one for one in close if misfits[one] <= least + _margin(one, best, means, shapes)
            )
            return [best, *kept]
    return []


def size_to_exclude(rival: GrowthClass, best: GrowthClass, means: LogMeans) -> float | None:
    """How far to go on doubling n, with the last size's noise, to exclude `rival` 9 times of 10."""
    known = means.floors == 0
    sizes, logs, relative = (part[known] for part in (means.sizes, means.logs, means.relative))
    needed = (ndtri(0.9) + math.sqrt(ndtri(0.9) ** 2 + MARGIN)) ** 2
    factor = 1.25 if best.exponential else 2
    further = np.r_[sizes, np.ceil(sizes[-1] * factor ** np.arange(1.0, 31))]
    noise = np.r_[relative, np.full(30, relative[-1])]
    unseen = np.r_[relative, np.full(30, np.inf)]
    seen = LogMeans(further, np.r_[logs, np.full(30, logs[-1])], unseen, np.zeros(len(further)))
    shapes = _shapes(further)
    curve = _best(best, seen, shapes, sizes[-1])[1]
    for end in range(len(sizes) + 1, len(further) + 1):
        expected = LogMeans(further[:end], curve[:end], noise[:end], np.zeros(end))
        if _best(rival, expected, shapes[:, :end], sizes[-1])[0] > needed:
            return float(further[end - 1])
    return None


def _margin(one: GrowthClass, other: GrowthClass, means: LogMeans, shapes: Floats) -> float:
    """The misfit by which the true class loses with the chance WRONG_CLASS at most.

    Between curves that lie d standard errors apart, it loses by 2dZ - d^2 for a normal Z. That is
    at most Z^2, and less for classes whose nearest curves are further apart than Z.
    """
    if one.exponential or other.exponential:
        return MARGIN
    weights = (1 - means.floors) / (means.relative**2 + TOLERANCE**2)
    families = (shapes + each.log_term(means.sizes) for each in (one, other))
    scaled = [(f - np.c_[f @ weights / weights.sum()]) * np.sqrt(weights) for f in families]
    distance = max(float(cdist(*scaled).min()), _SCORE)
    return max(distance * (2 * _SCORE - distance), 0.0)


def _shapes(sizes: Floats) -> Floats:
    """The logarithms of the factors that lower-order terms can make, one row each."""
    powers, logs = np.geomspace(0.05, 8, 14)[:, None], np.log(sizes)
    decays = np.concatenate([(sizes[0] / sizes) ** powers, (logs[0] / logs) ** powers])
    shares = (_SHARES[:, None, None] * decays).reshape(-1, len(sizes))
    return np.asarray(np.log1p(np.r_[np.zeros((1, len(sizes))), shares]))


def _best(
    one: GrowthClass, means: LogMeans, shapes: Floats, largest: float
) -> tuple[float, Floats]:
    """The least misfit of a class, and the logarithms of the curve that has it."""
    weights = 1 / (means.relative**2 + TOLERANCE**2)
    shares = weights * (1 - means.floors)
    shares /= shares.sum()
    term = one.log_term(means.sizes)
    curves = shapes + term
    if one.exponential:
        term = np.exp(term)
        centred = term - shares @ term
        rates = (means.logs - shapes) @ (shares * centred) / (shares @ centred**2)
        span = term[means.sizes <= largest][-1] - term[0]
        curves = shapes + np.maximum(rates, _LEAST_EXPONENTIAL_RISE / span)[:, None] * centred
    misses = means.logs - curves
    centres = misses @ shares
    misses = np.clip(misses - centres[:, None], -100, 100)
    levels = np.log(np.exp(misses) @ shares)
    misses -= levels[:, None]
    misses = np.where(means.floors > 0, np.maximum(misses, 0), misses)
    # A free exponent gains one unit of deviance on average.
    misfits = 2 * (np.expm1(misses) - misses) @ weights + one.exponential
    row = int(np.argmin(misfits))
    return float(misfits[row]), curves[row] + centres[row] + levels[row]
