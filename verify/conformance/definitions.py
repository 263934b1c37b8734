"""Algorithms whose past queries fix the distribution of the next one, as data.

The other values of each field describe the freedom that pseudocode leaves, and common faults.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from verify.engine.declarations import Algorithm
from verify.engine.interfaces import Floats

UNLIMITED = 10**7
"""A depth that no local search reaches."""


class Acceptance(NamedTuple):
    better: bool = True
    equal: bool = True
    worse: bool = False
    against: str = "parent"
    """Whose fitness an offspring is compared with: the parent's, the first or the latest."""


STRICT = Acceptance(equal=False)


class Repeats(Enum):
    """Where an implementation evaluates the parent again."""

    NEVER = auto()
    AFTER_OFFSPRING = auto()
    BEFORE_OFFSPRING = auto()
    FROM_THE_START = auto()
    """As in `f(y) >= f(x)` alone, where even the first point follows its offspring."""
    ON_ACCEPTANCE = auto()


class Pivot(Enum):
    FIRST = auto()
    """Moves as soon as it sees a better neighbour, in whatever order it looks."""
    BEST = auto()
    ANY = auto()
    """Looks at all neighbours, and moves to any better one."""


@dataclass(frozen=True)
class Definition:
    accepts: Acceptance = Acceptance()  # noqa: RUF009 (a tuple)
    repeats: Repeats = Repeats.NEVER
    mu: int = 1
    lam: int = 1

    rate: float | None = None
    """Without it, `biased_rates` or `rho`, exactly one bit flips."""
    biased_rates: Callable[[int], tuple[Floats, Floats]] | None = None
    skip_copies: bool = False

    rho: float | None = None
    border: float = 0.0
    always_updates: bool = True
    """Else only an accepted ant leads to an update."""
    toward: str = "best"
    """What an update reinforces: the best, the latest, or the former best."""
    updates_at_start: bool = True

    depth: int | None = None
    """That of local search; None without it."""
    is_variable_depth: bool = False
    period: int = 1
    """Generations 0, period, 2 period, ... search."""
    distances: tuple[int, ...] = (1,)
    climbs_at_start: bool = False
    pivot: Pivot = Pivot.BEST
    skips_way_back: bool = False
    """Whether local search leaves out the neighbour that it has just come from."""
    evaluates_result: bool = False
    """Whether one more evaluation of a known point follows each local search."""


Changes = dict[str, Any]
"""Fields of a definition. A value may be a function of the declared value and of n."""


def changed(definition: Definition, changes: Changes, n: int) -> Definition:
    values: dict[str, Any] = {
        name: value(getattr(definition, name), n) if callable(value) else value
        for name, value in changes.items()
    }
    return Definition(**vars(definition) | values)


def definition_of(algorithm: Algorithm, n: int, values: Mapping[str, Any]) -> Definition | None:
    """None where part of the state stays hidden from the queries."""
    if "rho" in values:
        colony = Definition(rho=values["rho"], border=1 / n)
        return {
            "mmas": colony,
            "mmas-star": replace(colony, accepts=STRICT),
            "one-ant": replace(colony, always_updates=False) if values.get("lam") == 1 else None,
            "mmas-ls-star": replace(colony, accepts=STRICT, depth=UNLIMITED, climbs_at_start=True),
        }.get(algorithm.name)
    if algorithm.name == "iterated-vds":
        frame = Definition(rate=values["rate"], distances=values["neighbourhood"])
        return replace(frame, depth=UNLIMITED, is_variable_depth=True)
    if algorithm.name == "memetic":
        frame = Definition(mu=values["mu"], lam=values["lam"], rate=values["rate"])
        if (frequency := values["frequency"]) == 0:
            return frame
        if values["criterion"] == "random" and frequency < 1:
            return None
        depth, period = min(values["depth"], UNLIMITED), round(1 / frequency)
        return replace(frame, depth=depth, period=period, distances=values["neighbourhood"])
    if (walk := algorithm.walk and algorithm.walk(n, **values)) and not walk.temperature:
        return Definition(
            Acceptance(equal=not walk.strict),
            rate=walk.rate,
            biased_rates=walk.biased_rates,
            skip_copies=walk.skip_copies,
        )
    return None
