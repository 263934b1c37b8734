"""The check of O, Omega and Theta along paths to infinity."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import mpmath
import numpy as np
import sympy

from bounds.errors import UsageError
from bounds.evaluation import evaluate, number, substitute
from bounds.printing import text
from bounds.statements import Order, Scale
from bounds.symbols import X, names_in
from verify.checks.bench import Bench
from verify.checks.constants import Measurement, fitted_model
from verify.checks.estimate import TAIL_ASSUMPTION, Estimate, propagate
from verify.checks.finding import Finding, Path, row
from verify.checks.proof import is_elementary, limit_at_infinity
from verify.numbers import shown, storable
from verify.results import Series, Verdict, weakest, worst
from verify.stats import growth

LOOKS = (1, 4, 16)
"""Multiples of the first sample. Each is taken only if the one before left the matter open."""
_CLEAR_OF_ZERO = 5
"""In standard errors."""


def judge(
    statement: Order, paths: Sequence[Path], bench: Bench, alpha: float, model: Any = None
) -> Finding:
    findings, measurements = [], []
    for path in paths:
        for look in LOOKS:
            share = alpha / len(paths) / len(LOOKS)
            found = measure(statement.measured, path, bench.larger(look), share / 2)
            finding = judge_measured(statement, path, found, share / 2)
            if not finding.wants_more_runs:
                break
        if not bench.subjects:
            finding = _by_limit(statement, path, finding)
        assumptions = *finding.assumptions, *_unswept(statement, paths)
        findings.append(dataclasses.replace(finding, assumptions=assumptions))
        measurements.append(found)
        if finding.verdict == Verdict.VIOLATED:
            break
    together = [measurement for found in measurements for measurement in found]
    pooled = with_fit(combined(findings), statement, together, model)
    several_terms = model is not None or number(statement.growth).is_Add
    if several_terms or len(findings) == 1 or all(fit.adequate for fit in pooled.fits):
        return pooled
    # A bound that is loose on some paths has no constant that they all share.
    parts = zip(findings, measurements, paths, strict=False)
    return combined(
        [with_fit(one, statement, found, None, path.title) for one, found, path in parts]
    )


def measure(formula: Any, path: Path, bench: Bench, alpha: float) -> list[Measurement]:
    if len(path.points) < growth.MIN_SIZES or path.sizes[0] < 2:
        raise UsageError(f"an asymptotic statement needs {growth.MIN_SIZES} sizes of 2 or more")
    found, repeats = [], bench.repeats_runs(path.points)
    for place, point in enumerate(path.points):
        known = bench.facts(point)
        # The test of a trend takes the noise at different points to be independent.
        own = bench.fresh(("point", place)) if repeats else bench
        estimates = own.estimates([formula], known, alpha / len(path.points))
        found.append(Measurement(known, propagate(formula, known, estimates)))
    return found


def judge_measured(
    statement: Order, path: Path, found: Sequence[Measurement], alpha: float, sharpen: bool = False
) -> Finding:
    """The verdict on one path, from the measurements of `statement.measured` at its points."""
    estimates = [_with_open_sign(measurement.estimate) for measurement in found]
    if statement.relation == "O" and statement.scale is Scale.PLAIN and estimates[-1].band[1] < 0:
        # An O bounds the absolute value.
        statement = dataclasses.replace(statement, quantity=-statement.quantity)
        estimates = [propagate(-X, {}, {X: estimate}) for estimate in estimates]
    orders = [evaluate(statement.growth, measurement.known) for measurement in found]
    if min(orders) <= 0:
        raise UsageError(f"{text(statement.growth)} must be positive for {path.span}")
    rival = path.sweep.resolution
    sides = {"O": [1], "Omega": [-1], "Theta": [1, -1]}[statement.relation]
    ratios = [
        (e.band[0] / order, e.band[1] / order) for e, order in zip(estimates, orders, strict=True)
    ]
    floors, ceilings = np.array([[_log(end) for end in ends] for ends in ratios]).T
    trend = growth.trend(
        np.array(path.sizes),
        floors,
        ceilings,
        np.array([float(e.error / e.band[0]) if e.band[0] > 0 else 0.0 for e in estimates]),
        np.array([_log(evaluate(rival, measurement.known)) for measurement in found]),
        alpha / len(sides),
        sharpen,
    )
    verdict = worst(_verdict(trend, side, estimates[-1]) for side in sides)

    label = _label(statement)
    first, last = (shown(estimates[i].value / orders[i], 3) for i in (0, -1))
    summary = f"For {path.span}, the ratio of {label} to {text(statement.growth)} goes from "
    summary += f"{first} to {last}"
    sampled = any(estimate.runs for estimate in estimates) and not trend.is_ambiguous
    censored = any(e.censored and e.band[1] > e.band[0] for e in estimates)
    if verdict == Verdict.VIOLATED:
        summary += ", which lower-order terms cannot explain."
    elif verdict == Verdict.CONSISTENT:
        summary += f". The data exclude a bound that is wrong by a factor {text(rival)}."
    else:
        remedy = "A wider range of sizes" + ", or more runs," * sampled
        remedy = "A larger budget" if censored else remedy
        summary += f". That leaves a wrong factor {text(rival)} open. {remedy} would settle it."
    rows = [row(*parts) for parts in zip(path.points, path.sizes, estimates, orders, strict=True)]
    labels = text(path.sweep.size), label, text(statement.growth)
    unbounded = any(estimate.sure != estimate.presumed for estimate in estimates)
    return Finding(
        verdict,
        weakest(estimate.evidence for estimate in estimates),
        summary,
        [Series(path.title, *labels, statement.relation, rows)],
        (growth.ASSUMPTION, *[TAIL_ASSUMPTION] * unbounded),
        wants_more_runs=verdict == Verdict.INCONCLUSIVE and sampled and not censored,
    )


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


def with_fit(
    finding: Finding,
    statement: Order,
    measurements: Sequence[Measurement],
    model: Any,
    where: str = "",
) -> Finding:
    """`finding`, whose rows are those of `measurements`, with the constants that the O hides."""
    if not (found := fitted_model(statement, _label(statement), measurements, model)):
        return finding
    values = iter(found[1])
    series = [
        dataclasses.replace(
            one, rows=[dataclasses.replace(r, fitted=storable(next(values))) for r in one.rows]
        )
        for one in finding.series
    ]
    return dataclasses.replace(
        finding, series=series, fits=[dataclasses.replace(found[0], where=where)]
    )


def _by_limit(statement: Order, path: Path, finding: Finding) -> Finding:
    """Where a plain formula's ratio to its order has a limit, that overrules any finite range."""
    first, last = path.points[0], path.points[-1]
    ratio, swept = statement.measured / statement.growth, path.sweep.symbol
    fixed = {k: number(v) for k, v in path.sweep.fixed.items() if k in names_in([ratio])}
    if not all(map(is_elementary, [ratio, *fixed.values()])):
        return finding
    constants = {name: value for name, value in first.items() if value == last[name]}
    ratio = substitute(substitute(ratio, fixed), constants)
    if names_in([ratio]) - {swept.name}:
        return finding
    # The size is the symbol or its reciprocal, so putting it in the symbol's place inverts it.
    if (limit := limit_at_infinity(substitute(ratio, {swept.name: path.sweep.size}))) is None:
        return finding
    bounded = (abs(limit) if statement.scale is Scale.PLAIN else limit) < sympy.oo
    true = {"O": bounded, "Omega": limit > 0, "Theta": bounded and limit > 0}[statement.relation]
    return dataclasses.replace(
        finding,
        verdict=Verdict.CONSISTENT if true else Verdict.VIOLATED,
        summary=f"Along {path.span} and beyond, the ratio of {_label(statement)} to "
        f"{text(statement.growth)} tends to {text(limit)}, by sympy.",
        assumptions=(),
    )


def _with_open_sign(estimate: Estimate) -> Estimate:
    """The logarithm of a value that noise may have carried across zero has no standard error."""
    low, high = estimate.presumed
    if not (low < 0 < high and abs(estimate.value) < _CLEAR_OF_ZERO * estimate.error):
        return estimate
    return dataclasses.replace(estimate, band=(0, max(-low, high)), error=0.0)


def _unswept(statement: Order, paths: Sequence[Path]) -> tuple[str, ...]:
    """The assumption for parameters of the order that no path moves."""
    points = [(path.points[0], path.points[-1]) for path in paths]
    names = sorted(
        name
        for name in names_in([statement.growth])
        if all(name in first and first[name] == last[name] for first, last in points)
    )
    return (f"The constant may depend on {', '.join(names)}, which no sweep moves.",) * bool(names)


def _verdict(trend: growth.Trend, side: int, last: Estimate) -> Verdict:
    """`side` is 1 for an upper bound and -1 for a lower one."""
    if last.band[0] == mpmath.inf or (last.band[1] <= 0 and not last.runs):
        # No ratio is needed to place infinity or zero.
        return Verdict.VIOLATED if (last.band[0] > 0) == (side > 0) else Verdict.CONSISTENT
    if trend.rises if side > 0 else trend.falls:
        return Verdict.VIOLATED
    decided = trend.excludes_faster_rival if side > 0 else trend.excludes_slower_rival
    return Verdict.CONSISTENT if decided else Verdict.INCONCLUSIVE


def _label(statement: Order) -> str:
    if statement.scale is Scale.PLAIN:
        return text(statement.quantity)
    return f"{'-' * (statement.scale.value < 0)}log2({text(statement.quantity)})"


def _log(value: Any) -> float:
    return float(mpmath.log(value)) if value > 0 else -np.inf
