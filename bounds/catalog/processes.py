"""Phases, drift and martingales, on generated Markov chains that are solved exactly."""

from typing import Any

from sympy import Eq, Max, Rational, oo

from bounds.claim import Claim, Control
from bounds.domains import Choice, Domain, Instances, Real, Sweep, Whole
from bounds.statements import Exponential
from bounds.subjects import Model
from bounds.symbols import T, k, n, symbols
from bounds.terms import Probability

p, alpha, delta, epsilon, X_0, g_0, mean_g_0 = symbols("p alpha delta epsilon X_0 g_0 mean_g_0")
chance, length, time, mean_time = symbols("chance length time mean_time")
least_drift, greatest_drift, distortion = symbols("least_drift greatest_drift distortion")
at_stop, before_stop, greatest_square = symbols("at_stop before_stop greatest_square")
falls, rises, doublings = symbols("falls rises doublings")

FINITE_ONLY = "Infinite state spaces, and processes whose steps depend on the time or the past."
INNER_STARTS: list[Domain] = [Whole(n, 2, 10), Instances(), Whole(X_0, 1, n - 1)]
CROSSING = [T, epsilon, falls, rises]
ONE_SIDED = [epsilon >= Rational(1, 2), falls <= 8]


def _phases(part: str, fewest: int, **fields: Any) -> Claim:
    return Claim(
        f"sudholt2008/lem2.3.7/{part}",
        about=Model("restarted-chain", [T, alpha]),
        given=[alpha >= 1, k >= 1],
        statement=Probability(T >= 2 * alpha * k) <= 2**-k,
        over=[Whole(n, fewest, 6), Instances(), Choice(X_0, [n, n // 2, 0]), Whole(k, 1, 8)],
        draws=60,
        note="alpha is the least whole number that the hypothesis allows.",
        untested=FINITE_ONLY,
        **fields,
    )


def _drift(part: str, **fields: Any) -> Claim:
    gives = [time, g_0, mean_time, mean_g_0, least_drift, greatest_drift]
    return Claim(
        f"sudholt2008/thm2.3.8/{part}",
        about=Model("drifting-chain", gives),
        over=[
            Whole(n, 1, 8),
            Instances(),
            Whole(X_0, 0, n),
            Choice(distortion, [0, Rational(1, 100), 1, 10, Rational(1, 3)]),
        ],
        draws=60,
        note="time is E(T | X_0) and mean_time is E(T) from a random start. delta is the extreme "
        "drift over all states with g > 0.",
        untested=FINITE_ONLY,
        **fields,
    )


def _stopping(part: str, bias: int, given: list[Any], statement: Any) -> Claim:
    gives = [at_stop, before_stop, time, least_drift, greatest_drift]
    return Claim(
        f"sudholt2008/thm2.3.14/{part}",
        about=Model("stopped-walk", gives, bias=bias),
        given=[*given, time < oo],
        statement=statement,
        over=INNER_STARTS,
        draws=60,
        control=Control(
            "T - 1 looks one step ahead, so it is no stopping time.",
            statement=statement.subs(at_stop, before_stop),
        ),
        note="Y is a chain on 0, ..., n that starts at X_0, so its steps are bounded. at_stop is "
        "E(Y_T), where T is the first visit to a generated set, and time is E(T).",
        untested=FINITE_ONLY,
    )


CLAIMS = [
    Claim(
        "sudholt2008/lem2.3.6",
        about=Model("risky-phase", [chance, length]),
        statement=chance <= length * p,
        over=[Whole(n, 1, 8), Instances(), Real(p, Rational(1, 1000), Rational(9, 10))],
        draws=60,
        control=Control(
            "As if the event did not depend on the course of the phase.",
            statement=chance <= 1 - (1 - p) ** length,
        ),
        note="length is E(T). p bounds the event's chance given all that happened before, and the "
        "phase ends at a stopping time.",
        untested=FINITE_ONLY,
    ),
    _phases("bound", 1, control=Probability(T >= alpha * k) <= 2**-k),
    _phases(
        "zero-alpha",
        0,
        erratum="It needs alpha >= 1: for alpha = 0, the event T >= 0 is certain. The chain is "
        "read as one whose steps do not depend on the time, as in the proof.",
        control=Control("As printed.", given=[alpha >= 0, k >= 1]),
    ),
    _drift(
        "upper",
        given=[least_drift > 0],
        statement=[time <= g_0 / least_drift, mean_time <= mean_g_0 / least_drift],
        control=time <= g_0 / greatest_drift,
    ),
    _drift(
        "lower",
        given=[greatest_drift > 0],
        statement=[time >= g_0 / greatest_drift, mean_time >= mean_g_0 / greatest_drift],
        control=Control(
            "The least drift in place of the greatest.",
            given=[least_drift > 0],
            statement=time >= g_0 / least_drift,
        ),
    ),
    Claim(
        "sudholt2008/thm2.3.8/unbounded",
        about=Model("double-or-nothing", [time, greatest_drift]),
        statement=time >= g_0 / Max(greatest_drift, 1),
        over=[Whole(g_0, 1, 50), Whole(doublings, 0, 20)],
        control=Control(
            "With no bound on g, the drift is 0 and E(T) = 2 however large g(X_0) is.",
            about=Model("double-or-nothing", [time, greatest_drift], doublings=oo),
            over=[Whole(g_0, 1, 50)],
        ),
        note="The lower bound fails for some unbounded g. The theorem does not exclude these, "
        "but its section assumes finite search spaces. Here g doubles or drops to 0, with chance "
        "1/2 each. time is E(T | X_0), and delta is the greatest drift, or 1 if that is more.",
    ),
    Claim(
        "sudholt2008/thm2.3.10",
        about=Model("walk-against-drift", CROSSING),
        given=[*ONE_SIDED, rises <= 8],
        statement=Exponential(T, n),
        over=[Instances()],
        along=[Sweep(n, 6, 96, thorough=384, points=5, multiple=3)],
        erratum="Nothing bounds the steps away from the goal. So rare long leaps can give the "
        "drift, while a constant share of runs walks straight to the goal. The theorem holds if "
        "the second condition bounds the steps in both directions (Oliveto and Witt, "
        "arXiv:1211.7184).",
        control=Control(
            "As printed, with no bound on jumps away from the goal.",
            about=Model("leaping-walk", CROSSING),
            given=ONE_SIDED,
            over=[],
        ),
        note="n is b - a, the walk starts at b, and epsilon is its least drift between a and b. A "
        "step of j down or up has a chance of at most falls / 2^j or rises / 2^j.",
        untested="Steps longer than 2, and processes whose steps depend on the time.",
    ),
    _stopping("submartingale", 1, [least_drift >= 0], at_stop >= X_0),
    _stopping("supermartingale", -1, [greatest_drift <= 0], at_stop <= X_0),
    _stopping("martingale", 0, [least_drift >= 0, greatest_drift <= 0], Eq(at_stop, X_0)),
    Claim(
        "sudholt2008/thm2.3.15",
        about=Model("simple-walk", [time]),
        given=[X_0 >= 0, X_0 <= n],
        statement=Eq(time, X_0 * (n - X_0)),
        over=[Whole(n, 1, 40, thorough=400), Whole(X_0, 0, n)],
        control=Eq(time, X_0 * (n + 1 - X_0)),
        note="time is E(T).",
    ),
    Claim(
        "sudholt2008/lem3.1.8/time",
        about=Model("walk-to-ends", [time, delta, greatest_square]),
        given=[delta > 0],
        statement=time <= X_0 * (n - X_0) / delta,
        over=INNER_STARTS,
        draws=60,
        control=time <= X_0 * (n - X_0) / greatest_square,
        note="time is E(T) for a martingale, and delta its least mean square of a step.",
        untested=FINITE_ONLY,
    ),
    Claim(
        "sudholt2008/lem3.1.8/probability",
        about=Model("walk-to-ends", [chance, delta]),
        given=[delta > 0],
        statement=Eq(chance, X_0 / n),
        over=INNER_STARTS,
        draws=60,
        control=Control("A submartingale.", about=Model("walk-to-ends", [chance, delta], bias=1)),
        note="chance is Pr(X_T = n) for a martingale.",
        untested=FINITE_ONLY,
    ),
]
