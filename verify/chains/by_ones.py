"""The chain of the number of ones, for functions that depend on nothing else."""

import math

import numpy as np
from scipy.special import gammaln, xlog1py

from verify.chains.chain import Chain, check_size, of_walk
from verify.engine.compiled import entry_point, subroutine
from verify.engine.declarations import Walk
from verify.engine.interfaces import Bits, Floats

_NEGLIGIBLE = 45.0
"""A term that lies this far below a sum in logarithm cannot change it."""


def chain_of_ones(values: Floats, walk: Walk, start: Bits, reach: int) -> Chain:
    """Leaves out mutations that flip more than `reach` zeros or more than `reach` ones."""
    n = len(values) - 1
    ones = np.arange(n + 1)
    rates = walk.rates(n)
    reach = 1 if rates is None else reach
    slopes = np.diff(values) * (not walk.temperature)
    # Where the fitness is monotone, half of the band would be rejected anyway.
    changes = np.arange(0 if np.all(slopes > 0) else -reach, 1 if np.all(slopes < 0) else reach + 1)
    changes = changes[np.argsort(np.abs(changes), kind="stable")][1:]  # the likely ones first
    check_size((n + 1) * len(changes))
    if rates is None:
        with np.errstate(divide="ignore"):
            log_chances = np.log(np.where(changes > 0, n - ones[:, None], ones[:, None]) / n)
    else:
        log_chances = np.empty((n + 1, len(changes)))
        scratch = np.empty((2, reach + 1))
        entry_point(_fill)(log_chances, changes, *rates, np.log(np.r_[1, ones[1:]]), scratch)
        if walk.skip_copies:
            log_chances -= log_chance_of_change(n, ones, *rates)[:, None]
    if len(start):
        log_start = np.where(ones == int(start.sum()), 0.0, -np.inf)
    else:
        log_start = -gammaln(ones + 1) - gammaln(n - ones + 1)
        log_start -= log_start.max()
    targets = np.clip(ones[:, None] + changes, 0, n).astype(np.int32)
    return of_walk(walk, values, values == values.max(), log_start, targets, log_chances)


def log_chance_of_change(n: int, ones: np.ndarray, up: Floats, down: Floats) -> Floats:
    logs: Floats = np.log(-np.expm1(xlog1py(n - ones, -up) + xlog1py(ones, -down)))
    return logs


def log_left_out(n: int, walk: Walk, reach: int) -> float:
    """An upper bound on the logarithm of the chance of a mutation that `reach` leaves out."""
    rates = walk.rates(n)
    if rates is None or reach >= n:
        return -math.inf
    ones = np.arange(n + 1)
    expected = float(max(np.max((n - ones) * rates[0]), np.max(ones * rates[1])))
    if expected == 0:
        return -math.inf
    # A binomial variable with this mean reaches k with a chance of at most mean^k / k!.
    bound = math.log(2) + (reach + 1) * math.log(expected) - math.lgamma(reach + 2)
    return bound - float(log_chance_of_change(n, ones, *rates).min()) * walk.skip_copies


def _fill(
    log_chances: Floats, changes: np.ndarray, up: Floats, down: Floats, logs: Floats, pmf: Floats
) -> None:
    """The number of ones changes by the difference of two binomial variables."""
    n = len(logs) - 1
    for ones in range(n + 1):
        _binomial(pmf[0], n - ones, up[ones], logs)
        _binomial(pmf[1], ones, down[ones], logs)
        for column in range(len(changes)):
            change = changes[column]
            more, fewer = (pmf[0], pmf[1]) if change > 0 else (pmf[1], pmf[0])
            largest, total = -math.inf, 0.0
            for cancelled in range(len(more) - abs(change)):
                term = more[abs(change) + cancelled] + fewer[cancelled]
                if term > largest:
                    largest, total = term, total * math.exp(largest - term) + 1.0
                elif term < largest - _NEGLIGIBLE:
                    break  # the terms are log-concave, so they only fall from here
                elif term > -math.inf:
                    total += math.exp(term - largest)
            log_chances[ones, column] = largest + math.log(total) if total > 0 else -math.inf


@subroutine
def _binomial(log_pmf: Floats, trials: int, chance: float, logs: Floats) -> None:
    log_pmf[:] = -math.inf
    if chance <= 0 or chance >= 1:
        if (certain := trials if chance >= 1 else 0) < len(log_pmf):
            log_pmf[certain] = 0.0
        return
    log_odds = math.log(chance) - math.log1p(-chance)
    log_pmf[0] = trials * math.log1p(-chance)
    for k in range(1, min(trials + 1, len(log_pmf))):
        log_pmf[k] = log_pmf[k - 1] + (logs[trials - k + 1] - logs[k] + log_odds)
