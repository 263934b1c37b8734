"""The 1-ANT: its phase transition on LeadingOnes and BinVal, and its limit, the (1+1) EA."""

from sympy import Eq, Min, Rational, log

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
            about=_ant(problem, 20_000),
            given=EVAPORATION,
            statement=Exponential(T, HARDNESS),
            along=[Sweep(n, 6, 16, points=5, rho=1 / n**2)],
            control=Exponential(T, HARDNESS**2),
            untested="The chance of an early success where 1/rho < n, or where n > 16: it is too "
            "small to be sampled. The median is checked there.",
        ),
        Claim(
            f"sudholt2008/thm{number}/median",
            about=_ant(problem, 200),
            given=EVAPORATION,
            statement=median.is_exponentially_large(HARDNESS),
            # The exponent also holds about 2 log2(n), which 1/rho must outweigh from the start.
            along=[
                Sweep(n, 24, 384, thorough=768, points=5, rho=1 / n),
                Sweep(n, 128, 1024, points=4, rho=4 / n),
            ],
            control=median.is_exponentially_large(HARDNESS * log(n)),
        ),
    ]


def _upper_bound(number: str, problem: str, base: object) -> Claim:
    return Claim(
        f"sudholt2008/thm{number}",
        about=_ant(problem, 200),
        given=EVAPORATION,
        statement=Mean(T).is_O(n**2 * base ** (2 / rho)),
        along=[
            Sweep(n, 16, 256, thorough=2560, points=5, rho=HALF),
            Sweep(rho, Rational(1, 4), Rational(1, 24), points=5, n=64),
        ],
        control=Mean(T).is_O(n**2 * 2 ** (1 / (4 * rho))),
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
    _upper_bound("5.1.4", "leadingones", 6 * e),
    *_lower_bounds("5.1.9", "binval"),
    _upper_bound("5.1.11", "binval", 4 * e**2),
    Claim(
        "sudholt2008/sec5.1.4/phase-transition",
        about=_ant("leadingones", 100),
        given=[*EVAPORATION, 1 / rho <= n],
        statement=Order(Quantile(T, HALF), "Theta", 2 * log(n, 2) + 1 / rho, Scale.EXPONENT),
        along=[
            Sweep(rho, HALF, Rational(1, 64), points=11, n=128),
            Sweep(n, 16, 256, thorough=2560, points=5, rho=1 / log(n, 2)),
        ],
        control=Control(
            "Polynomial in n and 1/rho, as MMAS is.",
            statement=Order(Quantile(T, HALF), "Theta", log(n**2 / rho, 2), Scale.EXPONENT),
        ),
        note="Theorems 5.1.3 and 5.1.4 together: the median is polynomial in n down to about "
        "rho = 1/log n, and exponential in 1/rho from there on.",
    ),
]
