"""Incremental fitness against the definitions."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from bounds import UsageError
from tests.reference.basic import FUNCTIONS
from verify.engine.setting import Setting


def assert_tracks(problem, n, parameters, definition, data):
    """Along a drawn walk, the kernel's gain has the sign and the size of the true difference."""
    landscape = Setting.of("rls", problem, n, parameters).landscape
    kernel, x = landscape.kernel, np.zeros(n, np.uint8)
    tally, value = kernel.origin, kernel.value(x, kernel.origin)
    steps = st.lists(st.integers(0, n - 1), unique=True, max_size=n)
    for flips in data.draw(st.lists(steps, min_size=1, max_size=12)):
        before = definition(x.tolist())
        for position in flips:
            x[position] ^= 1
            tally = kernel.flipped(x, tally, position)
        old, value = value, kernel.value(x, tally)
        difference = definition(x.tolist()) - before
        gain = kernel.gain(x, np.array(flips, int), len(flips), value, old)
        assert np.sign(gain) == (difference > 0) - (difference < 0)
        assert landscape.fitness(x) == pytest.approx(definition(x.tolist()))


@pytest.mark.parametrize("problem", sorted(FUNCTIONS))
@given(n=st.integers(2, 9) | st.integers(48, 70), data=st.data())
def test_named_problems(problem, n, data):
    assert_tracks(problem, n, {}, FUNCTIONS[problem], data)


WEIGHTS = (
    st.integers(-3, 3)
    | st.builds(lambda a, b: a * 2**96 + b, st.integers(-2, 2), st.integers(-(2**33), 2**33))
    | st.fractions(-5, 5, max_denominator=10)
)


@given(weights=st.lists(WEIGHTS, min_size=1, max_size=8), data=st.data())
def test_linear_functions_compare_exactly(weights, data):
    def linear(x):
        return sum(weight for weight, bit in zip(weights, x, strict=True) if bit)

    assert_tracks("linear", len(weights), {"weights": weights}, linear, data)


@given(
    terms=st.lists(
        st.tuples(st.integers(1, 9), st.sets(st.integers(0, 5), min_size=1)), min_size=1
    ),
    data=st.data(),
)
def test_polynomials(terms, data):
    def polynomial(x):
        return sum(weight * math.prod(x[i] for i in bits) for weight, bits in terms)

    assert_tracks("polynomial", 6, {"terms": terms}, polynomial, data)


def test_decimal_weights_tie_as_written():
    landscape = Setting.of("rls", "linear", 3, {"weights": "0.1, 0.2, 0.3"}).landscape
    assert landscape.fitness(np.array([1, 1, 0])) == landscape.fitness(np.array([0, 0, 1]))


@pytest.mark.parametrize(
    ("problem", "parameters"),
    [("binval", {}), ("linear", {"weights": [Fraction(3) ** (80 - i) for i in range(80)]})],
)
def test_compiled_runs_respect_the_least_of_80_weights(problem, parameters):
    """Each query is one flip away from the lexicographically best so far."""
    runs = verify.simulate("rls", problem, 80, 1, observe="queries", queries=4000, **parameters)
    queries = runs.samples[0].readings[0, : runs.evaluations[0]].tolist()
    best = queries[0]
    for query in queries[1:]:
        assert sum(a != b for a, b in zip(query, best, strict=True)) == 1
        best = max(best, query)
    assert all(best)


@pytest.mark.parametrize(
    ("mask", "bits"),
    [
        ("alternating", "010101"),
        ("001011", "001011"),
        ([1, 1, 0, 0, 0, 0], "110000"),
        (6, "111111"),
    ],
)
def test_a_mask_moves_the_optimum(mask, bits):
    runs = verify.simulate("rls", "onemax", 6, 1, mask=mask, observe="queries")
    last = runs.samples[0].readings[0, runs.evaluations[0] - 1]
    assert "".join(map(str, 1 - last)) == bits


def test_a_number_of_ones_is_placed_at_random():
    mask = Setting.of("rls", "onemax", 100, {"mask": "10"}).mask
    assert mask.sum() == 10
    assert mask[10:].any()


@pytest.mark.parametrize("mask", ["0101", "7", -1, "1010101", [0, 1, 2, 0, 0, 0]])
def test_a_mask_that_does_not_fit_is_refused(mask):
    with pytest.raises(UsageError, match="mask must be a string of 6 bits"):
        verify.simulate("rls", "onemax", 6, mask=mask)


def test_a_polynomial_too_large_to_draw_is_refused():
    with pytest.raises(UsageError, match=r"m \* k passes the limit"):
        verify.simulate("rls", "polynomial", 100, k=64, m=10**7)


@pytest.mark.parametrize("wrong", [{"n": "n+4"}, {"runs": "10*n+1"}, {"seed": "n"}])
def test_a_formula_in_n_is_refused_where_there_is_no_n(wrong):
    with pytest.raises(UsageError, match="a value for n"):
        verify.simulate("rls", "onemax", **{"n": 4, **wrong})
