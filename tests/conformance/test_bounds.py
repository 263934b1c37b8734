"""A true bound is called violated with a chance of at most 0.001 in each seeded check."""

import numpy as np
import pytest

import verify
from bounds import GENERATIONS, Claim, Mean, Runtime
from bounds.errors import UsageError
from bounds.symbols import T, n
from tests.reference import basic, hybrids, populations
from tests.zoo.one_plus_one import at_rate


def random_search(f, n, rng):
    while True:
        f(rng.random((64, n)) < 0.5)


def test_a_claim_of_the_catalogue():
    result = verify.assert_bound(basic.one_plus_one, "wegener2000/thm6/onemax", n=[4, 10])
    assert result.verdict == "consistent"
    with pytest.raises(AssertionError, match="violated"):
        verify.assert_bound(at_rate(lambda n: 0.2 / n), "wegener2000/thm6/onemax", n=6)


def test_a_formula_for_an_unknown_algorithm():
    verify.assert_bound(random_search, "<= 2^(n + 1)", problem="needle", n=5)
    verify.assert_bound(random_search, ">= n", lambda x: int(x[0] and x[1]), n=2, optimum=1)
    with pytest.raises(AssertionError, match="violated"):
        verify.assert_bound(random_search, "O(n)", problem="needle", n=[2, 4, 6, 8])


def test_an_order_begins_on_n_16_to_256_by_default():
    sizes = set()

    def bit_by_bit(f, n, rng):
        sizes.add(n)
        x = rng.integers(2, size=n).tolist()
        for i in range(n):
            f(x)
            x[i] = 1
        f(x)

    verify.assert_bound(bit_by_bit, "O(n)", problem="onemax")
    assert sorted(sizes)[:5] == [16, 32, 64, 128, 256]


def test_a_budget_that_runs_short_never_passes():
    with pytest.raises(AssertionError, match=r"inconclusive(.|\n)*ran short"):
        verify.assert_bound(random_search, "<= 2^(n + 1)", problem="needle", n=20, budget=5000)


def test_generations_are_counted_from_evaluations():
    about = Runtime("mu-plus-lambda-ea", "onemax", GENERATIONS, mu=2, lam=4)
    runs = verify.simulate("mu-plus-lambda-ea", "onemax", 6, 5000, mu=2, lam=4, jobs=1)
    mean = runs.generations.mean()
    run = populations.mu_plus_lambda
    both = [Mean(T) <= 1.5 * mean, Mean(T) >= mean / 1.5]
    verify.assert_bound(run, Claim("own", about=about, statement=both), n=6)
    with pytest.raises(AssertionError, match="violated"):
        verify.assert_bound(run, Claim("own", about=about, statement=Mean(T) <= mean / 1.5), n=6)


def in_generations(algorithm, **settings):
    about = Runtime(algorithm, "onemax", GENERATIONS, **settings)
    return Claim("own", about=about, statement=Mean(T) <= n**2)


@pytest.mark.parametrize(
    ("run", "bound", "options", "words"),
    [
        (hybrids.memetic, in_generations("memetic"), {}, "counts generations"),
        (random_search, in_generations("mmas", rho=0.5), {}, "take it as an argument"),
        (random_search, in_generations("rls", start="zeros"), {}, "first point"),
        (random_search, Claim("own", statement=n <= n**2), {}, "not about the runtime"),
        (random_search, "O(n)", {}, "needs the problem"),
        (random_search, "<= n", {"problem": "binval", "n": 100}, "cannot hold"),
        (random_search, "<= n", {"problem": "jump", "kk": 2}, "did you mean 'k'"),
    ],
)
def test_what_cannot_be_judged_is_refused(run, bound, options, words):
    with pytest.raises(UsageError, match=words):
        verify.assert_bound(run, bound, **{"n": 6, **options})


@pytest.mark.parametrize("bound", ["<= n + 1", "O(n)"])
def test_a_crash_at_a_size_that_the_check_adds_is_not_passed_over(bound):
    def small_only(f, n, rng):
        x = np.zeros(min(n, 200 if bound[0] == "<" else 300), int)
        for i in range(n + 1):
            f(x)
            x[i] = 1

    with pytest.raises(UsageError, match="small_only"):
        verify.assert_bound(small_only, bound, problem="onemax")
