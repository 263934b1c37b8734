"""The calculation that shows preconditions to be out of reach."""

from functools import lru_cache

import sympy

from bounds.claim import Claim
from bounds.printing import text
from verify.engine.setting import MAX_N
from verify.numbers import shown
from verify.results import Verdict

FURTHEST = 2**19
"""No check goes past this size by itself, since a chain takes a kilobyte for each bit."""


def unmet(claim: Claim, sizes: list[int]) -> tuple[Verdict, str]:
    """Why no setting was tried, where the claim has these `sizes`."""
    largest = sizes[-1]
    if not all(_broken(claim, size) for size in sizes):
        return Verdict.INCONCLUSIVE, "No setting drawn meets the preconditions: widen the ranges."
    needs = " and ".join(map(text, _broken(claim, largest)))
    if (first := first_admitted(claim, largest)) is None:
        return Verdict.OUT_OF_REACH, f"No n from {largest:,} to 1e290 has {needs}."
    summary = f"It needs {needs}, which first holds near n = {shown(first)}."
    declared = claim.along or any(domain.symbol.name == "n" for domain in claim.over)
    if first <= MAX_N and not declared:
        return Verdict.INCONCLUSIVE, f"{summary} The default sizes end before that: give a range."
    return Verdict.OUT_OF_REACH, f"{summary} Sizes up to {largest:,} can be computed."


@lru_cache(maxsize=64)
def first_admitted(claim: Claim, above: int) -> int | None:
    """The n past `above` from which the preconditions on n alone hold; past a million, nearly."""
    low, high = above, 2 * above
    while _broken(claim, high):
        low, high = high, max(2 * high, round(high**1.05))
        if high > 10**290:
            return None
    while high - low > max(1, high // 10**6):
        middle = (low + high) // 2
        low, high = (middle, high) if _broken(claim, middle) else (low, middle)
    return high


def _broken(claim: Claim, size: int) -> list[sympy.Basic]:
    return claim.broken(n=sympy.Integer(size))
