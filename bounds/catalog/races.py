"""The local search frequency: progress along the two paths of a race, and who wins it."""

from typing import Any

from sympy import Max, Rational, sqrt

from bounds.claim import Claim, Control
from bounds.domains import Choice, Sweep, Whole
from bounds.statements import Exponential, Order
from bounds.subjects import GENERATIONS, Model, Observed, Runtime
from bounds.symbols import T, X, e, k, n, symbols, t
from bounds.terms import Probability

con, uncon, depth, tau, epsilon = symbols("Delta_con Delta_uncon depth tau epsilon")
d, pivot, small = symbols("d pivot small")

QUARTER = Rational(1, 4)
TENTH = Rational(1, 10)
SIZES = Sweep(k, 15, 240, thorough=2400, multiple=3, points=5, n=2 * k**2)
BY_STEPS = (
    "Away from the ends of the paths, generations are independent and alike. The tests hold the "
    "law of one against the algorithm, and the tails of their sum are computed exactly. An "
    "overwhelming probability needs only some power of n in the exponent; this one is the proofs'."
)
SHORTCUTS = "Shortcuts and mutations of over 12 bits, and pivot rules other than the random one."
ON_THE_ALGORITHM = (
    "The bounds on the algorithm itself, for as long as the connected path lasts. At one size, a "
    "chance of 1/4 stands for an exponentially small one."
)


def _progress(plain: Any, searching: Any) -> Model:
    return Model("race-progress", [con, uncon], plain=plain, searching=searching)


def _watched(generations: Any, **settings: Any) -> Observed:
    return Observed(
        "path-progress",
        "memetic",
        "race-con",
        readings=[con],
        budget=generations,
        start="prescribed",
        runs=150,
        **settings,
    )


def _rarely(exponent: Any, *events: Any) -> list[Order]:
    return [Probability(event).is_exponentially_small(exponent) for event in events]


def _steps(chance_of_large: Any) -> Model:
    p = Rational(1, 100)
    settings: dict[str, Any] = {
        "m": small / p,
        "p": p,
        "large": sqrt(n) / 2,
        "q": p * chance_of_large,
    }
    return Model("small-and-large-steps", [X], **settings)


def _near(progress: Any, mean: Any, margin: Any) -> list[Any]:
    return [progress <= (1 - margin) * mean, progress >= (1 + margin) * mean]


def _climbed(generations: Any, behind: int, ahead: int, slack: Any = n ** (3 * QUARTER)) -> Any:
    """The lower and the upper bound of Lemma 4.1.13."""
    searches = 2 * generations / e
    return (
        (1 - epsilon) * searches * (depth - behind) - slack,
        (1 + epsilon) * searches * (depth + ahead) + slack,
    )


_DRIFT = 6 * (t / n**2) ** (Rational(1, 2) + epsilon) + n ** (3 * QUARTER)
_LOW, _HIGH = _climbed(t, 2, 2)

_LEMMAS = [
    Claim(
        "sudholt2008/lem4.1.10",
        about=_steps(1 / n),
        statement=_rarely(
            n**QUARTER, X >= Max((1 + QUARTER) * d * small, QUARTER * n ** (3 * QUARTER))
        ),
        over=[Choice(small, [n ** (3 * QUARTER), n, n**QUARTER, sqrt(n)]), Whole(d, 1, 3)],
        along=[Sweep(n, 16, 2**20, thorough=2**24, points=9)],
        draws=6,
        control=Control("Large steps with a chance of p / sqrt(n).", about=_steps(1 / sqrt(n))),
        note="With epsilon = 1/4, and the steps that make X largest: d with chance p, k with "
        "chance p/n, and else 0. small is m p.",
        untested="Other epsilon, and other laws of the steps.",
    ),
    Claim(
        "sudholt2008/lem4.1.11/connected",
        about=_progress(n**4, 0),
        statement=_rarely(n**QUARTER, *_near(con, n**4 / (e * n), TENTH)),
        along=[SIZES],
        control=_rarely(n**QUARTER, *_near(con, n**4 / (e * n), 0)),
        note=f"With T = n^4 and epsilon = 1/10. {BY_STEPS}",
        untested=SHORTCUTS,
    ),
    Claim(
        "sudholt2008/lem4.1.11/unconnected",
        about=_progress(n**4, 0),
        statement=_rarely(n**QUARTER, *_near(uncon, 3 * n**4 / (e * n**3), TENTH)),
        along=[SIZES],
        control=_rarely(n**QUARTER, *_near(uncon, 3 * n**4 / (e * n**3), 0)),
        note=f"With T = n^4 and epsilon = 1/10. {BY_STEPS}",
        untested=SHORTCUTS,
    ),
    Claim(
        "sudholt2008/lem4.1.11/observed",
        about=_watched(400 * n, frequency=0),
        statement=[Probability(event) <= QUARTER for event in _near(con, 400 / e, QUARTER)],
        over=[Choice(n, [162])],
        control=[Probability(event) <= QUARTER for event in _near(con, 400 / e, 0)],
        note=f"{ON_THE_ALGORITHM} T = 400 n and epsilon = 1/4.",
        untested="The unconnected path, where one step takes longer than that.",
    ),
    Claim(
        "sudholt2008/lem4.1.12",
        about=_progress(0, t),
        given=[depth >= 6, epsilon > 0, epsilon <= QUARTER],
        statement=_rarely(n ** (2 * epsilon), uncon <= -_DRIFT, uncon >= _DRIFT),
        over=[
            Choice(t, [n**4, n**3]),
            Choice(depth, [6, 36]),
            Choice(epsilon, [QUARTER, QUARTER / 2]),
        ],
        along=[SIZES],
        control=Control(
            "At depth 1, selection tells the next peak from the one before.",
            given=[],
            over=[Choice(t, [n**4]), Choice(depth, [1]), Choice(epsilon, [QUARTER])],
        ),
        note=f"t is the number of generations. {BY_STEPS}",
        untested=SHORTCUTS,
    ),
    Claim(
        "sudholt2008/lem4.1.13/exact",
        about=_progress(0, t),
        given=[depth >= 1],
        statement=_rarely(n**QUARTER, con <= _LOW, con >= _HIGH),
        over=[Choice(t, [n**2, n]), Choice(depth, [6, 3, 1, 36]), Choice(epsilon, [TENTH / 2])],
        along=[SIZES],
        control=Control(
            "As if no move of the search went into mending the mutant.",
            statement=_rarely(n**QUARTER, con <= _climbed(t, 0, 2)[0]),
            over=[Choice(t, [n**2]), Choice(depth, [6]), Choice(epsilon, [TENTH / 2])],
        ),
        note=f"t is the number of generations. {BY_STEPS}",
        untested=SHORTCUTS,
    ),
    Claim(
        "sudholt2008/lem4.1.13/observed",
        about=_watched(t),
        given=[depth >= 1],
        statement=[Probability(con <= _LOW) <= QUARTER, Probability(con >= _HIGH) <= QUARTER],
        over=[
            Choice(n, [162]),
            Choice(t, [300]),
            Choice(depth, [3]),
            Choice(epsilon, [TENTH / 2]),
            Choice(pivot, ["random", "first", "best"]),
        ],
        control=Probability(con <= _climbed(t, 0, 2)[0]) <= QUARTER,
        note=f"{ON_THE_ALGORITHM} t is the number of generations.",
    ),
]

# The ends of the paths as the proof sets them, counted from the start.
_CONNECTED = (1 - epsilon) / e * (n**3 + 2 * n**4 / tau * (depth - 3)) - n ** (3 * QUARTER)
_UNCONNECTED = 3 * (1 + sqrt(2)) / (2 * e) * n
_PRECONDITIONS = [depth >= 36, depth / tau >= 2 / n]
_PATH_HOLDS_THE_START = sqrt(n / 2) * (2 ** sqrt(n / 2) - 1) >= n**5


def _race(name: str, generations: Any, period: Any, rival: Any, losses: list[Any]) -> Claim:
    def progress(period: Any) -> Model:
        return _progress(generations * (1 - 1 / period), generations / period)

    return Claim(
        f"sudholt2008/thm4.1.9/scaled/{name}",
        about=progress(period),
        given=[*_PRECONDITIONS, _PATH_HOLDS_THE_START],
        statement=_rarely(n**QUARTER, *losses),
        over=[Choice(depth, [36, 100]), Choice(tau, [18 * n, n]), Choice(epsilon, [TENTH / 2])],
        along=[Sweep(k, 60, 960, thorough=9600, multiple=3, points=5, n=2 * k**2)],
        control=Control("The other frequency.", about=progress(rival)),
        note="The race alone, at its true size. Within the proof's period, one path's end is "
        f"reached while the other's is still k away. {BY_STEPS}",
        untested="The time in the loser's trap, a lead that is lost again within the period, and "
        f"tau of another order than n. {SHORTCUTS}",
    )


def _theorem(part: str, problem: str, period: Any, statement: Any) -> Claim:
    return Claim(
        f"sudholt2008/thm4.1.9/{part}",
        about=Runtime("memetic", problem, GENERATIONS, start="prescribed", frequency=1 / period),
        given=[_PATH_HOLDS_THE_START, *_PRECONDITIONS],
        statement=statement,
        along=[Sweep(n, values=[18, 72, 162, 288], depth=36, tau=18 * n)],
        note="The start needs a path of n^5 points. A run takes n^4 generations, which are over "
        "1e15 at the first such n.",
    )


_FAST, _SLOW = _rarely(n**QUARTER, T > 2 * n**4), Exponential(T, n**QUARTER)

CLAIMS = [
    *_LEMMAS,
    _theorem("con-frequent", "race-con", tau, _FAST),
    _theorem("con-halved", "race-con", 2 * tau, _SLOW),
    _theorem("uncon-frequent", "race-uncon", tau, _SLOW),
    _theorem("uncon-halved", "race-uncon", 2 * tau, _FAST),
    _race("frequent", n**4, tau, 2 * tau, [con < _CONNECTED, uncon > _UNCONNECTED - k]),
    _race("halved", sqrt(2) * n**4, 2 * tau, tau, [uncon < _UNCONNECTED, con > _CONNECTED - k]),
]
