"""Exact chains of small populations, whose individuals are known only by their kind.

A kind is a number of ones, or a whole point. Times are in generations.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from typing import Any, TypeVar

import numpy as np
from scipy.stats import binom

from verify.chains.chain import Chain, NoChain, assemble
from verify.engine.interfaces import Floats
from verify.models.mutation import ones_after_mutation

State = TypeVar("State", bound=Hashable)
Multiset = tuple[int, ...]
Survival = Callable[[Multiset, Multiset, Sequence[float]], list[Multiset]]
"""From parents, offspring and each kind's fitness, the equally likely next populations."""

MAX_STATES = 3000
MAX_DRAWN = 8
MAX_N = 140
"""Up to here, n^-n is a float."""


def explored(
    start: Mapping[State | None, float],
    moves: Callable[[State], Iterable[tuple[State | None, float]]],
    rank: Callable[[State], float] = lambda state: 0,
) -> Chain:
    """The chain of the states that `moves` reaches. None is the goal; chances are logarithms.

    A `rank` that no move lowers lets the chain be solved level by level.
    """
    states: list[Any] = list(dict.fromkeys([None, *start]))
    numbers = {state: number for number, state in enumerate(states)}
    sources, destinations, log_chances = [], [], []
    for source, state in enumerate(states):
        for other, log_chance in moves(state) if source else ():
            if numbers.setdefault(other, len(states)) == len(states):
                states.append(other)
            sources.append(source)
            destinations.append(numbers[other])
            log_chances.append(log_chance)
        check_states(len(states))
    matrix = np.full((len(states), len(states)), -np.inf)
    np.logaddexp.at(matrix, (np.array(sources, int), np.array(destinations, int)), log_chances)
    ranks = np.array([math.inf, *map(rank, states[1:])])
    log_start = np.array([start.get(state, -math.inf) for state in states])
    everywhere = np.broadcast_to(np.arange(len(states)), matrix.shape)
    return assemble(ranks, np.isinf(ranks), log_start, everywhere, matrix, strict=False)


def check_states(count: int) -> None:
    if count > MAX_STATES:
        raise NoChain(f"a population's chain passes the limit of {MAX_STATES:,} states")


@dataclass(frozen=True)
class Kinds:
    values: Sequence[float]
    uniform: Floats
    """The law of a uniform point's kind."""
    mutation: Floats
    """Row i is the law of the kind of a mutant of kind i, at rate 1/n."""

    @classmethod
    def by_ones(cls, values: Sequence[float]) -> "Kinds":
        n = len(values) - 1
        if n > MAX_N:
            raise NoChain(f"a population's chain needs n <= {MAX_N}")
        mutation = np.array([ones_after_mutation(n, ones, 1 / n) for ones in range(n + 1)])
        return cls(values, binom.pmf(np.arange(n + 1), n, 0.5), mutation)

    @classmethod
    def by_point(cls, values: Sequence[float]) -> "Kinds":
        points, n = range(len(values)), len(values).bit_length() - 1
        flips = np.array([[(x ^ y).bit_count() for y in points] for x in points])
        return cls(
            values, np.full(len(values), 0.5**n), (1 / n) ** flips * (1 - 1 / n) ** (n - flips)
        )


def plus_selection(
    parents: Multiset, offspring: Multiset, values: Sequence[float]
) -> list[Multiset]:
    """The best survive, offspring before parents among equals."""
    pool = [((values[kind], False), kind) for kind in parents]
    pool += [((values[kind], True), kind) for kind in offspring]
    border = sorted(pool)[len(offspring)][0]
    safe = [kind for key, kind in pool if key > border]
    tied = [kind for key, kind in pool if key == border]
    return [(*safe, *chosen) for chosen in combinations(tied, len(parents) - len(safe))]


def fitness_diversity(
    parents: Multiset, offspring: Multiset, values: Sequence[float]
) -> list[Multiset]:
    equals = [i for i, kind in enumerate(parents) if values[kind] == values[offspring[0]]]
    replaced = [(*parents[:i], *offspring, *parents[i + 1 :]) for i in equals]
    return replaced or plus_selection(parents, offspring, values)


def population_chain(
    kinds: Kinds, survival: Survival, first: int | Multiset, lam: int = 1
) -> Chain:
    """The time to an optimum, from the population `first` or a uniform one of that size."""
    values, best = kinds.values, max(kinds.values)

    def outcomes(law: Floats, count: int) -> Iterator[tuple[Multiset | None, float]]:
        with np.errstate(divide="ignore"):
            logs = np.log(law).tolist()
        for drawn, log_orders in _multisets(len(values), count):
            solved = any(values[kind] == best for kind in drawn)
            yield None if solved else drawn, log_orders + sum(logs[kind] for kind in drawn)

    def moves(parents: Multiset) -> Iterator[tuple[Multiset | None, float]]:
        for offspring, log_chance in outcomes(kinds.mutation[list(parents)].mean(axis=0), lam):
            if offspring is None:
                yield None, log_chance
                continue
            populations = survival(parents, offspring, values)
            for population in populations:
                yield tuple(sorted(population)), log_chance - math.log(len(populations))

    start = merged(outcomes(kinds.uniform, first) if isinstance(first, int) else [(first, 0.0)])
    return explored(start, moves, lambda parents: sum(values[kind] for kind in parents))


def merged(outcomes: Iterable[tuple[State, float]]) -> dict[State, float]:
    """The logarithm of the total chance of each state."""
    totals: dict[State, float] = {}
    for state, log_chance in outcomes:
        totals[state] = float(np.logaddexp(totals.get(state, -math.inf), log_chance))
    return totals


@lru_cache(maxsize=8)
def _multisets(kinds: int, count: int) -> list[tuple[Multiset, float]]:
    """Each multiset, with the logarithm of the number of its orderings."""
    if count > MAX_DRAWN:
        raise NoChain(f"a population's chain needs mu and lam of at most {MAX_DRAWN}")
    check_states(math.comb(kinds + count - 1, count))
    return [
        (drawn, math.lgamma(count + 1) - sum(math.lgamma(i + 1) for i in Counter(drawn).values()))
        for drawn in combinations_with_replacement(range(kinds), count)
    ]
