"""Finite statements without a declared range. Sampled checks run at the alpha of 0.001."""

import pytest
from sympy import Eq, Mod, Rational, log

import verify
from bounds import Claim, Mean, Whole
from bounds.symbols import T, c, e, k, mu, n, rate, rho
from tests.checks.test_orders import LEADINGONES, ONEMAX, of
from tests.checks.test_verdicts import EA, judged

TOO_LOW = Mean(T) <= Rational(12, 5) * n * log(n)


def test_a_ratio_is_followed_to_where_the_bound_fails():
    result = judged(TOO_LOW, ONEMAX, given=[n >= 4])
    assert result.counterexample == {"n": "355"}
    before, after = (verify.exact(EA, "onemax", size).mean - 1 for size in (354, 355))
    assert before <= 2.4 * 354 * log(354) and after > 2.4 * 355 * log(355)


def test_the_edge_of_a_precondition_is_tried():
    assert judged(TOO_LOW, ONEMAX, given=[n >= 4, n <= 355]).verdict == "violated"
    holds = judged(TOO_LOW, ONEMAX, given=[n >= 4, n <= 354])
    assert holds.verdict == "holds" and "n = 4 to 354" in holds.summary


def test_a_declared_range_is_kept_and_printed():
    result = judged(TOO_LOW, ONEMAX, over=[Whole(n, 4, 100)])
    assert result.verdict == "holds" and "n = 4 to 100" in result.summary


def test_a_bound_that_will_fail_out_of_reach_does_not_hold():
    result = judged(Mean(T) <= Rational(265, 100) * n * log(n), ONEMAX, given=[n >= 4])
    assert result.verdict == "inconclusive" and "seems to fail" in result.summary
    assert judged(Mean(T) <= e * n * log(n), ONEMAX, given=[n >= 4]).verdict == "holds"


@pytest.mark.parametrize(
    ("about", "statement", "given"),
    [
        (of(EA, "jump"), Mean(T) <= 3 * n**3, [k <= n]),
        (of("mu-plus-one-ea", "onemax"), Mean(T) <= 100 * n * log(n + 1), [mu >= 1]),
        (of("mmas-star", "onemax"), Mean(T) <= 100 * n * log(n + 1), [rho > 0, rho < 1]),
        (of(EA, "onemax", rate=c / n), Mean(T) <= 20 * n * log(n), [n >= 10, c > 0, c <= 2]),
        (LEADINGONES, Mean(T) <= n / rate**2, [rate > 0, rate < 1]),
        ((), n**2 <= 10**9, []),
        ((), n < 1000, [Eq(Mod(n, 7), 3)]),
        ((), mu < 5000, [mu >= 4000, mu <= 5000]),
        ((), n * rho > 1, [rho >= 1 / n, n >= 2]),
        ((), 3 * k < n, [3 * k <= n]),
    ],
)
def test_each_symbol_goes_as_far_as_the_preconditions_allow(about, statement, given):
    assert judged(statement, about, given=given).verdict == "violated"


def test_settings_that_give_no_verdict_are_named():
    ants = judged(Mean(T) <= 9 * n**2 / rho, of("mmas-star", "onemax"), given=[rho > 0])
    assert ants.verdict.passes and "Cannot be run" in ants.summary and "n >= 2" in ants.summary
    about = of("mu-plus-one-ea", "needle", mu=2)
    needle = judged(Mean(T) <= 9 * 2**n, about, given=[n <= 30])
    assert needle.verdict.passes and "Too costly to judge" in needle.summary
    assert judged(Mean(T) <= 9 * 2**n, about, given=[n >= 30]).verdict == "inconclusive"


def test_every_verdict_prints_its_ranges(cli):
    assert "k = 1" in repr(judged(Mean(T) <= 3 * n**3, of(EA, "jump"), given=[k <= n]))
    lines = cli(
        "check", *(f"sudholt2008/lemA.{i}" for i in range(1, 9)), "sudholt2008/thm2.3.15"
    ).out
    assert "holds: sudholt2008/thm2.3.15 (exact) n = 1 to 40" in lines


def test_a_claim_out_of_reach_has_no_evidence():
    (result,) = verify.check(Claim("far", given=[n >= 10**9], statement=n > 0))
    assert (result.verdict, result.evidence) == ("out-of-reach", "none")
