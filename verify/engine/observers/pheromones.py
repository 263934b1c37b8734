"""Observers of an ant system's pheromones. A bit's pheromone is its chance to be set to 1."""

from typing import Any, NamedTuple

import numpy as np

from verify.engine.compiled import inline
from verify.engine.declarations import Landscape, Observer
from verify.engine.interfaces import Bits, Floats, Integers, Search, observer_kernel
from verify.engine.observers.improvements import is_improved, leading_ones, pheromone, unread
from verify.engine.parameters import Parameter, one_of, real, whole
from verify.engine.points import finish


@observer_kernel
class OneBit(NamedTuple):
    readings: Floats
    position: int
    generation: int
    essential: bool

    def queried(self, x: Bits, value: float, search: Search) -> None:
        if search.run.generations == self.generation:
            self.readings[search.run.row, 1] = x[self.position]

    def stepped(self, algorithm: Any, search: Search) -> None:
        run = search.run
        if run.generations == self.generation:
            self.readings[run.row, 2] = pheromone(algorithm, self.position)
            finish(run)
        elif run.generations == self.generation - 1 and not run.done:
            beyond = self.position - leading_ones(algorithm, 0)
            if beyond == 0 if self.essential else beyond > 0:
                self.readings[run.row, 0] = pheromone(algorithm, self.position)
            else:
                finish(run)


@observer_kernel
class FreezingTime(NamedTuple):
    readings: Floats
    best: Bits
    updates: Floats
    """How many the present best-so-far solution has had."""

    def stepped(self, algorithm: Any, search: Search) -> None:
        run, x = search.run, algorithm.points.bits[0]
        kept = run.generations > 0
        for i in range(len(x)):
            kept &= x[i] == self.best[i]
            self.best[i] = x[i]
        self.updates[0] = self.updates[0] + 1.0 if kept else 1.0
        if algorithm.trail.size[0] > 0:
            self.readings[run.row, 0] = max(self.readings[run.row, 0], self.updates[0] + 1.0)


@observer_kernel
class MProcess(NamedTuple):
    """Until it first falls to 1/n, the pheromone without a lower border is the real one."""

    readings: Floats
    last_read: int
    unbounded: Floats
    counts: Integers
    """The leading ones, and the exchanges so far."""

    def stepped(self, algorithm: Any, search: Search) -> None:
        run, trail, last = search.run, algorithm.trail, len(search.mask) - 1
        if run.generations == 0:
            self.unbounded[0], self.readings[run.row, 1] = 0.5, last + 1
            self.readings[run.row, 2] = 0.0
        if is_improved(self.counts, algorithm, search):
            self.readings[run.row, 2] = self.counts[1]
            if self.counts[1] <= self.last_read:
                self.readings[run.row, 0] = self.unbounded[0]
            if self.unbounded[0] <= trail.border:
                self.readings[run.row, 1] = self.counts[1]
            if self.unbounded[0] <= trail.border or self.counts[0] >= last:
                finish(run)
        actual = pheromone(algorithm, last)
        if actual > trail.border:
            self.unbounded[0] = actual
        elif self.unbounded[0] > _NEGLIGIBLE:
            self.unbounded[0] *= trail.persistence


_NEGLIGIBLE = 1e-200
"""Arithmetic slows down on numbers that are about to underflow."""


@observer_kernel
class Recovery(NamedTuple):
    readings: Floats
    level: float
    since: Floats

    def stepped(self, algorithm: Any, search: Search) -> None:
        run, now = search.run, pheromone(algorithm, 0)
        if run.generations == 0:
            self.since[0] = -1.0
        if self.since[0] < 0 and now <= max(self.level, algorithm.trail.border):
            self.since[0] = run.generations
        if self.since[0] >= 0 and now >= 0.5:
            self.readings[run.row, 0] = run.generations - self.since[0]
            finish(run)


@observer_kernel
class ManyOnes(NamedTuple):
    readings: Floats
    cap: int
    by_zeros: Floats
    """Scratch space: the chance of each number of zeros that leaves enough ones."""

    def stepped(self, algorithm: Any, search: Search) -> None:
        run, ones = search.run, 0
        for bit in algorithm.points.bits[0]:
            ones += int(bit != 0)
        if ones > self.cap:
            finish(run)
        else:
            chance = _chance_of_few_zeros(algorithm, self.by_zeros)
            if not chance <= self.readings[run.row, 0]:
                self.readings[run.row, 0] = chance


@inline
def _chance_of_few_zeros(algorithm: Any, by_zeros: Floats) -> float:
    by_zeros[:] = 0.0
    by_zeros[0] = 1.0
    for position in range(algorithm.trail.n):
        one = pheromone(algorithm, position)
        for zeros in range(len(by_zeros) - 1, 0, -1):
            by_zeros[zeros] = by_zeros[zeros] * one + by_zeros[zeros - 1] * (1.0 - one)
        by_zeros[0] *= one
    return min(float(by_zeros.sum()), 1.0)


def _one_bit(runs: int, landscape: Landscape, bit: int, generation: int, state: str) -> OneBit:
    return OneBit(unread(runs, 3), bit - 1, generation, state == "essential")


def _freezing_time(runs: int, landscape: Landscape) -> FreezingTime:
    return FreezingTime(np.ones((runs, 1)), np.zeros(landscape.n, np.uint8), np.zeros(1))


def _m_process(runs: int, landscape: Landscape, exchanges: int) -> MProcess:
    return MProcess(unread(runs, 3), exchanges, np.zeros(1), np.zeros(2, np.int64))


def _recovery(runs: int, landscape: Landscape, level: float) -> Recovery:
    return Recovery(unread(runs, 1), level, np.zeros(1))


def _many_ones(runs: int, landscape: Landscape, ones: int, cap: int) -> ManyOnes:
    return ManyOnes(unread(runs, 1), cap, np.zeros(landscape.n - ones + 1))


OBSERVERS = [
    Observer(
        "pheromone",
        "For one bit in one generation: its pheromone before, the value that the ant gives it, "
        "and its pheromone after. Runs count only if the bit starts the generation in `state`.",
        _one_bit,
        [
            Parameter("bit", whole(1, lambda n: n), lambda n: n, "which bit, from 1; n"),
            Parameter("generation", whole(1, 2**53), 1, "which generation; 1"),
            Parameter(
                "state",
                one_of("random", "essential"),
                "random",
                "random for a bit after the best-so-far solution's first zero, essential for "
                "that zero; random",
            ),
        ],
        needs="trail",
    ),
    Observer(
        "freezing-time",
        "The most updates that any best-so-far solution was seen to need before all pheromones "
        "reach their borders.",
        _freezing_time,
        needs="trail",
    ),
    Observer(
        "m-process",
        "The last bit's pheromone, without its lower border, at each improvement of the leading "
        "ones: its value at improvement number `exchanges`; the first improvement at which it is "
        "at most 1/n, or n for none; and the improvements seen. It stops at that first one, or "
        "when the bit leaves the random state.",
        _m_process,
        [Parameter("exchanges", whole(0, 2**53), 1, "the improvement at which to read it; 1")],
        needs="trail",
    ),
    Observer(
        "pheromone-recovery",
        "The generations that the first bit's pheromone takes to reach 1/2, from the first time "
        "that it is at most `level` or at its lower border.",
        _recovery,
        [Parameter("level", real(0, 0.5), 0, "where the clock starts; the lower border")],
        needs="trail",
    ),
    Observer(
        "chance-of-ones",
        "The highest chance, over all generations, that the next ant has at least `ones` ones. "
        "The run ends once the best-so-far solution has more than `cap` ones.",
        _many_ones,
        [
            Parameter("ones", whole(0, lambda n: n), lambda n: n, "the least number of ones; n"),
            Parameter("cap", whole(0, lambda n: n), lambda n: n, "the most ones to go on with; n"),
        ],
        needs="trail",
    ),
]
