"""Where a claim is tried: the values that Hypothesis draws from, and the sizes that are swept.

A domain is a short list with the simplest value first, which is where a failure shrinks to.
Its ends may be formulas in symbols that come before it.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from bounds.errors import UsageError
from bounds.evaluation import evaluate, number, substitute
from bounds.symbols import c, instance, k, lam, m, mu, n, rate, rho, t

GRID_SIZE = 96
"""Hypothesis draws the same indices in every program only from ranges below 100."""

Point = Mapping[str, Any]
"""Values by the name of their symbol: sympy numbers, or text such as a problem's name."""


@dataclass(frozen=True)
class Effort:
    thorough: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Whole:
    """Whole numbers from `first` to `last`: all the small ones, and fewer as they grow."""

    symbol: sympy.Symbol
    first: Any
    last: Any
    _: KW_ONLY
    thorough: Any = None
    """Takes the place of `last` at thorough effort."""
    multiple: int = 1

    def values(self, point: Point, effort: Effort) -> list[Any]:
        first, last = (end / self.multiple for end in _ends(self, point, effort))
        first, last = int(sympy.ceiling(first)), int(sympy.floor(last))
        if last - first < GRID_SIZE:
            steps = list(range(last - first + 1))
        else:
            spread = _geometric(1, last - first, GRID_SIZE - 32)
            steps = sorted({*range(30), *map(round, spread[:-1]), last - first})
        return [sympy.Integer((first + step) * self.multiple) for step in steps]


@dataclass(frozen=True)
class Real:
    """Short decimals from `first` to `last`, in equal ratios if they lie orders of ten apart."""

    symbol: sympy.Symbol
    first: Any
    last: Any
    _: KW_ONLY
    thorough: Any = None

    def values(self, point: Point, effort: Effort) -> list[Any]:
        return list(_decimals(*_ends(self, point, effort)))


@dataclass(frozen=True)
class Choice:
    """One of `options`: names, numbers or formulas."""

    symbol: sympy.Symbol
    options: Sequence[Any]
    thorough = None

    def values(self, point: Point, effort: Effort) -> list[Any]:
        return [resolved(option, point) for option in self.options]


@dataclass(frozen=True)
class Instances:
    """Numbers of generated instances. Each seed has its own."""

    symbol: sympy.Symbol = instance
    thorough = None

    def values(self, point: Point, effort: Effort) -> list[Any]:
        return [sympy.Integer(effort.seed % 10**12 * GRID_SIZE + i) for i in range(GRID_SIZE)]


Domain = Whole | Real | Choice | Instances

DEFAULT_DOMAINS: tuple[Domain, ...] = (
    Whole(n, 1, 128, thorough=1280),
    Whole(k, 1, n),
    Whole(mu, 1, 256),
    Whole(lam, 1, 256),
    Real(rho, 1, sympy.Rational(1, 1024)),
    Real(rate, 1, 1 / (16 * n)),
    Instances(),
)
"""Where the symbols of a finite statement begin. The preconditions move their ends."""

DEFAULT_CONSTANTS: tuple[Domain, ...] = (
    Whole(k, 1, sympy.Min(n, 10)),
    Whole(mu, 1, 16),
    Whole(lam, 1, 16),
    Real(rho, 1, sympy.Rational(1, 128)),
    Instances(),
)
"""The same for an asymptotic statement, whose sizes must outgrow them."""

DEFAULT_IF_BOUNDED: tuple[Domain, ...] = (Real(c, 0, 1), Whole(m, 0, 1), Whole(t, 0, 1))
"""These have no usual range, so the preconditions must give both ends."""


class Sweep:
    """A path to infinity: `symbol` goes from `first` to `last` in `points` equal ratios.

    `fixed` gives other symbols, as constants or formulas: `Sweep(n, 16, 512, rho=1/n)`. A symbol
    that falls, as in `Sweep(rho, 1/8, 1/1024, n=32)`, has its reciprocal as the path's size.
    `values` lists the points where they must be particular numbers, such as squares.

    The range is where the check of an order begins: it goes on to larger sizes while its verdict
    is open. A `Model` or an observer, whose cost is unknown, goes no further than `thorough`.

    `resolution` is the smallest wrong factor that a passing check must exclude, by default the
    logarithm of the size. A coarser one, such as `sqrt(n)`, lets more false statements pass.
    """

    def __init__(
        self,
        symbol: sympy.Symbol,
        first: Any = None,
        last: Any = None,
        /,
        *,
        thorough: Any = None,
        points: int = 7,
        multiple: int = 1,
        values: Sequence[Any] = (),
        resolution: Any = None,
        **fixed: Any,
    ) -> None:
        self.symbol, self.listed, self.fixed = symbol, list(values), fixed
        self.first, self.last = (values[0], values[-1]) if values else (first, last)
        self.thorough, self.points, self.multiple = thorough, points, multiple
        if not self._leads_somewhere():
            raise UsageError(
                f"a sweep of {symbol} must rise from 1 or more, or fall from 1 or less toward 0, "
                "through different values in order"
            )
        self.resolution = resolution

    def _leads_somewhere(self) -> bool:
        if self.listed:
            pairs = list(itertools.pairwise(self.listed))
            return all(a < b for a, b in pairs) or all(a > b for a, b in pairs)
        if self.first is None or self.last is None or self.points < 2:
            return False
        return bool(1 <= self.first < self.last < math.inf or 0 < self.last < self.first <= 1)

    @property
    def names(self) -> tuple[str, ...]:
        """Of the symbols that it gives a value."""
        return self.symbol.name, *self.fixed

    @property
    def size(self) -> sympy.Expr:
        return self.symbol if self.first < self.last else 1 / self.symbol

    def values(self, effort: Effort) -> list[Any]:
        if self.listed:
            return [number(value) for value in self.listed]
        last = _last(self, effort)
        stretch = math.log(last / self.first) / math.log(self.last / self.first)
        spread = _geometric(self.first, last, round((self.points - 1) * stretch) + 1)
        sizes = (x if self.first < self.last else 1 / x for x in spread)
        return list(dict.fromkeys(map(self.value_at, sizes)))

    def value_at(self, size: float) -> Any:
        """The value of the symbol that comes nearest to this size of the path."""
        if self.first < self.last:
            return sympy.Integer(round(size / self.multiple) * self.multiple)
        return sympy.Rational(1, round(size))


def resolved(value: Any, point: Point) -> Any:
    """A constant or a formula at `point`. Text, functions and collections stay as they are."""
    if isinstance(value, sympy.Symbol) and value.name in point:
        return point[value.name]
    if isinstance(value, sympy.Basic | int | float) and not isinstance(value, bool):
        return substitute(value, point)
    return value


def _last(domain: Whole | Real | Sweep, effort: Effort) -> Any:
    return domain.thorough if effort.thorough and domain.thorough is not None else domain.last


def _ends(domain: Whole | Real, point: Point, effort: Effort) -> list[Any]:
    ends = [substitute(end, point) for end in (domain.first, _last(domain, effort))]
    if not all(abs(evaluate(end, {})) < 1e308 for end in ends):
        raise UsageError(f"the range of {domain.symbol} needs finite ends, below 1e308")
    return ends


@lru_cache(maxsize=256)
def _decimals(*ends: sympy.Expr) -> tuple[sympy.Expr, ...]:
    first, last = (float(evaluate(end, {})) for end in ends)
    if first * last > 0 and abs(math.log10(last / first)) > 1.5:
        inner = _geometric(first, last, 61)
    else:
        inner = [first + (last - first) * i / 60 for i in range(61)]
    narrowness = max(abs(first), abs(last)) / abs(last - first) if first != last else 1
    digits = 3 + int(math.log10(max(narrowness, 1)))
    decimals = (f"{round(value, 300):.{digits}g}" for value in inner[1:-1])
    inside = [value for value in decimals if min(first, last) < float(value) < max(first, last)]
    return tuple(dict.fromkeys([ends[0], *(number(Fraction(one)) for one in inside), ends[1]]))


def _geometric(first: Any, last: Any, count: int) -> list[float]:
    ratio = float(last) / float(first)
    return [float(first) * ratio ** (i / (count - 1)) for i in range(count)]
