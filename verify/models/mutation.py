"""What mutation does to the number of ones."""

from typing import Any

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from verify.engine.interfaces import Floats


def log_binomials(n: int, k: Any) -> Floats:
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))


def ones_after_mutation(bits: int, ones: int, down: float, up: float | None = None) -> Floats:
    """The law of the number of ones among `bits` bits, of which `ones` were set.

    A one flips with chance `down`, and a zero with chance `up`, which by default is the same.
    """
    return np.convolve(_flips(ones, down)[::-1], _flips(bits - ones, down if up is None else up))


def _flips(size: int, rate: float) -> Floats:
    """The binomial law. scipy.stats would spend most of its time on checking the arguments."""
    k = np.arange(size + 1)
    return np.asarray(np.exp(log_binomials(size, k) + xlogy(k, rate) + xlog1py(size - k, -rate)))
