"""The verdict on an order of growth, from measurements along one path.

Both O(g) and Omega(g) part the classes at a border: just above g, or just above g / log n. The
data lie below it if their ratio to the lower side stays bounded, and above it if that ratio rises.
"""

import dataclasses
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import mpmath
import numpy as np

from bounds.errors import UsageError
from bounds.evaluation import evaluate
from bounds.printing import text
from bounds.statements import Order, Scale
from bounds.symbols import X, n
from bounds.terms import Mean
from verify.checks.bench import Bench
from verify.checks.dominance import COMMON, Leading, leading_terms
from verify.checks.estimate import Estimate, propagate
from verify.checks.extension import Measured, Opinion, is_known
from verify.checks.finding import Path
from verify.results import Verdict
from verify.stats import growth
from verify.stats.growth import MIN_SIZES, Answer, Constants, Curve, Standard
from verify.stats.intervals import Floats

OPPOSITE = {"O": "Omega", "Omega": "O"}

_LOOSE = 0.01
"""The error rate of calling a bound loose."""
_STEEPEST_POWER = 4
"""Of the size. A steeper rise may be on its way to a constant such as the 1-ANT's 2^(c/rho)."""
_HEAVY_SPREAD = 5
"""A standard deviation of this many means comes from a few rare runs."""
_TINY = 10
"""Below this size, no runtime has begun to show its order."""
_HUGE_RATIO = 1000
_CLEAR_OF_ZERO = 5
"""In standard errors."""
_UNSEEN_CONSTANT = 200
"""The largest parameter that an unknown algorithm is suspected of."""


class Evidence(NamedTuple):
    """The part of a path's measurements that a trend can be read from."""

    curve: Curve
    known: Sequence[Any]
    """The point of each size."""
    floor: float | None
    """The logarithm of a lower bound at a larger size, which is then the last in `known`."""
    floor_size: float
    is_capped: bool
    """Whether the value there may be far higher: a user's budget cut runs off, or rare long
    runs have dropped out of the sample."""


@dataclass(frozen=True)
class Trend:
    statement: Order
    path: Path
    terms: Sequence[Leading]
    constants: Constants
    knows_algorithm: bool
    alpha: float
    values: dict[Any, float] = field(default_factory=dict)

    @classmethod
    def of(cls, statement: Order, path: Path, bench: Bench, alpha: float) -> "Trend":
        known = path.through([bench.facts(path.points[0]), bench.facts(path.points[-1])])
        sides = 2 if statement.relation == "Theta" else 1
        terms = leading_terms(statement.growth, known)
        share = alpha / sides / len(terms) / 2
        return cls(statement, path, terms, bench.constants(path), bench.knows_algorithm, share)

    @property
    def relations(self) -> list[str]:
        return ["O", "Omega"] if self.statement.relation == "Theta" else [self.statement.relation]

    def estimates(self, measured: Measured) -> list[Estimate]:
        """An O bounds the absolute value."""
        found = [_with_open_sign(measurement.estimate) for measurement in measured.found]
        is_plain = self.statement.relation == "O" and self.statement.scale is Scale.PLAIN
        if is_plain and found and found[-1].band[1] < 0:
            return [propagate(-X, {}, {X: estimate}) for estimate in found]
        return found

    def opinion(self, measured: Measured, leaning: bool = False) -> Opinion:
        if (extreme := self.extreme(measured)) is not None:
            holds = all((relation == "Omega") == (extreme > 0) for relation in self.relations)
            return Opinion(Verdict.CONSISTENT if holds else Verdict.VIOLATED)
        if (evidence := self.evidence(measured)) is None:
            has_open_sign = any(e.runs and e.band[0] <= 0 for e in self.estimates(measured))
            return Opinion(Verdict.INCONCLUSIVE, has_open_sign)
        return self.on(evidence, leaning)

    def on(self, evidence: Evidence, leaning: bool = False) -> Opinion:
        alpha = None if leaning else self.alpha
        convicts = _any(self.breaks(relation, evidence, alpha) for relation in self.relations)
        if convicts is Answer.YES:
            return Opinion(Verdict.VIOLATED)
        passes = _all(self.meets(relation, evidence) for relation in self.relations)
        if passes is Answer.YES:
            return Opinion(Verdict.CONSISTENT, is_doubtful=self._is_doubtful(evidence))
        return Opinion(Verdict.INCONCLUSIVE, Answer.NOISY in (convicts, passes))

    def is_loose(self, evidence: Evidence) -> bool:
        other = OPPOSITE.get(self.statement.relation)
        return other is not None and self.breaks(other, evidence, _LOOSE) is Answer.YES

    def _is_doubtful(self, evidence: Evidence) -> bool:
        """Small sizes may flatter a close bound, and a huge constant can hide a larger term."""
        curve = evidence.curve
        ratio = (
            curve.floors[-1]
            - self.logs(self.terms[0].formula, evidence.known)[len(curve.sizes) - 1]
        )
        if "O" in self.relations and ratio > math.log(_HUGE_RATIO):
            return True
        return bool(curve.sizes[-1] < growth.FAR / 4 and not self.is_loose(evidence))

    def meets(self, relation: str, evidence: Evidence) -> Answer:
        if relation == "O":
            return _any(self._below(term, relation, evidence, None) for term in self.terms)
        return _all(self._above(term, relation, evidence, None) for term in self.terms)

    def breaks(self, relation: str, evidence: Evidence, alpha: float | None) -> Answer:
        if relation == "O":
            return _all(self._above(term, relation, evidence, alpha) for term in self.terms)
        return _any(self._below(term, relation, evidence, alpha) for term in self.terms)

    def extreme(self, measured: Measured) -> int | None:
        """1 if the quantity is infinite, and -1 if it is not positive: no ratio is needed then."""
        estimates = self.estimates(measured)
        is_plain = self.statement.scale is Scale.PLAIN
        # A chance may underflow to 0, so that counts only if it is there from the start.
        if estimates and all(map(_is_infinite, estimates[-1:] if is_plain else estimates[-3:])):
            return 1 if is_plain or all(map(_is_infinite, estimates[1:])) else None
        is_sure = not is_plain or (len(estimates) > 0 and estimates[-1].band[1] < 0)
        if len(estimates) > 1 and all(
            map(_is_nothing, estimates[-2:] if is_sure else estimates[1:])
        ):
            return -1
        return None

    def evidence(self, measured: Measured) -> Evidence | None:
        """The last unbroken series of positive values; None if it is too short."""
        estimates = self.estimates(measured)
        usable = [is_known(e) and 0 < e.band[0] < mpmath.inf for e in estimates]
        lost = _lost_tail(estimates) if self.statement.quantity.has(Mean) else None
        if lost is not None:
            usable[lost:] = [False] * (len(usable) - lost)
        end = max((place + 1 for place, fits in enumerate(usable) if fits), default=0)
        start = max((place + 1 for place in range(end) if not usable[place]), default=0)
        kept, sizes = estimates[start:end], np.array(measured.path.sizes)
        if len(kept) < MIN_SIZES or sizes[end - 1] < max(growth.MIN_SPAN * sizes[start], _TINY):
            return None
        floors, ceilings = np.array([[float(mpmath.log(end)) for end in e.band] for e in kept]).T
        curve = Curve(sizes[start:end], floors, ceilings, _errors(kept))
        known = [measurement.known for measurement in measured.found[start : end + 1]]
        beyond = estimates[end] if end < len(estimates) else None
        if beyond is None or not (beyond.runs and 0 < beyond.band[0] < mpmath.inf):
            return Evidence(curve, known[: end - start], None, math.nan, False)
        is_capped = lost is not None or (bool(beyond.censored) and not beyond.is_short)
        return Evidence(curve, known, float(mpmath.log(beyond.band[0])), sizes[end], is_capped)

    def logs(self, formula: Any, points: Sequence[Any]) -> Floats:
        """Minus infinity where `formula` is not yet positive."""
        found = []
        for point in points:
            if (key := (formula, *point.items())) not in self.values:
                value = evaluate(formula, point)
                self.values[key] = float(mpmath.log(value)) if value > 0 else -math.inf
            found.append(self.values[key])
        if found[-1] == -math.inf:
            raise UsageError(f"{text(self.statement.growth)} must be positive for {self.path.span}")
        return np.array(found)

    def standard(self, curve: Curve, alpha: float | None) -> Standard:
        known, is_exponent = self.constants, self.statement.scale is not Scale.PLAIN
        factor = 1.0 if is_exponent or self.path.sweep.symbol.name != "n" else _factor(curve)
        constant, flips = known
        if not self.knows_algorithm:
            # A large factor may be a parameter such as mu, or e^c for a rate c/n.
            constant = max(constant, min(factor / 4, _UNSEEN_CONSTANT))
            flips = max(flips, math.log(factor))
        if known.constant > growth.PLAIN_CONSTANT and factor > known.constant**2:
            constant = factor  # the time is exponential in the parameter, as the 1-ANT's in 1/rho
        return Standard(known, Constants(constant, flips), alpha, is_exponent)

    def _below(self, term: Leading, relation: str, data: Evidence, alpha: float | None) -> Answer:
        sizes, logs = self._border(term, relation, data, passing=relation == "O")
        if relation == "Omega" or self.path.sweep.resolution is None:
            # A usual class above the border may still lie below it on this range.
            rivals = _usual(((power, logs - 1) for power, logs in term.faster), sizes)
            logs = min([logs, *rivals], key=_steepness(data.curve))
        if (ratio := _ratio(data.curve, logs)) is None or data.is_capped:
            return Answer.NO
        if data.floor is not None and data.floor - logs[-1] > ratio.ceilings[-1] + math.log(1.5):
            return Answer.NO
        standard = self.standard(data.curve, alpha)
        if relation == "Omega" and standard.is_exponent and _may_emerge(data.curve):
            return Answer.NO
        if relation == "Omega" and (held := self.path.formulas.get("n", n)).is_number:
            # Along another symbol, the terms in n alone may outweigh it for long.
            suspected = Constants(max(standard.suspected.constant, float(held)))
            standard = dataclasses.replace(standard, suspected=suspected)
        return growth.stays(ratio, standard)

    def _above(self, term: Leading, relation: str, data: Evidence, alpha: float | None) -> Answer:
        sizes, logs = self._border(term, relation, data, passing=relation == "Omega")
        if relation == "O" or self.path.sweep.resolution is None:
            # A high power is a rival only if the data have followed it for a while.
            highest = max(COMMON[-1][0], _powers(data.curve)[0] + 0.5)
            rivals = _usual((one for one in term.slower if one[0] <= highest), sizes)
            logs = max([logs, *rivals], key=_steepness(data.curve))
        standard = self.standard(data.curve, alpha)
        is_early = alpha is not None and standard.transient(data.curve.sizes[-1]) > 0
        if is_early and _powers(data.curve)[0] > _STEEPEST_POWER:
            return Answer.NO
        curves = [data.curve]
        if data.floor is not None:  # a rise that a floor shows is there all the more
            further = data.floor_size, data.floor, data.floor, data.curve.errors[-1]
            curves.append(Curve(*map(np.append, dataclasses.astuple(data.curve), further)))
        ratios = [ratio for curve in curves if (ratio := _ratio(curve, logs))]
        return _any(growth.rises(ratio, standard) for ratio in ratios)

    def _border(
        self, term: Leading, relation: str, data: Evidence, passing: bool
    ) -> tuple[Floats, Floats]:
        """The sizes, and the logarithms of the highest class below the border."""
        sizes = np.r_[data.curve.sizes, [] if data.floor is None else data.floor_size]
        logs, step = self.logs(term.formula, data.known), np.log(np.log(sizes))
        resolution = self.path.sweep.resolution if passing else None
        coarse = step if resolution is None else self.logs(resolution, data.known)
        return sizes, logs - coarse if relation == "Omega" else logs + coarse - step


def label(statement: Order) -> str:
    if statement.scale is Scale.PLAIN:
        return text(statement.quantity)
    return f"{'-' if statement.scale.value < 0 else ''}log2({text(statement.quantity)})"


def _ratio(curve: Curve, logs: Floats) -> Curve | None:
    """From where the formula is positive; None if too few sizes are left."""
    logs = logs[: len(curve.sizes)]
    first = int(np.sum(np.maximum.accumulate(np.isinf(logs)[::-1])))
    if len(logs) - first < MIN_SIZES:
        return None
    return Curve(*(part[first:] for part in dataclasses.astuple(curve))).over(logs[first:])


def _usual(classes: Iterable[tuple[float, float]], sizes: Floats) -> list[Floats]:
    return [power * np.log(sizes) + logs * np.log(np.log(sizes)) for power, logs in classes]


def _steepness(curve: Curve) -> Callable[[Floats], float]:
    """Orders logarithms by their rise over the later half of the last window."""
    first, last = curve.windows[0].middle, len(curve.sizes) - 1
    return lambda logs: round(float(logs[last] - logs[first]), 9)


def _powers(curve: Curve) -> Floats:
    """The powers of the size that the two halves of the last window grow like."""
    ends = [curve.windows[0].first, curve.windows[0].middle, -1]
    return np.asarray(np.diff(curve.floors[ends]) / np.diff(np.log(curve.sizes[ends])))


def _may_emerge(exponent: Curve) -> bool:
    """Whether an exponent is still as small as a polynomial's, and gathering speed.

    A tail such as 2^(-n/500) looks like a normal one's until n is in the thousands.
    """
    earlier, later = _powers(exponent)
    is_small = exponent.floors[-1] < math.log(4 * math.log2(exponent.sizes[-1]))
    ends = [exponent.windows[0].middle, -1]
    noise = math.hypot(*exponent.errors[ends]) / np.ptp(np.log(exponent.sizes[ends]))
    return bool(is_small and later > max(earlier + 0.005, 0.02 + 2 * noise))


def _factor(curve: Curve) -> float:
    """The constant before the common class that the data follow, or 1 if that is more."""
    steepness = _steepness(curve)
    classes = _usual(COMMON, curve.sizes)
    own = steepness(curve.floors + 0.3 * np.log(np.log(curve.sizes)))
    if own > steepness(classes[-1]):
        return 1.0
    below = (logs for logs in classes if steepness(logs) <= own)
    followed = max(below, key=steepness, default=classes[0])
    return math.exp(min(max(curve.floors[-1] - followed[-1], 0), 600))


def _errors(estimates: Sequence[Estimate]) -> Floats:
    """A few runs may lie close together by chance, so their spread may fall only slowly."""
    errors, spread = [], 0.0
    for estimate in estimates:
        root = math.sqrt(max(estimate.runs, 1))
        own = float(estimate.error / estimate.band[0]) * root
        spread = max(own, 0.75 * spread) if 0 < estimate.runs < 30 else own
        errors.append(min(spread / root, 1e3))
    return np.array(errors)


def _lost_tail(estimates: Sequence[Estimate]) -> int | None:
    """The first place whose value is below that of one where a few long runs made the mean."""
    heavy = None
    for place, one in enumerate(estimates):
        if heavy is not None and one.runs and one.value < heavy / 2:
            return place
        if one.runs and 0 < _HEAVY_SPREAD * one.value < one.error * math.sqrt(one.runs):
            heavy = one.value
    return None


def _is_infinite(estimate: Estimate) -> bool:
    return bool(estimate.band[0] == mpmath.inf)


def _is_nothing(estimate: Estimate) -> bool:
    return bool(estimate.band[1] <= 0 and not estimate.runs)


def _with_open_sign(estimate: Estimate) -> Estimate:
    """The logarithm of a value that noise may have carried across zero has no standard error."""
    low, high = estimate.presumed
    if not (low < 0 < high and abs(estimate.value) < _CLEAR_OF_ZERO * estimate.error):
        return estimate
    return dataclasses.replace(estimate, band=(0, max(-low, high)), error=0.0)


def _any(answers: Iterable[Answer]) -> Answer:
    return max(answers, key=[Answer.NO, Answer.NOISY, Answer.YES].index, default=Answer.NO)


def _all(answers: Iterable[Answer]) -> Answer:
    return min(answers, key=[Answer.NO, Answer.NOISY, Answer.YES].index)
