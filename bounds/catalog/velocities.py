"""The velocities of well-guided bits in the Binary PSO."""

from typing import Any

from sympy import Min, Or, Rational, ceiling, exp, log

from bounds.claim import Claim, Control
from bounds.domains import Choice, Domain, Instances, Real, Sweep, Whole
from bounds.statements import Order
from bounds.subjects import Model, Observed
from bounds.symbols import T, k, mu, n, symbols, t
from bounds.terms import Mean, Probability

c1, c2, i, s, start, V, P, frozen = symbols("c1 c2 i s start V P frozen")
ahead, behind, chance, success, wait = symbols("ahead behind chance success wait")
b, delta, mean, below = symbols("b delta mean below")

C_BAR = c1 + c2
C_STAR = Min(1, C_BAR / 2)
THRESHOLD = 96 * i * exp(C_BAR) / (C_STAR * t)
STRONG = ceiling(384 * log(n))

FACTORS = [Choice(c1, [2, Rational(1, 2), 4]), Choice(c2, [0, 2, Rational(1, 2)])]
HISTORIES: list[Domain] = [
    Whole(n, 3, 10**6),
    FACTORS[0],
    Choice(c2, [2, 0, Rational(1, 2)]),
    Choice(start, [Rational(tenths, 10) for tenths in (-8, -10, -5, 0, 5, 10)]),
    Whole(t, 1, 1000, thorough=10**6),
]
LONG_ENOUGH = [t >= 16 * log(n) / C_STAR, i >= 1, i <= C_STAR * t / 192]
# On the first path 1/t dominates, and on the second 1/n. Each starts where t >= 384 ln n.
STRENGTHS = [
    Sweep(t, 2**13, 2**19, thorough=2**23, n=t**2),
    Sweep(n, 2**6, 2**16, thorough=2**20, t=n**2),
]

SHARES = [Rational(percent, 100) for percent in (100, 90, 75, 25, 10, 1, 50)]

BELOW = "mean is E(X), and below is Pr(X <= (1 - delta) E(X)), for generated variables."
CLOSEST = "ahead and behind are the two probabilities, at the threshold where their odds are worst."
CELLS = "The law of the velocity is computed on 256 cells."
WEAKEST = f"For the weakest such bit, whose velocity is that of the v-tilde-process less 2. {CELLS}"


def _compared(model: str, **settings: Any) -> Model:
    return Model(model, [ahead, behind], **settings)


def _threshold(part: str, lag: Any, spare: Any, note: str) -> Claim:
    return Claim(
        f"sudholt2008/lem5.4.9/{part}",
        about=Model("success-threshold", [chance], p=THRESHOLD, lag=lag),
        given=LONG_ENOUGH,
        statement=chance >= 1 - exp(-i),
        over=[
            Choice(n, [10**9, 10**6, 10**3]),
            *FACTORS,
            Real(i, 1, 16),
            Whole(t, 192 * i * exp(C_BAR) / C_STAR, 10**8),
        ],
        draws=12,
        control=Control(
            f"With 1/2 in place of {spare}.",
            about=Model("success-threshold", [chance], p=THRESHOLD / spare / 2, lag=lag),
        ),
        note=f"chance is Pr(P_t >= 1 - p, or the velocity is capped). {note} {CELLS}",
    )


def _freezing(**settings: Any) -> Observed:
    """No run finds the needle, so the global best stays where it is."""
    return Observed("velocities", "binary-pso", "needle", readings=(), bits=k, **settings)


CLAIMS = [
    Claim(
        "sudholt2008/lem5.4.6",
        about=_compared("velocity-step", lead=C_BAR),
        statement=ahead >= behind,
        over=[Choice(n, [100, 10**6, 10, 3]), *FACTORS, Whole(k, 1, 6), Instances()],
        control=Control(
            "Domination with a tenth of the lead.",
            about=_compared("velocity-step", lead=C_BAR / 10),
        ),
        note=f"After one step from generated laws with k values, one dominating. {CLOSEST}",
    ),
    Claim(
        "sudholt2008/lem5.4.7/velocity",
        about=_compared("velocity-domination", lead=C_BAR),
        statement=ahead >= behind,
        over=HISTORIES,
        draws=12,
        control=Control(
            "Plain domination of a bit that starts at -vmax.",
            about=_compared("velocity-domination", lead=0),
        ),
        note=f"The bit starts at start * vmax. {CLOSEST} {CELLS}",
    ),
    Claim(
        "sudholt2008/lem5.4.7/success",
        about=_compared("success-domination", factor=exp(C_BAR)),
        statement=ahead >= behind,
        over=HISTORIES,
        draws=12,
        control=Control(
            "With half the factor.", about=_compared("success-domination", factor=exp(C_BAR) / 2)
        ),
        note=f"The bit starts at start * vmax. {CLOSEST} {CELLS}",
    ),
    Claim(
        "sudholt2008/lem5.4.8/chernoff",
        about=Model("sum-of-bits", [mean, below]),
        given=[delta > 0, delta <= 1],
        statement=below <= exp(-mean * delta**2 / 2),
        over=[Whole(n, 1, 2400), Instances(), Choice(delta, SHARES)],
        control=below <= exp(-3 * mean * delta**2 / 4),
        note=BELOW,
    ),
    Claim(
        "sudholt2008/lem5.4.8/hoeffding",
        about=Model("shortfall", [mean, below]),
        given=[delta > 0, b > 0],
        statement=below <= exp(-2 * mean**2 * delta**2 / (n * b**2)),
        over=[
            Whole(n, 1, 24),
            Choice(b, [2, 1, Rational(1, 3)]),
            Instances(),
            Choice(delta, [*SHARES, 2]),
        ],
        control=below <= exp(-3 * mean**2 * delta**2 / (n * b**2)),
        note=BELOW,
        untested="Variables with infinitely many values.",
    ),
    _threshold("well-guided", 0, 96 * exp(C_BAR), "The bit starts at -vmax."),
    _threshold("dominating", C_BAR, 96, "For the weakest bit that dominates v-tilde."),
    Claim(
        "sudholt2008/lem5.4.9/observed",
        about=Observed("velocities", "one-pso", "needle", readings=[V, P, frozen], budget=t),
        given=[condition.subs({c1: 2, c2: 0}) for condition in LONG_ENOUGH],
        statement=Probability(Or(P >= 1 - 96 * i * exp(2) / t, frozen > 0)) >= 1 - exp(-i),
        over=[Choice(n, [2048, 4096]), Real(i, 1, 2), Whole(t, 1500, 3000)],
        draws=3,
        control=Probability(Or(P >= 1 - i / (4 * t), frozen > 0)) >= 1 - exp(-i),
        note="On runs of the 1-PSO in which the global best never changes.",
    ),
    Claim(
        "sudholt2008/lem5.4.10",
        about=_freezing(c1=0, runs=100),
        given=[k >= 1, k <= mu * n],
        statement=Mean(T).is_O(n * log(2 * k)),
        along=[
            Sweep(n, 16, 512, thorough=4096, points=6, k=n, mu=1),
            Sweep(n, 16, 512, thorough=4096, points=6, k=4, mu=1),
            Sweep(n, 16, 256, thorough=1024, points=5, k=4 * n, mu=4),
        ],
        control=Mean(T).is_O(n),
        note="T is the time until k bits are frozen, in a swarm with c1 = 0 and c2 = 2.",
        untested="Other learning factors, and velocities that start below 0. From -vmax, they "
        "reach 0 in O(log n) generations.",
    ),
    Claim(
        "sudholt2008/lem5.4.15",
        about=_compared("strengthening", strength=t + s),
        statement=ahead >= behind,
        over=[Whole(n, 3, 10**6), Whole(t, 0, 1000), Whole(s, 1, 1000), Instances()],
        draws=12,
        control=Control("One step stronger.", about=_compared("strengthening", strength=t + s + 1)),
        note=f"For generated t-strong bits of the 1-PSO. {CLOSEST} {CELLS}",
    ),
    Claim(
        "sudholt2008/lem5.4.16",
        about=Model("strong-bit", [success]),
        given=[t >= 384 * log(n)],
        statement=Order(1 - success, "O", 1 / t + 1 / n),
        along=STRENGTHS,
        control=Order(1 - success, "O", 1 / (t * log(t)) + 1 / n),
        note=WEAKEST,
    ),
    Claim(
        "sudholt2008/lem5.4.17",
        about=Model("strong-bit", [wait]),
        given=[t >= 384 * log(n)],
        statement=Order(wait - 1, "O", 1 / t + 1 / n),
        along=STRENGTHS,
        control=Order(wait - 1, "O", 1 / (t * log(t)) + 1 / n),
        note=f"As in the proof, the wait is E(1/P_t): the velocity is held fixed. {WEAKEST}",
    ),
    Claim(
        "sudholt2008/lem5.4.19",
        about=Model("layer", [wait], m=STRONG),
        given=[k <= n],
        statement=Order(wait, "O", 1),
        along=[Sweep(n, 16, 8192, thorough=81920, k=n)],
        control=Control("A 16-layer.", about=Model("layer", [wait], m=16)),
        note="For the weakest layer, with its velocities held fixed and independent, as in the "
        f"proof. {CELLS}",
    ),
]
