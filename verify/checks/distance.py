"""How far a control lies from its claim, so that a reader can tell a near twin from a straw man."""

from contextlib import suppress
from typing import Any

import mpmath
import sympy

from bounds.claim import Claim
from bounds.errors import UsageError
from bounds.evaluation import evaluate, number
from bounds.formulas import parse
from bounds.printing import text
from bounds.statements import Exponential, Inequality, Limit, Order, Scale, Statement
from verify.numbers import shown
from verify.results import ClaimResult, Row

_CHANGES = {
    "about": "another subject",
    "given": "other preconditions",
    "over": "other ranges",
    "along": "another path",
}
_LONGEST_FACTOR = 30


def distance(claim: Claim, result: ClaimResult, control: ClaimResult) -> str:
    twin = claim.twin
    assert twin is not None
    changes = [
        words for name, words in _CHANGES.items() if getattr(twin, name) != getattr(claim, name)
    ]
    if twin.statements == claim.statements:
        return f"The same statement, with {' and '.join(changes)}." + _by_values(result, control)
    rows = [row for series in control.series for row in series.rows]
    place = control.counterexample if not twin.is_asymptotic else rows and rows[-1].parameters
    for ours in claim.statements:
        if (sides := _sides(ours, twin.statements[0])) and sides[1] != sides[2]:
            return _by_formulas(*sides, place or {})
    if _scales(claim) != _scales(twin):
        return "A plain bound in place of one on the exponent, or the reverse."
    return "Another event, quantity or relation." + _by_values(result, control)


def _scales(claim: Claim) -> set[bool]:
    """Whether the rows of each statement hold the logarithm of its quantity."""
    return {
        isinstance(one, Exponential) or (isinstance(one, Order) and one.scale is not Scale.PLAIN)
        for one in claim.statements
    }


def _sides(ours: Statement, theirs: Statement) -> tuple[str, Any, Any] | None:
    """What the two differ in, if they speak of the same quantity."""
    match ours, theirs:
        case Order(), Order() if ours.measured == theirs.measured:
            return "bound" if ours.scale is Scale.PLAIN else "exponent", ours.growth, theirs.growth
        case Exponential(), Exponential() if ours.time == theirs.time:
            return "exponent", ours.exponent, theirs.exponent
        case Limit(), Limit() if ours.quantity == theirs.quantity:
            return "limit", ours.value, theirs.value
        case Inequality(condition=sympy.Rel() as one), Inequality(condition=sympy.Rel() as other):
            for side in (0, 1):
                if one.args[side] == other.args[side] and not one.args[side].is_number:
                    return "bound", one.args[1 - side], other.args[1 - side]
    return None


def _by_formulas(what: str, ours: Any, theirs: Any, place: dict[str, str]) -> str:
    if number(ours) == 0:
        return f"Its {what} is {text(theirs)} in place of 0."
    factor = number(theirs) / number(ours)
    if factor.is_number:
        return f"Its {what} is {_times(evaluate(factor, {}))} the claim's."
    words = f"Its {what} is {text(theirs)} in place of {text(ours)}"
    if len(text(factor)) <= _LONGEST_FACTOR:
        words = f"Its {what} is the claim's times {text(factor)}"
    with suppress(UsageError):  # it may hold numbers that only the subject knows
        point = {s.name: parse(place[s.name]) for s in factor.free_symbols if s.name in place}
        return f"{words}, which is {_times(evaluate(factor, point))} as much where it was caught."
    return f"{words}."


def _by_values(result: ClaimResult, control: ClaimResult) -> str:
    """At the last setting that both have a row for."""

    def by_setting(one: ClaimResult) -> dict[Any, Row]:
        rows = (row for series in one.series for row in series.rows)
        return {tuple(row.parameters.items()): row for row in rows}

    ours, theirs = by_setting(result), by_setting(control)
    for setting in reversed([setting for setting in theirs if setting in ours]):
        own, other = (mpmath.mpf(rows[setting].measured) for rows in (ours, theirs))
        where = ", ".join(f"{name} = {value}" for name, value in setting)
        return f" It measures {shown(other, 3)} for the claim's {shown(own, 3)} at {where}."
    return ""


def _times(factor: Any) -> str:
    digits = next((d for d in (2, 4, 9) if shown(factor, d) != "1"), 2)
    return f"{shown(factor, digits + (0.9 < factor < 1.1))} times"
