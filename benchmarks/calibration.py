"""How often true, tight statements are called violated, false ones caught, and intervals right.

`python -m benchmarks.calibration SEEDS [CATALOGUE_SEEDS]`.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import binomtest
from sympy import Eq, Rational, exp, log

import verify
from benchmarks.measuring import print_table
from bounds import (
    GENERATIONS,
    Choice,
    Claim,
    Control,
    Exponential,
    Limit,
    Mean,
    Model,
    Probability,
    Quantile,
    Runtime,
    Sweep,
    Variance,
    Whole,
)
from bounds.symbols import T, X, c, m, n
from bounds.terms import Term
from verify.checks.estimate import propagate
from verify.checks.laws import Observations
from verify.engine.workers import spread
from verify.results import Verdict

ALPHA = 0.05
CONTROL_SEEDS = 20

Draw = Callable[[np.random.Generator, int, int], Any]
"""From a generator, n and the number of runs, a sample."""


def _drawn(draw: Draw) -> Model:
    return Model(lambda n, runs, rng: {"X": draw(rng, n, runs)}, [X], runs=200)


def _with_lower_order(share: float) -> Model:
    """n log n, with a term that is `share` of it at n = 16, and exponential noise."""
    return _drawn(
        lambda rng, n, runs: rng.exponential(n * np.log(n) * (1 + share * (16 / n) ** 0.5), runs)
    )


def _capped(budget: Any) -> Runtime:
    return Runtime("rls", "leadingones", GENERATIONS, exact=False, budget=budget)


RLS = _capped(None)
MEAN = n**2 / 2
"""Exactly that of RLS on LeadingOnes."""
PARETO = _drawn(lambda rng, n, runs: n * rng.pareto(1.5, runs))
LOGNORMAL = _drawn(lambda rng, n, runs: n * rng.lognormal(0, 1.5, runs))
UNIFORM = _drawn(lambda rng, n, runs: rng.random(runs))
GEOMETRIC = _drawn(lambda rng, n, runs: rng.geometric(2.0**-n, runs))
AT_20 = [Choice(n, [20])]


def _finite(about: Any, true: Any, false: Any, **fields: Any) -> list[Claim]:
    fields = {"id": "true", "over": AT_20, **fields}
    return [Claim(about=about, statement=true, control=false, **fields)]


def _asymptotic(about: Any, true: Any, false: Any, sweep: Sweep | None = None) -> list[Claim]:
    return _finite(about, true, false, over=[], along=[sweep or Sweep(n, 16, 1024)])


KINDS: dict[str, list[Claim]] = {
    "Upper bound on a mean": _finite(RLS, Mean(T) <= MEAN, Mean(T) <= 0.85 * MEAN),
    "Lower bound on a mean": _finite(RLS, Mean(T) >= MEAN, Mean(T) >= 1.15 * MEAN),
    "Equality": _finite(RLS, Eq(Mean(T), MEAN), Eq(Mean(T), 1.15 * MEAN)),
    "Probability": _finite(UNIFORM, Eq(Probability(X <= 0.3), 0.3), Eq(Probability(X <= 0.3), 0.4)),
    "Quantile": _finite(UNIFORM, Eq(Quantile(X, 0.9), 0.9), Eq(Quantile(X, 0.9), 0.8)),
    "Variance": _finite(UNIFORM, Eq(Variance(X), Rational(1, 12)), Eq(Variance(X), 0.05)),
    "Upper bound, infinite variance": _finite(PARETO, Mean(X) <= 2 * n, Mean(X) <= n),
    "Lower bound, infinite variance": _finite(PARETO, Mean(X) >= 2 * n, Mean(X) >= 20 * n),
    "Equality, log-normal tail": _finite(
        LOGNORMAL, Eq(Mean(X), n * exp(Rational(9, 8))), Eq(Mean(X), n * exp(Rational(1, 2)))
    ),
    "Equality, half the runs censored": _finite(
        _capped(MEAN), Eq(Mean(T), MEAN), Eq(Mean(T), 0.7 * MEAN)
    ),
    "Ten claims at once": [
        claim
        for size in range(10, 20)
        for claim in _finite(
            RLS, Mean(T) <= MEAN, Mean(T) <= 0.8 * MEAN, id=f"n{size}", over=[Choice(n, [size])]
        )
    ],
    "Drawn and shrunk": _finite(
        RLS, Mean(T) <= MEAN, Mean(T) <= 0.85 * MEAN, over=[Whole(n, 2, 30)], draws=8
    ),
    "Theta on real runs": _asymptotic(
        Runtime("one-plus-one-ea", "onemax", exact=False),
        Mean(T).is_Theta(n * log(n)),
        Mean(T).is_Theta(n),
    ),
    "O, lower order at -1/2": _asymptotic(
        _with_lower_order(-0.5), Mean(X).is_O(n * log(n)), Mean(X).is_O(n)
    ),
    "Omega, lower order at +1/2": _asymptotic(
        _with_lower_order(0.5), Mean(X).is_Omega(n * log(n)), Mean(X).is_Omega(n * log(n) ** 2)
    ),
    "Theta, infinite variance": _asymptotic(PARETO, Mean(X).is_Theta(n), Mean(X).is_Theta(n**2)),
    "Theta, longer runs censored": _asymptotic(
        _capped(MEAN * 1.25),
        Quantile(T, 0.5).is_Theta(n**2),
        Quantile(T, 0.5).is_Theta(n),
        Sweep(n, 8, 128),
    ),
    "Limit": _asymptotic(
        RLS,
        Limit(Mean(T) / n**2, "=", 0.5),
        Limit(Mean(T) / n**2, "=", 0.6, rate=1 / n),
        Sweep(n, 8, 128),
    ),
    "Exponentially large mean": _asymptotic(
        GEOMETRIC,
        Mean(X).is_exponentially_large(n),
        Mean(X).is_exponentially_large(n**2),
        Sweep(n, 4, 60),
    ),
    "Exponential with high probability": _finite(
        Runtime("rls", "needle", exact=False),
        Exponential(T, n),
        Control("RLS is fast on OneMax.", about=Runtime("rls", "onemax", exact=False), along=[]),
        over=[],
        along=[Sweep(n, 4, 10, points=4, resolution=n)],
    ),
}
"""Each statement is true and tight, and each control false."""


class Counts(NamedTuple):
    """Of seeds."""

    alarms: int
    """On which a true statement was called violated."""
    caught: int
    """On which every control was."""


def verdicts(kind: str, seeds: int, control_seeds: int) -> Counts:
    found = [
        verify.check(KINDS[kind], controls=seed < control_seeds, seed=seed, alpha=ALPHA, jobs=1)
        for seed in range(seeds)
    ]
    missed = sum(any(result.control_missed for result in results) for results in found)
    return Counts(sum(results.exit_status == 1 for results in found), control_seeds - missed)


def drift_verdicts(seeds: int, control_seeds: int) -> Counts:
    """On OneMax, RLS lowers the number x of zeros by exactly x/n on average."""

    def violations(drift: str, count: int) -> int:
        setting = "rls", "onemax", 13, lambda bits: (1 - bits).sum()
        checks = (
            verify.check_drift(*setting, at_least=drift, seed=seed, alpha=ALPHA, jobs=1)
            for seed in range(count)
        )
        return sum(check.verdict == Verdict.VIOLATED for check in checks)

    return Counts(violations("x/n", seeds), violations("1.1*x/n", control_seeds))


class Interval(NamedTuple):
    formula: Any
    truth: float
    draw: Callable[[np.random.Generator], Any] = lambda rng: rng.exponential(1, 200)
    budget: float = np.inf


INTERVALS = {
    "Mean": Interval(Mean(X), 1),
    "Mean of 30 runs": Interval(Mean(X), 1, lambda rng: rng.exponential(1, 30)),
    "Mean, half the runs censored": Interval(Mean(X), 1, budget=np.log(2)),
    "Mean, log-normal tail": Interval(Mean(X), np.exp(9 / 8), lambda g: g.lognormal(0, 1.5, 200)),
    "Mean, infinite variance": Interval(Mean(X), 2, lambda rng: rng.pareto(1.5, 200)),
    "Variance": Interval(Variance(X), 1),
    "Probability": Interval(Probability(X <= 1), 1 - np.exp(-1)),
    "Median": Interval(Quantile(X, 0.5), np.log(2)),
    "Median, half the runs censored": Interval(Quantile(X, 0.5), np.log(2), budget=np.log(2)),
    "Mean over median": Interval(Mean(X) / Quantile(X, 0.5), 1 / np.log(2)),
}


def covered(name: str, seeds: int) -> int:
    """How often the 95% interval that a row would show covers the truth."""
    formula, truth, draw, budget = INTERVALS[name]
    terms, count = formula.atoms(Term), 0
    for seed in range(seeds):
        values = draw(np.random.default_rng(seed))
        floors, ceilings = np.minimum(values, budget), np.where(values > budget, np.inf, values)
        sample = Observations({"X": floors}, {"X": ceilings}, {"X": (0, np.inf)})
        estimates = {term: sample.estimate(term, ALPHA / 2 / len(terms)) for term in terms}
        low, high = propagate(formula, {}, estimates).presumed
        count += bool(low <= truth <= high)
    return count


def covered_constant(seeds: int) -> int:
    """The same for the leading constant of a fit with a lower-order term."""
    claim = Claim(
        "fit",
        about=RLS,
        statement=Mean(T).is_O(n**3),
        along=[Sweep(n, 8, 64)],
        fit=c * n**2 + m * n,
    )
    fits = (verify.check(claim, seed=seed, jobs=1)[0].fits[0] for seed in range(seeds))
    return sum(float(fit.constants[0].low) <= 0.5 <= float(fit.constants[0].high) for fit in fits)


def _share(count: int, total: int) -> list[str]:
    low, high = binomtest(count, total).proportion_ci()
    return [f"{count:,} of {total:,}", f"{low:.1%} to {high:.1%}"]


def _on_all_cores(
    function: Callable[..., Any], names: Sequence[str], *seeds: int
) -> dict[str, Any]:
    found = spread(lambda name: function(name, *seeds), names, None, processes=True)
    return dict(zip(names, found, strict=True))


def _print_verdicts(seeds: int) -> None:
    fewer = min(seeds, CONTROL_SEEDS)
    counts = _on_all_cores(verdicts, list(KINDS), seeds, fewer)
    counts["Drift in sampled states"] = drift_verdicts(seeds, fewer)
    header = ["True statement", "False alarms", "Rate", "False twin caught", "Rate"]
    rows = ([kind, *_share(a, seeds), *_share(b, fewer)] for kind, (a, b) in counts.items())
    print_table(f"Verdicts at alpha = {ALPHA}, with exact 95% intervals", header, rows)


def _print_coverage(seeds: int) -> None:
    counts = _on_all_cores(covered, list(INTERVALS), seeds)
    counts["Fitted constant"] = covered_constant(seeds)
    rows = ([name, *_share(count, seeds)] for name, count in counts.items())
    print_table("Coverage of 95% intervals", ["Interval", "Covered", "Rate"], rows)


def _print_catalogue(seeds: int) -> None:
    clean, missed = [], []

    def row(seed: int) -> list[Any]:
        results = verify.check(controls=True, seed=seed)
        clean.append(bool(results))
        missed.extend(result.control_missed for result in results if result.control)
        failing = Verdict.VIOLATED, Verdict.INCONCLUSIVE
        odd = [r.id for r in results if r.control_missed or r.verdict in failing]
        return [seed, results.exit_status, results.tally, ", ".join(odd)]

    header = ["Seed", "Exit status", "Verdicts", "Failed or missed"]
    print_table("The catalogue with its controls", header, map(row, range(seeds)))
    totals = [
        ["Seeds with exit status 0", *_share(sum(clean), seeds)],
        ["Controls caught", *_share(missed.count(False), len(missed))],
    ]
    print_table("The catalogue on all seeds", ["Quantity", "Count", "Rate"], totals)


def main(seeds: int = 200, catalogue_seeds: int = 20) -> None:
    if seeds:
        _print_verdicts(seeds)
        _print_coverage(5 * seeds)
    if catalogue_seeds:
        _print_catalogue(catalogue_seeds)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
