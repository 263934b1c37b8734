"""The class of a bound along a path: the terms that dominate, and the usual classes around it."""

import bisect
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sympy

from bounds.asymptotics import compare, order_of
from bounds.errors import UsageError
from bounds.evaluation import evaluate, number, substitute
from bounds.symbols import n, names_in
from verify.checks.finding import Path

USUAL = sorted(
    [(power, logs) for power in range(7) for logs in (0, 1)]
    + [(0.5, 0), (1, 2), (1.5, 0), (2.5, 0)]
)
"""The classes n^power log(n)^logs that most runtimes have, from the slowest."""


@dataclass(frozen=True)
class Leading:
    """A term of a bound that no other was found to outgrow."""

    formula: sympy.Expr
    slower: list[tuple[float, float]]
    faster: list[tuple[float, float]]
    """The usual classes that it outgrows, and that outgrow it; none where sympy cannot tell."""


def leading_terms(growth: Any, path: Path) -> list[Leading]:
    """Several remain only where the path has no formula for one of their symbols."""
    whole = number(growth)
    terms = list(sympy.Add.make_args(sympy.expand_mul(whole)))
    on_path = {term: _on_path(term, path) for term in terms}
    kept: list[sympy.Expr] = []
    for term in terms:
        if not any(_compared(on_path[term], on_path[other]) == "o" for other in terms):
            kept.append(term)
    if len(kept) > 1 and not all(_is_positive(term, path) for term in kept):
        kept = [whole]  # they may cancel
        on_path[whole] = _on_path(whole, path)
    found: list[Leading] = []
    for place, term in enumerate(kept):
        if not any(_compared(on_path[term], on_path[other]) == "Theta" for other in kept[:place]):
            found.append(Leading(_simplest(term, path), *_neighbours(on_path[term])))
    return found


def _on_path(term: sympy.Expr, path: Path) -> sympy.Expr | None:
    """`term` as a formula in the path's size, which is called n, and without its sign."""
    formulas, swept = dict(path.formulas), path.sweep.symbol
    for _ in formulas:
        term = substitute(term, formulas) if names_in([term]) & formulas.keys() else term
    if names_in([term]) - {swept.name}:
        return None
    term = substitute(term, {swept.name: n if path.sweep.size == swept else 1 / n})
    # Rounding a growing number leaves its order alone, and sympy has no limits for it.
    term = term.replace(lambda part: isinstance(part, sympy.floor | sympy.ceiling), _unrounded)
    return -term if term.could_extract_minus_sign() and not term.is_Add else term


def _unrounded(rounded: Any) -> Any:
    return rounded.args[0] + 1 if isinstance(rounded, sympy.ceiling) else rounded.args[0]


def _simplest(term: sympy.Expr, path: Path) -> sympy.Expr:
    """Without constants, and with sums inside it cut to what leads, as in log(n + 1000)."""
    swept = path.sweep.symbol.name
    constants = {name: value for name, value in path.formulas.items() if not names_in([value])}
    plain = substitute(term, constants)
    if names_in([plain]) <= {swept} and path.sweep.size == path.sweep.symbol:
        if (reduced := _order(substitute(plain, {swept: n}))) is not None:
            return reduced.xreplace({n: path.sweep.symbol})
        return plain
    moving = [s for s in term.free_symbols if s.name not in constants]
    factor = term.as_independent(*moving, as_Add=False)[1]
    return factor if _is_positive(factor, path) else term


def _is_positive(term: sympy.Expr, path: Path) -> bool:
    return bool(evaluate(term, path.points[-1]) > 0)


def _neighbours(term: sympy.Expr | None) -> tuple[list[Any], list[Any]]:
    if term is None or (reduced := _order(term)) is None:
        return [], []
    if (powers := _powers(reduced)) is not None:
        return [one for one in USUAL if one < powers], [one for one in USUAL if one > powers]

    def side(one: tuple[float, float]) -> int:
        usual = n ** sympy.Rational(one[0]) * sympy.log(n) ** one[1]
        return {"o": -1, "Theta": 0, "omega": 1}[_compared(usual, reduced)]

    try:
        place = bisect.bisect_left(USUAL, 0, key=side)
    except KeyError:
        return [], []
    return USUAL[:place], USUAL[place:]


def _powers(term: sympy.Expr) -> tuple[float, float] | None:
    """Of n and of log n, if `term` is a constant times just these."""
    powers = term.as_independent(n, as_Add=False)[1].as_powers_dict()
    exponents = [number(powers.pop(base, 0)) for base in (n, sympy.log(n))]
    if powers.keys() - {1} or not all(exponent.is_number for exponent in exponents):
        return None
    return float(exponents[0]), float(exponents[1])


@lru_cache(maxsize=1024)
def _order(term: sympy.Expr) -> sympy.Expr | None:
    if _powers(term) is not None:
        return term.as_independent(n, as_Add=False)[1]
    try:
        return order_of(term)
    except UsageError:
        return None


@lru_cache(maxsize=4096)
def _compared(first: sympy.Expr | None, second: sympy.Expr | None) -> str:
    if first is None or second is None:
        return "incomparable"
    if first == second:
        return "Theta"
    if (left := _powers(first)) is not None and (right := _powers(second)) is not None:
        return "o" if left < right else "omega" if left > right else "Theta"
    try:
        return compare(first, second)
    except UsageError:
        return "incomparable"
