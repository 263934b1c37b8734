"""The settings that were tried, told as one range for each symbol."""

from collections.abc import Iterable, Mapping

import mpmath

_LISTED_VALUES = 5
_LONGEST_VALUE = 40


def ranges(settings: Iterable[Mapping[str, str]]) -> str:
    values: dict[str, dict[str, None]] = {}
    for setting in settings:
        for name, value in setting.items():
            values.setdefault(name, {})[value] = None
    return "; ".join(f"{name} = {_span(list(seen))}" for name, seen in values.items())


def _span(values: list[str]) -> str:
    try:
        values = sorted(values, key=lambda value: mpmath.mpf(value[:400].replace(",", "")))
        ordered = True
    except (ValueError, ZeroDivisionError):
        ordered = False
    short = [v if len(v) <= _LONGEST_VALUE else v[: _LONGEST_VALUE - 3] + "..." for v in values]
    if len(short) <= _LISTED_VALUES:
        return ", ".join(short)
    span = f"{short[0]} to {short[-1]}" if ordered else ", ".join([*short[:_LISTED_VALUES], "..."])
    return f"{span} ({len(short)} values)"
