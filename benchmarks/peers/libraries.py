"""One run at a time, on libraries from PyPI."""

import random
from collections.abc import Callable
from typing import Any

import ioh
from deap import algorithms, base, creator, tools

from benchmarks.peers.loops import climb
from benchmarks.peers.operators import LAM, MU, mutated

_ON_LISTS: dict[str, Callable[[list[int]], int]] = {
    "onemax": sum,
    "leadingones": lambda x: [*x, 0].index(0),
}
creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.Fitness)


def _ioh_loop(problem: str, n: int) -> None:
    f = ioh.get_problem({"onemax": 1, "leadingones": 2}[problem], 1, n, ioh.ProblemClass.PBO)
    climb(mutated, lambda x: f(x.astype(int).tolist()), n)


def _deap_loop(problem: str, n: int) -> None:
    f, x = _ON_LISTS[problem], random.choices((0, 1), k=n)
    best = f(x)
    while best < n:
        (y,) = tools.mutFlipBit(x[:], 1 / n)
        if (value := f(y)) >= best:
            x, best = y, value


def _deap_plus(problem: str, n: int) -> None:
    toolbox = base.Toolbox()
    toolbox.register("clone", creator.Individual)  # the default, a deep copy, is far slower
    toolbox.register("mutate", tools.mutFlipBit, indpb=1 / n)

    def evaluated(individuals: list[Any]) -> list[Any]:
        for x in individuals:
            x.fitness.values = (_ON_LISTS[problem](x),)
        return individuals

    parents = evaluated([creator.Individual(random.choices((0, 1), k=n)) for _ in range(MU)])
    while parents[0].fitness.values[0] < n:
        offspring = evaluated(algorithms.varOr(parents, toolbox, LAM, cxpb=0, mutpb=1))
        parents = tools.selBest(offspring + parents, MU)


IOH = {"one-plus-one-ea": _ioh_loop}
DEAP = {"one-plus-one-ea": _deap_loop, "mu-plus-lambda-ea": _deap_plus}
