"""How uncertain the means are: relative noise as a smooth function of the mean.

Weights from each size's own variance would spoil the intervals, because a skewed sample with a
low mean tends to have a low variance too.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import gammainccinv, gammaincinv, ndtri, polygamma, stdtrit

from verify.stats.intervals import Floats

_FREEDOM_FOR_SLOPE = 20
"""With fewer degrees of freedom than this, the spread is a fixed share of the mean."""
_EFFICIENCY = 0.5
"""A variance from skewed runs is about as certain as one from half as many normal values."""


@dataclass(frozen=True)
class Noise:
    relative: Floats
    """The standard error of each mean, as a share of it. All zero where values are exact."""
    freedom: float
    """The degrees of freedom behind that."""

    def at(self, kept: Any) -> "Noise":
        return Noise(self.relative[kept], self.freedom)

    def widened(self, alpha: float) -> Floats:
        """Errors that make a normal limit at `alpha` as wide as Student's."""
        return self.relative * float(stdtrit(self.freedom, alpha) / ndtri(alpha))

    def in_logarithms(self) -> "Noise":
        """The errors of the means' logarithms, which are larger where a mean may come near zero."""
        errors = np.sqrt(polygamma(1, _shapes(self.relative)))
        return Noise(np.where(self.relative > 0, errors, 0), self.freedom)

    def factors(self, alpha: float) -> Floats:
        """The least and the greatest ratio of the true mean to each mean; each errs at `alpha`."""
        shapes = _shapes(self.widened(alpha))
        ratios = np.column_stack([gammainccinv(shapes, alpha), gammaincinv(shapes, alpha)])
        return np.where(np.c_[self.relative > 0], np.c_[shapes] / np.maximum(ratios, 1e-20), 1.0)


def _shapes(relative: Floats) -> Floats:
    """Of the gamma distributions with these relative errors, as means of exponential runs have."""
    return np.asarray(np.clip(relative, 1e-9, 10) ** -2.0)


def mixed(means: Floats, errors: Floats, runs: Floats, exact: float) -> Noise:
    """Values without runs are exact. Beside noisy ones, they get the relative error `exact`."""
    sampled, relative = runs > 0, np.full(len(means), exact)
    if not errors[sampled].any():
        return Noise(np.zeros(len(means)), math.inf)
    # A single run has its error from the scatter of the others.
    found = smoothed(means[sampled], errors[sampled], np.maximum(runs[sampled], 2))
    relative[sampled] = found.relative
    return Noise(relative, found.freedom)


def smoothed(means: Floats, errors: Floats, runs: Floats, columns: Floats | None = None) -> Noise:
    """The noise of positive `means` with these standard `errors`.

    Where several `columns` of parameters vary, it is a power of each instead of the mean.
    """
    freedom = runs - 1.0
    squares = (errors / means) ** 2 * runs
    if not squares @ freedom > 0:
        return Noise(np.zeros(len(means)), math.inf)
    # Dividing by a sample's own mean shrinks its spread by this factor, exactly so for gamma runs.
    squares *= 1 + squares @ freedom / freedom.sum() / runs
    several = columns is not None and columns.shape[1] > 1
    logs = _logs(columns if several else means[:, None])
    level = _power_law(logs, squares, freedom)
    # A sample keeps that part of its distance from the curve which chance cannot explain.
    distance = np.log(np.maximum(squares / level, 0.01))
    chance = 3 * np.sqrt(3 / np.maximum(freedom, 1e-9))
    level *= np.exp((distance - np.clip(distance, -chance, chance)) * (freedom >= 9))
    return Noise(np.sqrt(level / runs), _effective(float(freedom.sum()), logs.shape[1]))


def from_scatter(columns: Floats, means: Floats, runs: Floats) -> Noise | None:
    """The noise where runs are not repeated: their scatter around a flexible curve in `columns`."""
    logs = _logs(columns)
    logs -= logs.mean(axis=0)
    powers = (1, 2, 3) if len(means) > 6 * columns.shape[1] else (1, 2)
    design = np.column_stack([np.ones(len(means)), *(logs**power for power in powers)])
    estimates, _, rank, _ = np.linalg.lstsq(design, np.log(means))
    if (freedom := len(means) - int(rank)) < 1:
        return None
    ratios = np.exp(np.clip(np.log(means) - design @ estimates, -50, 50))
    squares = (ratios / ratios.mean() - 1) ** 2 * runs * len(means) / freedom
    if squares.max() < 1e-20:
        return Noise(np.zeros(len(means)), math.inf)
    level = _power_law(logs, squares, np.ones(len(means)))
    return Noise(np.sqrt(level / runs), _effective(freedom, logs.shape[1]))


def _effective(freedom: float, slopes: int) -> float:
    """Each fitted slope makes the level at the ends of the range as uncertain again."""
    fitted = slopes * (freedom >= _FREEDOM_FOR_SLOPE * slopes)
    return max(_EFFICIENCY * freedom / (1 + fitted), min(freedom, 10.0))


def _logs(columns: Any) -> Floats:
    least = columns.min(axis=0)
    return np.asarray(np.log(np.where(least > 0, columns, columns - least + 1)))


def _power_law(logs: Floats, squares: Floats, freedom: Floats) -> Floats:
    """A gamma regression of `squares` on the columns of `logs`, which keeps their level."""
    weights = freedom / freedom.sum()
    centred, slopes = logs - weights @ logs, np.zeros(logs.shape[1])

    def shape() -> Floats:
        # A few exact values among noisy ones must not drive the noise at one end to nothing.
        return np.asarray(np.exp(np.minimum(np.maximum(centred @ slopes, -5), 5)))

    if freedom.sum() >= _FREEDOM_FOR_SLOPE * len(slopes):
        inverse = np.linalg.inv(centred.T * weights @ centred + 1e-4 * np.eye(len(slopes)))
        for damping in (0.7, 1, 1, 0.7, 0.7):
            tilted = weights * squares / shape()
            slopes += damping * inverse @ (tilted @ centred) / tilted.sum()
    return shape() * float(weights @ (squares / shape()))
