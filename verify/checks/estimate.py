"""What evidence says of a number, and what follows for a formula in several such numbers."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import mpmath
import sympy

from bounds.domains import Point
from bounds.errors import UsageError, abridged
from bounds.evaluation import substitute
from verify.results import Evidence, weakest

Range = tuple[Any, Any]
EVERYTHING = (-mpmath.inf, mpmath.inf)

_MONOTONE = (
    *(sympy.Add, sympy.Mul, sympy.Pow, sympy.Abs, sympy.Min, sympy.Max),
    *(sympy.exp, sympy.log, sympy.floor, sympy.ceiling),
)
"""In each argument, on either side of zero."""

TAIL_ASSUMPTION = (
    "Values further from the sample than the sample is wide are too rare to move the mean."
)


@dataclass(frozen=True)
class Estimate:
    value: Any
    """With censored runs taken at their budget."""
    sure: Range
    """A confidence interval that assumes nothing."""
    presumed: Range
    """One under TAIL_ASSUMPTION."""
    band: Range
    """Where the value would lie with nothing censored and no noise but `error`."""
    error: Any = 0.0
    """The standard error."""
    runs: int = 0
    censored: int = 0
    complement: Any = None
    """1 minus an exact probability, with digits that a subtraction would lose."""
    work: float = 0.0
    is_short: bool = False
    """Whether the limit on work cut a run off, or left some out."""

    @classmethod
    def exactly(cls, value: Any, absolute_error: float = 0.0) -> "Estimate":
        around = (max(value - absolute_error, 0), value + absolute_error)
        limits = around if absolute_error else (value, value)
        return cls(value, limits, limits, limits)

    def rounded(self, share: float) -> "Estimate":
        """With a band that is wider by this share of the value on each side."""
        slack = abs(self.value) * share if mpmath.isfinite(self.value) else 0
        return replace(self, band=(self.band[0] - slack, self.band[1] + slack))

    @property
    def evidence(self) -> Evidence:
        return Evidence.SAMPLED if self.runs else Evidence.EXACT


def evidence_of(estimates: Mapping[Any, Estimate]) -> Evidence:
    return weakest(estimate.evidence for estimate in estimates.values())


def propagate(formula: Any, point: Point, estimates: Mapping[Any, Estimate]) -> Estimate:
    """The estimate of `formula` from those of its terms."""
    parts = {term: estimate for term, estimate in estimates.items() if formula.has(term)}
    if formula in parts:
        return parts[formula]
    slots = [sympy.Dummy(real=True) for _ in parts]
    body = substitute(formula, {**point, **dict(zip(parts, slots, strict=True))})
    if missing := sorted(map(str, body.free_symbols - set(slots))):
        raise UsageError(f"{abridged(formula)} needs a value for {', '.join(missing)}")
    body = body.evalf(30)

    def extremes(ranges: Any) -> Range:
        return _enclosure(body, dict(zip(slots, ranges, strict=True)))

    def at(values: Any) -> Any:
        low, high = extremes((value, value) for value in values)
        return low if low == high else mpmath.nan

    each = list(parts.values())
    centre = [estimate.value for estimate in each]
    value, error = at(centre), mpmath.mpf(0)
    for i, estimate in enumerate(each):
        if estimate.error:  # summed, not added in squares: terms may come from the same runs
            nudged = at([*centre[:i], centre[i] + estimate.error / 1024, *centre[i + 1 :]])
            error += abs(nudged - value) * 1024
    return Estimate(
        value,
        sure=extremes(estimate.sure for estimate in each),
        presumed=extremes(estimate.presumed for estimate in each),
        band=extremes(estimate.band for estimate in each),
        error=error if mpmath.isfinite(error) else math.inf,
        runs=max((estimate.runs for estimate in each), default=0),
        censored=max((estimate.censored for estimate in each), default=0),
        work=max((estimate.work for estimate in each), default=0),
        is_short=any(estimate.is_short for estimate in each),
    )


def _enclosure(formula: Any, ranges: Mapping[Any, Range]) -> Range:
    """Interval arithmetic: limits on `formula` while each of its symbols stays in its range."""
    if formula in ranges:
        return mpmath.mpf(ranges[formula][0]), mpmath.mpf(ranges[formula][1])
    if formula.is_number:
        value = formula.evalf(30)
        return (mpmath.mpf(value),) * 2 if value.is_Number else EVERYTHING
    ends = [tuple(dict.fromkeys(_enclosure(part, ranges))) for part in formula.args]
    if not isinstance(formula, _MONOTONE) and any(len(end) > 1 for end in ends):
        raise UsageError(f"a term that has an interval cannot stand inside {formula.func}")
    if isinstance(formula, sympy.Pow | sympy.Abs) and ends[0][0] < 0 <= ends[0][-1]:
        ends[0] += (mpmath.mpf(0),)  # the turning point, or the pole
    corners = [_applied(formula.func, corner) for corner in itertools.product(*ends)]
    return EVERYTHING if any(map(mpmath.isnan, corners)) else (min(corners), max(corners))


def _applied(operation: Any, arguments: Sequence[Any]) -> Any:
    try:
        value = _compiled(operation, len(arguments))(*arguments)
    except ZeroDivisionError:
        return mpmath.nan
    return mpmath.nan if isinstance(value, mpmath.mpc | complex) else mpmath.mpf(value)


@cache
def _compiled(operation: Any, arity: int) -> Any:
    slots = [sympy.Dummy(real=True) for _ in range(arity)]
    return sympy.lambdify(slots, operation(*slots), "mpmath")
