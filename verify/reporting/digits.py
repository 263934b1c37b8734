"""Fitted constants, with no more digits than the fit supports."""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal

from verify.numbers import Number

_MOST_DIGITS = 6


def constant(name: str, estimate: Number, low: Number, high: Number, adequate: bool | None) -> str:
    if adequate is False:
        return f"{name} = roughly {rough(estimate)}"
    return f"{name} = {with_interval(estimate, low, high)}"


def with_interval(estimate: Number, low: Number, high: Number) -> str:
    return "{} ({} to {})".format(*supported(estimate, low, high))


def rough(estimate: Number) -> str:
    """For a model that does not fit, whose intervals mean nothing."""
    value = Decimal(str(estimate))
    return _rounded(value, value.adjusted() - 1)


def supported(estimate: Number, low: Number, high: Number) -> tuple[str, str, str]:
    """Down to the first digit of the standard error, with the 95% limits rounded outwards."""
    value, *ends = (Decimal(str(number)) for number in (estimate, low, high))
    gaps = [abs(end - value) / 2 for end in ends if end.is_finite() and value.is_finite()]
    place = min(gaps).adjusted() if gaps else value.adjusted() - 1
    finest = value.adjusted() - _MOST_DIGITS + 1
    if gaps and (place < finest or not min(gaps)):
        return _rounded(value, finest), _rounded(ends[0], finest), _rounded(ends[1], finest)
    # The far limit of a skewed interval is less certain than the near one.
    places = [max(place, (end - value).adjusted() - 2) if gaps else place for end in ends]
    below, above = map(_rounded, ends, places, (ROUND_FLOOR, ROUND_CEILING))
    return _rounded(value, place), below, above


def _rounded(value: Decimal, place: int, rounding: str = ROUND_HALF_EVEN) -> str:
    """To a multiple of 10^place."""
    if not value.is_finite():
        return str(float(value))
    value = Decimal(int(value.scaleb(-place).to_integral_value(rounding))).scaleb(place)
    if not value:
        return "0"
    return f"{value:,f}" if -5 < value.adjusted() < 7 else f"{value:e}"
