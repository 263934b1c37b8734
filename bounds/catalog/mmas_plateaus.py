"""The MAX-MIN ant systems on Needle and NH-OneMax, where only MMAS can walk a plateau."""

from sympy import Rational, floor, log, sqrt

from bounds.claim import Claim, Control
from bounds.domains import Choice, Real, Sweep, Whole
from bounds.subjects import GENERATIONS, Model, Observed, Runtime
from bounds.symbols import T, X, m, n, rho, symbols, t
from bounds.terms import Mean, Probability

p, level, mean_after = symbols("p level mean_after")

HALF = Rational(1, 2)
LOG_N = floor(log(n, 2))
NEEDLE = Model("strict-ant-on-needle", [T], k=n)
EXACT_NOTE = (
    "MMAS* keeps its first solution until it finds the needle, so the chance of each generation "
    "is known exactly."
)
POLYNOMIAL_RHO = [
    Sweep(n, 12, 192, thorough=49152, points=5, multiple=3, rho=HALF),
    Sweep(n, 12, 192, thorough=6144, points=5, multiple=3, rho=1 / sqrt(n)),
]

CLAIMS = [
    Claim(
        "sudholt2008/thm5.2.16",
        about=NEEDLE,
        statement=Probability(T < n ** (n / 3)).is_exponentially_small(n),
        along=POLYNOMIAL_RHO,
        erratum="With n/3 wrong bits frozen, the wait is about n^(n/3), where the proof has "
        "(n/3)^n. A typical run has n/2 wrong bits and takes about n^(n/2) steps, which is less "
        "than the printed (n/6)^n from n = 37 on. The theorem holds with n^(n/3), since "
        "all but an exponentially small share of runs have over 2n/5 wrong bits.",
        control=Probability(T < (n / 6) ** n).is_exponentially_small(n),
        note=EXACT_NOTE,
    ),
    Claim(
        "sudholt2008/cor5.2.17",
        about=NEEDLE,
        statement=Mean(T).is_Omega((n / 2) ** n),
        along=POLYNOMIAL_RHO,
        control=Mean(T).is_Omega((n / 2) ** n * log(n)),
        note=f"{EXACT_NOTE} The mean comes from one run in 2^n, which no sample would show.",
    ),
    Claim(
        "sudholt2008/lem5.2.18",
        about=Model("pheromone-walk", [mean_after]),
        given=[p >= HALF],
        statement=mean_after >= HALF,
        over=[
            Whole(n, 3, 100),
            Real(rho, 1, Rational(1, 20)),
            Real(p, HALF, 1 - 1 / n),
            Whole(t, 0, 9),
        ],
        control=Control(
            "The upper border pulls the mean below its start.", statement=mean_after >= p
        ),
        note="The mean of the P-process, t steps after it was at p.",
    ),
    Claim(
        "sudholt2008/lem5.2.19",
        about=Observed("pheromone-recovery", "mmas", "needle", runs=200),
        statement=Mean(X).is_O(n**2 / rho**2),
        over=[Choice(level, [0, Rational(1, 4)])],
        along=[Sweep(n, 16, 256, thorough=1024, points=5, rho=r) for r in (HALF, 1 / log(n, 2))],
        control=Control(
            "At the lower border, the first 1 alone takes n generations.",
            statement=Mean(X).is_O(n / log(n) / rho**2),
        ),
        note="On MMAS itself, for a pheromone that has just fallen to `level`; 0 stands for the "
        "lower border, which is the slowest start.",
    ),
    Claim(
        "sudholt2008/thm5.2.20",
        about=Runtime("mmas", "needle", GENERATIONS, runs=400),
        statement=Mean(T).is_O(n**2 * log(n) / rho**2 * 2**n),
        along=[Sweep(n, 4, 10, points=5, rho=r) for r in (1, HALF, 1 / n)],
        control=Control(
            "A logarithm of the runtime below the 2^(n - 1) queries that every algorithm needs. "
            "MMAS needs little more than those, so the bound is still met without its n^2 log n.",
            statement=Mean(T).is_O(2**n / n),
        ),
    ),
    Claim(
        "sudholt2008/thm5.2.21/needle",
        about=Model("strict-ant-on-needle", [T], k=LOG_N),
        statement=Mean(T).is_exponentially_large(log(n) ** 2),
        along=[Sweep(m, 4, 32, thorough=64, points=4, n=2**m, rho=r) for r in (1 / m, m**-2)],
        control=Mean(T).is_exponentially_large(log(n) ** 3),
        note="T is the exact time until the needle, which every run on NH-OneMax needs first.",
    ),
    Claim(
        "sudholt2008/thm5.2.21/runs",
        about=Runtime("mmas-star", "nh-onemax", GENERATIONS, runs=1000),
        statement=Mean(T).is_exponentially_large(log(n) ** 2),
        along=[Sweep(n, 8, 128, points=5, rho=1 / LOG_N)],
        control=Mean(T).is_exponentially_large(log(n) ** 3),
    ),
    Claim(
        "sudholt2008/thm5.2.22",
        about=Runtime("mmas", "nh-onemax", GENERATIONS),
        statement=Mean(T).is_O(n**3 * log(n) / rho**2),
        along=[Sweep(n, 8, 128, points=5, rho=r) for r in (HALF, 1 / LOG_N)],
        control=Control(
            "MMAS*, which cannot walk the plateau.",
            about=Runtime("mmas-star", "nh-onemax", GENERATIONS, runs=2000),
        ),
    ),
]
