"""Which rows of a sheet are runs."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bounds.errors import UsageError
from verify.data import names
from verify.data.sheet import Sheet

_SUMMARY = (
    r"(?i)^((grand |sub)?total|sum|count|mean|average|avg|median|min(imum)?|max(imum)?|"
    r"sd|std\.? ?(dev)?|standard deviation|var(iance)?):?$"
)
_NUMBER = r"^[-+']?\d[\d\s.,'eE+-]*$"


def keep_runs(sheet: Sheet, timed: list[int], sized: int | None) -> None:
    """Drop what is no run. `timed` and `sized` are the columns of the runtimes and the size."""
    header = _literally(sheet.header[timed[0]])
    untimed = _all(sheet, timed, r"^\D*$") | sheet.matches(timed[0], header)
    summaries = _summaries(sheet, sized)
    if (doubtful := untimed | summaries | sheet.matches(0, "^#")).any():
        whole, sheet.cells = sheet.cells, sheet.cells[doubtful]
        untimed, places = untimed[doubtful], range(len(sheet.header))
        filled = np.sum([sheet.matches(place, ".") for place in places], axis=0)
        idle = (filled == 0) | sheet.matches(timed[0], header)
        idle |= sheet.matches(0, "^#") & untimed
        # In a first column of numbers, a # can only have been put there to take the run out.
        unread = summaries[doubtful] | (sheet.matches(0, r"^#\s*\d") & (sized == 0))
        if sized is not None:
            remark = (filled == 1) & _all(sheet, timed, "^$") & ~sheet.matches(sized, _NUMBER)
            unread |= remark | (_all(sheet, places, r"^\D*$") & sheet.matches(sized, "."))
        if (unread := unread & ~idle).any():
            first = sheet.locate(int(sheet.cells.index[unread].min()))
            more = f" and {int(unread.sum()) - 1:,} more" * (int(unread.sum()) > 1)
            sheet.notes.append(f"Remarks and summaries are not read as runs: {first}{more}.")
        doubtful[doubtful] = idle | unread
        last = len(whole) - int(doubtful.sum())
        sheet.cells = whole.iloc[:last] if doubtful[last:].all() else whole[~doubtful]
    if not len(sheet.cells):
        raise UsageError(f"{sheet.source} has a header but no runs")


def _summaries(sheet: Sheet, sized: int | None) -> NDArray[np.bool_]:
    """A word such as "mean" in place of a run's number, or in a row without a size."""
    found = sheet.matches(0, r"(?i)^(grand |sub)?total:?$")  # its sizes may be added up too
    for place, name in enumerate(sheet.header):
        if (labelled := sheet.matches(place, _SUMMARY)).any():
            numbered = sheet.matches(place, _NUMBER)
            others = numbered | labelled | sheet.matches(place, "^$")
            if numbered.any() and others.all() and names.is_of_one_run(name or "unnamed"):
                found |= labelled
            elif sized is not None:
                found |= labelled & sheet.matches(sized, r"^\D*$")
    return found


def _all(sheet: Sheet, places: Iterable[int], pattern: str) -> NDArray[np.bool_]:
    return np.asarray(np.all([sheet.matches(place, pattern) for place in places], axis=0))


def _literally(text: str) -> str:
    return "^\\x{feff}?" + "".join(f"\\x{{{ord(c):x}}}" for c in text.strip()) + "$"
