"""Means of samples in which some runs were cut off.

A cut-off run counts as the time at which it is expected to end (Buckley and James 1979). That
takes the shape of the tail, which comes from the samples that are nearly complete.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from verify.stats.intervals import Floats

ASSUMPTION = (
    "Unsolved runs were stopped for reasons unrelated to their progress, and would have ended like "
    "the others: where at most a tenth are unsolved, at the rate of the last solved runs; "
    "elsewhere, with the shape that the distribution has at the largest such sizes."
)
LIGHT_SHARE = 0.1
MIN_SOLVED_SHARE = 0.1
MIN_SOLVED = 5
MIN_REFERENCE = 40
LEVEL = 2e-4
"""Of each test of the assumption on one sample."""

_DRIFT = 0.05
"""How far a distribution function may move between sizes and still count as the same shape."""
_KEPT = 2000
"""Larger samples are represented by this many quantiles."""


class Times(NamedTuple):
    """The runs at one setting, each kind in rising order."""

    solved: Floats
    unsolved: Floats

    @property
    def runs(self) -> int:
        return len(self.solved) + len(self.unsolved)


class Status(Enum):
    COMPLETE = "complete"
    COMPLETED = "completed"
    """Under ASSUMPTION."""
    FLOOR = "floor"
    """Too few runs ended to say more than that the mean is at least this."""
    STALLED = "stalled"
    """A floor too, and the runs contradict ASSUMPTION."""


class Summary(NamedTuple):
    mean: float
    error: float
    runs: int
    censored: int
    status: Status
    spread: float
    """The standard error that the mean would have had with no run cut off."""

    @property
    def is_known(self) -> bool:
        return self.status in (Status.COMPLETE, Status.COMPLETED)


def summarise(samples: Sequence[Times]) -> list[Summary]:
    if not any(len(sample.unsolved) for sample in samples):
        return [_plain(sample, sample.solved, Status.COMPLETE) for sample in samples]
    found, whole = [], []
    for sample in samples:
        status = _status(sample)
        values = _with_tail(sample) if status is Status.COMPLETED else np.concatenate(sample)
        found.append(_plain(sample, values, status))
        if found[-1].is_known and found[-1].error > 0 and sample.runs >= MIN_SOLVED:
            whole.append((found[-1], values))
    if shape := _Shape.of(whole):
        for i, sample in enumerate(samples):
            enough = len(sample.solved) >= max(MIN_SOLVED, MIN_SOLVED_SHARE * sample.runs)
            if found[i].status is Status.FLOOR and enough:
                found[i] = shape.completed(sample, found[i])
    return found


def _plain(sample: Times, values: Floats, status: Status) -> Summary:
    unit = float(values.max()) or 1.0  # squares of waits overflow
    scaled = values / unit
    mean = float(scaled.sum()) / len(values)
    scaled -= mean
    error = math.sqrt(float(scaled @ scaled) / len(values) / max(len(values) - 1, 1)) * unit
    return Summary(mean * unit, error, sample.runs, len(sample.unsolved), status, error)


def _status(sample: Times) -> Status:
    if not len(sample.unsolved):
        return Status.COMPLETE
    if len(sample.solved) < MIN_SOLVED:
        return Status.FLOOR
    # At a constant or rising rate of ending, a long wait after the last end is this unlikely.
    ends, exposure = _last_ends(sample, float(sample.solved[-1]))
    idle = float(np.maximum(sample.unsolved - sample.solved[-1], 0).sum())
    if ends * math.log1p(idle / max(exposure, 1.0)) > -math.log(LEVEL):
        return Status.STALLED
    return Status.COMPLETED if len(sample.unsolved) <= LIGHT_SHARE * sample.runs else Status.FLOOR


def _last_ends(sample: Times, until: float) -> tuple[int, float]:
    """How many of the last solved runs are taken, and the time that all runs spent meanwhile."""
    ends = min(len(sample.solved) - 1, max(12, 2 * math.isqrt(len(sample.solved))))
    since = sample.solved[-ends - 1]
    waits = np.clip(np.concatenate([sample.solved[-ends:], sample.unsolved]), since, until) - since
    return ends, float(waits.sum())


def _with_tail(sample: Times) -> Floats:
    ends, exposure = _last_ends(sample, math.inf)
    waits = -np.log((np.arange(len(sample.unsolved)) + 0.5) / len(sample.unsolved))
    return np.concatenate([sample.solved, sample.unsolved + waits / waits.mean() * exposure / ends])


def _thinned(values: Floats, share: float) -> Floats:
    count = math.ceil(len(values) * min(share, 1))
    return values.take(((np.arange(count) + 0.5) * len(values) / count).astype(np.intp))


@dataclass(frozen=True)
class _Shape:
    """Runtimes as mean * (1 + variation * score), with the variation a power of the mean."""

    scores: Floats
    runs: int
    line: Floats
    """The variation's logarithm as a line in that of the mean over `centre`."""
    covariance: Floats
    centre: float

    @classmethod
    def of(cls, whole: list[tuple[Summary, Floats]]) -> "_Shape | None":
        whole = sorted(whole, key=lambda pair: -pair[0].mean)
        runs = np.array([summary.runs for summary, _ in whole])
        whole = whole[: max(4, int(np.searchsorted(np.cumsum(runs), 300)) + 1)]
        runs = runs[: len(whole)]
        if len(whole) < 2 or runs.sum() < MIN_REFERENCE:
            return None
        means, errors = np.array([summary[:2] for summary, _ in whole]).T
        deviations = errors * np.sqrt(runs)
        parts = zip(whole, means, deviations, strict=True)
        scores = np.sort(np.concatenate([(values - m) / s for (_, values), m, s in parts]))
        design = np.column_stack([np.ones(len(whole)), np.log(means / means[0])])
        precision = 4 * runs / max(float(np.mean(scores**4)) - 1, 2)
        # Sizes with nearly equal means tell no slope, so a weak prior keeps it near zero.
        covariance = np.linalg.inv(design.T * precision @ design + np.diag([0, 1 / 0.25**2]))
        line = covariance @ (design.T * precision @ np.log(deviations / means))
        return cls(_thinned(scores, _KEPT / len(scores)), len(scores), line, covariance, means[0])

    def completed(self, sample: Times, floor: Summary) -> Summary:
        times = Times(*(part / floor.mean for part in sample))
        ended = float(times.solved.sum())
        cuts = _thinned(times.unsolved, _KEPT / len(times.unsolved))

        def variation(mean: float) -> float:
            return math.exp(self.line @ [1, math.log(mean * floor.mean / self.centre)])

        def ends(mean: float, wider: float = 1.0) -> Floats:
            deviation = mean * variation(mean) * wider
            return cuts + deviation * self._excess((cuts - mean) / deviation)

        def surplus(mean: float, wider: float = 1.0) -> float:
            return (ended + float(ends(mean, wider).mean()) * floor.censored) / floor.runs - mean

        if not surplus(1.0) > 0 > surplus(30.0):
            return floor
        mean = brentq(surplus, 1.0, 30.0, xtol=1e-6)
        step = min(0.3 * variation(mean), 0.3)
        slope = (surplus(mean * (1 - step)) - surplus(mean * (1 + step))) / (2 * step * mean)
        if slope <= 0:
            return floor
        place = np.array([1, math.log(mean * floor.mean / self.centre)])
        doubt = math.sqrt(place @ self.covariance @ place + _DRIFT**2)
        squares = (
            np.sum((times.solved - mean) ** 2) + np.mean((ends(mean) - mean) ** 2) * floor.censored
        )
        # The sample's own noise, that of the scores, and that of the variation.
        variance = squares / floor.runs * (1 / floor.runs + _SCORE_SHARE / self.runs)
        variance += (surplus(mean, math.exp(doubt)) - surplus(mean, math.exp(-doubt))) ** 2 / 4
        if self._is_other_shape(times, mean, mean * variation(mean), doubt):
            return floor._replace(status=Status.STALLED)
        return floor._replace(
            mean=mean * floor.mean,
            error=math.sqrt(variance) / slope * floor.mean,
            status=Status.COMPLETED,
            spread=mean * floor.mean * variation(mean) / math.sqrt(floor.runs),
        )

    @cached_property
    def _excesses(self) -> Floats:
        above = np.cumsum(self.scores[::-1])[::-1] / np.arange(len(self.scores), 0, -1)
        return np.asarray(above - self.scores)

    def _excess(self, scores: Floats) -> Floats:
        """How far a score lies beyond each of these on average, given that it does."""
        last = int(0.9 * len(self.scores))  # the rest is too thin, so the rate stays constant
        inside = np.interp(scores, self.scores[:last], self._excesses[:last])
        return np.asarray(inside + np.maximum(self.scores[0] - scores, 0))

    def _is_other_shape(self, times: Times, mean: float, deviation: float, doubt: float) -> bool:
        """A Kolmogorov distance from the Kaplan-Meier curve, as far as most runs were followed."""
        from statsmodels.duration.survfunc import SurvfuncRight  # slow to load, and seldom needed

        solved, unsolved = (_thinned(part, _KEPT / times.runs) for part in times)
        flags = np.r_[np.ones(len(solved)), np.zeros(len(unsolved))]
        curve = SurvfuncRight(np.r_[solved, unsolved], flags)
        seen = curve.n_risk >= MIN_SOLVED_SHARE * len(flags) / 2
        expected = np.searchsorted(
            self.scores, (curve.surv_times[seen] - mean) / deviation, "right"
        )
        distance = np.abs(1 - curve.surv_prob[seen] - expected / len(self.scores)).max(initial=0)
        limit = math.sqrt(-math.log(LEVEL / 2) / 2 * (1 / times.runs + 1 / self.runs))
        # A fitted mean halves the distances, and a doubtful variation adds to them.
        return bool(distance > limit / 2 + _DRIFT + doubt)


_SCORE_SHARE = 0.5
"""Scores are centred on their own samples' means, which removes about half of their noise."""
