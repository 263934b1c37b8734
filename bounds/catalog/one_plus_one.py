"""The (1+1) EA on the standard examples."""

from sympy import Rational, log

from bounds.claim import Claim, Control
from bounds.domains import Choice, Instances, Real, Sweep, Whole
from bounds.statements import Exponential, Order, Scale
from bounds.subjects import GENERATIONS, Runtime
from bounds.symbols import T, e, k, m, n, symbols
from bounds.terms import Mean, Probability

EA = "one-plus-one-ea"
d, f, mask, N, values = symbols("d f mask N values")

ONEMAX = Runtime(EA, "onemax", GENERATIONS)
LEADINGONES = Runtime(EA, "leadingones", GENERATIONS)
LINEAR = Runtime(EA, "linear", GENERATIONS)
SOLVED_SIZES = Sweep(n, 16, 16384, points=11)


def _onemax_bound(claim_id: str) -> Claim:
    return Claim(
        claim_id,
        about=ONEMAX,
        given=[n >= 1],
        statement=Mean(T) <= e * n * (log(n) + 1),
        over=[Whole(n, 1, 10_000, thorough=100_000), Whole(mask, 0, n)],
        control=Mean(T) <= 2 * n * (log(n) + 1),
    )


CLAIMS = [
    _onemax_bound("wegener2000/thm4/onemax"),
    Claim(
        "wegener2000/thm4/unique-optimum",
        about=Runtime(EA, f, GENERATIONS, runs=1000),
        given=[n >= 2, d > 0, d < 1, n >= 4 * log(1 / d), 4 * log(1 / d) >= 1],
        statement=Probability(T <= n * log(n) - log(4 * log(1 / d)) * n) <= d,
        over=[
            Whole(n, 2, 200, thorough=2000),
            Real(d, Rational(3, 4), Rational(1, 20)),
            Choice(f, ["onemax", "leadingones", "binval", "linear", "ridge", "needle", "trap"]),
            Instances(),
        ],
        control=Probability(T <= e * n * log(n) - log(4 * log(1 / d)) * n) <= d,
        note="The theorem says that some c works for each d. Each bit is wrong and never flipped "
        "with probability (1 - 1/n)^t / 2, which gives c = ln(4 ln(1/d)).",
    ),
    Claim(
        "wegener2000/thm5/mean",
        about=Runtime(EA, "plateau", GENERATIONS, runs=1600),
        statement=Mean(T).is_O(n**3),
        along=[Sweep(n, 16, 64, points=5)],
        control=Mean(T).is_O(n ** Rational(5, 2)),
    ),
    Claim(
        "wegener2000/thm5/plateau",
        about=Runtime(EA, "plateau", GENERATIONS, start="zeros", exact=True),
        statement=Mean(T).is_O(n**3),
        along=[Sweep(n, 16, 4096, points=9)],
        control=Mean(T).is_O(n**3 / log(n)),
        note="Runs start at the far end of the plateau, from where a chain gives the mean exactly.",
    ),
    Claim(
        "wegener2000/thm5/probability",
        about=Runtime(EA, "plateau", GENERATIONS, start="zeros"),
        statement=Probability(T > n**4).is_exponentially_small(n),
        along=[Sweep(n, 8, 128)],
        control=Probability(T > n**3 * log(n)).is_exponentially_small(n),
        note="Runs start at the far end of the plateau, where a chain gives the tail exactly.",
        untested="The O(n log n) steps before the plateau, which the part on the mean includes.",
    ),
    _onemax_bound("wegener2000/thm6/onemax"),
    Claim(
        "wegener2000/thm6/linear",
        about=LINEAR,
        given=[n >= 1],
        statement=Mean(T) <= e * n**2,
        over=[Whole(n, 1, 200, thorough=2000), Instances(), Whole(mask, 0, n)],
        control=Mean(T) <= Rational(5, 4) * n * (log(n) + 1),
        note="A mask turns the weights at its ones negative.",
    ),
    Claim(
        "wegener2000/thm6/degree-k",
        about=Runtime(EA, "polynomial", GENERATIONS),
        given=[k >= 1, k <= n],
        statement=Mean(T) <= e * n**k * N,
        over=[Whole(n, 1, 24, thorough=240), Whole(k, 1, 4), Whole(m, 1, 2 * n), Instances()],
        control=Mean(T) <= e * n ** (k - 1) * N,
        note="N counts the distinct ones among m drawn terms.",
    ),
    Claim(
        "wegener2000/thm6/leadingones",
        about=LEADINGONES,
        given=[n >= 1],
        statement=Mean(T) <= e * n**2,
        over=[Whole(n, 1, 10_000, thorough=100_000), Whole(mask, 0, n)],
        control=Mean(T) <= Rational(17, 20) * n**2,
    ),
    Claim(
        "wegener2000/thm6/path",
        about=Runtime(EA, "ridge", GENERATIONS, start="zeros"),
        given=[n >= 1],
        statement=Mean(T) <= e * n * n,
        over=[Whole(n, 1, 10_000, thorough=100_000)],
        control=Mean(T) <= Rational(27, 10) * n * n,
        note="On the short path SP, whose length is n.",
    ),
    Claim(
        "wegener2000/thm6/unimodal",
        about=Runtime(EA, f, GENERATIONS),
        given=[n >= 1],
        statement=Mean(T) <= e * n * (values - 1),
        over=[Whole(n, 1, 64, thorough=640), Choice(f, ["onemax", "leadingones", "ridge"])],
        control=Mean(T) <= n * (values - 1),
    ),
    *(
        Claim(
            f"wegener2000/thm8/{problem}",
            about=Runtime(EA, problem, GENERATIONS),
            statement=Mean(T).is_O(n * log(n)),
            over=over,
            along=[Sweep(n, 16, 1024)],
            control=Mean(T).is_O(n),
        )
        for problem, over in (("linear", [Instances()]), ("binval", []))
    ),
    Claim(
        "wegener2000/thm9/upper",
        about=Runtime(EA, "trap", GENERATIONS),
        given=[n >= 1],
        statement=Mean(T) <= n**n,
        over=[Whole(n, 1, 300, thorough=3000)],
        control=Mean(T) <= Rational(99, 100) * n**n,
        note="As printed, TRAP gives 0^n the optimal value too. Here 1^n has the value n + 1.",
    ),
    Claim(
        "wegener2000/thm9/lower",
        about=Runtime(EA, "trap", GENERATIONS),
        statement=Order(1 - Mean(T) / n**n, "Omega", n, Scale.NEGATIVE_EXPONENT),
        along=[Sweep(n, 6, 32)],
        control=Control(
            "With the value n for 1^n, as in Definition 9, the point 0^n is optimal too.",
            about=Runtime(EA, "trap", GENERATIONS, peak=n),
        ),
        note="The text and the proof take 1^n as the only optimum, so here it has the value n + "
        "1. Past n = 32, the distance from n^n nears the precision of a float.",
    ),
    Claim(
        "sudholt2008/thm2.3.3",
        about=ONEMAX,
        statement=Mean(T).is_O(n * log(n)),
        along=[SOLVED_SIZES],
        control=Mean(T).is_O(n),
    ),
    Claim(
        "sudholt2008/thm2.3.5",
        about=ONEMAX,
        statement=Mean(T).is_Omega(n * log(n)),
        along=[SOLVED_SIZES],
        control=Mean(T).is_Omega(n * log(n) ** 2),
    ),
    Claim(
        "sudholt2008/thm2.3.9",
        about=LEADINGONES,
        statement=Mean(T).is_Theta(n**2),
        along=[SOLVED_SIZES],
        control=Mean(T).is_Theta(n**2 * log(n)),
    ),
    Claim(
        "sudholt2008/thm2.3.11",
        about=Runtime(EA, "needle", GENERATIONS),
        statement=Exponential(T, n),
        along=[Sweep(n, 8, 128)],
        control=Exponential(T, n * log(n)),
    ),
]
