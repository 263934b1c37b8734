import math

import pytest

import bounds
from bounds import Claim, UsageError
from bounds.catalog import select
from bounds.symbols import n


def test_an_id_selects_by_whole_segments():
    among = [Claim(i, statement=n > 0) for i in ("a/thm1", "a/thm1/x", "a/thm10", "b/thm1")]
    assert [claim.id for claim in select(["a/thm1"], among)] == ["a/thm1", "a/thm1/x"]
    with pytest.raises(UsageError, match="did you mean"):
        select(["a/thm"], among)


def test_a_claim_prints_and_evaluates():
    claim = bounds.get("wegener2000/thm6/onemax")
    assert claim.text == "E[T] <= e*n*(log(n) + 1)"
    assert claim.latex.startswith(r"\mathrm{E}\left[T\right] \leq e n")
    assert claim.source == "Wegener (2000), Theorem 6"
    assert float(claim.bound(n=100)) == pytest.approx(math.e * 100 * (math.log(100) + 1))
    assert bounds.get("wegener2000/thm9/upper").bound(n=1000) > 10**2999


def test_a_claim_names_the_precondition_that_is_broken():
    claim = bounds.get("sudholt2008/thm5.2.6/mmas-star")
    assert [str(condition) for condition in claim.broken(n=10, rho=2)] == ["rho < 1"]
    with pytest.raises(UsageError, match="needs rho < 1"):
        claim.bound(n=10, rho=2)


def test_an_id_with_parts_asks_for_one():
    with pytest.raises(UsageError, match="thm6/onemax"):
        bounds.get("wegener2000/thm6")


def test_a_python_comparison_is_not_a_statement():
    with pytest.raises(UsageError, match=r"Eq\(a, b\)"):
        Claim("mine", statement=n == 2)


def test_an_id_without_its_source_gets_the_whole_id():
    with pytest.raises(UsageError, match="wegener2000/thm6"):
        bounds.get("thm6")
