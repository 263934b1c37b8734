"""Statements that invite a wrong verdict. Sampled checks run at the default alpha of 0.001."""

import numpy as np
import pytest
from sympy import Abs, Eq, Ne, Or, Rational, Sum, log, oo

import verify
from bounds import (
    GENERATIONS,
    Choice,
    Claim,
    Limit,
    Mean,
    Model,
    Observed,
    Order,
    Probability,
    Quantile,
    Runtime,
    Sweep,
    UsageError,
    Whole,
)
from bounds.symbols import T, X, e, n, rho, symbol, t
from tests.checks.test_verdicts import AT_100, EA, EXACT, MEAN, SAMPLED, judged
from verify.checks import harness

S = symbol("S")
HALF_SQUARE = Runtime("rls", "leadingones", GENERATIONS)
"""Its mean is exactly n^2/2."""


@pytest.mark.parametrize(
    ("statement", "passes"),
    [
        (Abs(Mean(T) - MEAN) <= 1, True),
        ((Mean(T) - MEAN) ** 2 <= 1, True),
        (Abs(Mean(T) - MEAN) >= 5, False),
        (Abs(1 / (Mean(T) - MEAN - 1)) <= 0.5, False),
    ],
)
def test_a_formula_need_not_be_monotone_in_its_terms(statement, passes):
    verdict = judged(statement, SAMPLED, over=AT_100).verdict
    assert verdict != "violated" if passes else not verdict.passes


def test_an_infinite_mean_is_not_below_a_sampled_one():
    about = [Runtime("rls", "trap", time=S), SAMPLED]
    assert not judged(Mean(S) <= Mean(T), about, over=AT_100).verdict.passes


@pytest.mark.parametrize("about", [EXACT, SAMPLED], ids=["exact", "sampled"])
def test_an_impossible_event_has_no_positive_chance(about):
    assert not judged(Probability(T < 1) > 0, about, over=AT_100).verdict.passes


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        (Mean(T) < n**2 / 2, "inconclusive"),
        (Or(Mean(T) < n**2 / 2 + Rational(1, 10**20), n < 0), "inconclusive"),
        (Ne(Mean(T), n**2 / 2 + Rational(1, 10**20)), "inconclusive"),
        (Mean(T) < n**2 / 2 + 1, "holds"),
        (Eq(Mean(T) - n**2 / 2, 0), "holds"),
        (Eq(Mean(T) - n**2 / 2 - 1, 0), "violated"),
    ],
)
def test_rounded_ties(statement, verdict):
    assert judged(statement, HALF_SQUARE, over=[Choice(n, [7, 30, 100])]).verdict == verdict


def test_a_chance_near_one_is_judged_by_its_complement():
    """At n = 2, RLS finds the missing bit with chance 1/2 in each step."""
    about, over = Runtime("rls", "onemax", GENERATIONS, start="01"), [Choice(n, [2])]
    done, rest = Probability(T <= 70), Rational(1, 2**70)
    assert judged(done >= 1 - rest, about, over=over).verdict == "holds"
    assert judged(done < 1, about, over=over).verdict == "holds"
    assert judged(done >= 1 - rest / 2, about, over=over).verdict == "violated"
    assert judged(1 - done <= rest / 2, about, over=over).verdict == "violated"


def test_a_few_failures_too_many_are_not_consistent():
    def fails_in_3_percent(runs, rng):
        return {"X": np.arange(runs) % 100 < 3}

    about = Model(fails_in_3_percent, [X], runs=600)
    assert judged(Probability(X < 1) >= 0.99, about).verdict == "violated"


def test_a_cut_off_run_may_still_end_in_a_window():
    capped = Runtime(EA, "onemax", exact=False, budget=700)
    near = Probability(Abs(T - 1100) <= 200)
    assert judged(near <= 0.2, capped, over=AT_100).verdict == "inconclusive"
    with pytest.raises(UsageError, match="budget"):
        judged(Quantile(Abs(T - 1100), 0.5) >= 390, capped, over=AT_100)


def test_a_bound_on_a_function_of_the_time_cuts_no_run_off():
    assert judged(Mean(log(T)) <= 8, SAMPLED, over=AT_100).verdict == "consistent"


def test_runs_without_a_budget_end_and_their_readings_are_not_taken_as_final(monkeypatch):
    monkeypatch.setattr(harness, "CLAIM_WORK", 1000)
    endless = Runtime(EA, "needle", exact=False)
    assert judged(Mean(T) >= 2**n, endless, over=[Choice(n, [16])]).verdict == "inconclusive"
    watched = Observed("current-point", EA, "onemax")
    with pytest.raises(UsageError, match="budget"):
        judged(Mean(X) >= 0.99, watched, over=AT_100)


def test_preconditions_on_terms_count():
    statement, over = n >= 10, [Whole(n, 1, 20)]
    assert judged(statement, HALF_SQUARE, given=[Mean(T) >= 49], over=over).verdict == "holds"
    result = judged(statement, HALF_SQUARE, given=[Mean(T) >= 40], over=over)
    assert result.counterexample == {"n": "9"}


def test_an_infinite_mean_has_no_finite_limit():
    trapped = Runtime("rls", "trap")
    along = [Sweep(n, 4, 1024)]
    assert judged(Limit(Mean(T) / n, "<=", 1), trapped, along=along).verdict == "violated"
    assert judged(Limit(Mean(T) / n, ">=", 1), trapped, along=along).verdict == "consistent"
    with pytest.raises(UsageError, match="finite"):
        judged(Limit(1 / n, "=", oo))


def test_values_that_pass_a_limit_and_move_on_do_not_support_it():
    rising = Limit(e - 4 / log(n), "<=", 2.1)
    assert not judged(rising, along=[Sweep(n, 16, 8192)]).verdict.passes


def test_levels_that_floats_cannot_tell_apart_are_refused():
    with pytest.raises(UsageError, match="2\\^53"):
        verify.check_levels(EA, "binval", 60, at_least="1/(e*n)")


@pytest.mark.parametrize(
    ("statement", "about", "verdict"),
    [
        (Order(-(n**2), "O", n), (), "violated"),
        (Order(-(n**2), "O", n**2), (), "consistent"),
        (Order(-(n**2), "Omega", n), (), "violated"),
        (Order(Mean(T) - n**2, "Omega", n), HALF_SQUARE, "violated"),
        (Order(Mean(T) - e * n * log(n), "O", n), EXACT, "consistent"),
        (Order(Mean(T) - e * n * log(n), "O", 1), EXACT, "violated"),
        (Order(Mean(T) - n**2, "O", n), HALF_SQUARE, "violated"),
    ],
)
def test_an_O_bounds_the_absolute_value(statement, about, verdict):
    assert judged(statement, about).verdict == verdict


def test_noise_around_zero_has_no_order():
    """The difference is exactly zero, and each value lies three standard errors above it."""

    def lucky(n, runs, rng):
        return {"X": n**9.0 * (np.resize([-1, 1], runs) + 3 / runs**0.5)}

    about = Model(lucky, [X], within=(-oo, oo), runs=200)
    assert judged(Mean(X).is_O(1), about).verdict == "inconclusive"


def test_an_order_names_the_parameters_that_no_sweep_moves():
    result = judged(Order(n / rho, "O", n * log(2 / rho)))
    assert any("may depend on rho" in assumption for assumption in result.assumptions)
    assert not any("depend" in assumption for assumption in judged(Order(n, "O", n)).assumptions)


def test_the_points_of_a_path_never_share_a_sample():
    first_values = []

    def waits(runs, rng):
        first_values.append(rng.random())
        return {"X": rng.pareto(1, runs)}

    along = [Sweep(t, 4, 64, points=5, resolution=t)]
    assert judged(Probability(t < X).is_O(1 / t), Model(waits, [X]), along=along).verdict.passes
    assert len(set(first_values)) > 5


@pytest.mark.parametrize(
    ("statement", "last", "passes"),
    [
        (Limit(Mean(T) / (n * log(n)), "=", e), 1024, True),
        (Limit(Mean(T) / (n * log(n)), "<=", 3), 8192, True),
        (Limit(Mean(T) / (n * log(n)), ">=", 2.5), 8192, True),
        (Limit(Mean(T) / (n * log(n)), "=", 2.5), 8192, False),
        (Limit(Mean(T) / (n * log(n)), "<=", 2.55), 8192, False),
        (Limit(Mean(T) / (n * log(n)), ">=", 3), 8192, False),
        (Limit(1 + 1 / n, "=", 1), 1024, True),
        (Limit(1 + 2 ** (-n / 20), "=", 1), 1024, True),
        (Limit(1 + 1 / n, "=", 0.99), 1024, False),
        (Limit(1 + 1 / n, "=", 1.01), 1024, False),
    ],
)
def test_exact_values_must_head_for_their_limit(statement, last, passes):
    about = EXACT if statement.quantity.has(T) else ()
    assert judged(statement, about, along=[Sweep(n, 16, last)]).verdict.passes == passes


def test_a_limit_can_pass_on_the_default_sizes():
    assert judged(Limit(Mean(T) / (n * log(n)), "=", e), EXACT).verdict == "consistent"


def test_a_small_chance_that_stays_does_not_tend_to_zero():
    about = Model(lambda n, runs, rng: {"X": rng.random(runs)}, [X])
    assert not judged(Probability(X < 0.04).tends_to(0), about).verdict.passes


def test_runs_that_jump_have_a_default_budget_too(monkeypatch):
    monkeypatch.setattr(harness, "CLAIM_WORK", 8000)
    walking = Runtime("asymmetric-ea", "plateau", exact=False, mask="alternating")
    result = judged(Mean(T) >= n**4, walking, over=[Choice(n, [40])])
    assert result.verdict == "inconclusive"
    assert result.series[0].rows[0].censored > 0 and "work" in result.summary


@pytest.mark.parametrize("unit", ["evaluations", "generations"])
@pytest.mark.parametrize(("first", "second"), [(1, 0.4), (0.4, 1)])
def test_a_control_that_reuses_runs_finds_what_it_finds_alone(unit, first, second):
    about = Runtime("mu-plus-lambda-ea", "onemax", unit, mu=2, lam=3)
    typical = 160 if unit == "evaluations" else 53
    statement, control = (Probability(typical * x >= T) >= 0.01 for x in (first, second))
    claim = Claim("test", about=about, statement=statement, control=control, over=[Choice(n, [20])])
    shared = verify.check(claim, controls=True)[0].control
    assert shared.series == verify.check(claim.twin)[0].series


@pytest.mark.parametrize(
    ("statement", "sweep", "verdict"),
    [
        (Order(n + 1000, "Omega", n), Sweep(n, 16, 256), "consistent"),
        (Order(Sum(t, (t, 1, n)), "O", n**2), Sweep(n, 16, 256), "consistent"),
        (Order(n + n**2 / 10**4, "O", n), Sweep(n, 16, 256), "violated"),
        (Order(n * log(n) ** 0.5, "Theta", n), Sweep(n, 16, 256), "violated"),
        (Order(1000 + 1 / rho, "Theta", n / rho), Sweep(rho, 1 / 4, 1 / 64, n=5), "consistent"),
        (Order(1000 + 1 / rho, "O", n), Sweep(rho, 1 / 4, 1 / 64, n=5), "violated"),
        (Order(n + 1 / rho, "O", n), Sweep(n, 16, 256, rho=1000 / n**2), "violated"),
    ],
)
def test_the_order_of_a_plain_formula_comes_from_its_limit(statement, sweep, verdict):
    assert judged(statement, along=[sweep]).verdict == verdict


def test_one_infinite_value_makes_the_mean_infinite():
    about = Model(lambda runs, rng: {"X": np.r_[np.inf, rng.random(runs - 1)]}, [X])
    assert judged(Mean(X) <= 5, about).verdict == "violated"
    assert judged(Mean(X) >= 5, about).verdict == "holds"


def test_a_chance_just_below_one_is_shown_so():
    assert "= 1 - " in judged(Probability(2 * n**2 >= T) >= 1, EXACT, over=AT_100).summary


def test_waits_that_cost_nothing_are_not_cut_off(monkeypatch):
    monkeypatch.setattr(harness, "CLAIM_WORK", 10**7)
    waiting = Runtime("one-ant", "leadingones", rho=Rational(1, 64))
    (row,) = judged(Quantile(T, 0.5) >= 1, waiting, over=[Choice(n, [64])]).series[0].rows
    assert row.censored == 0 and row.measured > 10**7
