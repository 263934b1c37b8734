"""The calculation that shows preconditions to be out of reach."""

import sympy

from bounds.claim import Claim
from bounds.printing import text
from verify.engine.setting import MAX_N
from verify.numbers import shown
from verify.results import Verdict


def unmet(claim: Claim, sizes: list[int]) -> tuple[Verdict, str]:
    """Why no setting was tried, where the claim has these `sizes`."""

    def broken(size: int) -> list[sympy.Basic]:
        return claim.broken(n=sympy.Integer(size))

    largest = sizes[-1]
    if not all(map(broken, sizes)):
        return Verdict.INCONCLUSIVE, "No setting drawn meets the preconditions: widen the ranges."
    needs = " and ".join(map(text, broken(largest)))
    low, high = largest, 2 * largest
    while broken(high):
        low, high = high, max(2 * high, round(high**1.05))
        if high > 10**290:
            return Verdict.OUT_OF_REACH, f"No n from {largest:,} to 1e290 has {needs}."
    while high - low > max(1, high // 10**4):
        middle = (low + high) // 2
        low, high = (middle, high) if broken(middle) else (low, middle)
    summary = f"It needs {needs}, which first holds near n = {shown(high)}."
    declared = claim.along or any(domain.symbol.name == "n" for domain in claim.over)
    if high <= MAX_N and not declared:
        return (
            Verdict.INCONCLUSIVE,
            f"{summary} The default sizes end at {largest:,}: give a range.",
        )
    return Verdict.OUT_OF_REACH, f"{summary} Sizes up to {largest:,} can be computed."
