"""Where exact values lead, from their last three."""

from collections.abc import Sequence
from typing import Any

import mpmath
import numpy as np

_POWERS = np.geomspace(0.5, 256, 181)
"""Of the rate, to extrapolate with."""


def other_limit(
    gaps: Sequence[Any], rates: Sequence[Any], signs: Sequence[int], noise: Any, doubt: float = 0.5
) -> Any:
    """Where three distances lead, if that is clearly beyond zero on a side among `signs`.

    They are continued by the power of the falling `rates` that fits them. The way that this leaves
    may be off by the share `doubt`. Beyond the rate's square, it may be far too long.
    """
    first, middle, last = gaps
    left, slow = 0, False
    if not (all(map(mpmath.isfinite, gaps)) and rates[0] > rates[1] > rates[2] > 0):
        return None
    if abs(last - middle) > noise:
        if (middle - first) * (last - middle) <= 0:
            return None
        slowing = (last - middle) / (middle - first)

        def misfit(power: float) -> Any:
            a, b, c = (rate**power for rate in rates)
            return abs(mpmath.log((b - c) / (a - b) / slowing))

        power = min(_POWERS.tolist(), key=misfit)
        left, slow = (last - middle) / ((rates[1] / rates[2]) ** power - 1), power <= 2
    ends = [last + left * share for share in (slow * (1 - doubt), 1 + doubt)]
    wrong = any(min(sign * end for end in ends) > noise for sign in signs)
    return last + left if wrong else None
