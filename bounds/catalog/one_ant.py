"""The 1-ANT: its phase transition on LeadingOnes and BinVal, and its limit, the (1+1) EA."""

from sympy import Eq, Min, Rational, log, sqrt

from bounds.claim import Claim, Control
from bounds.domains import Choice, Real, Sweep, Whole
from bounds.statements import Exponential, Order, Scale
from bounds.subjects import GENERATIONS, Model, Runtime
from bounds.symbols import T, e, n, rho, symbols
from bounds.terms import Mean, Probability, Quantile

algorithm, f, p_t, T_EA = symbols("algorithm f p_t T_EA")
HALF = Rational(1, 2)
EVAPORATION = [rho > 0, rho <= 1]
COLLAPSING = (n - 2) / (n - 1)
HARDNESS = Min(1 / rho, n)


def _ant(problem: object, runs: int) -> Runtime:
    return Runtime("one-ant", problem, GENERATIONS, runs=runs)


def _lower_bounds(number: str, problem: str) -> list[Claim]:
    median = Quantile(T, HALF)
    return [
        Claim(
            f"sudholt2008/thm{number}/probability",
            about=_ant(problem, 50),
            given=EVAPORATION,
            statement=Exponential(T, HARDNESS),
            along=[Sweep(n, values=[16, 32, 64, 128], rho=4 / n)],
            undecided="An early success is frequent enough to count only below about n = 24, and "
            "comes there from ants that are still nearly blind. Where the pheromones matter, no "
            "run shows one. The part on the median checks the growth.",
        ),
        Claim(
            f"sudholt2008/thm{number}/median",
            about=_ant(problem, 200),
            given=EVAPORATION,
            statement=median.is_exponentially_large(HARDNESS),
            along=[Sweep(n, 16, 256, points=5, rho=1 / n)],
            control=median.is_exponentially_large(HARDNESS * sqrt(n)),
        ),
    ]


def _upper_bound(number: str, problem: str, base: object, too_fast: object) -> Claim:
    """With rho = 1 this is the (1+1) EA, whose order is `too_fast` times log n."""
    return Claim(
        f"sudholt2008/thm{number}",
        about=_ant(problem, 200),
        given=EVAPORATION,
        statement=Mean(T).is_O(n**2 * base ** (2 / rho)),
        along=[Sweep(n, 16, 256, points=5, rho=r) for r in (1, HALF, 1 / log(n, 2))],
        control=Mean(T).is_O(too_fast * base ** (2 / rho)),
    )


CLAIMS = [
    Claim(
        "sudholt2008/sec5.1.1/borders",
        about=Model("rewarded-pheromone", [p_t], p=1 / n, t=1),
        given=[n >= 3, rho >= COLLAPSING],
        statement=Eq(p_t, 1 - 1 / n),
        over=[Whole(n, 3, 1000, thorough=10_000), Real(rho, COLLAPSING, 1)],
        control=Control(
            "The threshold of n - 1 bits.",
            given=[n >= 4],
            over=[Whole(n, 4, 1000), Real(rho, (n - 3) / (n - 2), 1)],
        ),
        note="One update takes a pheromone from one border to the other. So every ant is a "
        "standard mutation of the best-so-far solution, as in the (1+1) EA.",
    ),
    Claim(
        "sudholt2008/sec5.1.1/runtime",
        about=[
            Runtime(algorithm, f, GENERATIONS, runs=2000),
            Runtime("one-plus-one-ea", f, GENERATIONS, time=T_EA),
        ],
        given=[n >= 3, rho >= COLLAPSING],
        statement=[Eq(Mean(T), Mean(T_EA)), Eq(Probability(T <= n**2), Probability(T_EA <= n**2))],
        over=[
            Choice(algorithm, ["one-ant", "mmas"]),
            Choice(f, ["onemax", "leadingones"]),
            Whole(n, 4, 24),
            Choice(rho, [1, COLLAPSING]),
        ],
        draws=8,
        control=Control(
            "With rho = 1/8.",
            given=[],
            over=[
                Choice(algorithm, ["one-ant", "mmas"]),
                Choice(f, ["leadingones", "onemax"]),
                Whole(n, 12, 24),
                Choice(rho, [Rational(1, 8)]),
            ],
        ),
    ),
    *_lower_bounds("5.1.3", "leadingones"),
    _upper_bound("5.1.4", "leadingones", 6 * e, n**2 / log(n)),
    *_lower_bounds("5.1.9", "binval"),
    _upper_bound("5.1.11", "binval", 4 * e**2, n),
    Claim(
        "sudholt2008/sec5.1.4/phase-transition",
        about=_ant("leadingones", 100),
        given=[*EVAPORATION, 1 / rho <= n],
        statement=Order(Quantile(T, HALF), "Theta", 2 * log(n, 2) + 1 / rho, Scale.EXPONENT),
        along=[Sweep(n, 16, 256, points=5, rho=r) for r in (1 / n, 1 / log(n, 2))],
        control=Control(
            "Polynomial in n and 1/rho, as MMAS is.",
            statement=Order(Quantile(T, HALF), "Theta", log(n**2 / rho, 2), Scale.EXPONENT),
        ),
        note="Theorems 5.1.3 and 5.1.4 together: the median is polynomial in n down to about "
        "rho = 1/log n, and exponential in 1/rho from there on.",
    ),
]
