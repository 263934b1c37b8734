"""The settings at which a claim is tried: draws from its domains, and paths through each draw."""

import copy
import itertools
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import sympy

from bounds.claim import Claim
from bounds.domains import (
    Choice,
    Domain,
    Effort,
    Instances,
    Point,
    Real,
    Sweep,
    Whole,
    resolved,
)
from bounds.errors import UsageError, abridged
from bounds.evaluation import number
from bounds.formulas import parse
from bounds.printing import text
from bounds.symbols import n, names_in
from verify.checks.allowed import allowed_values
from verify.checks.drawing import Inadmissible, Pick
from verify.checks.finding import Path, listed
from verify.checks.reach import FURTHEST, first_admitted
from verify.engine.parameters import items

_TRIES = 12
"""Sizes in a row, to meet a precondition such as n being odd."""


@dataclass(frozen=True)
class Space:
    claim: Claim
    effort: Effort
    pins: Mapping[str, Any]
    """Values that the caller has set, in place of drawn or swept ones."""

    def draw(self, pick: Pick) -> Point:
        point: dict[str, Any] = {}
        for domain in self.claim.domains:
            name = domain.symbol.name
            if name not in self.pins:
                point[name] = pick(self._values(domain, point))
                continue
            options = [resolved(value, point) for value in self._pinned(name)]
            point[name] = pick(options) if len(options) > 1 else options[0]
            whole = isinstance(domain, Whole | Instances)
            if whole and point[name].is_number and not point[name].is_Integer:
                raise UsageError(f"{name} must be a whole number, not {abridged(point[name])}")
        if not self.claim.sweeps:
            self._admit(point, all_pinned=point.keys() <= self.pins.keys())
        return point

    @property
    def pinned_draws(self) -> int:
        """How many combinations the caller has listed."""
        names = [domain.symbol.name for domain in self.claim.domains]
        return math.prod(len(self._pinned(name)) for name in names if name in self.pins)

    @cached_property
    def open_domains(self) -> list[Whole | Real]:
        """Those that nobody has declared or pinned, which the preconditions alone limit."""
        return [
            domain
            for domain in self.claim.domains
            if isinstance(domain, Whole | Real)
            and domain not in self.claim.over
            and domain.symbol.name not in self.pins
        ]

    def paths(self, drawn: Point) -> list[Path]:
        paths = []
        for sweep, declared in self._sweeps:
            points = [self._point(sweep, value, drawn) for value in sweep.values(self.effort)]
            for point in points:
                self._admit(point, all_pinned=bool(self.pins) and drawn.keys() <= self.pins.keys())
            later = _others(sweep, drawn).items()
            formulas = {name: number(value) for name, value in later if _is_formula(value)}
            near = partial(self._point_near, declared, sweep, drawn)
            is_default = not self.claim.along and not sweep.listed
            ends = _ends(declared, sweep, self.effort)
            paths.append(Path(sweep, points, formulas, near, *ends, is_default))
        return paths

    def _point(self, sweep: Sweep, value: Any, drawn: Point) -> Point:
        point, later = {sweep.symbol.name: value}, _others(sweep, drawn)
        # Constants first, so that formulas can use them.
        for name in sorted(later, key=lambda name: bool(names_in([later[name]]) - point.keys())):
            point.setdefault(name, resolved(later[name], point))
        return point

    def _point_near(
        self, declared: Sweep, sweep: Sweep, drawn: Point, size: float
    ) -> tuple[float, Point] | None:
        """Where a sweep lists its values, no others will do."""
        values = [declared.value_at(size + step * declared.multiple) for step in range(_TRIES)]
        if declared.listed:
            values = [v for v in declared.values(self.effort) if _size(declared, v) >= size / 1.5]
        for value in values:
            point = self._point(sweep, value, drawn)
            with suppress(UsageError):
                if _size(declared, value) >= 2 and not self.claim.broken(**point):
                    return _size(declared, value), point
        return None

    @property
    def sizes(self) -> list[int]:
        """The values of n that may be tried, in order."""
        lists = [s.values(self.effort) for s, _ in self._sweeps if s.symbol.name == "n"]
        lists += [d.values({}, self.effort) for d in self.claim.domains if d.symbol.name == "n"]
        return sorted({int(size) for sizes in lists for size in sizes}) or [1]

    def _values(self, domain: Domain, point: Point) -> list[Any]:
        if not isinstance(domain, Whole) and domain not in self.open_domains:
            return domain.values(point, self.effort)
        # One draw serves a whole path, so a range that ends at a swept n ends at its first value.
        if starts := [s.values(self.effort)[0] for s, _ in self._sweeps if s.symbol.name == "n"]:
            point = {"n": min(starts), **point}
        if not isinstance(domain, Whole | Real) or domain not in self.open_domains:
            return domain.values(point, self.effort)
        if domain.symbol == n and (first := self._first_size(domain.last)) is not None:
            domain = Whole(n, first, 2 * first)
        return allowed_values(domain, self.claim.given, point, self.effort)

    def _first_size(self, usual: int) -> int | None:
        """Where the preconditions on n alone begin to hold, if that is past the `usual` sizes."""
        if not all(self.claim.broken(n=sympy.Integer(usual - less)) for less in range(_TRIES)):
            return None
        first = first_admitted(self.claim, usual)
        return first if first is not None and first <= FURTHEST else None

    @cached_property
    def _sweeps(self) -> list[tuple[Sweep, Sweep]]:
        """Each as the pins change it, and as it is declared."""
        sweeps = {}
        swept = {sweep.symbol.name for sweep in self.claim.sweeps}
        for declared in self.claim.sweeps:
            if not self.claim.along and (first := self._first_size(declared.first)):
                declared = Sweep(n, first, 16 * first, thorough=256 * first, points=5)
            sweep, name = copy.copy(declared), declared.symbol.name
            pinned = {other: self._pinned(other) for other in sweep.fixed if other in self.pins}
            if any(len(values) > 1 and other in swept for other, values in pinned.items()):
                continue  # such a list is for the path over that symbol
            if name in self.pins:
                if len(values := self._pinned(name)) == 1 and self.claim.is_asymptotic:
                    continue  # a path over this symbol no longer exists
                if not all(value.is_number and value > 0 for value in values):
                    raise UsageError(f"{name} must be a list of numbers above 0")
                sweep.listed = sorted(set(values), reverse=bool(sweep.first > sweep.last))
            for chosen in itertools.product(*pinned.values()):
                sweep = copy.copy(sweep)
                sweep.fixed = {**sweep.fixed, **dict(zip(pinned, chosen, strict=True))}
                sweeps[name, repr(sweep.fixed), *sweep.values(self.effort)] = sweep, declared
        if self.claim.sweeps and not sweeps:
            name = self.claim.sweeps[0].symbol.name
            raise UsageError(f"{self.claim.id} is asymptotic: give {name} four values or more")
        return list(sweeps.values())

    def _pinned(self, name: str) -> list[Any]:
        value = self.pins[name]
        choices = [d for d in self.claim.domains if isinstance(d, Choice) and d.symbol.name == name]
        options = [option for domain in choices for option in domain.options]
        options += [sweep.fixed[name] for sweep in self.claim.sweeps if name in sweep.fixed]
        for option in options:
            if isinstance(option, str | bool) and str(option).lower() == str(value).lower():
                return [option]
        if options and all(isinstance(option, str | bool) for option in options):
            wanted = ", ".join(dict.fromkeys(map(str, options)))
            raise UsageError(f"{name} must be one of {wanted}, not {abridged(value)}")
        if isinstance(value, str):
            entries = [value] if "(" in value else value.split(",")
            return [parse(entry) for entry in entries]
        return [parse(v) if isinstance(v, str) else number(v) for v in items(value)]

    def _admit(self, point: Point, all_pinned: bool) -> None:
        if broken := self.claim.broken(**point):
            set_by_caller = names_in(broken[:1]) <= self.pins.keys()
            if self.pins and (all_pinned or set_by_caller):
                needs = " and ".join(map(text, broken))
                raise UsageError(f"{self.claim.id} needs {needs}, which {listed(point)} breaks")
            raise Inadmissible


def _others(sweep: Sweep, drawn: Point) -> dict[str, Any]:
    others = {**sweep.fixed, **{k: v for k, v in drawn.items() if k not in sweep.fixed}}
    return {name: value for name, value in others.items() if name != sweep.symbol.name}


def _is_formula(value: Any) -> bool:
    return isinstance(value, sympy.Expr | int | float) and not isinstance(value, bool)


def _size(sweep: Sweep, value: Any) -> float:
    return float(value if sweep.first < sweep.last else 1 / value)


def _ends(declared: Sweep, pinned: Sweep, effort: Effort) -> tuple[float, float, float]:
    """The sizes where a path is declared to end, and where it must end: see `Path`."""
    last = _size(declared, declared.last)
    furthest = max(_size(declared, s.values(effort)[-1]) for s in (declared, pinned))
    # Whatever reaches 256 has a cost that grows like a power.
    blind = 4 * last if last >= 256 else last
    if declared.thorough is not None:
        blind = _size(declared, declared.thorough)
    reach = max(FURTHEST, 64 * furthest if declared.symbol != n else furthest)
    return last, reach, max(blind, furthest)
