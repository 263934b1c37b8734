"""One run at a time, in numpy."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.peers.operators import (
    LAM,
    MU,
    TEMPERATURE,
    asymmetric,
    mutated,
    one_flip,
    particle,
    pulled,
    reinforced,
    rng,
    uniform_bits,
)

Operator = Callable[[Any], Any]


def climb(vary: Operator, f: Operator, n: int, temperature: float = 0) -> None:
    value = f(x := uniform_bits(n))
    while value < n:
        loss = value - f(y := vary(x))
        if loss <= 0 or (temperature and loss < temperature * rng.standard_exponential()):
            x, value = y, value - loss


def _mu_plus_one(f: Operator, n: int) -> None:
    population = uniform_bits(MU, n)
    values, value = f(population), 0
    while value < n:
        value = f(y := mutated(population[rng.integers(MU)]))
        if value >= values[worst := values.argmin()]:
            population[worst], values[worst] = y, value


def _mu_plus_lambda(f: Operator, n: int) -> None:
    values = f(population := uniform_bits(MU, n))
    while values.max() < n:
        offspring = mutated(population[rng.integers(MU, size=LAM)])
        values = np.concatenate([f(offspring), values])
        kept = np.argsort(-values, kind="stable")[:MU]
        population, values = np.concatenate([offspring, population])[kept], values[kept]


def _mmas_star(f: Operator, n: int) -> None:
    tau, value = np.full(n, 0.5), -1
    while value < n:
        if (new := f(x := rng.random(n) < tau)) > value:
            best, value = x, new
        tau = reinforced(tau, best)


def _one_pso(f: Operator, n: int) -> None:
    velocity, value = np.zeros(n), -1
    while value < n:
        if (new := f(x := particle(velocity))) > value:
            best, value = x, new
        velocity = pulled(velocity, best, x)


PEERS: dict[str, Callable[[Operator, int], None]] = {
    "one-plus-one-ea": partial(climb, mutated),
    "rls": partial(climb, one_flip),
    "asymmetric-ea": partial(climb, asymmetric),
    "simulated-annealing": partial(climb, one_flip, temperature=TEMPERATURE),
    "mu-plus-one-ea": _mu_plus_one,
    "mu-plus-lambda-ea": _mu_plus_lambda,
    "mmas-star": _mmas_star,
    "one-pso": _one_pso,
}
