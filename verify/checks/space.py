"""The settings at which a claim is tried: draws from its domains, and paths through each draw."""

import copy
import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy

from bounds.claim import Claim
from bounds.domains import (
    DEFAULT_DOMAINS,
    Choice,
    Domain,
    Effort,
    Instances,
    Point,
    Sweep,
    Whole,
    resolved,
)
from bounds.errors import UsageError, abridged
from bounds.evaluation import number
from bounds.formulas import parse
from bounds.printing import text
from bounds.symbols import names_in
from verify.checks.drawing import Inadmissible, Pick
from verify.checks.finding import Path, listed
from verify.engine.parameters import items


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

    def paths(self, drawn: Point) -> list[Path]:
        paths = []
        for sweep in self._sweeps:
            points = []
            for value in sweep.values(self.effort):
                point = {sweep.symbol.name: value}
                later = {**sweep.fixed, **{k: v for k, v in drawn.items() if k not in sweep.fixed}}
                # Constants first, so that formulas can use them.
                for name in sorted(
                    later, key=lambda name: bool(names_in([later[name]]) - point.keys())
                ):
                    point.setdefault(name, resolved(later[name], point))
                self._admit(point, all_pinned=bool(self.pins) and drawn.keys() <= self.pins.keys())
                points.append(point)
            paths.append(Path(sweep, points))
        return paths

    @property
    def sizes(self) -> list[int]:
        """The values of n that may be tried, in order."""
        lists = [s.values(self.effort) for s in self._sweeps if s.symbol.name == "n"]
        lists += [d.values({}, self.effort) for d in self.claim.domains if d.symbol.name == "n"]
        return sorted({int(size) for sizes in lists for size in sizes}) or [1]

    def _values(self, domain: Domain, point: Point) -> list[Any]:
        if not isinstance(domain, Whole):
            return domain.values(point, self.effort)
        # One draw serves a whole path, so a range that ends at a swept n ends at its first value.
        starts = [s.values(self.effort)[0] for s in self._sweeps if s.symbol.name == "n"]
        if starts or domain in DEFAULT_DOMAINS:
            point = {"n": min(starts, default=sympy.oo), **point}
        return domain.values(point, self.effort)

    @cached_property
    def _sweeps(self) -> list[Sweep]:
        sweeps = {}
        swept = {sweep.symbol.name for sweep in self.claim.sweeps}
        for declared in self.claim.sweeps:
            sweep, name = copy.copy(declared), declared.symbol.name
            pinned = {other: self._pinned(other) for other in sweep.fixed if other in self.pins}
            if any(len(values) > 1 and other in swept for other, values in pinned.items()):
                continue  # such a list is for the path over that symbol
            if name in self.pins:
                if len(values := self._pinned(name)) == 1 and self.claim.is_asymptotic:
                    continue  # a path over this symbol no longer exists
                if not all(value.is_number for value in values):
                    raise UsageError(f"{name} must be a list of numbers")
                sweep.listed = sorted(set(values), reverse=bool(sweep.first > sweep.last))
            for chosen in itertools.product(*pinned.values()):
                sweep = copy.copy(sweep)
                sweep.fixed = {**sweep.fixed, **dict(zip(pinned, chosen, strict=True))}
                sweeps[name, repr(sweep.fixed), *sweep.values(self.effort)] = sweep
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
