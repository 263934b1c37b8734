"""What the first release stored opens whole. The files were written by commit a4f3669."""

import json
from pathlib import Path

import pandas as pd

import verify

FOLDER = Path(__file__).parent / "released"


def is_within(old, new):
    if isinstance(old, dict):
        return all(is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def test_results_of_format_1_keep_every_value_and_make_a_report(tmp_path):
    results = verify.load_results(FOLDER / "results.json")
    assert is_within(json.loads((FOLDER / "results.json").read_text()), results.to_dict())
    verify.report(results, tmp_path)
    assert "sudholt2008/thm2.3.9" in (tmp_path / "report.md").read_text()


def test_runs_keep_their_counts_and_their_unsolved_ones():
    table = pd.read_csv(FOLDER / "runs.csv").groupby("n")
    (result,) = verify.check(data=FOLDER / "runs.csv", bound=">= 1")
    rows = result.series[0].rows
    assert [row.runs for row in rows] == [10, 10, 10, 10]
    assert [row.censored for row in rows] == [0, 0, 0, 5]
    assert [round(row.measured, 6) for row in rows[:3]] == table["evaluations"].mean().tolist()[:3]
