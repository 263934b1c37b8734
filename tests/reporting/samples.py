"""Made-up results of every shape that a report must show."""

import math
from dataclasses import replace

from verify.results import (
    ClaimResult,
    Constant,
    Evidence,
    FittedModel,
    Outcome,
    Results,
    Row,
    Series,
    SeriesKind,
    Verdict,
)

SIZES = (16, 32, 64, 128, 256)


def result(name, verdict=Verdict.HOLDS, **fields):
    described = {"statement": "E[T] <= e*n^2", "summary": "Met at all settings."} | fields
    return ClaimResult(name, verdict, Evidence.SAMPLED, **described)


def exact_row(x, measured, bound, **fields):
    return Row({"n": str(x)}, float(x), measured, measured, measured, bound, **fields)


def sampled_row(n, mean, **fields):
    return Row({"n": str(n)}, float(n), mean, 0.9 * mean, 1.12 * mean, runs=200, **fields)


def bound_series(rows, title="", relation="<="):
    return Series(title, "n", "E[T]", "e*n^2", relation, rows)


QUADRATIC = bound_series([sampled_row(n, 0.86 * n * n, bound=math.e * n * n) for n in SIZES])
EXTREME = bound_series(
    [
        exact_row(2, 0.0, 4.0),
        exact_row(10, 9e9, 1e10),
        exact_row(300, "1.3e+743", "1.4e+743"),
        exact_row(400, "inf", "1e1040", violated=True),
        exact_row(500, "nan", "inf"),
    ]
)
FIT = Series(
    "my-ea on onemax",
    "n",
    "mean evaluations",
    "",
    "",
    [
        sampled_row(
            n,
            n * n * (1 + 0.04 * (-1) ** i),
            fitted=1.0 * n * n,
            band=(0.95 * n * n, 1.05 * n * n),
            censored=30 * (n == 256),
        )
        for i, n in enumerate(SIZES)
    ],
    SeriesKind.FIT,
)
MODEL = FittedModel("E[T]", "a*n^2", "a n^{2}", [Constant("a", 1.0, 0.95, 1.05)], True)
DISTRIBUTION = Series(
    "n = 16",
    "evaluations",
    "share of runs finished",
    "exact",
    "=",
    [
        Row({}, t, round(p, 1), max(round(p, 1) - 0.1, 0.0), min(round(p, 1) + 0.1, 1.0), p)
        for t, p in ((float(t), 1 - math.exp(-t / 70)) for t in range(1, 300))
    ],
    SeriesKind.DISTRIBUTION,
    x_scale="linear",
)
CURVES = Series(
    "Nine algorithms",
    "n",
    "generations",
    "",
    "",
    [sampled_row(n, k * k * 1.0 * n, label=f"mu = {k}") for k in range(1, 10) for n in SIZES],
    SeriesKind.CURVES,
    y_scale="linear",
)
PRINTED = Series(
    "Table 1",
    "",
    "successes",
    "",
    "=",
    [Row({}, 0.0, 73.02, 64.0, 81.0, 72.0, label="within n^2")],
    SeriesKind.TABLE,
)
CAUGHT = result("twin", Verdict.VIOLATED, statement="E[T] <= n^2/2", series=[QUADRATIC])

VARIED = Results(
    [
        result(
            "paper/quadratic",
            latex=r"\mathrm{E}\left[T\right] \leq e n^{2}\text{ and }n < \frac{1}{\rho}",
            source="Author (2000), Theorem 1",
            about=["T: the generations of rls on leadingones", "X: " + "a long account " * 9],
            given=["n >= 2"],
            assumptions=["The tail is light."],
            untested="Odd sizes.",
            series=[QUADRATIC],
            control=CAUGHT,
            replay="evobounds check paper/quadratic --seed 0",
        ),
        result("paper/extreme", Verdict.VIOLATED, series=[EXTREME], counterexample={"n": "400"}),
        result("paper/misprint", Verdict.ERRATUM, erratum="A sign is lost.", control=CAUGHT),
        result("paper/far", Verdict.OUT_OF_REACH),
        result("paper/weak", control=replace(CAUGHT, verdict=Verdict.INCONCLUSIVE)),
        result(
            "paper/negative",
            series=[bound_series([exact_row(n, -1.0 * n, 0.0) for n in (1, 2, 3)])],
        ),
        result("fit", Verdict.CONSISTENT, series=[FIT, DISTRIBUTION], fits=[MODEL]),
        result("experiment", Verdict.CONSISTENT, series=[CURVES, PRINTED]),
        result("my_ea", Verdict.INCONCLUSIVE, findings=[Outcome("flips", "A bit never flips.")]),
    ],
    version="1.0",
)


def everywhere(text):
    """Results with `text` in each field that a user can fill."""
    row = replace(QUADRATIC.rows[0], parameters={text: text}, label=text, fitted=1.0)
    series = [Series(*[text] * 5, [row], kind, fitted_label=text) for kind in SeriesKind]
    fields = ("statement", "summary", "latex", "source", "note", "erratum", "untested", "replay")
    filled = result(
        text,
        Verdict.VIOLATED,
        **dict.fromkeys(fields, text),
        **{name: [text] for name in ("about", "given", "assumptions")},
        series=series,
        fits=[FittedModel(text, text, text, [Constant(text, 1.0, 0.0, 2.0)], None)],
        counterexample={text: text},
        findings=[Outcome(text, text)],
    )
    control = replace(filled, verdict=Verdict.HOLDS, series=[], about=[text, text], given=[])
    return Results([replace(filled, control=control)], effort=text, version=text, title=text)
