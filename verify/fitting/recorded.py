"""Statements judged on recorded runs, by the checks that judge claims on simulated ones."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import mpmath
import numpy as np
import sympy
from scipy.special import ndtri

from bounds.domains import Point, Sweep
from bounds.evaluation import evaluate, substitute
from bounds.printing import text
from bounds.statements import Exponential, Inequality, Limit, Order, Statement
from bounds.symbols import T, n, symbol
from bounds.terms import Mean, Term, Variance
from verify.checks import exponential, inequality, limit, order
from verify.checks.bench import Bench
from verify.checks.constants import Measurement
from verify.checks.estimate import TAIL_ASSUMPTION, Estimate, propagate
from verify.checks.finding import Finding, Path
from verify.checks.laws import Observations
from verify.fitting.loading import varying
from verify.fitting.means import Means
from verify.results import Evidence, Verdict
from verify.stats import growth
from verify.stats.censoring import Status, Times
from verify.stats.intervals import FEWEST_RUNS
from verify.stats.noise import Noise


@dataclass(frozen=True)
class Recorded(Bench):
    """A bench whose runs are all made: asking for more gives the same."""

    time: sympy.Symbol = T
    points: Sequence[Point] = ()
    samples: Mapping[tuple[Any, ...], Times] = field(default_factory=dict)

    @classmethod
    def of(
        cls, time: sympy.Symbol, points: Sequence[Point], samples: Sequence[Times]
    ) -> "Recorded":
        by_point = dict(zip(map(_key, points), samples, strict=True))
        return cls((), 0, time=time, points=points, samples=by_point)

    def sample(self, point: Point) -> Times:
        return self.samples[_key(point)]

    def estimates(
        self, formulas: Iterable[Any], point: Point, alpha: float, enough: Any = None
    ) -> dict[Term, Estimate]:
        terms = {term for formula in formulas for term in formula.atoms(Term)}
        solved, unsolved = self.sample(point)
        floors = np.r_[solved, np.maximum(unsolved + 1, np.nextafter(unsolved, np.inf))]
        ceilings = np.r_[solved, np.full(len(unsolved), np.inf)]
        if any(isinstance(term, Variance) for term in terms):  # it pairs runs, and these are sorted
            shuffled = np.random.default_rng(0).permutation(len(floors))
            floors, ceilings = floors[shuffled], ceilings[shuffled]
        name = self.time.name
        runs = Observations({name: floors}, {name: ceilings}, {name: (0.0, math.inf)})
        share = alpha / max(len(terms), 1) / 2
        found = {term: runs.estimate(substitute(term, point), share) for term in terms}
        if len(floors) >= FEWEST_RUNS:
            return found
        # So few runs may lie close together by chance. Under a tail no heavier than exponential,
        # each ends before x times the mean with a chance of at most x.
        most = float(ceilings.max()) * max(share ** (-1 / len(floors)), 2)
        for term, one in found.items():
            high = most if term == Mean(self.time) else one.sure[1]
            found[term] = dataclasses.replace(one, presumed=(one.sure[0], high))
        return found


def judge(statement: Statement, bench: Recorded, alpha: float, model: Any = None) -> Finding:
    if isinstance(statement, Inequality):
        share = alpha / len(bench.points)
        return _over_settings([inequality.judge(statement, p, bench, share) for p in bench.points])
    paths = _paths(bench.points)
    if not paths:
        count = len({point["n"] for point in bench.points if point["n"] >= 2})
        return _open(
            f"An asymptotic statement needs runs at {growth.MIN_SIZES} values of n from 2 on, best "
            f"over a range of 100 to 1 or more. These have {count}."
        )
    of_mean = isinstance(statement, Order) and statement.quantity == Mean(bench.time)
    fewest = min(bench.sample(point).runs for path in paths for point in path.points)
    if not of_mean and fewest < FEWEST_RUNS:
        return _open(f"This statement needs {FEWEST_RUNS} runs at each size, not {fewest}.")
    match statement:
        case Limit():
            found = limit.judge(statement, paths, bench, alpha)
        case Exponential():
            found = exponential.judge(statement, paths, bench, alpha)
        case Order() if of_mean:
            parts = [_on_path(statement, path, bench, alpha / len(paths), model) for path in paths]
            found = order.combined(parts)
        case _:
            found = order.judge(statement, paths, bench, alpha, model)
    if unused := len(bench.points) - len({_key(p) for path in paths for p in path.points}):
        summary = f"{found.summary} {unused} of the settings lie on no path of "
        summary += f"{growth.MIN_SIZES} sizes from 2 on, and are left out."
        return dataclasses.replace(found, summary=summary)
    return found


def _paths(points: Sequence[Point]) -> list[Path]:
    """Along n where the other symbols follow it, else along each symbol with the others held."""
    if len({point["n"] for point in points}) == len(points):
        return _along("n", [list(points)])
    paths = []
    for axis in varying(points):
        # A parameter is also held if it stays a multiple of 1/n or of n.
        for power in (0, 1, -1) if axis == "n" else (0,):
            lines: dict[Any, list[Point]] = {}
            for point in points:
                held = {k: v * point["n"] ** power for k, v in point.items() if k != axis}
                lines.setdefault(_key(held), []).append(point)
            if found := _along(axis, lines.values()):
                paths += found
                break
    return paths


def _along(axis: str, lines: Iterable[list[Point]]) -> list[Path]:
    paths = []
    for line in lines:
        falls = all(0 < point[axis] <= 1 for point in line)
        kept = [point for point in line if (1 / point[axis] if falls else point[axis]) >= 2]
        kept.sort(key=lambda point: point[axis], reverse=falls)
        if len(kept) >= growth.MIN_SIZES:
            moving: dict[str, Any] = {k: "as in the data" for k in varying(kept) if k != axis}
            paths.append(Path(Sweep(symbol(axis), values=[p[axis] for p in kept], **moving), kept))
    return paths


def _on_path(statement: Order, path: Path, bench: Recorded, alpha: float, model: Any) -> Finding:
    """An order of the mean, with the noise and the censoring treated as `fit` treats them."""
    means = Means.of(path.points, [bench.sample(point) for point in path.points])
    if means.noise is None and means.known.all():
        return _open("One run at each of so few sizes tells nothing of the noise.")
    found = measured(statement, means, bench, alpha)
    finding = _with_any_constants(statement, path, found, alpha)
    completion = [] if means.having(Status.STALLED) else means.assumptions
    assumed = (*finding.assumptions, TAIL_ASSUMPTION, *completion)
    finding = dataclasses.replace(finding, assumptions=assumed)
    return order.with_fit(finding, statement, found, model)


def measured(statement: Order, means: Means, bench: Recorded, alpha: float) -> list[Measurement]:
    stalled = bool(means.having(Status.STALLED))
    noise = means.noise or Noise(np.zeros(len(means.points)), math.inf)
    errors, found = noise.in_logarithms().widened(alpha / 2), []
    rows = zip(means.points, means.summaries, errors, means.limits(alpha).tolist(), strict=True)
    for point, summary, error, (low, high) in rows:
        value, known = summary.mean, summary.is_known
        if stalled and summary.censored:  # the assumption that completed it is false
            value, known = float(np.mean(np.concatenate(bench.sample(point)))), False
        if not known:
            error = max(error, summary.error / value if value else 0.0)
            low, high = value * math.exp(error * ndtri(alpha / 2)), math.inf
        limits, band = (low, high), (value, value if known else math.inf)
        mean = Estimate(value, limits, limits, band, error * value, summary.runs, summary.censored)
        estimate = propagate(statement.measured, point, {statement.quantity: mean})
        found.append(Measurement(point, estimate))
    return found


def _with_any_constants(
    statement: Order, path: Path, found: Sequence[Measurement], alpha: float
) -> Finding:
    """Each term of n^2 + n/rho has its own constant, so the sum may drift against the data."""
    finding = _judged(statement, path, found, alpha)
    whole = sympy.expand_mul(statement.growth)
    if finding.verdict != Verdict.VIOLATED or not whole.is_Add or whole.free_symbols <= {n}:
        return finding
    for term in whole.args:
        if all(evaluate(term, point) > 0 for point in path.points):
            alone = _judged(dataclasses.replace(statement, growth=term), path, found, alpha)
            if alone.verdict == Verdict.CONSISTENT and statement.relation == "O":
                return dataclasses.replace(alone, series=finding.series)
            if alone.verdict != Verdict.VIOLATED or _drift(alone) != _drift(finding):
                summary = (
                    f"For {path.span}, the data drift from {text(statement.growth)}, but unequal "
                    "constants on its terms may explain that. Fit them, or go where one dominates."
                )
                return dataclasses.replace(finding, verdict=Verdict.INCONCLUSIVE, summary=summary)
    return finding


def _drift(finding: Finding) -> bool:
    """Whether the ratio of data to bound rises."""
    first, *_, last = (mpmath.mpf(r.measured) / mpmath.mpf(r.bound) for r in finding.series[0].rows)
    return bool(last > first)


def _judged(statement: Order, path: Path, found: Sequence[Measurement], alpha: float) -> Finding:
    """Sizes with only a lower bound can hide a violation that the others show."""
    known = [one for one in found if one.estimate.band[1] < math.inf]
    # The normal limit is approximate for skewed runs, so it gets only half the error rate.
    if len(known) == len(found) or len(known) < growth.MIN_SIZES:
        return order.judge_measured(statement, path, found, alpha / 2, sharpen=True)
    finding = order.judge_measured(statement, path, found, alpha / 4, sharpen=True)
    shorter = Path(path.sweep, [one.known for one in known])
    part = order.judge_measured(statement, shorter, known, alpha / 4, sharpen=True)
    if part.verdict == Verdict.VIOLATED != finding.verdict:
        return dataclasses.replace(part, series=finding.series)
    return finding


def _over_settings(findings: list[Finding]) -> Finding:
    whole = order.combined(findings)
    deciding = [finding for finding in findings if finding.verdict == whole.verdict]
    summary = deciding[-1].summary
    if len(findings) > 1:
        summary += f" The verdict is that of {len(deciding)} of the {len(findings)} settings."
    series = [
        dataclasses.replace(one, rows=[r for s in whole.series for r in s.rows])
        for one in whole.series[:1]
    ]
    return dataclasses.replace(whole, summary=summary, series=series, where=deciding[-1].where)


def _open(summary: str) -> Finding:
    return Finding(Verdict.INCONCLUSIVE, Evidence.SAMPLED, summary)


def _key(point: Point) -> tuple[Any, ...]:
    return tuple(sorted(point.items()))
