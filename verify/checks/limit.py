"""The check of statements with an o(1): the distance from the limit must shrink."""

from collections.abc import Sequence
from typing import Any

import mpmath
import numpy as np
import sympy

from bounds.errors import UsageError
from bounds.evaluation import evaluate
from bounds.printing import text
from bounds.statements import Limit
from verify.checks.bench import Bench
from verify.checks.constants import Measurement
from verify.checks.estimate import TAIL_ASSUMPTION
from verify.checks.finding import RESOLUTION, Finding, Path, described, row
from verify.checks.inequality import ROUNDING
from verify.checks.order import LOOKS, combined, measure
from verify.numbers import shown
from verify.results import Series, Verdict, weakest
from verify.stats.growth import LOWER_ORDER_SHARE

_POWERS = np.geomspace(0.5, 256, 181)
"""Of the rate, to extrapolate with."""


def judge(statement: Limit, paths: Sequence[Path], bench: Bench, alpha: float) -> Finding:
    findings = []
    for path in paths:
        for look in LOOKS:
            share = alpha / len(paths) / len(LOOKS)
            finding = _on_path(
                statement, path, measure(statement.quantity, path, bench.larger(look), share)
            )
            if not finding.wants_more_runs:
                break
        findings.append(finding)
    return combined(findings)


def _on_path(statement: Limit, path: Path, found: Sequence[Measurement]) -> Finding:
    rate = statement.rate or 1 / sympy.log(path.sweep.size)
    rates = [evaluate(rate, known) for known, _ in found]
    limits = [evaluate(statement.value, known) for known, _ in found]
    if not all(map(mpmath.isfinite, limits)):
        raise UsageError("a limit must be finite: state growth with is_Omega")
    gaps = [
        [end - limit for end in m.estimate.presumed] for m, limit in zip(found, limits, strict=True)
    ]
    # What the early distances leave for the last one, if they shrink at the rate.
    early = range(max(2, len(found) // 3))
    shrunk = [rates[-1] / rates[i] / (1 - LOWER_ORDER_SHARE) for i in early]
    most_allowed = max(max(map(abs, gaps[i])) * shrunk[i] for i in early)
    # Values that have crossed the limit gain nothing from their distance on the other side.
    side = 1 if gaps[-1][1] > -gaps[-1][0] else -1
    closing = [min(side * gap for gap in gaps[i]) * shrunk[i] for i in early if shrunk[i] < 1]
    least_allowed = max(filter(mpmath.isfinite, closing), default=0)
    signs = {"<=": [1], ">=": [-1], "=": [1, -1]}[statement.relation]
    misses = [max(min(sign * gap for gap in ends) for sign in signs) for ends in gaps]
    least = misses[-1]
    most = max(sign * gap for gap in gaps[-1] for sign in signs)

    last = found[-1].estimate
    scale = abs(limits[-1]) or 1
    # A miss that the sample is sure of is within the resolution only if it has been seen to shrink.
    shrinks = least <= max(0, *misses) / 2
    resolved = RESOLUTION * scale if last.runs and shrinks else 0
    exact = all(low == high for low, high in gaps[-3:])
    heading = _other_limit(gaps[-3:], rates[-3:], signs, ROUNDING * scale) if exact else None
    summary = f"For {path.span}, {text(statement.quantity)} goes from "
    summary += f"{shown(found[0].estimate.value)} to {described(last)}"
    if least > most_allowed + ROUNDING * scale or least == mpmath.inf:
        verdict = Verdict.VIOLATED
        summary += f", which is too far from {text(statement.value)} for an o(1)."
    elif heading is not None:
        verdict = Verdict.INCONCLUSIVE
        summary += f", and seems to head for {shown(limits[-1] + heading)}, not for "
        summary += f"{text(statement.value)}. A wider range of sizes would settle it."
    elif most <= max(least_allowed, resolved, ROUNDING * scale):
        verdict = Verdict.CONSISTENT
        summary += f", in line with the limit {text(statement.value)}. The data exclude a limit "
        summary += f"that is wrong by more than {shown(max(most, 0) + most_allowed, 2)}."
    else:
        verdict = Verdict.INCONCLUSIVE
        summary += f". A wider range of sizes{', or more runs,' * bool(last.runs)} would settle it."
    estimates = [measurement.estimate for measurement in found]
    rows = [row(*parts) for parts in zip(path.points, path.sizes, estimates, limits, strict=True)]
    labels = text(path.sweep.size), text(statement.quantity), statement.right_side(text)
    assumptions = [f"The o(1) shrinks like {text(rate)} or faster, up to a factor 2."]
    assumptions += [TAIL_ASSUMPTION] * (last.sure != last.presumed)
    evidence = weakest(estimate.evidence for estimate in estimates)
    series = Series(path.title, *labels, statement.relation, rows)
    more = verdict == Verdict.INCONCLUSIVE and last.runs > 0
    return Finding(verdict, evidence, summary, [series], tuple(assumptions), wants_more_runs=more)


def _other_limit(gaps: Any, rates: Any, signs: Sequence[int], noise: Any) -> Any:
    """Where three exact distances from the claimed limit lead, if that is clearly not to zero.

    They are continued by the power of the rate that fits them. The way that is left may be off by
    half, as in an order's lower terms. Beyond the rate's square, it may be far too long.
    """
    first, middle, last = (low for low, _ in gaps)
    left, slow = 0, False
    if not (
        all(map(mpmath.isfinite, (first, middle, last))) and rates[0] > rates[1] > rates[2] > 0
    ):
        return None
    if abs(last - middle) > noise:
        if (middle - first) * (last - middle) <= 0:
            return None
        slowing = (last - middle) / (middle - first)

        def misfit(power: float) -> Any:
            a, b, c = (rate**power for rate in rates)
            return abs(mpmath.log((b - c) / (a - b) / slowing))

        power = min(_POWERS.tolist(), key=misfit)
        left, slow = (last - middle) / ((rates[1] / rates[2]) ** power - 1), power <= 2
    ends = [
        last + left * share for share in (slow * (1 - LOWER_ORDER_SHARE), 1 + LOWER_ORDER_SHARE)
    ]
    wrong = any(min(sign * end for end in ends) > noise for sign in signs)
    return last + left if wrong else None
