"""The MAX-MIN ant systems on unimodal functions."""

from sympy import Rational, log, sqrt

from bounds.claim import Claim, Control
from bounds.domains import Choice, Instances, Sweep
from bounds.subjects import GENERATIONS, Runtime
from bounds.symbols import T, n, rho, symbols
from bounds.terms import Mean

HALF = Rational(1, 2)
EVAPORATION = [rho > 0, rho < 1]
# The first path lets the terms in n alone dominate, and the others those in 1/rho. The first
# leading ones come cheaply: along rho = 1/(8n), MMAS* needs 1.5 n^2 generations at n = 16, 2.1 n^2
# at n = 32 and 3.3 n^2 at n = 1024. So lower-order terms are below half only from n = 32 on.
PATHS = [
    Sweep(n, 32, 256, thorough=2560, points=5, rho=HALF),
    Sweep(n, 32, 128, points=4, rho=1 / (8 * n)),
    Sweep(rho, Rational(1, 128), Rational(1, 4096), points=5, n=32),
]
# Blind sampling and the first wave of rewards give about 4 log2(1/rho) leading ones for free.
SLOW_PATH = Sweep(n, 128, 1024, thorough=8192, points=4, rho=1 / n**2)
POLYNOMIAL_RHO = "rho = 1/poly(n) along every path."
SLOW_LEARNING = n / (rho * log(2 / rho))
CONJECTURED = Mean(T).is_Omega(n * log(n) + SLOW_LEARNING)
algorithm, epsilon, f, values = symbols("algorithm epsilon f values")


def _on_leadingones(algorithm: object) -> Runtime:
    return Runtime(algorithm, "leadingones", GENERATIONS, runs=100)


def _refined(name: str, slow_path: Sweep) -> Claim:
    return Claim(
        f"sudholt2008/thm5.2.6/refined/{name}",
        about=_on_leadingones(name),
        given=[*EVAPORATION, epsilon > 0],
        statement=Mean(T).is_O(n**2 * (1 / rho) ** epsilon + n / rho / log(1 / rho)),
        over=[Choice(epsilon, [Rational(1, 16), Rational(1, 8)])],
        along=[PATHS[0], slow_path],
        control=Mean(T).is_O(n**2 * (1 / rho) ** epsilon),
    )


def _on_unimodal(number: str, name: str, per_value: object) -> Claim:
    return Claim(
        f"sudholt2008/thm{number}",
        about=Runtime(name, f, GENERATIONS, runs=50),
        given=EVAPORATION,
        statement=Mean(T).is_O(per_value * values),
        over=[Choice(f, ["ridge", "leadingones", "onemax", "random-unimodal"]), Instances()],
        along=[
            Sweep(n, 16, 128, thorough=1280, points=4, rho=HALF),
            Sweep(rho, Rational(1, 32), Rational(1, 512), points=4, n=16),
        ],
        control=Control(
            "Each value costs little more than the freezing time.",
            statement=Mean(T).is_O((sqrt(n) + 1 / rho) * values),
        ),
    )


CLAIMS = [
    Claim(
        "sudholt2008/thm5.2.1",
        about=Runtime("mmas-star", "onemax", GENERATIONS),
        given=EVAPORATION,
        statement=Mean(T).is_O(n * log(n) / rho),
        along=[Sweep(n, 16, 1024, thorough=10240, rho=HALF), *PATHS[1:]],
        control=Mean(T).is_O(n / rho),
    ),
    Claim(
        "sudholt2008/thm5.2.2",
        about=_on_leadingones("mmas-star"),
        given=EVAPORATION,
        statement=Mean(T).is_O(n**2 + n * log(n) / rho),
        # The ratio rises to its limit like log(n)/n, which takes a wide range to tell from log n.
        along=[Sweep(n, 32, 1024, thorough=4096, points=6, rho=HALF), *PATHS[1:]],
        control=Mean(T).is_O(n * log(n) / rho),
    ),
    _on_unimodal("5.2.3", "mmas-star", n + log(n) / rho),
    _on_unimodal("5.2.4", "mmas", n**2 * log(n) / rho),
    Claim(
        "sudholt2008/thm5.2.5",
        about=Runtime(algorithm, f, GENERATIONS, runs=50),
        given=EVAPORATION,
        statement=Mean(T).is_Omega(log(n) / rho - log(n)),
        over=[
            Choice(algorithm, ["mmas-star", "mmas"]),
            Choice(f, ["onemax", "leadingones", "random-unimodal"]),
            Instances(),
        ],
        along=[
            Sweep(n, 16, 128, thorough=1280, points=4, rho=HALF),
            Sweep(n, 16, 64, points=4, rho=1 / (4 * n)),
        ],
        control=Control(
            "With rho = 4^-n, blind sampling finds the optimum before the pheromones move.",
            along=[Sweep(n, 4, 12, points=4, rho=4**-n)],
        ),
        note=POLYNOMIAL_RHO,
        untested="Functions that are not unimodal, whose runs are too long to sample.",
    ),
    Claim(
        "sudholt2008/sec5.2.2/conjecture/large-rho",
        conjecture=True,
        about=Runtime("mmas-star", "onemax", GENERATIONS, runs=60),
        given=[rho >= 1 / (8 * n), rho < 1],
        statement=CONJECTURED,
        along=[
            Sweep(n, 16, 1024, thorough=10240, rho=HALF),
            Sweep(n, 32, 256, thorough=1024, points=5, rho=1 / (8 * n)),
        ],
        control=Control(
            "The upper bound of Theorem 5.2.1 is not tight.",
            statement=Mean(T).is_Omega(n * log(n) / rho),
        ),
        note="The source does not restrict rho. This claim does, because the data along "
        "rho = 1/n^2 conflict with the conjecture: see the part small-rho.",
        untested="All rho below 1/(8n).",
    ),
    Claim(
        "sudholt2008/sec5.2.2/conjecture/small-rho",
        conjecture=True,
        about=Runtime("mmas-star", "onemax", GENERATIONS, runs=30),
        statement=Mean(T).is_Theta(SLOW_LEARNING / log(2 / rho)),
        along=[Sweep(n, 32, 256, thorough=1024, points=4, rho=1 / n**2)],
        control=Control(
            "The conjectured bound, which is larger by a factor log(2/rho).",
            statement=CONJECTURED,
            along=[Sweep(n, 32, 256, thorough=1024, points=4, rho=1 / n**2)],
        ),
        note="This order is not in the source: it was read off runs along rho = 1/n^2. The check "
        "refutes the conjectured bound on these sizes, under its assumption on lower-order terms. "
        "That does not disprove it for n going to infinity.",
    ),
    *(
        Claim(
            f"sudholt2008/thm5.2.6/{name}",
            about=_on_leadingones(name),
            given=EVAPORATION,
            statement=Mean(T).is_O(n**2 + n / rho),
            along=PATHS,
            control=Mean(T).is_O(n**2),
        )
        for name in ("mmas", "mmas-star")
    ),
    _refined("mmas-star", SLOW_PATH),
    # MMAS accepts too many ants to leap far at large n, so only rho moves.
    _refined(
        "mmas",
        Sweep(rho, Rational(1, 2**11), Rational(1, 2**17), points=5, n=32),
    ),
    Claim(
        "sudholt2008/thm5.2.7",
        about=Runtime("mmas-star", "leadingones", GENERATIONS, runs=50),
        given=EVAPORATION,
        statement=Mean(T).is_Omega(n**2 + SLOW_LEARNING),
        along=[Sweep(n, 32, 1024, thorough=10240, points=6, rho=HALF), SLOW_PATH],
        control=Mean(T).is_Omega((n**2 + SLOW_LEARNING) * log(n)),
        note=POLYNOMIAL_RHO,
    ),
    Claim(
        "sudholt2008/lem5.2.12/runtime",
        about=Runtime("mmas-star", "leadingones", GENERATIONS, runs=50),
        given=EVAPORATION,
        statement=Mean(T).is_Omega(SLOW_LEARNING),
        along=[SLOW_PATH],
        control=Mean(T).is_Omega(SLOW_LEARNING * sqrt(n)),
        note=POLYNOMIAL_RHO,
    ),
]
