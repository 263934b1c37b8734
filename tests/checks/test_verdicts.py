"""Each kind of statement, true and false. Sampled checks run at the default alpha of 0.001."""

import numpy as np
import pytest
from sympy import Eq, Rational, log, sqrt

import verify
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
    Real,
    Runtime,
    Sweep,
    UsageError,
    Variance,
    Whole,
)
from bounds.symbols import T, X, e, k, n, rho, symbol

EA = "one-plus-one-ea"
MEAN = 1070.5384972598
EXACT = Runtime(EA, "onemax")
SAMPLED = Runtime(EA, "onemax", exact=False, runs=1000)
AT_100 = [Choice(n, [100])]


def judged(statement, about=(), **fields):
    return verify.check(Claim("test", about=about, statement=statement, **fields))[0]


@pytest.mark.parametrize(
    ("statement", "exact", "sampled"),
    [
        (Mean(T) <= MEAN, "holds", "consistent"),
        (Mean(T) <= 2 * MEAN, "holds", "consistent"),
        (Mean(T) <= 0.9 * MEAN, "violated", "violated"),
        (Mean(T) >= 0.9 * MEAN, "holds", "holds"),
        (Mean(T) >= 1.1 * MEAN, "violated", "violated"),
        (Eq(Mean(T), MEAN), "holds", "consistent"),
        (Eq(Mean(T), 1.1 * MEAN), "violated", "violated"),
        (Probability(T <= MEAN) >= 0.4, "holds", "holds"),
        (Probability(T > MEAN) >= 0.55, "violated", "violated"),
        (Quantile(T, 0.5) <= 1.1 * MEAN, "holds", "holds"),
        (Variance(T) >= 200_000, "violated", "violated"),
    ],
)
def test_finite_statements(statement, exact, sampled):
    for about, verdict, evidence in ((EXACT, exact, "exact"), (SAMPLED, sampled, "sampled")):
        result = judged(statement, about, over=AT_100)
        assert (result.verdict, result.evidence) == (verdict, evidence)


def test_units_differ_by_the_first_evaluation():
    assert (
        judged(Eq(Mean(T), MEAN - 1), Runtime(EA, "onemax", GENERATIONS), over=AT_100).verdict
        == "holds"
    )


def test_censored_runs_refute_an_upper_bound_but_never_support_one():
    capped = Runtime(EA, "onemax", exact=False, budget=1000)
    assert judged(Mean(T) <= 800, capped, over=AT_100).verdict == "violated"
    undecided = judged(Mean(T) <= 1010, capped, over=AT_100)
    assert undecided.verdict == "inconclusive"
    assert "larger budget" in undecided.summary
    assert judged(Mean(T) >= 1050, capped, over=AT_100).verdict == "inconclusive"
    window = Probability((T > 1100) & (T < 1200)) <= 0.01
    assert judged(window, capped, over=AT_100).verdict == "inconclusive"


def test_a_cap_does_not_make_n_log_n_look_linear():
    capped = Runtime(EA, "onemax", exact=False, budget=10 * n)
    assert judged(Mean(T).is_O(n), capped, along=[Sweep(n, 16, 1024)]).verdict == "inconclusive"


@pytest.mark.parametrize("about", [EXACT, SAMPLED], ids=["exact", "sampled"])
@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        (Mean(T).is_Theta(n * log(n)), "consistent"),
        (Mean(T).is_O(n**2), "consistent"),
        (Mean(T).is_Omega(n), "consistent"),
        (Mean(T).is_O(n), "violated"),
        (Mean(T).is_Omega(n * log(n) ** 2), "violated"),
        (Mean(T).is_exponentially_large(sqrt(n)), "violated"),
        (Exponential(T, n), "violated"),
        (Limit(Mean(T) / (n * log(n)), "=", e), "consistent"),
        (Limit(Mean(T) / (n * log(n)), "<=", 2), "violated"),
    ],
)
def test_asymptotic_statements(about, statement, verdict):
    last = 256 if isinstance(statement, Exponential) else 8192
    assert judged(statement, about, along=[Sweep(n, 16, last)]).verdict == verdict


def test_a_short_range_is_no_evidence():
    assert judged(Mean(T).is_O(n), EXACT, along=[Sweep(n, 100, 130)]).verdict != "consistent"


def test_an_infinite_mean_has_no_upper_bound():
    assert judged(Mean(T).is_O(n**n), Runtime("rls", "trap")).verdict == "violated"
    assert judged(Mean(T) <= n**n, Runtime("rls", "trap"), given=[n >= 3]).verdict == "violated"


def test_the_fitted_constants_cover_the_truth():
    """RLS needs exactly n^2/2 generations on LeadingOnes; the interval is widened to 5 sigma."""
    about = Runtime("rls", "leadingones", GENERATIONS, exact=False)
    constant = judged(Mean(T).is_O(n**2), about).fits[0].constants[0]
    assert abs(constant.estimate - 0.5) < 5 / 3.92 * (constant.high - constant.low) < 0.03


def test_a_failure_shrinks_to_the_smallest_counterexample():
    result = judged(n * k < 40, over=[Whole(n, 1, 20), Whole(k, 1, 2)])
    assert result.counterexample == {"n": "20", "k": "2"}
    result = judged(n**2 >= 2**n, given=[n >= 2], over=[Whole(n, 1, 10**6)])
    assert result.counterexample == {"n": "5"}


def test_plain_inequalities_are_proved_where_sympy_can():
    assert judged(n**2 >= n, given=[n >= 1]).evidence == "proof"
    assert judged(n**2 >= n, over=[Whole(n, 1, 50)]).evidence == "exact"


def test_an_erratum_needs_its_counterexample():
    fields = {"erratum": "Fails at n = 3.", "given": [n >= 4]}
    printed = Control("As printed.", given=[n >= 1])
    assert judged(2**n >= n**2, control=printed, **fields).verdict == "erratum"
    assert judged(2**n >= n, control=printed, **fields).verdict == "inconclusive"


def test_unreachable_preconditions_show_their_calculation():
    claim = Claim("far", given=[n >= 10, log(n) ** 3 <= sqrt(n)], statement=n > 0)
    results = verify.check(claim)
    assert results[0].verdict == "out-of-reach"
    assert "2.413e+07" in results[0].summary
    assert results.exit_status == 3


def test_a_missed_control_fails_the_gate():
    claim = Claim("test", statement=n >= 1, control=n >= 0)
    assert verify.check(claim)
    assert verify.check(claim, controls=True).exit_status == 3


def test_models_give_exact_numbers_and_samples():
    def coins(n, runs, rng):
        return {"X": rng.binomial(n, 0.5, runs)}

    half = symbol("half")
    about = [Model(coins, [X], within=(0, n)), Model(lambda n: {"half": n / 2}, [half])]
    assert judged(Mean(X) <= 1.3 * half, about, over=[Whole(n, 1, 30)]).verdict == "holds"
    assert judged(Mean(X) <= 0.8 * half, about, over=[Whole(n, 1, 30)]).verdict == "violated"


def test_a_sampled_failure_that_fresh_runs_do_not_repeat_is_no_violation():
    samples = iter([np.ones(2000)])

    def fluke(runs, rng):
        return {"X": next(samples, np.zeros(runs))}

    assert judged(Mean(X) <= 0.5, Model(fluke, [X], within=(0, 1))).verdict == "inconclusive"


def test_pins_replace_draws_and_must_meet_the_preconditions():
    claim = Claim(
        "test",
        about=Runtime("mmas", "onemax"),
        given=[rho < 1],
        statement=Mean(T) <= 10 * n**2 / rho,
        over=[Whole(n, 2, 9), Real(rho, Rational(1, 2), Rational(1, 9))],
    )
    rows = verify.check(claim, n=20, rho="1/n")[0].series[0].rows
    assert {(row.parameters["n"], row.parameters["rho"]) for row in rows} == {("20", "1/20")}
    with pytest.raises(UsageError, match="needs rho < 1"):
        verify.check(claim, rho=1)
    with pytest.raises(UsageError, match="did you mean 'rho'"):
        verify.check(claim, rh=0.5)


@pytest.mark.parametrize(("thorough", "runs"), [(None, 2000), (16, 2000), (80, 200)])
def test_thorough_effort_goes_ten_times_further_in_size_or_in_runs(thorough, runs):
    about, sizes = Runtime("rls", "onemax", exact=False), Whole(n, 8, 8, thorough=thorough)
    claim = Claim("test", about=about, statement=Mean(T) <= n**3, over=[sizes], draws=1)
    last = verify.check(claim, effort="thorough")[0].series[0].rows[-1]
    assert (last.x, last.runs) == (thorough or 8, runs)
