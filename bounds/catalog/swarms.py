"""The runtime of the Binary PSO and the 1-PSO."""

from typing import Any

from sympy import Rational, ceiling, exp, floor, log

from bounds.claim import Claim, Control
from bounds.domains import Choice, Instances, Sweep
from bounds.subjects import GENERATIONS, Runtime
from bounds.symbols import T, e, k, mu, n, symbols
from bounds.terms import Mean, Probability

c1, f, vmax, values = symbols("c1 f vmax values")

ALPHA = log(1 + exp(-vmax), 2) / 3
"""s(vmax) = 2^(-3 alpha), as in the proof."""
FREEZING = values * n * log(n)
JUMP_FREEZING = FREEZING.subs(values, n + 1)
GAP = n**k * (1 - 1 / n) ** (k - n)
ON_JUMP = (
    "On Jump, m is the number of values, and the sum of the 1/s_i is n^k (1 - 1/n)^(k - n) for the "
    "local optimum, and O(n log n) for the other levels."
)
OTHER_FUNCTIONS = "Functions other than Jump, and other learning factors."
ONEMAX = Runtime("one-pso", "onemax", GENERATIONS, runs=100)
ONEMAX_SIZES = [Sweep(n, 16, 1024)]


def _swarm(problem: Any, runs: int, **settings: Any) -> Runtime:
    return Runtime("binary-pso", problem, GENERATIONS, runs=runs, **settings)


def _on_jump(claim_id: str, waiting: Any, particles: int, **settings: Any) -> Claim:
    """Each term has a path on which it dominates."""
    return Claim(
        claim_id,
        about=_swarm("jump", 160, **settings),
        statement=Mean(T).is_O(JUMP_FREEZING + waiting),
        along=[
            Sweep(n, values=[4, 6, 9, 13, 19], k=3, mu=particles),
            Sweep(n, 16, 128, points=4, k=1, mu=4),
        ],
        undecided="The sum dominates only from k = 3 on. Such runs end within reach up to about "
        "n = 32, where the factor (1 - 1/n)^(k - n) is still rising. The other part of this "
        "theorem checks the sum as a finite bound.",
        note=ON_JUMP,
        untested=OTHER_FUNCTIONS,
    )


CLAIMS = [
    Claim(
        "sudholt2008/thm5.4.1",
        about=Runtime("binary-pso", f, runs=1000, n=n - k),
        given=[k <= ALPHA * n],
        statement=Probability(T <= 2 ** (ALPHA * n)) <= 2 ** (-ALPHA * n),
        over=[
            Choice(n, [20, 16, 12, 8, 4]),
            Choice(vmax, [Rational(1, 10), Rational(1, 2), 1, 2]),
            Choice(f, ["onemax", "leadingones"]),
            Choice(mu, [1, 4]),
            Choice(c1, [2, 0, 8]),
            Choice(k, [floor(ALPHA * n), 0]),
        ],
        draws=8,
        control=Control(
            "The same alpha, but with the velocity bound ln(n - 1).",
            about=Runtime("binary-pso", f, runs=1000, n=n - k, vmax=log(n - 1)),
        ),
        note="The function ignores k bits, which gives it 2^k optima. The printed probability is "
        "read as an upper bound, which is what the proof shows.",
        untested="Sizes at which the bound is below 2^-7, too small for a sample to confirm.",
    ),
    Claim(
        "sudholt2008/thm5.4.3",
        about=_swarm("onemax", 200),
        statement=Mean(T).is_Omega(n / log(n)),
        along=[
            Sweep(n, 16, 512, points=6, mu=1),
            # A run costs about n^3 here, so the work goes into more runs and not larger sizes.
            Sweep(n, values=[16, 32, 64, 128, 256], mu=ceiling(n / 4), c1=0),
        ],
        control=Control(
            "The 1-PSO takes O(n log n), by Theorem 5.4.20. Any nearer bound is open.",
            about=ONEMAX,
            statement=Mean(T).is_Omega(n * log(n) ** 2),
            along=ONEMAX_SIZES,
        ),
        untested="Functions other than OneMax, which leads to its optimum most directly.",
    ),
    _on_jump("sudholt2008/thm5.4.11/order", GAP, 1),
    Claim(
        "sudholt2008/thm5.4.11/sum",
        about=Runtime("one-pso", "jump", GENERATIONS, runs=1600, k=k),
        statement=Mean(T) <= FREEZING + GAP,
        over=[Choice(n, [5, 6]), Choice(k, [4, 3])],
        draws=4,
        control=Mean(T) <= FREEZING + GAP / 2,
        note="The sum stands outside the O. Where it dominates, this checks its factor 1, with the "
        f"O's constant set to 1, which is stronger than the theorem. {ON_JUMP}",
        untested=f"{OTHER_FUNCTIONS} More than one particle.",
    ),
    _on_jump("sudholt2008/thm5.4.12/order", GAP / mu, 2, c1=0),
    Claim(
        "sudholt2008/thm5.4.12/speed-up",
        about=_swarm("jump", 200, c1=0),
        statement=Mean(T) <= FREEZING + e / (e - 1) * GAP / mu,
        over=[Choice(n, [8, 7]), Choice(k, [4]), Choice(mu, [4, 8, 2])],
        draws=3,
        control=Mean(T) <= FREEZING + e / (e - 1) * GAP / mu**2,
        note="Where the sum dominates, this checks its divisor mu, with the proof's factor "
        f"e/(e - 1), and with 1 before m n log n, which is stronger than the theorem. {ON_JUMP}",
        untested=OTHER_FUNCTIONS,
    ),
    Claim(
        "sudholt2008/cor5.4.13",
        about=_swarm(f, 25, mu=2),
        statement=Mean(T).is_O(FREEZING),
        over=[Choice(f, ["leadingones", "random-unimodal"]), Instances()],
        along=[Sweep(n, 12, 96, points=4, multiple=4)],
        control=Mean(T).is_O(values * log(n)),
        untested="Swarms of other than two particles, and other learning factors.",
    ),
    Claim(
        "sudholt2008/thm5.4.20",
        about=ONEMAX,
        statement=Mean(T).is_O(n * log(n)),
        along=ONEMAX_SIZES,
        control=Mean(T).is_O(n),
    ),
    Claim(
        "sudholt2008/sec5.4.5/conjecture",
        about=ONEMAX,
        statement=Mean(T).is_Theta(n * log(n)),
        along=ONEMAX_SIZES,
        control=Mean(T).is_Theta(n * log(n) ** 2),
        conjecture=True,
        note="The thesis proves O(n log n) and Omega(n/log n). The lower bound is what it "
        "conjectures.",
    ),
]
