"""Calling the function of a `Model`."""

import inspect
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from bounds.domains import Point, resolved
from bounds.errors import UsageError
from bounds.subjects import Model
from verify.engine import registry
from verify.models.declaration import Calculation, calculations


def computed(
    subject: Model, arguments: dict[str, Any], seed: int, runs: int, memory: dict[Any, Any]
) -> dict[str, Any]:
    """The values of the subject's variables. Only a model that samples gets `seed` and `runs`."""
    compute, wanted = _function(subject), parameters_of(subject)
    key: tuple[Any, ...] = "model", compute, repr(arguments)
    if samples := "rng" in wanted:
        if "runs" not in wanted:
            raise UsageError("a model that takes `rng` must take `runs`, the size of its sample")
        arguments = {**arguments, "runs": runs, "rng": np.random.default_rng(seed)}
        key = *key, seed, runs
    if key not in memory:
        for name, one in wanted.items():
            named = one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
            if named and one.default is one.empty and name not in arguments:
                remedy = "take `rng` too" if name == "runs" else "list it in `over`"
                raise UsageError(f"the model needs a value for {name}: {remedy}")
        memory[key] = compute(**arguments)
    values = memory[key]
    for name in map(str, subject.variables):
        if not isinstance(values, Mapping) or name not in values:
            raise UsageError(f"the model gives no {name}: return a dict with that key")
        if isinstance(values[name], np.ndarray) and not values[name].size:
            raise UsageError(f"the model's sample of {name} is empty")
        if samples and not (isinstance(values[name], np.ndarray) and values[name].ndim == 1):
            # One number from a sample has no error bar, and would pass for exact.
            raise UsageError(
                f"a model that takes `rng` must give {name} as an array with a value for each "
                "run: put exact numbers in a Model of their own"
            )
    return {name: values[name] for name in map(str, subject.variables)}


def arguments_of(subject: Model, point: Point) -> dict[str, Any]:
    offered = {**point, **{name: resolved(v, point) for name, v in subject.settings.items()}}
    return {name: _plain(offered[name]) for name in parameters_of(subject) if name in offered}


def parameters_of(subject: Model) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(_function(subject)).parameters


def _function(subject: Model) -> Any:
    if callable(subject.model):
        return subject.model
    return registry.look_up(Calculation, subject.model, calculations()).compute


def _plain(value: Any) -> Any:
    if not isinstance(value, sympy.Expr) or value.free_symbols:
        return value
    if value.is_Integer:
        return int(value)
    return Fraction(value.p, value.q) if value.is_Rational else float(value)
