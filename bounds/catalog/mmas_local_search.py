"""MMAS* with and without local search, on two functions that reverse their ranks."""

from sympy import Rational, ceiling, floor, log, sqrt

from bounds.claim import Claim, Control
from bounds.domains import Choice, Real, Sweep, Whole
from bounds.subjects import GENERATIONS, Model, Observed, Runtime
from bounds.symbols import T, X, n, rho, symbols
from bounds.terms import Mean, Probability, Quantile

gamma, pivot, T_run = symbols("gamma pivot T_run")

HALF, SLOW = Rational(1, 2), Rational(1, 16)
ROOT = n ** Rational(2, 9)
MEDIAN = Quantile(T, HALF)
REGION = Model("ant-in-region", [T])
REGION_NOTE = (
    "Every local search ends at 1^n or in the region, so the pheromones rise in step. T is the "
    "exact time until an ant is constructed inside the region. Local search can only be earlier."
)
HAS_TRAP = 4 * ceiling(n / log(n, 2)) <= n
TRAP_BOUND = n * log(n) / rho + n**3


def _on_target(algorithm: str) -> Runtime:
    return Runtime(algorithm, "sp-target", GENERATIONS, time=T_run, runs=400)


def _three_quarters(cap: object) -> Observed:
    settings = {"ones": ceiling(3 * n / 4), "cap": floor(cap)}
    return Observed("chance-of-ones", "mmas-star", "onemax", within=(0, 1), runs=60, **settings)


def _near_peak(algorithm: str, budget: object) -> Observed:
    settings = {"ones": n - 3, "budget": budget}
    return Observed("chance-of-ones", algorithm, "sp-trap", within=(0, 1), runs=36, **settings)


CLAIMS = [
    Claim(
        "sudholt2008/thm5.3.1/probability",
        about=Runtime("mmas-star", "sp-target", GENERATIONS),
        given=[2**ROOT > n**2],
        statement=Probability(T < 2**ROOT).is_exponentially_small(ROOT),
        along=[Sweep(n, 64, 4096, multiple=4, rho=SLOW)],
        note="With c = 1, which is more than the proof gives. The precondition is not printed: "
        "below it, the bound is less than the n^2 generations that the path or LeadingOnes take, "
        "so easy functions meet it too. The printed failure probability lacks the minus sign in "
        "its exponent.",
    ),
    Claim(
        "sudholt2008/thm5.3.1/scaled",
        about=_on_target("mmas-star"),
        statement=Probability(T_run <= n**3) <= 2**-ROOT,
        # From 1^n, the target needs m = n/log2(n) flips, and m! is far above n^3 from n = 64 on.
        over=[Whole(n, 64, 128, thorough=512, multiple=4), Real(rho, SLOW, Rational(1, 64))],
        draws=4,
        control=Control("With local search.", about=_on_target("mmas-ls-star")),
        note="With n^3 in place of 2^(c n^(2/9)). By Theorem 5.3.4, that is enough for MMAS* to "
        "climb the same path and solve SP-Trap.",
        untested="That the time passes every polynomial, and gamma above 1.",
    ),
    Claim(
        "sudholt2008/lem5.3.2",
        about=_three_quarters(2 * n / 3),
        statement=Quantile(X, Rational(3, 4)).is_exponentially_small(n),
        along=[Sweep(n, 12, 192, thorough=768, points=5, multiple=12, rho=SLOW)],
        control=Control("With up to 3n/4 ones.", about=_three_quarters(3 * n / 4)),
        note="X is the exact chance of 3n/4 ones in the run's likeliest generation, before the "
        "best-so-far solution passes 2n/3 ones. OneMax drives it there.",
        untested="Other functions than OneMax.",
    ),
    Claim(
        "sudholt2008/thm5.3.3/probability",
        about=REGION,
        given=[rho <= SLOW, gamma >= 1],
        statement=Probability(T > 2 / rho).is_exponentially_small(n),
        over=[Choice(gamma, [1, 4])],
        along=[Sweep(n, 16, 256, thorough=16384, points=5, rho=SLOW)],
        control=Control(
            "After 1/(2 rho) generations, the pheromones are still below 3/4.",
            statement=Probability(T > 1 / (2 * rho)).is_exponentially_small(n),
        ),
        note="The proof waits ln(16/5)/rho + 1 generations, until all pheromones pass 27/32. The "
        f"horizon 2/rho rounds that up to a whole multiple of 1/rho. {REGION_NOTE}",
    ),
    Claim(
        "sudholt2008/thm5.3.3/mean",
        about=REGION,
        given=[rho <= SLOW, gamma >= 4],
        statement=Mean(T).is_O(1 / rho),
        over=[Choice(gamma, [4, 16])],
        along=[
            Sweep(n, 16, 256, thorough=16384, points=5, rho=SLOW),
            Sweep(n, 16, 256, thorough=4096, points=5, rho=1 / (4 * sqrt(n))),
        ],
        control=Mean(T).is_O(1 / (rho * log(n))),
        note="The proof takes gamma > 2400, for which the region touches the path up to about "
        "n = 36,000. The region grows with gamma, so the bound for a small gamma implies it for "
        "every larger one. With gamma = 1 and rho = 1/16, E[T] is above 10^52 at n = 512. "
        f"{REGION_NOTE}",
    ),
    Claim(
        "sudholt2008/thm5.3.3/runs",
        about=[REGION, _on_target("mmas-ls-star")],
        given=[rho <= SLOW, gamma >= 1],
        statement=Probability(T_run <= 2 / (3 * rho)) >= Probability(T <= 2 / (3 * rho)),
        over=[
            Whole(n, 24, 48, thorough=128, multiple=4),
            Real(rho, SLOW, Rational(1, 64)),
            Choice(gamma, [1, 4]),
            Choice(pivot, ["random", "first", "best"]),
        ],
        draws=4,
        control=Control("Without local search.", about=[REGION, _on_target("mmas-star")]),
        note="The algorithm is at least as fast as the exact time T of the other parts.",
    ),
    Claim(
        "sudholt2008/thm5.3.4/median",
        about=Runtime("mmas-star", "sp-trap", GENERATIONS, runs=60, budget=TRAP_BOUND),
        given=[HAS_TRAP],
        statement=MEDIAN.is_O(TRAP_BOUND),
        # At n = 16, most runs are trapped and cut off, so the median has no value.
        along=[Sweep(n, 32, 256, points=4, rho=HALF)],
        control=Control(
            "Without the n^3: the last jump alone takes the order of n^2 generations.",
            statement=MEDIAN.is_O(n * log(n) / rho),
        ),
        untested="The term (n log n)/rho. It leads only from about rho = 1/n^2, where too few "
        "sizes can be sampled.",
    ),
    Claim(
        "sudholt2008/thm5.3.4/probability",
        about=Runtime("mmas-star", "sp-trap", GENERATIONS, runs=20),
        given=[HAS_TRAP],
        statement=Probability(T > TRAP_BOUND).is_exponentially_small(ROOT),
        along=[Sweep(n, values=[16, 32, 64, 128], rho=HALF)],
        note="With the constant 1 in the O. The precondition says that the trap exists: at n = 16 "
        "and from n = 20 on.",
        undecided="The failure probability is 0.8 at n = 16 and 0.004 at n = 48, and soon too "
        "small to count. Over those sizes n^(2/9) grows only 1.3-fold.",
    ),
    Claim(
        "sudholt2008/thm5.3.5",
        about=_near_peak("mmas-ls-star", (2 + log(n)) / rho),
        given=[rho <= SLOW],
        statement=Quantile(X, Rational(3, 4)).is_O(2 ** (-n / 8)),
        along=[Sweep(n, 16, 128, thorough=512, points=4, multiple=4, rho=SLOW)],
        control=Control(
            "MMAS*, which follows the path.",
            about=_near_peak("mmas-star", 4 * n**2),
            along=[Sweep(n, 16, 128, points=4, multiple=4, rho=SLOW)],
        ),
        note="Local search reaches the optimum only from an ant with n - 3 ones or more. X is the "
        "exact chance of such an ant in the likeliest generation, up to the freezing on a trap, "
        "after which nothing changes. So the optimum takes about 1/X generations or more. "
        "The proof keeps the pheromones' sum below 7n/8, which allows c = 1/8.",
        untested="How fast the chance to miss the trap falls. The part on the probability in "
        "Theorem 5.3.3 computes it, for gamma = 1.",
    ),
]
