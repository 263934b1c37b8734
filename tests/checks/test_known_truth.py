"""The benchmark's labels, against arithmetic at a huge n and against exact means."""

import mpmath
import pytest
import sympy

import verify
from benchmarks.known_truth import EA, RLS, STRICT, SUBJECTS, cases
from bounds import GENERATIONS, Mean
from bounds.symbols import T, k, lam, mu, n, rho

CASES = cases()
FINITE = [case for case in CASES if not case.claim.is_asymptotic]


def test_the_parts_have_their_sizes():
    assert (len(SUBJECTS), sum(subject.unseen for subject in SUBJECTS)) == (54, 18)
    assert len({case.claim.id for case in CASES}) == len(CASES) == 426
    assert len({repr(case.claim).split(":", 1)[1] for case in CASES}) == 426
    assert sum(case.true for case in CASES) == 213
    assert sum(case.unseen for case in CASES) == 142
    assert (len(FINITE), sum(case.unseen for case in FINITE)) == (48, 16)


def trend(ratio):
    """1, 0 or -1 as `ratio` grows, settles or falls between n = 1e5 and 1e20."""
    with mpmath.workdps(50):
        at = sympy.lambdify(n, ratio, "mpmath")
        change = mpmath.log(at(mpmath.mpf(10) ** 20) / at(mpmath.mpf(10) ** 5))
    return 0 if abs(change) < 1 else mpmath.sign(change)


def test_labels_of_orders_agree_with_the_ratio_to_the_proven_order():
    for case in CASES:
        if not case.claim.is_asymptotic:
            continue
        (statement,) = case.claim.statements
        tight = case.subject.order is not None
        proven = case.subject.order if tight else case.subject.upper
        terms, parts = sympy.Add.make_args(statement.growth), sympy.Add.make_args(proven)
        sign = max(min(trend(term / part) for part in parts) for term in terms)
        holds = {"O": sign >= 0, "Omega": sign <= 0, "Theta": sign == 0}[statement.relation]
        assert holds == case.true, case.claim
        assert tight or sign > 0 or (sign == 0 and statement.relation == "O"), case.claim


@pytest.mark.parametrize(
    "case",
    [case for case in FINITE if "lam" not in case.subject.parameters],
    ids=lambda c: c.claim.id,
)
def test_finite_labels_agree_with_exact_means(case):
    algorithm, problem, parameters = case.subject[:3]
    if algorithm not in (EA, STRICT, RLS):  # with mu = lam = rho = 1, each is a (1+1) EA
        algorithm, parameters = EA, {}
    if problem == "jump":
        parameters = {"k": 2, **parameters}
    sizes = {"onemax": [4, 16, 8192], "binval": [4, 8], "ridge": [4, 8]}.get(problem, [4, 16, 128])
    outcomes = []
    for size in sizes:
        point = {n: size, k: 2, mu: 1, lam: 1, rho: 1}
        if all(condition.subs(point) for condition in case.claim.given):
            mean = verify.exact(algorithm, problem, size, **parameters).mean
            mean = sympy.Float(mean - (case.subject.unit == GENERATIONS))
            relation = case.claim.statement.subs(Mean(T), T)
            small, large = (side.subs({**point, T: mean}) for side in (relation.lts, relation.gts))
            outcomes.append(bool(small <= large * (1 + 1e-9)))
    assert all(outcomes) if case.true else not outcomes[-1]
