"""All runs at once, in numpy: each is a row, which leaves when it is solved."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.peers.loops import Operator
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

State = tuple[Any, ...]
"""The points, their values, and whatever else the algorithm keeps."""


def _run(
    step: Callable[..., State],
    f: Operator,
    n: int,
    runs: int,
    mu: int = 0,
    memory: float | None = None,
) -> None:
    points = uniform_bits(runs, mu, n) if mu else uniform_bits(runs, n)
    state: State = points, f(points), *([] if memory is None else [np.full((runs, n), memory)])
    while len(state[0]):
        state = step(f, *state)
        if not (unsolved := (state[1].max(axis=1) if mu else state[1]) < n).all():
            state = tuple(part[unsolved] for part in state)


def _take(x: Any, values: Any, y: Any, new: Any, taken: Any) -> State:
    x[taken], values[taken] = y[taken], new[taken]
    return x, values


def _climb(vary: Operator, f: Operator, x: Any, values: Any, temperature: float = 0) -> State:
    new = f(y := vary(x))
    slack = temperature * rng.standard_exponential(len(x)) if temperature else 0
    return _take(x, values, y, new, new + slack >= values)


def _mu_plus_one(f: Operator, population: Any, values: Any) -> State:
    rows, worst = np.arange(len(values)), values.argmin(axis=1)
    new = f(y := mutated(population[rows, rng.integers(MU, size=len(rows))]))
    taken = rows[new >= values[rows, worst]]
    population[taken, worst[taken]], values[taken, worst[taken]] = y[taken], new[taken]
    return population, values


def _mu_plus_lambda(f: Operator, population: Any, values: Any) -> State:
    rows = np.arange(len(values))[:, None]
    offspring = mutated(population[rows, rng.integers(MU, size=(len(rows), LAM))])
    values = np.concatenate([f(offspring), values], axis=1)
    kept = np.argsort(-values, kind="stable")[:, :MU]
    return np.concatenate([offspring, population], axis=1)[rows, kept], values[rows, kept]


def _mmas_star(f: Operator, best: Any, values: Any, tau: Any) -> State:
    tau = reinforced(tau, best)
    new = f(x := rng.random(tau.shape) < tau)
    return *_take(best, values, x, new, new > values), tau


def _one_pso(f: Operator, best: Any, values: Any, velocity: Any) -> State:
    new = f(x := particle(velocity))
    return *_take(best, values, x, new, new > values), pulled(velocity, best, x)


PEERS: dict[str, Callable[[Operator, int, int], None]] = {
    "one-plus-one-ea": partial(_run, partial(_climb, mutated)),
    "rls": partial(_run, partial(_climb, one_flip)),
    "asymmetric-ea": partial(_run, partial(_climb, asymmetric)),
    "simulated-annealing": partial(_run, partial(_climb, one_flip, temperature=TEMPERATURE)),
    "mu-plus-one-ea": partial(_run, _mu_plus_one, mu=MU),
    "mu-plus-lambda-ea": partial(_run, _mu_plus_lambda, mu=MU),
    "mmas-star": partial(_run, _mmas_star, memory=0.5),
    "one-pso": partial(_run, _one_pso, memory=0.0),
}
