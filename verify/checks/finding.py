"""What the check of one statement finds, and the pieces that the checks share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import sympy

from bounds.domains import Point, Sweep
from bounds.printing import text
from verify.checks.estimate import Estimate
from verify.numbers import shown, storable
from verify.results import Evidence, FittedModel, Row, Series, Verdict, weakest, worst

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
    is_too_costly: bool = False
    """Whether it is open because the work for its setting ran out."""
    work: float = 0.0
    margin: Any = None
    """Of an inequality: the share of the bound by which it is met, with its standard error."""


@dataclass(frozen=True)
class Path:
    """The points of a sweep, for one draw."""

    sweep: Sweep
    points: Sequence[Point]
    formulas: Mapping[str, Any] = field(default_factory=dict)
    """The other symbols that are numbers, or formulas in the swept one."""
    point_near: Callable[[float], tuple[float, Point] | None] = lambda size: None
    """A further size that meets the preconditions, and its point."""
    declared_end: float = 0.0
    reach: float = 0.0
    blind_reach: float = 0.0
    """The largest size to go on to: where work is counted, and where it cannot be."""
    is_default: bool = False
    """Whether nobody chose its sizes, so that they may be far too large."""

    def through(self, points: Sequence[Point]) -> "Path":
        return replace(self, points=points)

    @cached_property
    def sizes(self) -> list[float]:
        values = (float(point[self.sweep.symbol.name]) for point in self.points)
        return [value if self.sweep.size.is_Symbol else 1 / value for value in values]

    @property
    def title(self) -> str:
        """What stays fixed along it."""
        first = self.points[0].items()
        drawn = {k: self.formulas.get(k, value) for k, value in first if k not in self.sweep.names}
        return listed({**self.sweep.fixed, **drawn})

    @property
    def span(self) -> str:
        size, sizes = text(self.sweep.size), self.sizes
        span = f"{size} = {shown(sizes[0])} to {shown(sizes[-1])}"
        return f"{span} ({self.title})" if self.title else span


def combined(findings: Sequence[Finding]) -> Finding:
    """One finding from those on several paths or parts."""
    verdict = worst(finding.verdict for finding in findings)
    return Finding(
        verdict,
        weakest(finding.evidence for finding in findings),
        " ".join(finding.summary for finding in findings if finding.verdict == verdict),
        [series for finding in findings for series in finding.series],
        tuple(dict.fromkeys(a for finding in findings for a in finding.assumptions)),
        [fit for finding in findings for fit in finding.fits],
    )


def labelled(finding: Finding, where: str) -> Finding:
    """With `where` before the range of each fit that does not say it already."""
    fits = [
        fit if where in fit.where else replace(fit, where=f"{where}, {fit.where}".rstrip(", "))
        for fit in finding.fits
    ]
    return replace(finding, fits=fits)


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
    runs = f"{estimate.runs:,} runs" if estimate.runs > 1 else "1 run"
    if estimate.censored:
        runs += f", {estimate.censored:,} cut off"
    return f"{shown(estimate.value)} (from {shown(low)} to {shown(high)}; {runs})"


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, sympy.Rational) and value.p != 1 and 10**12 % value.q == 0 < value.q - 1:
        decimal = repr(float(value))
        return decimal if sympy.Rational(decimal) == value else str(value)
    return text(value) if isinstance(value, sympy.Basic | int | float) else str(value)
