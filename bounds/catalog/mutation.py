"""Standard and asymmetric mutation: the formulas, and the same chances on the real operators."""

from typing import Any

from sympy import Eq, Max, Min, binomial, ceiling, factorial

from bounds.claim import Claim
from bounds.domains import Choice, Domain, Whole
from bounds.subjects import Model, Observed
from bounds.symbols import e, k, n, symbols
from bounds.terms import Probability

flips, hit, tail, start, ones, zeros, alike, others, bit = symbols(
    "flips hit tail start ones zeros alike others bit"
)

SPECIFIC = (1 / n) ** k * (1 - 1 / n) ** (n - k)
DISTANCES = [Whole(n, 1, 10**6, thorough=10**9), Whole(k, 1, n)]
SMALL_DISTANCES: list[Domain] = [
    Whole(n, 1, 8),
    Whole(start, 0, n),
    Choice(k, [Min(n, 3), Min(n, 2), 1]),
]
HIT = Probability(Eq(hit, 1))
NEIGHBOUR = (
    (1 - 1 / (2 * alike)) ** (alike - 1) * (1 - 1 / (2 * Max(others, 1))) ** others / (2 * alike)
)
PARENT = "The parent has `start` ones."


def _mutation(algorithm: str, **settings: Any) -> Observed:
    return Observed(
        "first-mutation", algorithm, "onemax", readings=[flips, hit], runs=50_000, **settings
    )


CLAIMS = [
    Claim(
        "sudholt2008/lem2.3.1/specific",
        given=[k >= 1, k <= n],
        statement=[SPECIFIC >= 1 / (e * n**k), SPECIFIC <= 1 / n**k],
        over=DISTANCES,
        control=SPECIFIC >= 1 / (2 * n**k),
    ),
    Claim(
        "sudholt2008/lem2.3.1/any",
        given=[k >= 1, k <= n],
        statement=binomial(n, k) * SPECIFIC <= 1 / factorial(k),
        over=DISTANCES,
        control=binomial(n, k) * SPECIFIC <= 1 / (e * factorial(k)),
    ),
    Claim(
        "sudholt2008/lem2.3.1/specific/measured",
        about=_mutation(
            "one-plus-one-ea", target_ones=Min(k, start), target_zeros=Max(k - start, 0)
        ),
        given=[k >= 1, k <= n],
        statement=[HIT >= 1 / (e * n**k), HIT <= 1 / n**k],
        over=SMALL_DISTANCES,
        draws=12,
        control=HIT >= 1 / (2 * n**k),
        note=f"{PARENT} hit says whether the offspring is one particular point at distance k.",
    ),
    Claim(
        "sudholt2008/lem2.3.1/any/measured",
        about=_mutation("one-plus-one-ea"),
        given=[k >= 1, k <= n],
        statement=Probability(Eq(flips, k)) <= 1 / factorial(k),
        over=SMALL_DISTANCES,
        draws=12,
        control=Probability(Eq(flips, k)) <= 1 / (e * factorial(k)),
        note=PARENT,
    ),
    Claim(
        "sudholt2008/lem3.1.2",
        given=[alike >= 1, others >= 0],
        statement=NEIGHBOUR >= 1 / (8 * alike),
        over=[Whole(alike, 1, 10**9), Whole(others, 0, 10**9)],
        draws=60,
        control=NEIGHBOUR >= 1 / (5 * alike),
        note="alike counts the bits with the value of the one to flip, and others the rest.",
    ),
    Claim(
        "sudholt2008/lem3.1.2/measured",
        about=_mutation(
            "asymmetric-ea",
            start=bit * alike + (1 - bit) * (n - alike),
            target_ones=bit,
            target_zeros=1 - bit,
        ),
        statement=HIT >= 1 / (8 * alike),
        over=[Whole(n, 1, 16), Choice(alike, [1, n, Min(n, 2), ceiling(n / 2)]), Whole(bit, 0, 1)],
        draws=12,
        control=HIT >= 1 / (4 * alike),
        note="hit says whether one particular bit flips alone. alike bits have its value.",
    ),
    Claim(
        "sudholt2008/lem3.1.3",
        about=Model("asymmetric-flips", [tail]),
        given=[k >= 1],
        statement=tail <= (e / k) ** k,
        over=[Whole(ones, 0, 80), Whole(zeros, 0, 80), Whole(k, 1, 40)],
        draws=60,
        control=tail <= (2 / k) ** k,
        note="tail is the chance of k flips or more, which is what the proof bounds.",
    ),
    Claim(
        "sudholt2008/lem3.1.3/measured",
        about=_mutation("asymmetric-ea"),
        statement=Probability(flips >= k) <= (e / k) ** k,
        over=[Whole(n, 8, 32), Choice(start, [0, 1, n, n // 2]), Choice(k, [7, 6, 5, 4, 3])],
        draws=12,
        control=Probability(flips >= k) <= (e / k) ** k / 12,
        note=f"{PARENT} Below k = 3, the bound is more than 1.",
    ),
]
