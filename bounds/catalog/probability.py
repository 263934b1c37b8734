"""The laws of probability, on generated finite spaces, and two classical waits."""

from typing import Any

from sympy import Eq, Rational, ceiling, exp, floor, log, sqrt

from bounds.claim import Claim, Control
from bounds.domains import Domain, Instances, Real, Sweep, Whole
from bounds.statements import Limit
from bounds.subjects import Model
from bounds.symbols import c, k, n, symbols

p, size, chance, mean, total, if_independent = symbols("p size chance mean total if_independent")
by_intersections, by_conditions, by_means = symbols("by_intersections by_conditions by_means")
iterated, unweighted, complete, incomplete = symbols("iterated unweighted complete incomplete")

SPACES: list[Domain] = [Whole(size, 4, 16), Whole(k, 2, 5), Instances()]


def _total(part: str, gives: list[Any], statement: Any, note: str) -> Claim:
    return Claim(
        f"sudholt2008/lemA.2/{part}",
        about=Model("partition", gives),
        statement=statement,
        over=SPACES,
        draws=60,
        control=Control("The B_i overlap.", about=Model("partition", gives, overlap=1)),
        note=f"{note} A B_i of probability 0 has no conditional term.",
    )


def _collector(part: str, quantity: Any, draws: Any, limit: Any, note: str) -> Claim:
    return Claim(
        f"wegener2000/thm3/{part}",
        about=Model("coupons", [quantity], t=draws),
        given=[draws >= 0],
        statement=Limit(quantity, "=", limit, rate=1 / sqrt(n)),
        over=[Real(c, -2, 2)],
        along=[Sweep(n, 16, 10**14, thorough=10**16)],
        draws=8,
        control=Limit(quantity, "=", limit.subs(c, c + Rational(1, 100)), rate=1 / sqrt(n)),
        note=note,
    )


CLAIMS = [
    _collector(
        "early",
        complete,
        floor(n * log(n) - c * n),
        exp(-exp(c)),
        "complete is Pr(X <= n ln n - cn).",
    ),
    _collector(
        "late",
        incomplete,
        ceiling(n * log(n) + c * n) - 1,
        1 - exp(-exp(-c)),
        "incomplete is Pr(X >= n ln n + cn).",
    ),
    Claim(
        "sudholt2008/lemA.1",
        about=Model("first-success", [mean, chance]),
        given=[p > 0, p <= 1],
        statement=[Eq(chance, (1 - p) ** (k - 1) * p), Eq(mean, 1 / p)],
        over=[Real(p, 1, Rational(1, 10**9)), Whole(k, 1, 50)],
        control=Control("The mean number of failures.", statement=Eq(mean, (1 - p) / p)),
        note="X is the time of a chain with two states, and chance is Pr(X = k).",
    ),
    _total(
        "probability",
        [chance, by_intersections, by_conditions],
        [Eq(chance, by_intersections), Eq(chance, by_conditions)],
        "chance is Pr(A), against the sums of Pr(A and B_i) and of Pr(A | B_i) Pr(B_i).",
    ),
    _total(
        "mean",
        [mean, by_means],
        Eq(mean, by_means),
        "A is read as a random variable, and by_means is the sum of E(A | B_i) Pr(B_i).",
    ),
    Claim(
        "sudholt2008/lemA.3",
        about=Model("conditional-mean", [mean, iterated, unweighted]),
        statement=Eq(mean, iterated),
        over=SPACES,
        draws=60,
        control=Control("Every value of Y counts alike.", statement=Eq(mean, unweighted)),
        note="mean is E(X), and iterated is E(E(X | Y)).",
        untested="Infinite spaces, on which E(X) has to exist.",
    ),
    Claim(
        "sudholt2008/lemA.4",
        about=Model("union", [chance, total, if_independent]),
        statement=chance <= total,
        over=SPACES,
        draws=60,
        control=Control("As if the events were independent.", statement=chance <= if_independent),
        note="chance is that of the union, and total the sum over its k events.",
        untested="Infinitely many events.",
    ),
]
