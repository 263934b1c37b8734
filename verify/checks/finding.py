"""What the check of one statement finds, and the pieces that the checks share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import sympy

from bounds.domains import Point, Sweep
from bounds.evaluation import evaluate
from bounds.printing import text
from verify.checks.estimate import Estimate
from verify.numbers import shown, storable
from verify.results import Evidence, FittedModel, Row, Series, Verdict

RESOLUTION = 0.1
"""Data are consistent with a tight bound once they exclude an excess of this share of it."""


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    evidence: Evidence
    summary: str
    series: list[Series] = field(default_factory=list)
    assumptions: tuple[str, ...] = ()
    fits: list[FittedModel] = field(default_factory=list)
    where: Point = field(default_factory=dict)
    """The setting that decided it, if a single one did."""
    wants_more_runs: bool = False


@dataclass(frozen=True)
class Path:
    """The points of a sweep, for one draw."""

    sweep: Sweep
    points: Sequence[Point]

    @cached_property
    def sizes(self) -> list[float]:
        return [float(evaluate(self.sweep.size, point)) for point in self.points]

    @property
    def title(self) -> str:
        """What stays fixed along it."""
        drawn = {k: value for k, value in self.points[0].items() if k not in self.sweep.names}
        return listed({**self.sweep.fixed, **drawn})

    @property
    def span(self) -> str:
        size, sizes = text(self.sweep.size), self.sizes
        span = f"{size} = {shown(sizes[0])} to {shown(sizes[-1])}"
        return f"{span} ({self.title})" if self.title else span


def written(point: Point) -> dict[str, str]:
    """Values in the form that `--set` reads back."""
    return {name: _written(value) for name, value in point.items()}


def listed(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in written(point).items())


def row(point: Point, x: Any, measured: Estimate, bound: Any, violated: bool = False) -> Row:
    numbers = map(storable, (x, measured.value, *measured.presumed, bound))
    x, value, low, high, bound = numbers
    return Row(
        written(point), x, value, low, high, bound, None, measured.runs, measured.censored, violated
    )


def described(estimate: Estimate, digits: int = 6) -> str:
    low, high = estimate.presumed
    if estimate.complement and shown(estimate.value, digits) == "1":
        return f"1 - {shown(estimate.complement)}"
    if not estimate.runs:
        return shown(estimate.value, digits)
    runs = f"{estimate.runs:,} runs" + f", {estimate.censored:,} cut off" * bool(estimate.censored)
    return f"{shown(estimate.value)} (from {shown(low)} to {shown(high)}; {runs})"


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, sympy.Rational) and value.p != 1 and 10**12 % value.q == 0 < value.q - 1:
        decimal = repr(float(value))
        return decimal if sympy.Rational(decimal) == value else str(value)
    return text(value) if isinstance(value, sympy.Basic | int | float) else str(value)
