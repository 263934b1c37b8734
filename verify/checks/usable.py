"""The part of a path's measurements that a trend can be read from."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import mpmath
import numpy as np

from bounds.statements import Order, Scale
from bounds.symbols import X
from bounds.terms import Mean
from verify.checks.estimate import Estimate, propagate
from verify.checks.extension import Measured, is_known
from verify.stats import growth
from verify.stats.growth import MIN_SIZES, Curve
from verify.stats.intervals import Floats

_HEAVY_SPREAD = 5
"""A standard deviation of this many means comes from a few rare runs."""
_TINY = 10
"""Below this size, no runtime has begun to show its order."""
_CLEAR_OF_ZERO = 5
"""In standard errors."""


class Usable(NamedTuple):
    curve: Curve
    known: Sequence[Any]
    """The point of each size."""
    floor: float | None
    """The logarithm of a lower bound at a larger size, which is then the last in `known`."""
    floor_size: float
    is_capped: bool
    """Whether the value there may be far higher: a user's budget cut runs off, or rare long
    runs have dropped out of the sample."""


def estimates_of(statement: Order, measured: Measured) -> list[Estimate]:
    """An O bounds the absolute value."""
    found = [_with_open_sign(measurement.estimate) for measurement in measured.found]
    is_plain = statement.relation == "O" and statement.scale is Scale.PLAIN
    if is_plain and found and found[-1].band[1] < 0:
        return [propagate(-X, {}, {X: estimate}) for estimate in found]
    return found


def extreme(statement: Order, measured: Measured) -> int | None:
    """1 if the quantity is infinite, and -1 if it is not positive: no ratio is needed then."""
    estimates = estimates_of(statement, measured)
    is_plain = statement.scale is Scale.PLAIN
    # A chance may underflow to 0, so that counts only if it is there from the start.
    if estimates and all(map(_is_infinite, estimates[-1:] if is_plain else estimates[-3:])):
        return 1 if is_plain or all(map(_is_infinite, estimates[1:])) else None
    is_sure = not is_plain or (len(estimates) > 0 and estimates[-1].band[1] < 0)
    if len(estimates) > 1 and all(map(_is_nothing, estimates[-2:] if is_sure else estimates[1:])):
        return -1
    return None


def usable_values(statement: Order, measured: Measured) -> Usable | None:
    """The last unbroken series of positive values; None if it is too short."""
    estimates = estimates_of(statement, measured)
    usable = [is_known(e) and 0 < e.band[0] < mpmath.inf for e in estimates]
    lost = _lost_tail(estimates) if statement.quantity.has(Mean) else None
    if lost is not None:
        usable[lost:] = [False] * (len(usable) - lost)
    end = max((place + 1 for place, fits in enumerate(usable) if fits), default=0)
    start = max((place + 1 for place in range(end) if not usable[place]), default=0)
    kept, sizes = estimates[start:end], np.array(measured.path.sizes)
    if len(kept) < MIN_SIZES or sizes[end - 1] < max(growth.MIN_SPAN * sizes[start], _TINY):
        return None
    floors, ceilings = np.array([[float(mpmath.log(end)) for end in e.band] for e in kept]).T
    curve = Curve(sizes[start:end], floors, ceilings, _errors(kept))
    known = [measurement.known for measurement in measured.found[start : end + 1]]
    beyond = estimates[end] if end < len(estimates) else None
    if beyond is None or not (beyond.runs and 0 < beyond.band[0] < mpmath.inf):
        return Usable(curve, known[: end - start], None, math.nan, False)
    is_capped = lost is not None or (bool(beyond.censored) and not beyond.is_short)
    return Usable(curve, known, float(mpmath.log(beyond.band[0])), sizes[end], is_capped)


def _errors(estimates: Sequence[Estimate]) -> Floats:
    """A few runs may lie close together by chance, so their spread may fall only slowly."""
    errors, spread = [], 0.0
    for estimate in estimates:
        root = math.sqrt(max(estimate.runs, 1))
        own = float(estimate.error / estimate.band[0]) * root
        spread = max(own, 0.75 * spread) if 0 < estimate.runs < 30 else own
        errors.append(min(spread / root, 1e3))
    return np.array(errors)


def _lost_tail(estimates: Sequence[Estimate]) -> int | None:
    """The first place whose value is below that of one where a few long runs made the mean."""
    heavy = None
    for place, one in enumerate(estimates):
        if heavy is not None and one.runs and one.value < heavy / 2:
            return place
        if one.runs and 0 < _HEAVY_SPREAD * one.value < one.error * math.sqrt(one.runs):
            heavy = one.value
    return None


def _is_infinite(estimate: Estimate) -> bool:
    return bool(estimate.band[0] == mpmath.inf)


def _is_nothing(estimate: Estimate) -> bool:
    return bool(estimate.band[1] <= 0 and not estimate.runs)


def _with_open_sign(estimate: Estimate) -> Estimate:
    """The logarithm of a value that noise may have carried across zero has no standard error."""
    low, high = estimate.presumed
    if not (low < 0 < high and abs(estimate.value) < _CLEAR_OF_ZERO * estimate.error):
        return estimate
    return dataclasses.replace(estimate, band=(0, max(-low, high)), error=0.0)
