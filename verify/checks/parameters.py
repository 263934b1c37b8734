"""What an algorithm's parameters say of how long its lower-order terms may last."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from verify.engine.parameters import Parameter
from verify.stats.growth import Constants


def constants_of(
    settings: Sequence[Mapping[str, Any]], parameters: Iterable[Parameter]
) -> Constants:
    """`settings` has n and the parameters' values at each size of a path."""
    fixed, flips = [1.0], [0.0]
    for parameter in parameters:
        values = [setting.get(parameter.name, 0) for setting in settings]
        if not all(isinstance(value, int | float) and value > 0 for value in values):
            continue
        if len(set(values)) == 1:
            fixed.append(parameter.scale(values[0]))
        # A table may round c/n.
        elif np.ptp(np.log([one[parameter.name] * one["n"] for one in settings])) < 0.01:
            flips.append(values[-1] * settings[-1]["n"])
    return Constants(float(max(fixed)), max(flips))
