"""Claims of known truth about the engine's algorithms, written as a newcomer would write them.

The labels are model-labelled, from the arguments given here. A fixed parameter is a constant.
A third of the subjects are `unseen`: hold their claims back while tuning a rule.
"""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from sympy import Expr, Rational, S, exp, log, sqrt

from bounds import EVALUATIONS, GENERATIONS, Claim, Mean, Runtime
from bounds.symbols import T, e, k, lam, mu, n, rho

SEED = 2002
EA, STRICT, RLS = "one-plus-one-ea", "one-plus-one-ea-strict", "rls"
PARENTS, PLUS = "mu-plus-one-ea", "mu-plus-lambda-ea"
N_LOG_N = n * log(n)


class Subject(NamedTuple):
    algorithm: str
    problem: str
    parameters: dict[str, Any]
    order: Expr | None  # tight; None if only `upper` is proven, or if the claims are finite
    upper: Expr | None = None  # a proven O(), with the lower-order terms that papers print
    reason: str = ""
    unit: Any = GENERATIONS
    unseen: bool = False


class Case(NamedTuple):
    claim: Claim
    true: bool
    kind: str
    subject: Subject
    unseen: bool


def _theta(algorithm: str, problem: str, order: Expr, form: Any = None, **fixed: Any) -> Subject:
    return Subject(algorithm, problem, fixed, order, order if form is None else form)


def _families(random: Random) -> Iterator[tuple[str, list[Subject]]]:
    """Each argument, with the subjects that it covers."""

    def rates(count: int) -> list[Expr]:
        return [Rational(c) / n for c in random.sample(["1/5", "1/2", 2, 3, 5, 8], count)]

    def sizes(count: int) -> list[int]:
        return random.sample([2, 5, 10, 20, 50, 100, 200], count)

    linear = ["onemax", "onemax", "linear", "binval", "onemax", "binval"]
    yield (
        "Witt (2013): (1 + o(1)) (e^c / c) n ln n on linear functions at rate c/n",
        [
            _theta(EA, f, N_LOG_N, exp(p * n) / (p * n) * N_LOG_N + n, rate=p)
            for f, p in zip(linear, [*rates(4), 1 / n, 1 / n], strict=True)
        ]
        + [_theta(STRICT, "onemax", N_LOG_N)],
    )
    yield (
        "Boettcher, Doerr, Neumann (2010): ((1-p)^(1-n) - (1-p)) / (2 p^2)",
        [
            _theta(algorithm, "leadingones", n**2, rate=p)
            for algorithm, p in zip([EA, EA, STRICT, EA], [*rates(3), 1 / n], strict=True)
        ],
    )
    yield (
        "coupon collecting; at temperature 1/ln n a zero takes at most e times as long",
        [
            _theta(RLS, "onemax", N_LOG_N),
            _theta(RLS, "linear", N_LOG_N),
            _theta("simulated-annealing", "onemax", N_LOG_N, temperature=1 / log(n)),
        ],
    )
    yield (
        "Theta(n) gains, each after Theta(n) steps",
        [_theta(a, f, n**2) for a, f in [(RLS, "leadingones"), (RLS, "ridge"), (EA, "ridge")]],
    )
    yield (
        "the last jump has the chance Theta(n^-k), and no point has a better one",
        [
            _theta(EA, "jump", n**gap, n**gap + N_LOG_N, k=gap, rate=p)
            for gap, p in zip(
                [2, 3, 4, 6, 10], random.sample([*rates(3), 1 / n, 1 / n], 5), strict=True
            )
        ]
        + [_theta(PARENTS, "jump", n**2, n**2 + 10 * n + N_LOG_N, k=2, mu=10)],
    )
    yield (
        "a fair walk over Theta(n) points, with a move every Theta(n) steps",
        [_theta(algorithm, "plateau", n**3) for algorithm in (EA, RLS)],
    )
    yield (
        "Garnier, Kallel, Schoenauer (1999) on needle; on trap, all n bits must flip",
        [
            _theta(RLS, "needle", 2**n),
            _theta(EA, "needle", 2**n),
            _theta(EA, "trap", n**n),
        ],
    )
    yield (
        "a birth-death chain whose last step takes ((1 + a)^n - 1) / a, a = exp(-1/T)",
        [
            _theta("simulated-annealing", "onemax", (1 + exp(-1 / t)) ** n, temperature=t)
            for t in (Rational(1, 4), S.One)
        ],
    )
    yield (
        "Sudholt (2008), Theorems 3.1.6, 3.1.15 and 3.1.12",
        [
            _theta("asymmetric-ea", "onemax", n),
            _theta("asymmetric-ea", "ridge", n**2),
            Subject("asymmetric-ea", "leadingones", {}, None, n * sqrt(n)),
        ],
    )
    yield (
        "Witt (2006): Theta(mu n + n log n) and Theta(mu n log n + n^2)",
        [
            *(_theta(PARENTS, "onemax", N_LOG_N, m * n + N_LOG_N, mu=m) for m in sizes(3)),
            *(_theta(PARENTS, "leadingones", n**2, m * N_LOG_N + n**2, mu=m) for m in sizes(3)),
        ],
    )
    yield (
        "fitness levels from above; Lehre, Witt (2012) from below, as mutation is unbiased",
        [
            *(_theta(PLUS, "onemax", N_LOG_N, N_LOG_N + w * n, mu=1, lam=w) for w in sizes(3)),
            *(_theta(PLUS, "leadingones", n**2, n**2 + w * n, mu=1, lam=w) for w in sizes(2)),
            _theta(PLUS, "onemax", N_LOG_N, N_LOG_N + 10 * n, mu=10, lam=10),
            _theta(PLUS, "leadingones", n**2, mu=5, lam=20),
            _theta("mu-plus-one-crowding", "onemax", N_LOG_N, mu=10),
        ],
    )
    yield (
        "Sudholt (2008), Theorems 5.2.2 and 5.2.7",
        [
            _theta("mmas-star", "leadingones", n**2, n**2 + w * N_LOG_N, rho=1 / w)
            for w in (2, 10, 100, 1000)
        ],
    )
    yield (
        "Koetzing, Neumann, Sudholt, Wagner (2011) for ants; Sudholt, Witt (2010) for PSO",
        [
            Subject("mmas-star", "onemax", {"rho": 0.01}, None, N_LOG_N + 100 * n),
            Subject("mmas", "onemax", {"rho": 0.1}, None, N_LOG_N + 10 * n),
            Subject("one-pso", "onemax", {}, None, N_LOG_N),
        ],
    )


def _subjects() -> list[Subject]:
    random, subjects = Random(SEED), []
    for reason, family in _families(random):
        for subject in random.sample(family, len(family)):
            unit, unseen = random.choice([GENERATIONS, EVALUATIONS]), len(subjects) % 3 == 1
            subjects.append(subject._replace(reason=reason, unit=unit, unseen=unseen))
    return subjects


SUBJECTS = _subjects()


def _leading(subject: Subject) -> Expr:
    if subject.order is not None:
        return subject.order
    return N_LOG_N if subject.upper.has(log) else subject.upper


def _padded(order: Expr, random: Random) -> Expr:
    """The same class, with a factor, a lower-order term and a constant."""
    lower = order / (log(n) if order.has(log) else n)
    factor, weight = random.choice([1, 1, 2, 3, 10]), random.choice([5, 20, 50, 1000])
    return factor * order + weight * lower + random.choice([0, 100, 10**5])


def _moved(order: Expr, gap: str, up: bool, random: Random) -> Expr:
    """A class strictly above `order`, or strictly below it."""
    exponential = order.is_Pow and order.exp.has(n)
    if gap == "exponential":
        factor = random.choice([Rational(101, 100) ** n, 2 ** (n / 100), Rational(11, 10) ** n])
        if exponential:
            return order * factor if up else n ** random.choice([2, 3, 5])
        return factor
    roots = [sqrt(n), n ** Rational(1, 3), n ** Rational(3, 10)]
    factor = {"log": log(n), "root": random.choice(roots), "power": n}[gap]
    if gap != "log" and order.has(log) and random.random() < 0.5:
        order /= log(n)  # n^1.3 and n^2 are likelier to be written than n^1.3 log n
    return order * factor if up else order / factor


def _statement(subject: Subject, kind: str, random: Random) -> tuple[str, Expr]:
    order, tight = _leading(subject), subject.order is not None
    if kind in ("tight", "padded"):
        relation = random.choice(["O", "Omega", "Theta", "Theta"]) if tight else "O"
        if kind == "tight":
            return relation, order
        printed = subject.upper != order and random.random() < 0.6
        return relation, subject.upper if printed else _padded(order, random)
    how, gap = kind.split("-")
    only_up = not tight or (gap == "exponential" and not (order.is_Pow and order.exp.has(n)))
    up = only_up or random.random() < 0.5
    bound = _moved(order, gap, up, random)
    if how == "loose":
        return "O" if up else "Omega", bound
    if bound.has(n) and random.random() < 0.15:  # so that padding does not give the label away
        bound = _padded(bound, random)
    return random.choice(["Omega" if up else "O"] * 2 + ["Theta"]), bound


def _finite() -> list[tuple[Subject, list[Any], Any, Any]]:
    """Subject, preconditions, a true inequality, and a twin whose leading constant is wrong."""

    def of(algorithm: str, problem: str, reason: str, unit: Any = GENERATIONS, **fixed: Any) -> Any:
        return Subject(algorithm, problem, fixed, None, None, reason, unit)

    mean, harmonic, lo, big = Mean(T), log(n) + 1, "leadingones", [n >= 4]
    levels, formula = "fitness levels", "the exact formula"
    waiting, expansion = "the wait for the last jump", "Hwang et al. (2018): e n ln n - 1.89 n"
    stay = (1 - 2 / n) ** (n - 1)

    def at_most(true: Expr, false: Expr) -> tuple[Any, Any]:
        return mean <= true, mean <= false

    def at_least(true: Expr, false: Expr) -> tuple[Any, Any]:
        return mean >= true, mean >= false

    rows = [
        (of(EA, "onemax", levels), big, at_most(e * n * harmonic, 2.5 * N_LOG_N)),
        (of(EA, "onemax", expansion), big, at_least(e * N_LOG_N - 2 * n, 3 * N_LOG_N)),
        (of(EA, lo, formula), big, at_most(0.86 * n**2, 0.8 * n**2)),
        (of(STRICT, lo, formula, EVALUATIONS), big, at_least(0.75 * n**2, n**2)),
        (of(EA, lo, levels, rate=2 / n), big, at_most(n**2 / (2 * stay), 0.7 * n**2)),
        (of(EA, lo, formula, rate=5 / n), [n >= 10], at_least(2.9 * n**2, 3.5 * n**2)),
        (of(RLS, lo, formula), [n >= 2], at_most(n**2 / 2, 0.45 * n**2)),
        (of(RLS, lo, formula, EVALUATIONS), big, at_least(n**2 / 2, 0.6 * n**2)),
        (of(RLS, "onemax", levels), big, at_most(n * harmonic, 0.95 * N_LOG_N)),
        (of(RLS, "binval", "coupon collecting"), big, at_least(n * log(n / 2), 1.2 * N_LOG_N)),
        (of(EA, "jump", levels), [k >= 2, k <= n],
         at_most(e * n**k + 2 * e * n * harmonic, 2 * n**k + 2 * e * n * harmonic)),
        (of(EA, "jump", waiting), [k >= 2, 2 * k <= n], at_least(n**k / 2, 3 * n**k)),
        (of(EA, "jump", waiting, EVALUATIONS, k=3), [n >= 16], at_least(2 * n**3, 3 * n**3)),
        (of(EA, "jump", levels, k=2, rate=2 / n), big,
         at_most((n**2 / 4 + n * harmonic) / stay, 1.5 * n**2 + N_LOG_N)),
        (of(RLS, "needle", formula), big, at_least(2**n - 2, 1.25 * 2**n)),
        (of(EA, "needle", formula), big, at_most(2 * 2**n, 1.5 * 2**n)),
        (of(EA, "trap", "every step may flip the right bits"), big, at_most(n**n, 0.9 * n**n)),
        (of(EA, "ridge", levels), big, at_most(e * n * (n + harmonic), 2 * n**2)),
        (of(PARENTS, "onemax", levels), big, at_most(e * mu * n * harmonic, 2 * N_LOG_N + mu * n)),
        (of(PARENTS, lo, levels), big, at_most(e * mu * n**2, 0.7 * n**2 + mu * N_LOG_N)),
        (of(PLUS, lo, levels, mu=1), big, at_most(n + e * n**2 / lam, n + 0.75 * n**2 / lam)),
        (of(PLUS, "onemax", levels, mu=1), big,
         at_most(n + e * n * harmonic / lam, n + 2.2 * N_LOG_N / lam)),
        (of(PLUS, lo, "n/2 levels, each left with chance 1/n at most", EVALUATIONS, mu=1, lam=10),
         big, at_least(n**2 / 2, n**2)),
        (of("mmas-star", lo, "fitness levels, with ln(n)/rho to freeze on each"), big,
         at_most(e * n**2 + n + N_LOG_N / rho, 0.7 * n**2 + N_LOG_N / rho)),
    ]  # fmt: skip
    random = Random(SEED)
    unseen = {first + random.randrange(3) for first in range(0, len(rows), 3)}
    return [
        (subject._replace(unseen=i in unseen), given, *pair)
        for i, (subject, given, pair) in enumerate(rows)
    ]


def _case(name: str, subject: Subject, kind: str, true: bool, **fields: Any) -> Case:
    about = Runtime(subject.algorithm, subject.problem, subject.unit, **subject.parameters)
    claim = Claim(f"known/{subject.algorithm}/{subject.problem}/{name}", about=about, **fields)
    return Case(claim, true, kind, subject, subject.unseen)


def cases() -> list[Case]:
    """Seven statements of order for each of `SUBJECTS`, then the finite claims in pairs."""
    random, found = Random(SEED), []
    gaps = ["log", "root", "power", "exponential"]
    for i, subject in enumerate(SUBJECTS):
        loose = 1 + i % 2
        kinds = ["tight", "padded", *(f"loose-{gap}" for gap in random.sample(gaps, loose))]
        kinds += [f"wrong-{gap}" for gap in random.sample(gaps, 5 - loose)]
        for kind in kinds:
            relation, bound = _statement(subject, kind, random)
            statement = getattr(Mean(T), f"is_{relation}")(bound)
            true = not kind.startswith("wrong")
            found.append(_case(f"{i}-{kind}", subject, kind, true, statement=statement))
    for i, (subject, given, *pair) in enumerate(_finite()):
        for true, kind, claimed in zip(
            (True, False), ("finite", "wrong-constant"), pair, strict=True
        ):
            found.append(_case(f"f{i}-{kind}", subject, kind, true, statement=claimed, given=given))
    return found
