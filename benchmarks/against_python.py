"""Against the Python peers, in whole runs a second."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.measuring import least_time, our_rate, print_table, rate
from benchmarks.peers import libraries, lockstep, loops, operators

CASES = [("onemax", 20), ("onemax", 100), ("onemax", 1000), ("leadingones", 100)]
CELLS_AT_ONCE = 20_000
"""Runs times n for the vectorised peer: enough to hide numpy's overhead, and within the cache."""

PARAMETERS: dict[str, dict[str, Any]] = {
    "simulated-annealing": {"temperature": operators.TEMPERATURE},
    "mu-plus-one-ea": {"mu": operators.MU},
    "mu-plus-lambda-ea": {"mu": operators.MU, "lam": operators.LAM},
    "mmas-star": {"rho": operators.RHO},
}


def _looped(run: Callable[..., None] | None, problem: Any, n: int) -> float | None:
    if run is None:
        return None
    return rate(lambda runs: [run(problem, n) for _ in range(runs)], 0.2, warm=False)


def _rows() -> Iterator[list[Any]]:
    for algorithm, loop in loops.PEERS.items():
        for problem, n in CASES:
            f, runs = getattr(operators, problem), CELLS_AT_ONCE // n
            theirs = [
                _looped(loop, f, n),
                runs / least_time(partial(lockstep.PEERS[algorithm], f, n, runs)),
                _looped(libraries.IOH.get(algorithm), problem, n),
                _looped(libraries.DEAP.get(algorithm), problem, n),
            ]
            ours = our_rate(algorithm, problem, n, **PARAMETERS.get(algorithm, {}))
            yield [algorithm, problem, f"{n:,}", *(ours / peer if peer else "" for peer in theirs)]


def main() -> None:
    header = ["Algorithm", "Problem", "n", "numpy loop", "numpy over all runs", "ioh", "DEAP"]
    print_table("Times as fast as the Python peers", header, _rows())
