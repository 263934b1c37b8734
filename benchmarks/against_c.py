"""Against a C program written for one experiment, named by the variable BASELINE.

It is called as `PROGRAM ALGORITHM PROBLEM N [RHO]` and prints its runs a second first.
"""

import os
import subprocess
from collections.abc import Iterator
from functools import cache
from typing import Any

from benchmarks.measuring import our_rate, print_table

EA = "one-plus-one-ea"
# Each case ends at the largest size where the C program finishes its first runs in seconds.
CASES = [
    (EA, "onemax", "step", None, (100, 1000, 10_000, 100_000)),
    (EA, "onemax", "auto", None, (100, 1000, 10_000, 100_000)),
    (EA, "leadingones", "auto", None, (100, 1000, 3000)),
    ("mmas-star", "onemax", "auto", 0.1, (100, 1000, 10_000)),
    ("mmas-star", "onemax", "auto", 0.01, (100, 1000, 10_000)),
    ("one-pso", "onemax", "auto", None, (100, 1000, 10_000)),
]


@cache
def _c_rate(*arguments: Any) -> float:
    command = [os.environ["BASELINE"], *(str(argument) for argument in arguments if argument)]
    return max(float(subprocess.check_output(command).split()[0]) for _ in range(2))


def _rows() -> Iterator[list[Any]]:
    for algorithm, problem, method, rho, sizes in CASES:
        options = {"rho": rho} if rho else {}
        for n in sizes:
            theirs = _c_rate(algorithm, problem, n, rho)
            ours = our_rate(algorithm, problem, n, method=method, **options)
            yield [algorithm, problem, method, rho or "", f"{n:,}", ours, ours / theirs]


def main() -> None:
    if not os.environ.get("BASELINE"):
        print("\nBASELINE names no C program, so that comparison is left out.")
        return
    header = ["Algorithm", "Problem", "Method", "rho", "n", "Runs/s", "Times C"]
    print_table("Against C", header, _rows())
