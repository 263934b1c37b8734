"""One claim to one verdict: draw settings, judge each, shrink a failure and confirm it."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import mpmath

from bounds.claim import Claim
from bounds.domains import Choice, Effort, Point
from bounds.evaluation import is_true, number
from bounds.printing import text
from bounds.statements import Exponential, Inequality, Limit, Order, Statement
from bounds.symbols import names_in
from bounds.terms import Term
from verify.checks import exponential, inequality, limit, order
from verify.checks.bench import Bench, Runner, derived_seed
from verify.checks.declaration import refuse_idle_symbols
from verify.checks.drawing import Inadmissible, smallest_failure
from verify.checks.finding import Finding, Path, listed, written
from verify.checks.proof import proves
from verify.checks.reach import unmet
from verify.checks.space import Space
from verify.engine.workers import Jobs
from verify.numbers import shown
from verify.results import ClaimResult, Evidence, Series, Verdict, weakest, worst

FINITE_DRAWS = 24
ASYMPTOTIC_DRAWS = 3
THOROUGH_FACTOR = 10


@dataclass(frozen=True)
class Options:
    alpha: float
    """The chance that this claim, if it is true, is called violated."""
    effort: Effort = field(default_factory=Effort)
    pins: Mapping[str, Any] = field(default_factory=dict)
    controls: bool = False
    jobs: Jobs = None
    runner: Runner | None = None


def check_claim(claim: Claim, options: Options) -> ClaimResult:
    """The verdict on `claim`, with that on its control if it is wanted or the claim an erratum."""
    memory: dict[Any, Any] = {}
    trial = _Trial(claim, options, memory)
    refuse_idle_symbols(claim, trial.bench)
    result = trial.result()
    wanted = options.controls or claim.erratum
    if claim.twin is None or not wanted or result.verdict == Verdict.OUT_OF_REACH:
        return result
    # Pins could keep the control from the settings where it fails.
    twin = _Trial(claim.twin, dataclasses.replace(options, pins={}), memory)
    # A control need only be caught, but an erratum shows its counterexample.
    control = twin.result(shrink=bool(claim.erratum))
    result = dataclasses.replace(result, control=control)
    return as_erratum(result) if claim.erratum else result


def as_erratum(result: ClaimResult) -> ClaimResult:
    """The verdict on a misprint, from that on its correction with the printed form as control."""
    if (control := result.control) is None or not result.verdict.passes:
        return result
    if result.control_missed:
        summary = "The correction passes, but no counterexample to the printed form was found."
        return dataclasses.replace(result, verdict=Verdict.INCONCLUSIVE, summary=summary)
    summary = f"False as printed. {control.summary} The correction passes. {result.summary}"
    return dataclasses.replace(
        result, verdict=Verdict.ERRATUM, summary=summary, counterexample=control.counterexample
    )


class _Trial:
    def __init__(self, claim: Claim, options: Options, memory: dict[Any, Any]) -> None:
        self.claim, self.options, effort = claim, options, options.effort
        self.space = Space(claim, effort, options.pins)
        # Thorough effort goes ten times further: in size where the claim can, else in runs.
        extends = any(map(_reaches_far, (*claim.domains, *claim.sweeps)))
        more = THOROUGH_FACTOR if effort.thorough and not extends else 1
        mentioned = frozenset(names_in(claim.formulas))
        self.bench = Bench(
            claim.subjects, effort.seed, options.jobs, more, options.runner, memory, mentioned
        )
        self.draws = claim.draws or (ASYMPTOTIC_DRAWS if claim.sweeps else FINITE_DRAWS)
        self.draws *= min(more, 3) if claim.sweeps else more
        self.draws = max(self.draws, self.space.pinned_draws)
        self.tried: dict[str, tuple[Point, list[Finding]]] = {}

    def result(self, shrink: bool = True) -> ClaimResult:
        claim = self.claim
        seed = derived_seed(self.options.effort.seed, claim.id)
        choices = [len(d.options) for d in claim.domains if isinstance(d, Choice)]
        widest = 0 if claim.draws else max(choices, default=0)
        failure = smallest_failure(self.space.draw, self._fails, self.draws, seed, widest, shrink)
        if not self.tried:
            verdict, summary = unmet(claim, self.space.sizes)
            return self._described([Finding(verdict, Evidence.EXACT, summary)], verdict, summary)
        findings = [finding for _, found in self.tried.values() for finding in found]
        if failure is not None:
            return self._confirmed(failure, findings)
        verdict = worst(finding.verdict for finding in findings)
        if verdict == Verdict.INCONCLUSIVE:
            summary = next(finding.summary for finding in findings if finding.verdict == verdict)
            return self._described(findings, verdict, summary)
        result = self._described(findings, verdict, _passing_summary(findings))
        finite = [s.condition for s in claim.statements if isinstance(s, Inequality)]
        plain = not claim.subjects and not claim.is_asymptotic
        if plain and all(proves(condition, claim.given) for condition in finite):
            summary = f"Proved by sympy for all values. {result.summary}"
            return dataclasses.replace(result, evidence=Evidence.PROOF, summary=summary)
        return result

    def _fails(self, drawn: Point) -> bool:
        if (key := listed(drawn)) not in self.tried:
            share = self.options.alpha / (2 * self.draws if drawn else 1)
            self.tried[key] = drawn, self._judge(drawn, self.bench, share)
        return any(finding.verdict == Verdict.VIOLATED for finding in self.tried[key][1])

    def _judge(self, drawn: Point, bench: Bench, alpha: float) -> list[Finding]:
        paths = self.space.paths(drawn)
        points = [point for path in paths for point in path.points] or [drawn]
        if not all(_is_admissible(self.claim, p, bench, alpha / len(points)) for p in points):
            raise Inadmissible
        share = alpha / len(self.claim.statements)
        findings = []
        for statement in self.claim.statements:
            findings += self._judge_statement(statement, points, paths, bench, share)
            if findings[-1].verdict == Verdict.VIOLATED:
                break
        return [_with_labelled_fits(finding, drawn) for finding in findings]

    def _judge_statement(
        self,
        statement: Statement,
        points: Sequence[Point],
        paths: Sequence[Path],
        bench: Bench,
        alpha: float,
    ) -> list[Finding]:
        match statement:
            case Order():
                return [order.judge(statement, paths, bench, alpha, self.claim.fit)]
            case Limit():
                return [limit.judge(statement, paths, bench, alpha)]
            case Exponential():
                return [exponential.judge(statement, paths, bench, alpha)]
        findings = []
        for point in points:
            for look in order.LOOKS:
                share = alpha / len(points) / len(order.LOOKS)
                finding = inequality.judge(statement, point, bench.larger(look), share)
                if not finding.wants_more_runs:
                    break
            findings.append(finding)
            if finding.verdict == Verdict.VIOLATED:
                break
        return findings

    def _confirmed(self, smallest: Point, findings: list[Finding]) -> ClaimResult:
        """Shrinking tries many settings, so a sampled failure counts only if fresh runs repeat it.

        The smallest failure is often the faintest, so the first one found gets a second try.
        """
        first = next(drawn for drawn, _ in list(self.tried.values()) if self._fails(drawn))
        for attempt, drawn in enumerate([smallest, first]):
            found = self.tried[listed(drawn)][1]
            if found[-1].evidence == Evidence.SAMPLED:
                bench = self.bench.fresh(attempt).larger(2)
                try:
                    found = self._judge(drawn, bench, self.options.alpha / 2)
                except Inadmissible:  # the fresh runs do not confirm a precondition on a term
                    continue
            if found[-1].verdict == Verdict.VIOLATED:
                shown_findings = found if self.claim.sweeps else findings
                result = self._described(shown_findings, Verdict.VIOLATED, found[-1].summary)
                return dataclasses.replace(
                    result,
                    evidence=found[-1].evidence,
                    assumptions=list(found[-1].assumptions),
                    counterexample=written(found[-1].where or drawn),
                )
        summary = (
            f"One sample disagreed. {self.tried[listed(smallest)][1][-1].summary} "
            "Fresh runs did not repeat that. Thorough effort would settle it."
        )
        return self._described(findings, Verdict.INCONCLUSIVE, summary)

    def _described(self, findings: list[Finding], verdict: Verdict, summary: str) -> ClaimResult:
        claim = self.claim
        return ClaimResult(
            claim.id,
            verdict,
            weakest(finding.evidence for finding in findings),
            claim.text,
            summary,
            latex=claim.latex,
            source=claim.source,
            about=[str(subject) for subject in claim.subjects],
            given=[text(condition) for condition in claim.given],
            note=claim.note,
            erratum=claim.erratum,
            conjecture=claim.conjecture,
            untested=claim.untested,
            assumptions=list(dict.fromkeys(a for finding in findings for a in finding.assumptions)),
            series=_merged([series for finding in findings for series in finding.series]),
            fits=[fit for finding in findings for fit in finding.fits],
            settings=[written(f.where) for f in findings if f.where and not f.series],
        )


def _is_admissible(claim: Claim, point: Point, bench: Bench, alpha: float) -> bool:
    """Some preconditions speak of numbers that only the instance knows, or of terms."""
    known = bench.facts(point)
    return all(
        inequality.judge(Inequality(given), point, bench, alpha).verdict == Verdict.HOLDS
        if given.has(Term)
        else is_true(given, known)
        for given in claim.given
    )


def _with_labelled_fits(finding: Finding, drawn: Point) -> Finding:
    fits = [dataclasses.replace(fit, where=fit.where or listed(drawn)) for fit in finding.fits]
    return dataclasses.replace(finding, fits=fits)


def _reaches_far(part: Any) -> bool:
    if part.thorough is None:
        return False
    stretch = number(part.thorough) / number(part.last)
    return bool(stretch.is_number and max(stretch, 1 / stretch) >= THOROUGH_FACTOR)


def _merged(series: Sequence[Series]) -> list[Series]:
    """Series with the same labels as one, in the order of x."""
    groups: dict[tuple[str, ...], Series] = {}
    for one in series:
        key = one.title, one.x_label, one.measured_label, one.bound_label, one.relation
        groups.setdefault(key, dataclasses.replace(one, rows=[])).rows.extend(one.rows)
    for group in groups.values():
        group.rows.sort(key=lambda row: mpmath.mpf(row.x))
    return list(groups.values())


def _passing_summary(findings: Sequence[Finding]) -> str:
    finite = [finding for finding in findings if finding.where or not finding.series]
    parts = [finding.summary for finding in findings if finding not in finite]
    if len(parts) > 2:
        parts = [parts[0], f"The same goes for {len(parts) - 1} more."]
    if finite:
        count = len({listed(finding.where) for finding in finite})
        parts.append(f"Met at {f'all {count} settings' if count > 1 else 'the setting'} tried.")
        rows = [row for finding in finite for series in finding.series for row in series.rows]
        sides = [(mpmath.mpf(row.measured), mpmath.mpf(row.bound)) for row in rows]
        ratios = [value / bound for value, bound in sides if 0 < bound < mpmath.inf]
        if ratios and len(_merged([s for finding in finite for s in finding.series])) == 1:
            low, high = shown(min(ratios), 3), shown(max(ratios), 3)
            span = low if low == high else f"{low} to {high}"
            parts.append(f"The value is {span} times the bound.")
    return " ".join(parts)
