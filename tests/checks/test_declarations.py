"""Slips in a declaration end in one clear line, and every part of a sound one is tried."""

import shlex

import numpy as np
import pytest
from sympy import Rational, Symbol, oo, sqrt

import verify
from bounds import (
    Choice,
    Claim,
    Control,
    Mean,
    Model,
    Order,
    Probability,
    Quantile,
    Real,
    Runtime,
    Sweep,
    UsageError,
    Whole,
)
from bounds.symbols import T, X, c, k, m, n, rate, rho
from tests.checks.test_verdicts import AT_100, EA, EXACT, SAMPLED, judged

SLOW = Runtime(EA, "onemax", rate=1 / (2 * n))
TWO = Model(lambda: {"X": 2}, [X])


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: judged(Mean(T) <= n**2, [Runtime("rls", "trap"), EXACT]), "one subject"),
        (lambda: judged(Mean(T) <= 4 * n**2, Runtime(EA, "onemax", n=50)), "sets n"),
        (lambda: judged(Mean(T) >= k, Runtime(EA, "jump", k=1), given=[n > 3]), "sets k"),
        (lambda: judged(n >= 5, given=[m <= n]), "value for m"),
        (lambda: judged(n >= 5, given=[n == 5]), "precondition"),
        (lambda: judged(n >= 5, given=n >= 5), "list"),
        (lambda: judged(n >= 5, over=Whole(n, 5, 9)), "list"),
        (lambda: judged(n >= 5, over=[Sweep(n, 5, 9)]), "list"),
        (lambda: judged(n >= 1, about="onemax"), "Runtime"),
        (lambda: judged(n >= 1, over=[Whole(n, 1, oo)]), "finite"),
        (lambda: judged(c >= 1, over=[Real(c, 1, oo)]), "finite"),
        (lambda: judged(n >= 1, over=[Whole(n, 1, m)]), "value for m"),
        (lambda: judged(Quantile(T, 50) <= n, SAMPLED, over=AT_100), "between 0 and 1"),
        (lambda: judged(Quantile(T, 1) <= n, EXACT, over=AT_100), "between 0 and 1"),
        (lambda: judged(Probability(T) <= 0.5, SAMPLED, over=AT_100), "event"),
        (lambda: judged(X <= 1, Model(lambda: {"Y": 1}, [X])), "gives no X"),
        (lambda: judged(X <= 1, Model(lambda m: {"X": m}, [X])), "value for m"),
        (lambda: judged(Mean(T).is_O(1), Runtime(EA, "onemax", n=50)), "sets n"),
        (lambda: judged(Mean(T) <= n, Runtime(EA, "onemax", runs=0)), "2 runs"),
        (lambda: judged(Mean(T) >= n, EXACT, along=[Sweep(n, 8, 16, rat=3 / n)]), "mean 'rate'"),
        (lambda: judged(Mean(T) >= n, EXACT, over=[Choice(rho, [1])]), "`over`.*'rho'"),
        (lambda: judged(Mean(T) >= n, SLOW, over=[Real(rate, 0.5, 1)]), "`over`.*'rate'"),
        (lambda: judged(n >= 1, over=[Choice(n, [1]), Choice(n, [0])]), "two places"),
        (lambda: judged(X <= 1, Model(lambda: {"X": 2}, [X]), over=[Choice(X, [1])]), "two places"),
        (lambda: judged(Mean(T).is_O(n**2), EXACT, over=[Whole(n, 8, 9999)]), "ignored"),
        (lambda: judged(Mean(T).is_O(1), EXACT, along=[Sweep(m, 2, 64, n=20)]), "a sweep.*'m'"),
        (lambda: judged(Mean(T).is_O(m), EXACT, along=[Sweep(m, 2, 64, n=20)]), "takes m"),
        (lambda: judged(X <= 1, [Model(lambda: {"X": 1}, [X]), TWO]), "disagree"),
        (lambda: judged(X <= 1, Model(lambda runs, rng: {"X": rng.random()}, [X])), "array"),
        (lambda: judged(X <= 1, Model(lambda rng: {"X": rng.random(9)}, [X])), "`runs`"),
        (lambda: judged(X <= 1, Model(lambda: 1, [X])), "dict"),
        (lambda: judged(n >= 1, draws=-1), "from 1"),
        (lambda: judged(n >= 1, over=[Whole("n", 1, 5)]), "no symbol"),
        (lambda: judged(Mean(X) <= 1, Model(lambda: {"X": np.zeros(0)}, [X])), "empty"),
        (lambda: judged(Quantile(sqrt(T - 999), 0.5) <= n, SAMPLED, over=AT_100), "no real"),
        (lambda: Runtime(EA, "onemax", "generation"), "mean 'generations'"),
        (lambda: Control("", statment=n > 1), "mean 'statement'"),
        (lambda: Order(n, "o", n**2), "one of O"),
        (lambda: Sweep(n, 256, 16), "rise"),
        (lambda: Sweep(n, 16, 16), "rise"),
        (lambda: Sweep(n, 0, 16), "rise"),
        (lambda: Sweep(n), "rise"),
        (lambda: Sweep(n, values=[16, 256, 64, 32]), "rise"),
        (lambda: Sweep(n, values=[16, 16, 16, 256]), "rise"),
        (lambda: verify.exact(EA, "onemax", 10).quantile(50), "between 0 and 1"),
    ],
)
def test_slips(slip, message):
    with pytest.raises(UsageError, match=message):
        slip()


def test_the_default_range_of_k_needs_no_drawn_n():
    assert judged(k**2 >= k).verdict == "holds"
    assert judged(Order(n**k, "O", n**3), given=[k <= 3]).verdict == "consistent"
    assert judged(Order(n**k, "O", n**3)).counterexample == {"k": "4"}


def test_every_sweep_is_followed():
    assert judged(n >= 10, along=[Sweep(n, 2, 8), Sweep(n, 16, 64)]).verdict == "violated"


def test_a_sweep_keeps_what_it_fixes():
    along, over = [Sweep(n, 16, 256, rho=1 / n)], [Real(rho, 1, Rational(1, 2))]
    assert judged(Order(n / rho, "O", n), along=along, over=over).verdict == "violated"


def test_every_pinned_value_is_tried():
    claim = Claim("test", statement=(n - 77) ** 2 > 0, draws=2)
    assert verify.check(claim, n=range(1, 121))[0].counterexample == {"n": "77"}
    claim = Claim("test", statement=Order(n**c, "O", n), along=[Sweep(n, 16, 256, c=1)])
    assert verify.check(claim, c=[1, 2])[0].verdict == "violated"


def test_a_precondition_that_small_sizes_meet_is_within_reach():
    assert judged(Order(n, "O", n), given=[n <= 100]).verdict == "inconclusive"


@pytest.mark.parametrize(
    "fields",
    [
        "statement=[n * rho <= 0.5, Order(n, 'O', n)], along=[Sweep(n, 16, 256, rho=1/n)]",
        "statement=X < 2, about=Model(lambda m: {'X': sum(m)}, [X]), over=[Choice(m, [(1, 2)])]",
        "statement=X < 2, about=Model(lambda m: {'X': m(-2)}, [X]), over=[Choice(m, [int, abs])]",
    ],
)
def test_replay_lines_replay(tmp_path, fields):
    file = tmp_path / "mine.py"
    imports = "from bounds import Choice, Claim, Model, Order, Sweep\nfrom bounds.symbols import *"
    file.write_text(f"{imports}\nclaim = Claim('mine', {fields})")
    first = verify.check(claims=file)[0]
    pins = dict(word.split("=", 1) for word in shlex.split(first.replay) if "=" in word)
    again = verify.check(claims=file, **pins)[0]
    assert (again.verdict, again.summary) == ("violated", first.summary)


def test_every_choice_is_tried_unless_the_claim_counts_its_draws():
    for place in range(7):
        options = [2 if i == place else Rational(1, i + 1) for i in range(7)]
        assert judged(Order(n**c, "O", n), over=[Choice(c, options)]).counterexample == {"c": "2"}


def test_a_narrow_range_has_inner_values():
    assert judged((c - 1000) * (c - 1001) >= 0, over=[Real(c, 1000, 1001)]).verdict == "violated"


def test_a_plain_sympy_symbol_names_the_time_too():
    assert judged(Mean(Symbol("T")) <= n**2, EXACT, over=AT_100).verdict == "holds"


def test_choices_may_be_many():
    assert judged(n < 150, over=[Choice(n, range(1, 151))]).counterexample == {"n": "150"}


def test_a_symbol_counts_as_used_if_any_choice_takes_it():
    problem = Symbol("problem")
    claim = Claim(
        "test",
        about=Runtime(EA, problem),
        statement=Mean(T) >= 1,
        over=[Choice(n, [8]), Choice(problem, ["onemax", "jump"]), Choice(k, [2])],
    )
    assert verify.check(claim, problem="onemax")


def test_a_size_past_the_default_range_is_not_out_of_reach():
    assert judged(n < 0, given=[n >= 200]).counterexample == {"n": "200"}
    result = judged(n < 0, given=[n >= 10**6])
    assert result.verdict == "inconclusive"
    assert "give a range" in result.summary
