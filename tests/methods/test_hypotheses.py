"""Sampled checks run at the default alpha of 0.001."""

import numpy as np
import pytest

import verify
from bounds import UsageError

EA = "one-plus-one-ea"


def zeros(x):
    return len(x) - x.sum()


def wegener(x):
    return 2 * zeros(x[: len(x) // 2]) + zeros(x[len(x) // 2 :])


def test_multiplicative_drift_on_onemax_is_tightest_next_to_the_optimum():
    found = verify.check_drift(EA, "onemax", 8, zeros, at_least="x/(e*n)")
    assert (found.verdict, found.evidence, found.states) == ("holds", "exact", 255)
    assert found.worst_state.count("0") == 1
    assert found.ratio == pytest.approx(np.e * (7 / 8) ** 7)


def test_wegeners_potential_works_on_binval_where_the_count_of_zeros_does_not():
    assert verify.check_drift(EA, "binval", 10, wegener, at_least="x/(4*e*n)")
    counted = verify.check_drift(EA, "binval", 10, zeros, at_least="x/(2*e*n)")
    assert (counted.verdict, counted.worst_state) == ("violated", "0111111111")


def test_beyond_small_sizes_states_are_sampled():
    found = verify.check_drift(EA, "onemax", 24, zeros, at_least="x/(4*n)")
    assert (found.verdict, found.evidence) == ("consistent", "sampled")
    assert verify.check_drift(EA, "onemax", 24, zeros, at_least="x/(2*n)").verdict == "violated"


def test_levels_from_both_sides():
    assert verify.check_levels(EA, "leadingones", 7, at_least="1/(e*n)")
    assert verify.check_levels(EA, "leadingones", 7, at_most="1/n")
    too_much = verify.check_levels(EA, "leadingones", 7, at_least="1/(2*n)")
    assert (too_much.verdict, too_much.worst_state) == ("violated", "1111110")


def test_a_measure_that_breaks_the_methods_premise_is_violated():
    assert "must be zero" in verify.check_drift(EA, "zeromax", 4, lambda x: 1, at_most=1).summary
    levels = verify.check_levels(EA, "leadingones", 5, sum, at_least="1/n^9")
    assert levels.verdict == "violated"
    assert "fitness is not" in levels.summary


def test_hidden_state_is_refused():
    with pytest.raises(UsageError, match="more than one search point"):
        verify.check_drift("mmas", "onemax", 6, zeros, at_least=1)


def test_an_algorithm_that_accepts_losses_is_refused():
    with pytest.raises(UsageError, match="accept no loss"):
        verify.check_drift("simulated-annealing", "onemax", 6, zeros, at_least=1, temperature=1)
