"""Fitness functions and operators in numpy, for one point or for an array of them."""

from typing import Any

import numpy as np

MU, LAM, RHO, TEMPERATURE = 10, 10, 0.1, 0.05
rng = np.random.default_rng(0)


def onemax(x: Any) -> Any:
    return np.count_nonzero(x) if x.ndim == 1 else x.sum(axis=-1, dtype=np.int16)


def leadingones(x: Any) -> Any:
    first_zero = x.argmin(axis=-1)
    return first_zero + x.shape[-1] * (x[..., 0] & (first_zero == 0))


def uniform_bits(*shape: int) -> Any:
    return rng.random(shape) < 0.5


def mutated(x: Any) -> Any:
    return x ^ (rng.random(x.shape) < 1 / x.shape[-1])


def asymmetric(x: Any) -> Any:
    ones = np.asarray(onemax(x))[..., None]
    return x ^ (rng.random(x.shape) * np.where(x, ones, x.shape[-1] - ones) < 0.5)


def one_flip(x: Any) -> Any:
    y = x.copy()
    if x.ndim == 1:
        y[rng.integers(len(x))] ^= True
    else:
        y[np.arange(len(x)), rng.integers(x.shape[1], size=len(x))] ^= True
    return y


def reinforced(tau: Any, best: Any) -> Any:
    n = best.shape[-1]
    return np.clip((1 - RHO) * tau + RHO * best, 1 / n, 1 - 1 / n)


def particle(velocity: Any) -> Any:
    return rng.random(velocity.shape) * (1 + np.exp(-velocity)) < 1


def pulled(velocity: Any, best: Any, x: Any) -> Any:
    limit = np.log(x.shape[-1] - 1)
    return np.clip(velocity + 2 * rng.random(x.shape) * (best * 1.0 - x), -limit, limit)
