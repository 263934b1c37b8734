"""The values of a symbol without a declared range: all that the preconditions allow, edges too."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sympy

from bounds.domains import DEFAULT_IF_BOUNDED, Effort, Point, Real, Whole
from bounds.errors import UsageError
from bounds.evaluation import is_true, substitute
from bounds.symbols import n, names_in
from bounds.terms import Term
from verify.checks.reach import FURTHEST

_WITHOUT_N = 64
"""Stands for n in the usual range of a symbol, where a claim has no n."""
_BESIDE = sympy.Rational(1, 1000)
"""How near a strict edge is approached, as a share of it."""


def allowed_values(
    domain: Whole | Real, given: Sequence[Any], point: Point, effort: Effort
) -> list[Any]:
    """`domain` is the usual range, and `point` holds the symbols drawn before."""
    name = domain.symbol.name
    conditions = [c for c in given if not c.has(Term) and name in names_in([c])]
    conditions = [c for c in conditions if names_in([c]) <= {name, *point}]
    needed = names_in([*conditions, domain.first, domain.last]) - {name}
    known = tuple((key, point.get(key, sympy.Integer(_WITHOUT_N))) for key in sorted(needed))
    return list(_values(domain, tuple(conditions), known, effort))


@lru_cache(maxsize=1024)
def _values(
    domain: Whole | Real, conditions: tuple[Any, ...], known: Any, effort: Effort
) -> tuple[Any, ...]:
    point, name = dict(known), domain.symbol.name

    def allowed(values: Sequence[Any]) -> list[Any]:
        return [value for value in values if _meets(conditions, {**point, name: value})]

    def between(first: Any, last: Any) -> list[Any]:
        part = dataclasses.replace(domain, first=first, last=last, thorough=None)
        return part.values(point, effort)

    edges = [value for c in conditions for value in _near_edges(c, domain, point)]
    usual = [] if domain in DEFAULT_IF_BOUNDED else domain.values(point, effort)
    if usual:
        # No size, count or chance is 0 or less, and no chance is above 1.
        edges = [e for e in edges if e > 0 and (isinstance(domain, Whole) or e <= 1)]
    found = allowed(usual)
    if domain.symbol == n and len(found) > 1:
        return tuple(found)  # larger sizes are followed afterwards, as far as they are cheap
    edges = [edge for edge in edges if domain.symbol != n or edge <= FURTHEST]
    if not (found := sorted({*found, *allowed(edges)})):
        return ()
    least, most = found[0], found[-1]
    if domain.symbol == n:
        most = 2 * least
    elif usual and len(found) == 1:  # the whole range lies beyond the usual one
        least, most = (least, 4 * most) if isinstance(domain, Whole) else (least / 16, most)
    falls = bool(usual) and usual[0] > usual[-1]
    inner = allowed(between(most, least) if falls else between(least, most))
    return tuple(inner or found)


def _meets(conditions: Sequence[Any], point: Point) -> bool:
    with suppress(UsageError):  # where a precondition has no value, it does not hold
        return all(is_true(condition, point) for condition in conditions)
    return False


def _near_edges(condition: Any, domain: Whole | Real, point: Point) -> Iterator[Any]:
    """The values at and beside each place where a relation that is linear in the symbol turns."""
    for relation in condition.atoms(sympy.Rel):
        gap = sympy.together(substitute(relation.lhs - relation.rhs, point)).as_numer_denom()[0]
        for symbol in gap.free_symbols:
            line = gap.as_poly(symbol)
            if line is None or line.degree() != 1:
                continue
            slope, offset = line.all_coeffs()
            if not (edge := -offset / slope).is_real or abs(edge) > 10**15:
                continue
            if isinstance(domain, Whole):
                yield from (sympy.floor(edge) + step for step in (-1, 0, 1))
            else:
                step = abs(edge) * _BESIDE or _BESIDE
                yield from (edge - step, edge, edge + step)
