"""Orders at default settings, on real algorithms. Sampled checks run at the alpha of 0.001."""

import numpy as np
import pytest
from sympy import Max, Rational, binomial, harmonic, log, sqrt

import verify
from bounds import (
    GENERATIONS,
    Claim,
    Control,
    Exponential,
    Limit,
    Mean,
    Model,
    Probability,
    Runtime,
    Sweep,
)
from bounds.symbols import T, X, n, rho
from tests.checks.test_verdicts import EA, judged
from verify.checks import harness
from verify.stats import growth
from verify.stats.growth import Answer, Constants, Curve, Standard

TIME = Mean(T)


def of(algorithm, problem, **parameters):
    return Runtime(algorithm, problem, GENERATIONS, **parameters)


ONEMAX, LEADINGONES = of(EA, "onemax"), of(EA, "leadingones")
OFFSPRING = of("mu-plus-lambda-ea", "onemax", mu=1, lam=50)


@pytest.mark.parametrize(
    ("about", "statement"),
    [
        (ONEMAX, TIME.is_O(n ** Rational(11, 10))),
        (ONEMAX, TIME.is_O(Rational(101, 100) ** n)),
        (of(EA, "leadingones", rate=5 / n), TIME.is_Theta(n**2)),
        (OFFSPRING, TIME.is_Theta(n * log(n))),
        (of("mmas-star", "leadingones", rho=0.01), TIME.is_Theta(n**2)),
        (of("mmas-star", "leadingones"), TIME.is_O(n**2 + n * log(n) / rho)),
        (LEADINGONES, TIME.is_Omega(n * log(n) ** 6)),
    ],
)
def test_true_orders_pass_in_spite_of_their_transients(about, statement):
    assert judged(statement, about).verdict == "consistent"


@pytest.mark.parametrize(
    ("about", "statement", "direction"),
    [
        (ONEMAX, TIME.is_Theta(n ** Rational(13, 10)), "more slowly"),
        (LEADINGONES, TIME.is_Omega(2 ** (n / 100)), "more slowly"),
        (LEADINGONES, TIME.is_O(n * log(n) ** 6), "faster"),
        (OFFSPRING, TIME.is_O(n), "faster"),
        (of(EA, "onemax", rate=0.001), TIME.is_O(n**2), "faster"),
        (of(EA, "jump", k=6), TIME.is_O(n**5), "faster"),
    ],
)
def test_false_orders_are_convicted_by_a_named_trend(about, statement, direction):
    result = judged(statement, about)
    assert result.verdict == "violated"
    assert f"not fading: E[T] grows {direction} than the bound" in result.summary


@pytest.mark.parametrize(
    ("about", "statement"),
    [
        (ONEMAX, TIME.is_O(n ** Rational(101, 100))),
        (ONEMAX, TIME.is_O(n * sqrt(log(n)))),
        (LEADINGONES, TIME.is_Omega(n ** Rational(201, 100))),
        (LEADINGONES, Exponential(T, n ** Rational(1, 4))),
        (of(EA, "onemax", rate=20 / n), TIME.is_O(n * log(n))),
        (of("mu-plus-one-ea", "leadingones", mu=200), TIME.is_Omega(n**2)),
        (of("one-ant", "leadingones", rho=0.005), TIME.is_O(n**2)),
        # This ratio falls by a whole logarithm up to n = 1024, and rises from 2048 on.
        (of("mmas-star", "onemax", rho=1 / n**2), TIME.is_Omega(n**3 / log(n))),
    ],
)
def test_what_the_sizes_within_reach_cannot_show_stays_open(about, statement, monkeypatch):
    monkeypatch.setattr(harness, "CLAIM_WORK", harness.CLAIM_WORK / 4)
    assert judged(statement, about).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("about", "plain", "spellings"),
    [
        (
            ONEMAX,
            n * log(n),
            [n * log(n) + 50 * n + 10**5, n * harmonic(n), 3 * n * log(n + 10**5, 2)],
        ),
        (LEADINGONES, n**2, [binomial(n, 2), (n + 1000) ** 2, Max(n**2, 10**6), n**2 - 100 * n]),
    ],
)
def test_a_class_is_judged_and_not_its_spelling(about, plain, spellings):
    expected = judged(TIME.is_Theta(plain), about)
    for spelling in spellings:
        result = judged(TIME.is_Theta(spelling), about)
        assert result.verdict == "consistent"
        assert [row.bound for row in result.series[0].rows] == [
            row.bound for row in expected.series[0].rows
        ]


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (TIME.is_O(n * log(n)), "the bound is tight"),
        (TIME.is_O(n**5), "grows more slowly, so this upper bound is loose"),
        (TIME.is_Omega(n), "grows faster, so this lower bound is loose"),
    ],
)
def test_a_pass_says_whether_the_bound_is_tight(statement, words):
    assert words in judged(statement, ONEMAX).summary


@pytest.mark.parametrize(
    ("claim", "pins"),
    [
        ("sudholt2008/thm5.2.2", {"rho": 0.1}),
        ("sudholt2008/thm5.2.3", {"rho": 0.1}),
        ("sudholt2008/thm4.2.15", {"n": [30, 60, 90, 120]}),
        ("sudholt2008/thm3.1.16/plateau", {"n": [16, 32, 64, 128]}),
    ],
)
def test_theorems_stand_off_their_own_ranges(claim, pins):
    assert verify.check(claim, **pins)[0].verdict != "violated"


def midway_gap(ones, n):
    """Five zeros must flip at once, which takes a long time that does not grow with n."""
    return -1 if 3 * n // 4 < ones < min(3 * n // 4 + 5, n) else ones


def heavy(n, runs, rng):
    return {"X": np.where(rng.random(runs) < 1 / n, float(n) ** 3, n)}


@pytest.mark.parametrize(
    ("about", "statement", "true"),
    [
        (LEADINGONES, Probability(n**2 < T).is_exponentially_small(n), True),
        (of("rls", "onemax"), Limit(Probability(1.05 * n * log(n) >= T), "=", 1), True),
        (ONEMAX, Probability(2.5 * n * log(n) >= T).is_Omega(1), False),
        (ONEMAX, Limit(TIME / (n * log(n)), "<=", 2.65), False),
        (of(EA, midway_gap), TIME.is_Omega(n * log(n)), True),
        (of(EA, midway_gap), TIME.is_O(sqrt(n)), False),
        (of("one-pso", "onemax", vmax=8), TIME.is_O(n**2), False),
        (of("simulated-annealing", "onemax", temperature=0.125), TIME.is_O(n**2), False),
        (of("one-ant", "leadingones", rho=0.04), TIME.is_Omega(n**2), True),
        (Model(heavy, [X]), Mean(X).is_Theta(n**2), True),
    ],
)
def test_slow_trends_and_late_terms_get_no_wrong_verdict(about, statement, true, monkeypatch):
    monkeypatch.setattr(harness, "CLAIM_WORK", harness.CLAIM_WORK / 4)
    verdict = judged(statement, about).verdict
    assert verdict != "violated" if true else not verdict.passes


def test_a_conviction_goes_further_than_a_pass():
    passed, convicted = (judged(TIME.is_O(g), LEADINGONES) for g in (n**2, n))
    assert convicted.series[0].rows[-1].x >= 8 * passed.series[0].rows[-1].x


def test_the_verdict_does_not_depend_on_the_workers():
    claim = Claim("test", about=OFFSPRING, statement=TIME.is_O(n**2))
    assert verify.check(claim, jobs=1)[0].series == verify.check(claim, jobs=2)[0].series


def test_default_sizes_begin_where_the_claim_can_be_run():
    late = judged(TIME.is_O(n**2), LEADINGONES, given=[n >= 200])
    wide = judged(TIME.is_Omega(n), of(EA, "jump", k=20))
    assert [one.series[0].rows[0].x for one in (late, wide)] == [200, 32]
    assert late.verdict == wide.verdict == "consistent"


def test_an_exponential_time_is_judged_on_the_sizes_that_can_be_run():
    about = Runtime("rls", "needle", exact=False)
    assert judged(TIME.is_O(n**3), about).verdict == "violated"
    assert judged(TIME.is_O(3**n), about).verdict == "consistent"


def test_a_model_goes_no_further_than_its_sweep_allows():
    sizes = []
    about = Model(lambda n, runs, rng: sizes.append(n) or {"X": n + rng.random(runs)}, [X])
    judged(Mean(X).is_O(n / log(n)), about, along=[Sweep(n, 4, 32, thorough=100)])
    assert max(sizes) == 100


def test_a_level_distance_is_no_limit():
    about = Model(lambda n, runs, rng: {"X": rng.random(runs)}, [X])
    assert judged(Limit(Probability(X < 0.75), "<=", 0.5), about).verdict == "violated"


def test_a_declared_open_claim_fails_no_command_and_passes_none():
    fields = {"about": ONEMAX, "statement": TIME.is_O(n * sqrt(log(n)))}
    declared, plain = Claim("open", undecided="Too near.", **fields), Claim("plain", **fields)
    true = Claim("true", statement=n >= 1)
    results = verify.check(declared, true)
    assert (results.exit_status, results[0].verdict) == (0, "inconclusive")
    assert "Too near." in repr(results[0])
    assert verify.check(plain, true).exit_status == verify.check(declared).exit_status == 3
    false = Claim("false", undecided="Too near.", about=ONEMAX, statement=TIME.is_O(n))
    assert verify.check(false, true).exit_status == 1


@pytest.mark.parametrize(
    ("statement", "control", "words"),
    [
        (TIME.is_O(n**2), TIME.is_O(n**2 / log(n)), "the claim's times 1/log(n)"),
        (n**2 >= TIME, n**2 / 2 >= TIME, "0.5 times the claim's"),
        (n**2 >= TIME, Control("", about=of(EA, "jump", k=3)), "with another subject"),
    ],
)
def test_a_control_records_its_distance(statement, control, words):
    claim = Claim("test", about=LEADINGONES, statement=statement, control=control, given=[n >= 3])
    assert words in verify.check(claim, controls=True)[0].control.distance


SIZES = 2.0 ** np.arange(4, 15)
PLAIN = Constants()


def answers(ratio, noise=0.0, alpha=1e-3):
    logs = np.log(ratio)
    curve = Curve(SIZES, logs, logs, np.full(len(SIZES), noise))
    standard = Standard(PLAIN, PLAIN, alpha)
    return growth.rises(curve, standard), growth.stays(curve, standard)


def test_a_hidden_logarithm_keeps_exact_values_from_convicting():
    assert answers(1 - 2 / np.log(SIZES)) == (Answer.NO, Answer.YES)
    assert answers(np.log(SIZES) + 1) == (Answer.YES, Answer.NO)
    assert answers(np.log(SIZES) + 1000) == (Answer.NO, Answer.NO)
    assert answers(np.log(SIZES) + 1, noise=0.5) == (Answer.NOISY, Answer.NOISY)


def test_noise_alone_convicts_within_its_error_rate():
    """At alpha = 0.05, a sound test fails this with a chance below 1e-4."""
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(200):
        noise = np.exp(rng.normal(0, 0.1, len(SIZES)))
        alarms += answers((1 - 2 / np.log(SIZES)) * noise, 0.1, 0.05)[0] is Answer.YES
        alarms += answers(np.log(SIZES) * noise, 0.1, 0.05)[1] is Answer.YES
    assert alarms < 40
