"""The bits that LeadingOnes has not yet looked at, and their pheromones' random walk."""

from typing import Any

from sympy import Eq, Rational, Sum, binomial, ceiling, floor, log, sqrt

from bounds.claim import Claim, Control
from bounds.domains import Choice, Domain, Instances, Real, Sweep, Whole
from bounds.statements import Order, Scale
from bounds.subjects import Model, Observed
from bounds.symbols import X, e, k, m, n, rho, symbols, t
from bounds.terms import Mean, Probability, Quantile

P_t, P_next, x_t, M, T_min, T_seen, L, p, i = symbols("P_t P_next x_t M T_min T_seen L p i")
after, exchanges, span, epsilon, mean_after = symbols("after exchanges span epsilon mean_after")
X_0, alpha, ell, crash, delta = symbols("X_0 alpha ell crash delta")
mean_time, chance_below, mean_fall = symbols("mean_time chance_below mean_fall")

HALF = Rational(1, 2)
EVAPORATION = Real(rho, HALF, Rational(1, 32))
RUN = "mmas-star", "leadingones"


def _one_bit(**settings: Any) -> Observed:
    readings = P_t, x_t, P_next
    return Observed(
        "pheromone", *RUN, readings=readings, within=(0, 1), generation=t, runs=4000, **settings
    )


def _gained(**settings: Any) -> Observed:
    return Observed("leading-ones-gained", *RUN, readings=(L, X), **settings)


def _m_process(runs: int) -> Observed:
    return Observed("m-process", *RUN, readings=(M, T_min, T_seen), runs=runs)


def _chance_of_reaching(length: Any, improvements: Any) -> Sum:
    """Fair bits are read from the left, and each improvement pays for one zero."""
    return Sum(binomial(length, i) / 2**length, (i, 0, improvements))


def _interval(terms: object, **fixed: Any) -> Model:
    gives = mean_time, delta, chance_below, mean_fall
    return Model("leaving-an-interval", gives, terms=terms, **fixed)


SUPERMARTINGALES: list[Domain] = [
    Whole(X_0, 1, 10),
    Real(alpha, X_0, 1),
    Whole(ell, 1, 3),
    Choice(crash, [0, HALF, 1]),
    Real(p, 1, Rational(1, 100)),
    Instances(),
]
REPAIRED = mean_time <= ell + X_0 * (X_0 + 2 * alpha) / delta
GENERATED = (
    "On generated supermartingales, with the largest delta that each allows. They move with "
    "chance p, a share `crash` of their moves go to 0, and up to ell - 1 steps in a row have no "
    "variance."
)
LIMIT = n**epsilon * log(2 / rho) ** 2

CLAIMS = [
    Claim(
        "sudholt2008/lem5.2.8",
        about=_one_bit(start="zeros"),
        statement=Eq(Probability(x_t < 1), 1 - Mean(P_t)),
        over=[Whole(n, 8, 32), EVAPORATION, Whole(t, 2, 40)],
        draws=6,
        control=Eq(Probability(x_t < 1), HALF),
        note="Runs start at 0^n, since from a uniform start both sides are 1/2 by symmetry alone.",
    ),
    Claim(
        "sudholt2008/lem5.2.9",
        about=_one_bit(),
        statement=[
            Eq(Probability(P_t > p), Probability(P_t < 1 - p)),
            Eq(Probability(P_next > p), Probability(P_next < 1 - p)),
            Eq(Mean(P_t), HALF),
        ],
        # These p are irrational, so that rounding cannot move a pheromone across them.
        over=[Whole(n, 12, 32), EVAPORATION, Whole(t, 4, 20), Choice(p, [1 / e, 1 / sqrt(5)])],
        draws=4,
        control=Control(
            "For the first zero, which is no longer in random state.",
            about=_one_bit(state="essential", bit=4),
        ),
        note="For the last bit, given that it is in random state at time t. P_next is its "
        "pheromone at time t + 1, whatever its state is then.",
    ),
    Claim(
        "sudholt2008/lem5.2.10/law",
        about=_gained(improvements=k, runs=4000),
        given=[m <= n],
        statement=Eq(Probability(L >= m), _chance_of_reaching(m, k)),
        over=[Whole(n, 24, 48), EVAPORATION, Whole(k, 1, n / 12), Whole(m, k + 2, 2 * k + 1)],
        draws=6,
        control=Control(
            "With one free bit more.",
            statement=Eq(Probability(L >= m), _chance_of_reaching(m, k + 1)),
        ),
        note="The leading ones after k improvements have the law that fair free riders give them.",
    ),
    Claim(
        "sudholt2008/lem5.2.10/tail",
        statement=Order(_chance_of_reaching(n / 2, n / 12), "Omega", n, Scale.NEGATIVE_EXPONENT),
        along=[Sweep(n, 12, 768, thorough=12288, multiple=12)],
        control=Control(
            "After n/4 improvements.",
            statement=Order(_chance_of_reaching(n / 2, n / 4), "Omega", n, Scale.NEGATIVE_EXPONENT),
        ),
        note="The chance of n/2 leading ones after n/12 improvements, by their law.",
    ),
    Claim(
        "sudholt2008/lem5.2.11",
        about=Observed("time-after-borders", *RUN, touched=floor(n / 8), runs=100),
        statement=Mean(X).is_Omega(n**2),
        along=[
            Sweep(n, 16, 256, thorough=1024, points=5, rho=HALF),
            Sweep(n, 16, 128, thorough=512, points=4, rho=4 / n),
        ],
        control=Mean(X).is_Omega(n**2 * sqrt(n)),
        note="X is the remaining time from the first moment at which n/8 of those bits qualify.",
    ),
    Claim(
        "sudholt2008/lem5.2.12/improvements",
        about=_gained(after=after, improvements=ceiling(2 * log(2 / rho, 2)), runs=30),
        statement=Quantile(X, HALF).is_Omega(1 / rho),
        over=[Choice(after, [0, 4])],
        # At n = 16, hardly any run has that many improvements.
        along=[Sweep(n, 32, 256, thorough=256, points=4, rho=1 / n)],
        note="With c = 2, for the series that follows the start or the fourth improvement.",
        undecided="The median falls from 17/rho at n = 64 to 8.5/rho at n = 2048, which cannot be "
        "told from a slow fall to 0. The part on the runtime checks what follows from it.",
    ),
    Claim(
        "sudholt2008/lem5.2.13/step",
        about=Model("pheromone-walk", [mean_after], t=1, lower_border=False),
        statement=mean_after <= p,
        over=[Whole(n, 3, 1000), EVAPORATION, Real(p, 1 / n, 1 - 1 / n), Whole(span, 1, 100)],
        control=Control("With the lower border.", about=Model("pheromone-walk", [mean_after], t=1)),
        note="E(M_(i+1) | M_i = p) where `span` generations lie between the two. The M-process has "
        "no lower border, and the lemma needs that.",
    ),
    Claim(
        "sudholt2008/lem5.2.13/observed",
        about=_m_process(4000),
        statement=Mean(M) <= HALF,
        over=[Whole(n, 6, 16), EVAPORATION, Whole(exchanges, 1, 4)],
        draws=6,
        control=Control(
            "The upper border keeps it from being a martingale.", statement=Mean(M) >= HALF
        ),
        note="A supermartingale that starts at 1/2 has at most that mean when it is stopped.",
    ),
    Claim(
        "sudholt2008/lem5.2.14/time",
        about=_interval(ell),
        given=[delta > 0],
        statement=REPAIRED,
        over=SUPERMARTINGALES,
        erratum="The bound ell + (2 X_0 + alpha) alpha/delta fails for a process that waits at "
        "10 and falls to 0 with chance 0.1: for alpha = ell = 1 and delta = 8.1 it gives 3.59, "
        "and E(T) = 10. The proof turns an inequality around. For alpha > 0, the function "
        "max(X_0 + alpha - x, 0)^2 gains at least Delta in each step, on average. That proves "
        "ell + X_0 (X_0 + 2 alpha)/delta, but only if the second condition sums ell terms, where "
        "the print has ell + 1. With the printed sum, the fraction needs a further factor 1 + "
        "1/ell. In both uses, Lemmas 5.2.15 and 5.2.19, X_0 is at most 2 alpha, so only "
        "constants change.",
        control=mean_time <= ell + (2 * X_0 + alpha) * alpha / delta,
        note="delta is from sums of ell terms. Such a process meets the printed condition too. "
        f"{GENERATED}",
    ),
    Claim(
        "sudholt2008/lem5.2.14/period",
        about=_interval(ell + 1),
        given=[delta > 0],
        statement=mean_time <= ell + (1 + 1 / ell) * X_0 * (X_0 + 2 * alpha) / delta,
        over=SUPERMARTINGALES,
        control=Control("Without the factor 1 + 1/ell.", statement=REPAIRED),
        note="The repaired bound under the second condition as printed, which sums ell + 1 "
        f"variances and divides by ell. {GENERATED}",
    ),
    Claim(
        "sudholt2008/lem5.2.14/direction",
        about=_interval(ell),
        given=[delta > 0],
        statement=chance_below >= alpha / (alpha + mean_fall),
        over=SUPERMARTINGALES,
        control=Control(
            "As if it never fell further than alpha. Only martingales come close.",
            statement=chance_below >= HALF,
            over=[Whole(X_0, 3, 10), Real(alpha, 1, X_0), Instances()],
            about=_interval(1, ell=1, crash=0, p=1),
            draws=100,
        ),
        note=GENERATED,
    ),
    Claim(
        "sudholt2008/lem5.2.15",
        about=_m_process(1200),
        given=[epsilon > 0],
        statement=Probability(T_min <= LIMIT).is_Omega(1),
        over=[Choice(epsilon, [Rational(1, 8)])],
        along=[
            Sweep(n, 16, 128, thorough=512, points=4, rho=HALF),
            Sweep(n, 16, 128, thorough=256, points=4, rho=1 / n),
        ],
        control=Control(
            "Not with probability 1 - o(1): half the pheromones first reach the upper border.",
            statement=Probability(T_seen > LIMIT).is_O(1 / sqrt(n)),
        ),
        note="With the constant 1 in the O. A bit that leaves the random state first counts as n "
        "in T_min, "
        "which can only hurt the claim. The control uses T_seen, which counts only the "
        "improvements until then, and so can only help the control to pass.",
    ),
]
