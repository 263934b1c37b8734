"""Many findings as one account: the series joined, and a pass told with its ranges."""

import dataclasses
from collections.abc import Mapping, Sequence

import mpmath

from bounds.errors import UsageError
from verify.checks.finding import Finding, listed, written
from verify.numbers import shown
from verify.ranges import ranges
from verify.results import Series


def merged(series: Sequence[Series]) -> list[Series]:
    """Series with the same labels as one, in the order of x."""
    groups: dict[tuple[str, ...], Series] = {}
    for one in series:
        key = one.title, one.x_label, one.measured_label, one.bound_label, one.relation
        groups.setdefault(key, dataclasses.replace(one, rows=[])).rows.extend(one.rows)
    for group in groups.values():
        group.rows.sort(key=lambda row: mpmath.mpf(row.x))
    return list(groups.values())


def passing_summary(
    findings: Sequence[Finding], left_out: Mapping[str, Finding | UsageError]
) -> str:
    """`left_out` has the reason for each setting that was drawn and gave no verdict."""
    finite = [finding for finding in findings if finding.where or not finding.series]
    parts = [finding.summary for finding in findings if finding not in finite]
    if len(parts) > 2:
        parts = [parts[0], f"The statement also passes on {len(parts) - 1} more paths."]
    if finite:
        parts += _of_settings(finite)
    costly = [where for where, reason in left_out.items() if isinstance(reason, Finding)]
    if costly:
        parts.append(f"Too costly to judge: {_some(costly)}.")
    if refused := [where for where in left_out if where not in costly]:
        parts.append(f"Cannot be run: {_some(refused)} ({left_out[refused[0]]}).")
    return " ".join(parts)


def _of_settings(findings: Sequence[Finding]) -> list[str]:
    count = len({listed(finding.where) for finding in findings})
    tried = ranges(written(finding.where) for finding in findings)
    met = f"Met at {f'all {count} settings' if count > 1 else 'the setting'} tried"
    parts = [f"{met}: {tried}." if tried else f"{met}."]
    series = merged([one for finding in findings for one in finding.series])
    sides = [(mpmath.mpf(r.measured), mpmath.mpf(r.bound)) for one in series for r in one.rows]
    ratios = [value / bound for value, bound in sides if 0 < bound < mpmath.inf]
    if ratios and len(series) == 1:
        low, high = shown(min(ratios), 3), shown(max(ratios), 3)
        parts.append(f"The value is {low if low == high else f'{low} to {high}'} times the bound.")
    return parts


def _some(settings: Sequence[str]) -> str:
    return settings[0] if len(settings) == 1 else f"{len(settings)} settings, such as {settings[0]}"
