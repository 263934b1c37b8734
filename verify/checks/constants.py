"""The constants that an O hides, fitted to the measurements of a check."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import mpmath
import numpy as np
import sympy

from bounds.asymptotics import usual_lower_order
from bounds.domains import Point
from bounds.errors import UsageError
from bounds.evaluation import evaluate, number
from bounds.printing import latex, text
from bounds.statements import Order, Scale
from bounds.symbols import symbol
from verify.checks.estimate import Estimate
from verify.numbers import storable
from verify.results import Constant, FittedModel
from verify.stats.regression import regress

_FLOAT_RANGE = 1e250


class Measurement(NamedTuple):
    known: Point
    estimate: Estimate


def fitted_model(
    statement: Order, label: str, measurements: Sequence[Measurement], model: Any
) -> tuple[FittedModel, list[float]] | None:
    """The first adequate model, or else the last, and its values; None where runs are censored."""
    estimates = [measurement.estimate for measurement in measurements]
    for low, high in (estimate.band for estimate in estimates):
        if not (1 / _FLOAT_RANGE < low < _FLOAT_RANGE and high <= low * (1 + 1e-6)):
            return None
    means, errors = np.array([[float(e.value), float(e.error)] for e in estimates]).T
    found = None
    for formula in _models(statement, measurements[0].known) if model is None else [model]:
        names = sorted(
            (s for s in formula.free_symbols if s.name not in measurements[0].known), key=str
        )
        terms = [formula.diff(name) for name in names]
        if not names or sympy.expand(formula - sum(map(sympy.Mul, names, terms))) != 0:
            raise UsageError(f"{text(formula)} must be a sum of terms with one constant each")
        values = [[evaluate(term, known) for term in terms] for known, _ in measurements]
        if not all(abs(value) < _FLOAT_RANGE for line in values for value in line):
            continue
        design = np.array(values, dtype=float)
        relative = design / means[:, None]
        spans = np.abs(relative).max(axis=0)
        if len(names) >= len(means) or np.linalg.matrix_rank(relative / spans) < len(names):
            continue
        fit = regress(design, means, errors)
        constants = [
            Constant(name.name, *map(storable, (estimate, *limits)))
            for name, estimate, limits in zip(names, fit.estimates, fit.intervals, strict=True)
        ]
        found = (
            FittedModel(label, text(formula), latex(formula), constants, fit.adequate),
            [float(mpmath.mpf(value)) for value in fit.fitted],
        )
        if fit.adequate:
            break
    return found


def _models(statement: Order, known: Point) -> Iterator[sympy.Expr]:
    """One constant for each term of the order, then with its usual lower-order term."""
    terms = [t.as_coeff_Mul()[1] for t in number(statement.growth).as_ordered_terms()]
    if statement.scale is not Scale.PLAIN:
        lower = [sympy.Integer(1)]
    elif "n" in known and len(terms) == 1:
        lower = [usual_lower_order(terms[0])]
    else:
        lower = []
    lower = [term for term in dict.fromkeys(lower) if term not in terms]
    letters = [symbol(letter) for letter in "abcdfghpqr" if letter not in known]
    yield sympy.Add(*map(sympy.Mul, letters, terms))
    if lower:
        yield sympy.Add(*map(sympy.Mul, letters, itertools.chain(terms, lower)))
