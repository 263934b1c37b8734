"""A constant gets the digits that its fit supports, in every form of the report."""

from dataclasses import replace

import pytest

from verify.reporting import digits
from verify.reporting.folder import write
from verify.results import ClaimResult, Constant, Evidence, FittedModel, Results, Verdict


@pytest.mark.parametrize(
    ("numbers", "written"),
    [
        ((2.6496, 2.552, 2.7472), "2.65 (2.55 to 2.75)"),
        ((-1.5225, -2.119, -0.92603), "-1.5 (-2.2 to -0.9)"),
        ((643.2, 484.1, 802.3), "640 (480 to 810)"),
        ((0.004, -0.31, 0.318), "0 (-0.4 to 0.4)"),
        ((0.5, 0.5 - 1e-14, 0.5 + 1e-14), "0.500000 (0.500000 to 0.500000)"),
        ((3.14159, 2.2, "inf"), "3.1 (2.2 to inf)"),
        ((3.14159, "-inf", "inf"), "3.1 (-inf to inf)"),
        (("1.234e+600", "1.11e+600", "1.36e+600"), "1.23e+600 (1.11e+600 to 1.36e+600)"),
    ],
)
def test_an_interval_decides_the_digits(numbers, written):
    assert digits.with_interval(*numbers) == written


@pytest.mark.parametrize("name", ["report.html", "report.md", "tables.tex"])
def test_an_inadequate_model_is_rough_in_every_report(tmp_path, name):
    fit = FittedModel("E[T]", "a*n", "a n", [Constant("a", 7.3456, 7.3311, 7.3602)], False)
    texts = []
    for one in (fit, replace(fit, adequate=True)):
        result = ClaimResult("claim", Verdict.CONSISTENT, Evidence.SAMPLED, "s", "s", fits=[one])
        write(Results([result]), tmp_path)
        texts.append((tmp_path / name).read_text(encoding="utf-8"))
    rough, fine = texts
    assert "roughly" in rough and "7.3" in rough
    assert not any(part in rough for part in ("7.34", "7.33", "intervals are for"))
    assert "7.346" in fine and "7.331" in fine and "7.3456" not in fine
