"""A grid of cells below a header, and its cells as numbers, truth values or names."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bounds.errors import UsageError, abridged
from verify.data.names import header_score, printable
from verify.stats.intervals import Floats

HEADER_ROWS = 200
"""The header must lie within this many rows of the top."""
MAX_COLUMNS = 1000
UNSOLVED = (
    r"(?i)^(timed?.?out|unsolved|unfinished|not.(solved|found|reached)|fail(ed|ure)?|dnf|censored|"
    r"cut.?off|aborted|budget.(exceeded|exhausted|reached)|max.?(evals|evaluations|iter|fes))$"
)
"""What people write of a run that was cut off."""
AT_LEAST = r"^(>=?|\x{2265})\s*|\+$"
"""The marks of >5000 and 5000+."""

_TRUE = "true t yes y 1 1.0 1,0 wahr ja vrai oui solved success ok \u2713"
_FALSE = "false f no n 0 0.0 0,0 falsch nein faux non unsolved failure fail failed timeout \u2717"
_TRUTH = dict.fromkeys(_TRUE.split(), 1.0) | dict.fromkeys(_FALSE.split(), 0.0)
_ABSENT = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "inf", "+inf", "infinity", "dnf"]
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,5})?$"
_SPACED = "^[-+]?\\d{1,3}([ '_\u00a0\u202f\u2009\u2019]\\d{3})+([.,]\\d*)?$"


@dataclass
class Sheet:
    source: str
    header: list[str]
    cells: pd.DataFrame
    """Columns by their place. The index holds what `locate` takes."""
    locate: Callable[[int], str]
    """Where a row is, such as "line 7"."""
    decimal: str | None = None
    """The decimal mark, if the user has said."""
    usual_decimal: str | None = "."
    """The one to expect in a file of this kind, if any."""
    notes: list[str] = field(default_factory=list)

    def error(self, column: int, bad: NDArray[np.bool_], complaint: str) -> UsageError:
        """About the first of the `bad` cells."""
        rows = np.flatnonzero(bad)
        row = rows[np.argmin(self.cells.index[rows])]
        cell = self.cells[column].iloc[row]
        value = "an empty cell" if pd.isna(cell) or cell == "" else abridged(cell)
        more = f" ({len(rows) - 1:,} more like it)" * (len(rows) > 1)
        name = self.cell_name(int(self.cells.index[row]), column)
        return UsageError(f"{self.source}, {name}: {value} {complaint}{more}")

    def cell_name(self, record: int, column: int) -> str:
        return f"{self.locate(record)}, column {column + 1} ({abridged(self.header[column])})"

    def text(self, column: int) -> tuple[pa.Array, NDArray[Any]]:
        """Stripped texts, and for each row the place of its text among them."""
        cells = self.cells[column]
        if isinstance(cells.dtype, pd.CategoricalDtype):
            codes, levels = cells.cat.codes.to_numpy(), cells.cat.categories
        elif isinstance(cells.dtype, pd.ArrowDtype | pd.StringDtype):
            codes, levels = np.arange(len(cells)), cells
        else:
            codes, levels = pd.factorize(cells)
        if not isinstance(levels.dtype, pd.ArrowDtype | pd.StringDtype):
            levels = [written(level) for level in levels]
        # The code of a missing cell is -1, which finds the empty text at the end.
        texts = pa.array(levels)
        parts = texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]
        joined = pa.concat_arrays([p.cast(pa.large_string()) for p in [*parts, pa.array([""])]])
        return pc.utf8_trim_whitespace(joined.fill_null("")), codes

    def matches(self, column: int, pattern: str) -> NDArray[np.bool_]:
        if self.cells[column].dtype.kind in "iufb":
            # One number stands for all: no pattern tells numbers apart.
            empty, number = _found(pa.array(["", "1234567"]), pattern)
            return np.asarray(np.where(self.cells[column].isna(), empty, number))
        texts, codes = self.text(column)
        return np.asarray(_found(texts, pattern)[codes])

    def names(self, column: int) -> pd.Categorical:
        texts, codes = self.text(column)
        encoded = texts.dictionary_encode()
        # Our own CSV puts an apostrophe before text that a spreadsheet would run.
        levels = [re.sub("^'(?=[-=+@\t\r])", "", text) for text in encoded.dictionary.to_pylist()]
        merged, distinct = pd.factorize(np.array([printable(text) for text in levels], object))
        codes = merged[encoded.indices.to_numpy()].astype(np.int32)[codes]
        return pd.Categorical.from_codes(codes, distinct).remove_unused_categories()

    def truth(self, column: int) -> NDArray[np.bool_]:
        if self.cells[column].dtype == bool:
            return np.asarray(self.cells[column])
        names = self.names(column)
        values = np.array([_TRUTH.get(name.lower(), np.nan) for name in names.categories])
        if (bad := np.isnan(values)[names.codes]).any():
            raise self.error(column, bad, "is neither true nor false")
        return np.asarray((values == 1)[names.codes])

    def numbers(self, column: int, counts: bool = False, times: bool = False) -> Floats:
        """NaN where a cell is empty or says that there is no value. `times` may be cut off."""
        if self.cells[column].dtype.kind in "iuf":
            values = self.cells[column].to_numpy(float, na_value=np.nan)
            return np.where(np.isinf(values), np.nan, values)
        texts, codes = self.text(column)
        texts = pc.replace_substring(pc.utf8_lower(pc.utf8_normalize(texts, "NFKC")), "\u2212", "-")
        texts = pc.utf8_ltrim(texts, "'")  # how a spreadsheet marks a number as text
        if times:
            texts = pc.replace_substring_regex(texts, f"{UNSOLVED}|{AT_LEAST}", "")
        if (spaced := _found(texts, _SPACED)).any():
            texts = pc.if_else(spaced, pc.replace_substring_regex(texts, r"[^-\d.,]", ""), texts)
        decimal = self.decimal or self._decimal_mark(column, texts, codes, counts)
        grouping = "." if decimal == "," else ","
        grouped = _found(texts, _grouped(grouping, decimal))
        texts = pc.if_else(grouped, pc.replace_substring(texts, grouping, ""), texts)
        stray = _found(texts, re.escape(grouping))
        texts = pc.replace_substring(texts, decimal, ".")
        valid = _found(texts, _NUMBER) & ~stray
        values = pc.if_else(valid, texts, "nan").cast(pa.float64()).to_numpy()
        absent = np.asarray(pc.is_in(texts, pa.array(_ABSENT, pa.large_string())))
        if (bad := (~np.isfinite(values) & ~absent)[codes]).any():
            raise self.error(
                column,
                bad,
                "is not a number that a float can hold"
                if valid[codes][bad].all()
                else "is not a number",
            )
        return np.asarray(values[codes])

    def _decimal_mark(self, column: int, texts: pa.Array, codes: Any, counts: bool) -> str:
        """Only a number such as 1,234 or 1.234 can be read in two ways."""
        used = np.zeros(len(texts), bool)
        used[codes] = True
        if not (marked := _found(texts, r"\d[.,]|[.,]\d") & used).any():
            return "."
        fits = {
            decimal: _found(texts, _grouped(grouping, decimal))
            | _found(texts, _NUMBER.replace(r"\.", f"[{decimal}]"))
            for decimal, grouping in (".,", ",.")
        }
        votes = {mark: int(np.sum(marked & fit)) for mark, fit in fits.items()}
        if votes["."] != votes[","]:
            return max(votes, key=votes.__getitem__)
        if not (both := marked & fits["."] & fits[","]).any():
            return "."
        example = texts[int(np.argmax(both))].as_py()
        mark, other = ".," if "." in example else ",."
        if not counts or (mark, self.usual_decimal) == (",", "."):
            return "." if self.usual_decimal == "." else mark
        # Counts below 1000 with no mark, and none above, are what grouping looks like.
        plain = _found(texts, r"^\d+$") & used
        grouped = plain.any() and not (_found(texts, r"^\d{4}") & plain).any()
        if grouped and mark != self.usual_decimal:
            name = abridged(self.header[column])
            self.notes.append(f"In the column {name}, the mark in {example} separates thousands.")
            return other
        if not grouped and mark == self.usual_decimal:
            return mark
        raise self.error(
            column, both[codes], "may have decimals or thousands: give --decimal . or --decimal ,"
        )


def written(cell: Any) -> str:
    """A typed cell as text that reads back in one way only."""
    if isinstance(cell, float | np.floating):
        text = repr(float(cell)).removesuffix(".0")
        return "" if text == "nan" else text + "0" * bool(re.search(r"^-?[1-9]\d*\.\d{3}$", text))
    return "" if cell is None else str(cell).encode(errors="backslashreplace").decode()


def header_place(rows: Sequence[Sequence[str]], chosen: Mapping[str, str]) -> tuple[int, int]:
    """The score and the place of the row that looks most like a header."""
    scores = [header_score(row[:MAX_COLUMNS], chosen) for row in rows]
    if max(scores, default=0) > 0:
        return max(scores), scores.index(max(scores))
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    return 0, widths.index(max(widths)) if widths else 0


def _grouped(grouping: str, decimal: str) -> str:
    return rf"^[-+]?[1-9]\d{{0,2}}([{grouping}]\d{{3}})+([{decimal}]\d*)?$"


def _found(texts: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(texts, pattern))
