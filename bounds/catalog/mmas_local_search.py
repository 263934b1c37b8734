"""MMAS* with and without local search, on two functions that reverse their ranks."""

from sympy import Rational, ceiling, floor, log

from bounds.claim import Claim, Control
from bounds.domains import Choice, Real, Sweep, Whole
from bounds.subjects import GENERATIONS, Model, Observed, Runtime
from bounds.symbols import T, X, e, n, rho, symbols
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
        along=[Sweep(n, 48, 192, thorough=768, points=4, multiple=12, rho=SLOW)],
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
        along=[Sweep(n, 256, 8192, thorough=65536, points=6, rho=SLOW)],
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
        given=[rho <= SLOW, gamma > 2400],
        statement=Mean(T).is_O(1 / rho),
        over=[Choice(gamma, [2401])],
        along=[
            Sweep(n, 64, 4096, thorough=65536, rho=SLOW),
            Sweep(n, 64, 512, points=4, rho=2 / n),
        ],
        control=Mean(T).is_O(1 / (rho * log(n))),
        note=REGION_NOTE,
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
        about=Runtime("mmas-star", "sp-trap", GENERATIONS, runs=40, budget=TRAP_BOUND),
        statement=MEDIAN.is_O(TRAP_BOUND),
        # Below n = 48, the trap is about as easy to reach from 1^n as the optimum is.
        along=[
            Sweep(n, 48, 160, thorough=768, points=4, rho=HALF),
            Sweep(rho, Rational(1, 256), Rational(1, 4096), points=4, n=48),
        ],
        control=MEDIAN.is_O(n**3),
    ),
    Claim(
        "sudholt2008/thm5.3.4/probability",
        about=Runtime("mmas-star", "sp-trap", GENERATIONS, runs=1000),
        statement=Probability(T > TRAP_BOUND).is_exponentially_small(ROOT),
        along=[Sweep(n, values=[24, 32, 40, 48], rho=HALF)],
        control=Control(
            "A linear time. It equals 2 e n^2 at n = 24, twice the mean wait for the last jump, so "
            "about half the runs meet it there, and fewer as n grows.",
            statement=Probability(T > 2 * e * 24 * n).is_exponentially_small(ROOT),
        ),
        note="With the constant 1 in the O.",
        untested="The exponent 2/9. On these sizes n^(2/9) grows only 1.17-fold, so the check "
        "catches a failure probability that rises, but cannot tell the stated decay from a slower "
        "one or from none. At larger n, failures are too rare to count.",
    ),
    Claim(
        "sudholt2008/thm5.3.5",
        about=_near_peak("mmas-ls-star", (2 + log(n)) / rho),
        given=[rho <= SLOW],
        statement=Quantile(X, Rational(3, 4)).is_exponentially_small(n),
        along=[Sweep(n, 32, 96, thorough=512, points=4, multiple=4, rho=SLOW)],
        control=Control(
            "MMAS*, which follows the path.",
            about=_near_peak("mmas-star", 4 * n**2),
            along=[Sweep(n, 32, 72, points=4, multiple=4, rho=SLOW)],
        ),
        note="Local search reaches the optimum only from an ant with n - 3 ones or more. X is the "
        "exact chance of such an ant in the likeliest generation, up to the freezing on a trap, "
        "after which nothing changes. So the optimum takes about 1/X generations or more.",
        untested="How fast the chance to miss the trap falls. The part on the probability in "
        "Theorem 5.3.3 computes it, for gamma = 1.",
    ),
]
