"""`fit` as a user runs it. Twice an interval misses the true value on 1 seed in 10,000."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from bounds import UsageError
from tests.fitting.synthetic import SIZES, n_log_n, runs
from verify.fitting.analysis import fit


def assert_near(coefficients, **truth):
    assert coefficients.keys() == truth.keys()
    for name, found in coefficients.items():
        assert 2 * found.low - found.estimate < truth[name] < 2 * found.high - found.estimate


@pytest.mark.parametrize(
    ("model", "mean", "sizes", "truth"),
    [
        ("a*n*log(n) + b*n", n_log_n, SIZES, {"a": 2.7, "b": -1.9}),
        ("c*n^k", lambda n: 0.86 * n**2, SIZES, {"c": 0.86, "k": 2}),
        ("a*2^(c*n)", lambda n: 3 * 2 ** (0.9 * n), range(100, 1000, 100), {"a": 3, "c": 0.9}),
        ("a*b^n", lambda n: 9 * 1.5**n, range(8, 41, 4), {"a": 9, "b": 1.5}),
        ("a*n^k + b*n", lambda n: n**1.7 + 40 * n, SIZES, {"a": 1, "b": 40, "k": 1.7}),
    ],
)
def test_models_recover_their_constants(model, mean, sizes, truth):
    found = fit(runs(mean, sizes), model)
    assert found.p_value > 1e-4
    assert_near(found.coefficients, **truth)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("n^2", "1 to 8 coefficients"),
        ("floor(a*n)", "inside floor"),
        ("a*evaluations", "right side"),
    ],
)
def test_a_bad_model_is_refused(model, message):
    with pytest.raises(UsageError, match=message):
        fit(runs(n_log_n, count=2), model)


def test_a_model_may_name_other_columns():
    parts = [
        runs(lambda n, r=r: n**2 + 3 * n / r, SIZES[:4], seed=i).assign(Rho=r)
        for i, r in enumerate([0.5, 0.002])
    ]
    table = pd.concat(parts).rename(columns={"n": "DIM"})
    assert_near(fit(table, "a*DIM^2 + b*n/rho").coefficients, a=1, b=3)
    assert [one.parameters for one in fit(table)] == [{"Rho": "0.002"}, {"Rho": "0.5"}]
    found = fit(runs(n_log_n), "a*n^2 + b*n/rho", rho="1/n")
    assert not found.coefficients and "cannot determine a, b" in found.messages[0]


def test_a_missing_lower_order_term_is_found_but_no_leading_one():
    table = runs(n_log_n, count=1000)
    found = fit(table, "c*n*log(n)")
    assert found.adequate is False and found.mended.formula == "b*n + c*n*log(n)"
    found = fit(table, "c*n")
    assert (found.adequate, found.mended, found.growth) == (False, None, "n*log(n)")


def test_an_open_class_lists_rivals_and_the_range_that_tells():
    found = fit(runs(n_log_n, SIZES[:4], count=10))
    assert found.growth is None and "n*log(n)" in [rival.growth for rival in found.rivals]
    ends = {rival.growth: rival.excluded_at for rival in found.rivals if rival.excluded_at}
    assert min(ends.values()) > SIZES[3] and found.exit_status == 3
    wider = fit(runs(n_log_n, 2 ** np.arange(4, np.log2(max(ends.values())) + 3), count=10))
    left = {wider.growth, *(rival.growth for rival in wider.rivals)}
    assert "n*log(n)" in left and left & ends.keys() <= {"n*log(n)"}


@pytest.mark.parametrize(
    ("algorithm", "problem", "parameters", "reason", "truth"),
    [
        ("mu-plus-lambda-ea", "onemax", {"mu": 1, "lam": 100}, "lam = 100", "n*log(n)"),
        ("mmas-star", "leadingones", {"rho": 0.001}, "1/rho = 1000", "n^2"),
    ],
)
def test_a_transient_gets_no_class(algorithm, problem, parameters, reason, truth):
    table = verify.simulate(algorithm, problem, "16,32,64,128,256", jobs=1, **parameters).to_frame()
    found = fit(table)
    assert (found.growth, found.exit_status) == (None, 3) and reason in found.messages[-1]
    bare = fit(table[["n", "evaluations"]])
    assert bare.growth is None and truth in [rival.growth for rival in bare.rivals]


def test_a_mean_that_falls_and_rises_is_neither_constant_nor_exponential():
    table = verify.simulate("one-plus-one-ea", "onemax", "16,32,64,128,256", jobs=1, rate="8/n")
    assert fit(table).growth is None
    found = fit(runs(lambda n: n**2 * np.exp(48 / n), range(12, 33, 4)))
    assert found.growth is None and "The mean falls" in found.notes[0]
    assert fit(runs(lambda n: 2 ** (n / 2), range(8, 41, 4))).growth == "2^(c*n)"
    assert fit(runs(lambda n: 0 * n + 1000)).growth == "1"


def test_a_parameter_that_follows_n_is_part_of_the_class():
    table = runs(np.square)
    assert fit(table.assign(lam=table["n"])).growth == "n^2"
    assert fit(table.assign(lam=SIZES[-1])).growth is None


def test_a_class_comes_with_a_model_that_fits():
    found = fit(runs(lambda n: n**2 * np.exp(32 / n), count=1000))
    assert (found.growth, found.adequate) == ("n^2", True)
    assert found.where.endswith("to 8192") and found.where in repr(found)
    assert found.sizes[0].fitted is None and found.sizes[-1].band
    assert found.to_results()[0].fits[0].where == found.where
    zigzag = fit(runs(lambda n: n**2 * (1 + 0.01 * (-1) ** np.log2(n)), variation=0.01))
    assert zigzag.growth is None and "does not fit" in zigzag.messages[-1]


def test_an_inadequate_model_shows_no_interval():
    found = fit(runs(n_log_n), "c*n")
    assert re.search(r"c = roughly \d\d\n", repr(found)) and "95%" not in repr(found)
    assert not any(size.band for size in found.sizes)


def test_a_budget_does_not_make_the_runs_linear():
    found = fit(runs(n_log_n, budget=0.87 * n_log_n(SIZES[-1])))
    assert found.sizes[-1].censored > 60 and found.growth == "n*log(n)"
    assert any("Unsolved runs" in assumption for assumption in found.assumptions)
    assert_near(found.coefficients, a=2.7, b=-1.9)


def test_where_censoring_cannot_be_carried_there_is_no_answer():
    table = runs(n_log_n)
    stuck = table.index % 3 == 0
    table.loc[stuck, ["evaluations", "solved"]] = 10**7, False
    capped = runs(n_log_n, budget=0.9 * n_log_n(np.repeat(SIZES, 100)))
    for found in (fit(table), fit(table, "a*n*log(n)"), fit(capped)):
        assert (found.growth, found.coefficients, found.exit_status) == (None, {}, 3)
        assert "No answer" in found.messages[0]


def test_a_size_with_no_solved_run_can_refute_a_model():
    table = runs(lambda n: 10 * n + 1e9 * (n > 5000), budget=10**6)
    found = fit(table, "a*n")
    assert found.adequate is False and found.growth != "n"


def test_one_run_at_each_of_many_sizes():
    found = fit(runs(n_log_n, np.unique(np.geomspace(16, 8192, 300).round()), count=1))
    assert found.growth == "n*log(n)"
    assert_near(found.coefficients, a=2.7, b=-1.9)


def test_one_size_takes_one_coefficient():
    assert_near(fit(runs(np.square, [16]), "a*n^2").coefficients, a=1)
    assert "one run" in fit(runs(np.square, [16], count=1), "a*n^2").messages[0]


def test_row_order_changes_nothing():
    table = runs(n_log_n, budget=n_log_n(SIZES[-1]))
    assert fit(table).to_dict() == fit(table.sample(frac=1, random_state=0)).to_dict()


def test_the_command(cli, tmp_path):
    file = tmp_path / "runs.csv"
    pd.concat([runs(n_log_n).assign(alg="a"), runs(np.square).assign(alg="b")]).to_csv(file)
    done = cli("fit", file, "--json")
    assert done.status == 0
    assert [one["growth"] for one in done.json["fits"]] == ["n*log(n)", "n^2"]
    assert done.json["fits"][0]["coefficients"]["a"].keys() == {"estimate", "low", "high"}
    assert "not for the limit" in cli("fit", file, "--where", "alg=b", "--model", "c*n^k").out
    refused = cli("fit", file, "--where", "n=16")
    assert refused.status == 2 and "one value of n, 16: supply" in refused.err


def test_the_report_has_its_figures_and_keeps_names_as_text(cli, tmp_path):
    name = r"<script>$\input{x}$ [a](b)"
    parts = [runs(n_log_n, SIZES[:3]).assign(algorithm=one) for one in ("RLS", name)]
    pd.concat(parts).assign(problem="OneMax").to_csv(tmp_path / "runs.csv")
    out = tmp_path / "report"
    options = "--model", "a*n*log(n)", "--out", out, "--figures", "pdf,png"
    assert cli("fit", tmp_path / "runs.csv", *options).status == 0
    for kind in ("svg", "pdf", "png"):
        assert len(list(out.rglob(f"*.{kind}"))) == 3  # two fits, and RLS against its exact law
    assert "<script>$" not in (out / "report.html").read_text(encoding="utf-8")
    assert "[a](b)" not in (out / "report.md").read_text(encoding="utf-8")
    assert r"\input{x}" not in (out / "tables.tex").read_text(encoding="utf-8")


TIMES = st.sampled_from([0, 1, 2, 50, 51, 1e4, 1e300]) | st.integers(1, 1000)
SETTINGS = st.tuples(
    st.sampled_from([1, 2, 3, 10, 100, 10**6]), st.lists(TIMES, min_size=1, max_size=12), TIMES
)


@settings(max_examples=40)
@given(
    st.lists(SETTINGS, min_size=1, max_size=8),
    st.sampled_from([None, "a*n*log(n)", "c*n^k", "a*2^(c*n) + b"]),
)
@pytest.mark.filterwarnings("error")
def test_any_runs_give_a_result_or_one_line(settings, model):
    rows = [(n, min(time, cut), time <= cut) for n, times, cut in settings for time in times]
    try:
        found = fit(pd.DataFrame(rows, columns=["n", "evaluations", "solved"]), model)
    except UsageError as error:
        assert "\n" not in str(error)
    else:
        assert sum(size.runs for size in found.sizes) == len(rows)
        assert "nan" not in repr(found) and json.dumps(found.to_dict(), allow_nan=False)
