"""Regression of means on a model, with noise that grows with the mean.

The fit minimises the gamma deviance. That is least squares with each weight taken from the fitted
mean, so it needs no distribution, and it does not favour means that came out low. statsmodels
solves each weighted linear model. Its own gamma GLM takes undamped steps and needs positive fitted
values, which a wrong model does not give.
"""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import fdtrc, stdtrit

from verify.stats.intervals import Floats
from verify.stats.noise import Noise

ADEQUACY_LEVEL = 0.01
EXACT_TOLERANCE = 0.01
"""A model of exact values is adequate if it misses none by more than this share."""

Curve = Callable[[Floats], tuple[Floats, Floats]]
"""From the coefficients, the model's values and its derivatives, one column a coefficient."""

_FLOOR = 0.02
"""Below this share of a mean, a fitted value's weight stops rising, so that it may pass zero."""


@dataclass(frozen=True)
class Regression:
    estimates: Floats
    intervals: Floats
    """One row of 95% limits for each coefficient."""
    fitted: Floats
    margins: Floats
    """Each fitted value's standard error, times Student's factor for 95%."""
    adequate: bool | None
    deviance: float
    p_value: float | None
    """Of the test of adequacy, where there is noise and a size to spare."""
    critical: float
    """The rise in deviance that ends a 95% interval."""

    @property
    def bands(self) -> Floats:
        """A 95% interval for each fitted value. A margin grows with its value, so it is a ratio."""
        with np.errstate(all="ignore"):
            factors = np.exp(np.minimum(self.margins / self.fitted, 50))
            ratios = np.column_stack([self.fitted / factors, self.fitted * factors])
        sums = np.column_stack([self.fitted - self.margins, self.fitted + self.margins])
        return np.where(np.c_[self.margins < self.fitted], ratios, sums)


def regress_linear(
    design: Floats, means: Floats, noise: Noise, offset: Floats | float = 0
) -> Regression:
    start = solved(design / means[:, None], 1 - offset / means)
    return regress_curve(lambda values: (design @ values + offset, design), start, means, noise)


def regress_curve(curve: Curve, start: Floats, means: Floats, noise: Noise) -> Regression:
    """Without noise, the intervals describe how far the model misses the values."""
    noisy = bool(noise.relative.any())
    estimates, lost = minimise(curve, start, means, noise)
    fitted, slopes = curve(estimates)
    expected = np.maximum(fitted, _FLOOR * means)
    spare = len(means) - len(estimates)
    adequate, p_value = None, None
    if spare > 0 and noisy:
        p_value = float(fdtrc(spare, min(noise.freedom, 1e7), lost / spare))
        adequate = p_value > ADEQUACY_LEVEL
    elif spare > 0:
        adequate = bool(np.abs(fitted / means - 1).max() <= EXACT_TOLERANCE)
    scale = 1.0 if noisy else lost / spare if spare > 0 else 0.0
    factor = float(stdtrit(noise.freedom if noisy else max(spare, 1), 0.975)) * math.sqrt(scale)
    linear, scales = _linear_model(slopes / expected[:, None], means / expected, _weights(noise))
    widths = factor * np.sqrt(np.diag(linear.normalized_cov_params)) / scales
    # Leverages lose no digits where the terms are nearly collinear; the covariance would.
    leverages = np.sum(np.linalg.qr(linear.model.wexog)[0] ** 2, axis=1)
    margins = factor * expected * np.sqrt(leverages / _weights(noise))
    intervals = np.column_stack([estimates - widths, estimates + widths])
    return Regression(estimates, intervals, fitted, margins, adequate, lost, p_value, factor**2)


def minimise(curve: Curve, start: Floats, means: Floats, noise: Noise) -> tuple[Floats, float]:
    """The coefficients of least deviance, by damped Fisher scoring, and that deviance."""
    weights = _weights(noise)
    roots, estimates = np.sqrt(weights), start
    fitted, slopes = curve(estimates)
    lost = float(weights @ deviance(means, fitted))
    for _ in range(200 if len(start) and math.isfinite(lost) else 0):
        factors = roots / np.maximum(fitted, _FLOOR * means)
        columns = slopes * factors[:, None]
        if not np.isfinite(columns).all():
            break
        step = solved(columns, (means - fitted) * factors)
        if np.sum((columns @ step) ** 2) <= 1e-7 * lost + 1e-26:
            break
        for _ in range(40):
            values, derivatives = curve(estimates + step)
            if (better := float(weights @ deviance(means, values))) < lost:
                break
            step /= 2
        else:
            break
        estimates, fitted, slopes, lost = estimates + step, values, derivatives, better
    return estimates, lost if math.isfinite(lost) else math.inf


def deviance(means: Floats, fitted: Floats) -> Floats:
    """About the square of each relative miss."""
    with np.errstate(all="ignore"):
        ratios = fitted / means
        floored = np.maximum(ratios, _FLOOR)
        miss = 1 / floored - 1
        below = ((1 - ratios) ** 2 - (1 - _FLOOR) ** 2) / _FLOOR**2
        logs = np.where(miss > -0.5, np.log1p(miss), -np.log(floored))
        lost: Floats = 2 * (miss - logs) + np.where(ratios < _FLOOR, below, 0)
    return lost


def _weights(noise: Noise) -> Floats:
    return noise.relative**-2.0 if noise.relative.any() else np.ones(len(noise.relative))


def solved(columns: Floats, target: Floats) -> Floats:
    linear, scales = _linear_model(columns, target)
    return np.asarray(linear.params / scales)


def _linear_model(columns: Floats, target: Floats, weights: Any = 1.0) -> tuple[Any, Floats]:
    """Weighted least squares on columns of like size, and what each was divided by."""
    from statsmodels.regression.linear_model import WLS  # takes a second to load

    largest = np.abs(columns).max(axis=0)
    if not np.isfinite(largest).all():
        raise FloatingPointError
    scales = np.where(largest > 0, largest, 1.0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a singular design, which the caller refuses
        return WLS(target, columns / scales, weights, hasconst=False).fit(), scales
