"""The MAX-MIN ant systems on unimodal functions."""

from typing import Any

from sympy import Rational, log

from bounds.claim import Claim, Control
from bounds.domains import Choice, Instances, Sweep
from bounds.subjects import GENERATIONS, Runtime
from bounds.symbols import T, n, rho, symbols
from bounds.terms import Mean

HALF = Rational(1, 2)
EVAPORATION = [rho > 0, rho < 1]
CONSTANT, LINEAR, QUADRATIC = (Sweep(n, 16, 128, points=4, rho=r) for r in (HALF, 1 / n, n**-2))
POLYNOMIAL_RHO = "rho = 1/poly(n) along every path."
SLOW_LEARNING = n / (rho * log(2 / rho))
algorithm, epsilon, f, values = symbols("algorithm epsilon f values")
REFINED = n**2 * (1 / rho) ** epsilon + n / rho / log(1 / rho)


def _on_leadingones(algorithm: object) -> Runtime:
    return Runtime(algorithm, "leadingones", GENERATIONS, runs=100)


def _refined(name: str, slow_path: Sweep, **fields: Any) -> Claim:
    return Claim(
        f"sudholt2008/thm5.2.6/refined/{name}",
        about=_on_leadingones(name),
        given=[*EVAPORATION, epsilon > 0],
        statement=Mean(T).is_O(REFINED),
        over=[Choice(epsilon, [Rational(1, 16), Rational(1, 8)])],
        along=[CONSTANT, slow_path],
        **fields,
    )


def _on_unimodal(number: str, name: str, per_value: object) -> Claim:
    return Claim(
        f"sudholt2008/thm{number}",
        about=Runtime(name, f, GENERATIONS, runs=50),
        given=EVAPORATION,
        statement=Mean(T).is_O(per_value * values),
        over=[Choice(f, ["ridge", "leadingones", "onemax", "random-unimodal"]), Instances()],
        along=[CONSTANT, LINEAR],
        control=Control(
            "On Ridge and LeadingOnes, a value costs the order of n generations.",
            statement=Mean(T).is_O((n / log(n) + log(n) / rho) * values),
        ),
    )


CLAIMS = [
    Claim(
        "sudholt2008/thm5.2.1",
        about=Runtime("mmas-star", "onemax", GENERATIONS),
        given=EVAPORATION,
        statement=Mean(T).is_O(n * log(n) / rho),
        along=[CONSTANT, LINEAR],
        control=Mean(T).is_O(n / rho),
    ),
    Claim(
        "sudholt2008/thm5.2.2",
        about=_on_leadingones("mmas-star"),
        given=EVAPORATION,
        statement=Mean(T).is_O(n**2 + n * log(n) / rho),
        along=[CONSTANT, LINEAR],
        control=Mean(T).is_O(n**2 / log(n) + n * log(n) / rho),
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
        along=[CONSTANT, LINEAR],
        control=Control(
            "With rho = 4^-n, blind sampling finds the optimum before the pheromones move.",
            along=[Sweep(n, 4, 12, points=4, rho=4**-n)],
        ),
        note=POLYNOMIAL_RHO,
        untested="Functions that are not unimodal, whose runs are too long to sample.",
    ),
    Claim(
        "sudholt2008/sec5.2.2/conjecture",
        conjecture=True,
        about=Runtime("mmas-star", "onemax", GENERATIONS, runs=60),
        given=EVAPORATION,
        statement=Mean(T).is_Omega(n * log(n) + SLOW_LEARNING),
        along=[CONSTANT, LINEAR, QUADRATIC],
        note=POLYNOMIAL_RHO,
        undecided="Along rho = 1/n^2, the ratio of E[T] to the bound falls from 0.48 at n = 32 to "
        "0.22 at n = 2048, and has risen to 0.25 at n = 8192. A check ends before that turn.",
    ),
    *(
        Claim(
            f"sudholt2008/thm5.2.6/{name}",
            about=_on_leadingones(name),
            given=EVAPORATION,
            statement=Mean(T).is_O(n**2 + n / rho),
            along=[CONSTANT, LINEAR, QUADRATIC],
            control=Mean(T).is_O((n**2 + n / rho) / log(n)),
        )
        for name in ("mmas", "mmas-star")
    ),
    _refined("mmas-star", QUADRATIC, control=Mean(T).is_O(REFINED / log(n))),
    _refined(
        "mmas",
        Sweep(n, values=[16, 32, 64, 128], rho=n**-2),
        undecided="Along rho = 1/n^2, the ratio to the bound still rises at n = 512, since about "
        "4 log2(1/rho) leading ones come for free. MMAS accepts too many ants for a simulation "
        "to skip steps and go further.",
    ),
    Claim(
        "sudholt2008/thm5.2.7",
        about=Runtime("mmas-star", "leadingones", GENERATIONS, runs=50),
        given=EVAPORATION,
        statement=Mean(T).is_Omega(n**2 + SLOW_LEARNING),
        along=[CONSTANT, QUADRATIC],
        control=Mean(T).is_Omega((n**2 + SLOW_LEARNING) * log(n)),
        note=POLYNOMIAL_RHO,
    ),
    Claim(
        "sudholt2008/lem5.2.12/runtime",
        about=Runtime("mmas-star", "leadingones", GENERATIONS, runs=50),
        given=EVAPORATION,
        statement=Mean(T).is_Omega(SLOW_LEARNING),
        along=[QUADRATIC],
        control=Mean(T).is_Omega(SLOW_LEARNING * log(n)),
        note=POLYNOMIAL_RHO,
    ),
]
