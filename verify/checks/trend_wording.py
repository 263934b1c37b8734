"""What a verdict on an order showed: the range, the direction, and what would settle the rest."""

import math
from collections.abc import Sequence

import numpy as np

from bounds.errors import UsageError
from bounds.evaluation import evaluate, number
from bounds.printing import text
from verify.checks.estimate import TAIL_ASSUMPTION, Estimate
from verify.checks.extension import Measured, is_known
from verify.checks.finding import Finding, row
from verify.checks.trend import OPPOSITE, Trend, label
from verify.checks.usable import Usable, estimates_of, extreme, usable_values
from verify.numbers import shown
from verify.results import Series, Verdict, weakest
from verify.stats import growth
from verify.stats.growth import MIN_SIZES, MIN_SPAN, Answer, Curve

_MOST_DOUBLINGS = 12
_HIGHEST_POWER = 20


def finding_of(trend: Trend, measured: Measured, is_recorded: bool) -> Finding:
    statement, path = trend.statement, measured.path
    estimates, verdict = estimates_of(statement, measured), trend.opinion(measured).verdict
    whole = number(statement.growth)
    bound = trend.terms[0].formula if len(trend.terms) == 1 else whole
    orders = [evaluate(bound, measurement.known) for measurement in measured.found]
    quantity, evidence = label(statement), usable_values(statement, measured)
    if (sign := extreme(statement, measured)) is not None:
        end = "infinite" if sign > 0 else "0 or less"
        summary = f"For {path.span}, {quantity} is {end} at the largest size."
    elif evidence is None:
        summary = f"For {path.span}, a trend of {quantity} cannot be read: that takes positive "
        summary += f"values at {MIN_SIZES} sizes in a row, over a range of {MIN_SPAN} to 1 "
        summary += "that reaches 10. "
        if unsolved := sum(bool(e.censored) and not is_known(e) for e in estimates):
            summary += f"Unsolved runs leave only a lower bound at {unsolved} of the sizes. "
        summary += _remedy(estimates, False)
    else:
        ratios = [
            shown(estimate.value / order, 3)
            for estimate, order, size in zip(estimates, orders, path.sizes, strict=True)
            if size in evidence.curve.sizes and order > 0
        ]
        sized = zip(path.points, path.sizes, strict=True)
        span = path.through([point for point, size in sized if size in evidence.curve.sizes]).span
        summary = f"For {span}, the ratio of {quantity} to {text(bound)}"
        if whole.is_Add and bound != whole:
            summary += ", the term that dominates,"
        summary += f" goes from {ratios[0]} to {ratios[-1]}. "
        summary += _conclusion(trend, evidence, verdict, bound)
        if evidence.floor is not None:
            summary += f" The size {shown(evidence.floor_size)} gave only a lower bound."
        if verdict == Verdict.INCONCLUSIVE:
            settling = _settling_size(trend, evidence) if is_recorded else None
            summary += f" {_remedy(estimates, trend.on(evidence).is_noisy, settling)}"
    rows = [row(*parts) for parts in zip(path.points, path.sizes, estimates, orders, strict=True)]
    labels = text(path.sweep.size), quantity, text(bound)
    assumptions = [growth.ASSUMPTION]
    if any(estimate.sure != estimate.presumed or estimate.runs for estimate in estimates):
        assumptions.append(TAIL_ASSUMPTION)
    if path.sweep.resolution is not None:
        assumptions.append(f"A pass excludes only a wrong factor {text(path.sweep.resolution)}.")
    return Finding(
        verdict,
        weakest(estimate.evidence for estimate in estimates),
        summary,
        [Series(path.title, *labels, statement.relation, rows)],
        tuple(assumptions),
    )


def _conclusion(trend: Trend, evidence: Usable, verdict: Verdict, bound: object) -> str:
    quantity, relation = label(trend.statement), trend.statement.relation
    if verdict == Verdict.CONSISTENT:
        if relation == "Theta" or trend.meets(OPPOSITE[relation], evidence) is Answer.YES:
            return f"It levels off, so the bound is tight: {quantity} grows as fast, and no faster."
        side, less = ("upper", "more slowly") if relation == "O" else ("lower", "faster")
        if trend.is_loose(evidence):
            return f"{quantity} grows {less}, so this {side} bound is loose."
        return f"{quantity} grows no {'faster' if relation == 'O' else 'more slowly'}. " + (
            f"Whether this {side} bound is tight is open."
        )
    slope, movement = _movement(trend, evidence, bound)
    if verdict == Verdict.VIOLATED:
        is_faster = "O" in trend.relations and trend.breaks("O", evidence, None) is Answer.YES
        return f"{movement}, and that is not fading: {quantity} grows " + (
            "faster than the bound." if is_faster else "more slowly than the bound."
        )
    standard = trend.standard(evidence.curve, None)
    if standard.transient(evidence.curve.sizes[-1]):
        constant = standard.suspected.constant
        if constant > trend.constants.constant:
            return f"{movement}. Lower-order terms may still rule: the runs show a large constant."
        return (
            f"{movement}. With these parameters, lower-order terms may rule up to a size of "
            f"{shown(growth.OUTGROWN * constant, 2)}."
        )
    if trend.on(evidence).is_noisy:
        return f"{movement}, but noise hides where that is heading."
    if abs(slope) > 0.1:
        return f"{movement}, which this range cannot tell from a lower-order term."
    return f"{movement}, but this range cannot tell the bound from the classes beside it."


def _movement(trend: Trend, evidence: Usable, bound: object) -> tuple[float, str]:
    """The ratio's last slope, and the words for it."""
    curve, size = evidence.curve, text(trend.path.sweep.size)
    logs = trend.logs(bound, evidence.known)[: len(curve.sizes)]
    ratio = curve.over(np.where(np.isfinite(logs), logs, 0.0))
    precise = (
        one for one in ratio.windows if np.ptp(one.slope(1)) < max(0.2, abs(one.slope(0)[0]) / 4)
    )
    window = next(precise, ratio.windows[-1])
    slope, first = float(np.mean(window.slope(0))), curve.sizes[window.middle]
    start = f"From {size} = {shown(first)} on, it"
    if abs(slope) <= 0.1:
        return slope, f"{start} is nearly level"
    like = f"log({size})^{abs(slope):.1f}"
    if abs(slope) > 2.2:
        power = abs(slope) * math.log(math.log(curve.sizes[-1]) / math.log(first))
        base = size if trend.path.sweep.size.is_Symbol else f"({size})"
        like = f"{base}^{shown(power / math.log(curve.sizes[-1] / first), 2)}"
        if power > _HIGHEST_POWER * math.log(curve.sizes[-1] / first):
            return slope, f"{start} {'rises' if slope > 0 else 'falls'} very steeply"
    return slope, f"{start} {'rises like ' if slope > 0 else 'falls like 1/'}{like}"


def _remedy(estimates: Sequence[Estimate], is_noisy: bool, size: float | None = None) -> str:
    if any(e.censored and not e.is_short and e.band[1] > e.band[0] for e in estimates):
        return "A larger budget would settle it, unless those runs are stuck."
    if size is not None:
        return (
            f"If the trend goes on, a wider range would settle it: go to a size of {shown(size)}."
        )
    return f"It takes a wider range of sizes{', or more runs' if is_noisy else ''}."


def _settling_size(trend: Trend, evidence: Usable) -> float | None:
    """Where doubling would decide, with the last noise, if the ratio kept its last slope."""
    curve, name = evidence.curve, trend.path.sweep.symbol.name
    known = list(evidence.known[: len(curve.sizes)])
    if any(known[0][key] != value for key, value in known[-1].items() if key != name):
        return None
    term = trend.terms[0].formula
    ratio = curve.over(np.nan_to_num(trend.logs(term, known), neginf=0.0))
    slope, end = float(np.mean(ratio.windows[-1].slope(0))), curve.sizes[-1]
    for _ in range(_MOST_DOUBLINGS):
        size = 2 * curve.sizes[-1]
        known.append({**known[-1], name: trend.path.sweep.value_at(size)})
        try:
            bound = trend.logs(term, known[-1:])[0]
        except UsageError:
            return None
        value = ratio.floors[-1] + slope * math.log(math.log(size) / math.log(end)) + bound
        further = size, value, value, curve.errors[-1]
        curve = Curve(
            *map(np.append, (curve.sizes, curve.floors, curve.ceilings, curve.errors), further)
        )
        if trend.on(Usable(curve, known, None, math.nan, False)).verdict != Verdict.INCONCLUSIVE:
            return float(size)
    return None
