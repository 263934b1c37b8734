"""How often `check` is right, open or wrong on claims of known truth, at default settings.

    python -m benchmarks.verdicts [seen] [unseen] [recorded] [shifted] [--seed SEED] [--keep FOLDER]

`seen` and `unseen` are the two parts of `known_truth`. `recorded` judges its orders with
`check --data`, on the runs of `real_classes`. `shifted` checks the proven claims of the catalogue
on other sizes and at pinned parameters. The exit status is 1 if a target is missed.
"""

import argparse
import dataclasses
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import bounds
import verify
from benchmarks import real_classes
from benchmarks.known_truth import SUBJECTS, Case, cases
from benchmarks.measuring import print_table
from bounds import Claim, Sweep, UsageError
from verify.engine.workers import spread
from verify.results import ClaimResult, Verdict

MOST_FALSE_PASSES, LEAST_DECIDED, MOST_SECONDS = 0.02, 0.8, 30
PINS = {"rho": ["0.1", "0.01"], "mu": ["50"], "lam": ["50"], "k": ["5"], "c": ["4"]}


class Judged(NamedTuple):
    name: str
    group: str
    true: bool
    verdict: Verdict
    seconds: float = 0.0

    @property
    def outcome(self) -> str:
        if not (self.verdict.passes or self.verdict == Verdict.VIOLATED):
            return "open"
        if self.verdict.passes == self.true:
            return "right"
        return "convicted" if self.true else "passed"


def _timed(claim: Claim, seed: int, **pins: Any) -> tuple[ClaimResult, float]:
    start = time.process_time()
    (result,) = verify.check(claim, seed=seed, jobs=1, **pins)
    return result, time.process_time() - start


def _known(seed: int, place: int) -> Judged:
    case = cases()[place]
    result, seconds = _timed(case.claim, seed)
    name = f"{case.claim.id}: {case.claim.text}, {case.subject.parameters}"
    return Judged(name, case.kind, case.true, result.verdict, seconds)


def known(unseen: bool, seed: int) -> list[Judged]:
    places = [place for place, case in enumerate(cases()) if case.unseen == unseen]
    return spread(partial(_known, seed), places, None, processes=True)


def _recorded(seed: int, folder: Path | None, place: int) -> list[Judged]:
    subject, found = SUBJECTS[place], []
    own: list[Case] = [case for case in cases() if case.subject == subject]
    part = "unseen" if subject.unseen else "seen"
    for sizes, count, table in real_classes.data_sets(real_classes.runs_of(subject, seed, folder)):
        for columns, data in (("with", table), ("without", table[["n", "evaluations"]])):
            for case in own:
                (result,) = verify.check(data=data, bound=case.claim.statement)
                name = f"{case.claim.id}: {case.claim.text}, {subject.parameters}, {sizes}, {count}"
                group = f"{part}, {columns} the parameters' columns"
                found.append(Judged(f"{name}, {columns}", group, case.true, result.verdict))
    return found


def recorded(seed: int, folder: Path | None, places: Sequence[int]) -> list[Judged]:
    parts = spread(partial(_recorded, seed, folder), places, None, processes=True)
    return [judged for part in parts for judged in part]


def _variations(claim: Claim) -> Iterator[dict[str, Any]]:
    """Five sizes from a quarter of the first declared one, and each parameter that it has."""
    sweeps = [one for one in claim.sweeps if one.symbol.name == "n" and not one.listed]
    if sweeps and claim.is_asymptotic:
        first = max(sweeps[0].first // 4, 6, sweeps[0].multiple)
        shifted = Sweep(sweeps[0].symbol, first, 4 * first, points=5, multiple=sweeps[0].multiple)
        yield {"n": [int(size) for size in shifted.values(bounds.domains.Effort())]}
    for name in PINS.keys() & claim.parameters:
        yield from ({name: value} for value in PINS[name])


def _shifted(seed: int, task: tuple[str, dict[str, Any]]) -> Judged | None:
    claim, pins = bounds.catalog.get(task[0]), task[1]
    try:
        result, seconds = _timed(dataclasses.replace(claim, control=None, erratum=""), seed, **pins)
    except UsageError:  # the preconditions, or the subject, do not allow it
        return None
    group = "smaller sizes" if "n" in pins else "pinned parameters"
    return Judged(f"{claim.id} {pins}", group, True, result.verdict, seconds)


def shifted(seed: int) -> list[Judged]:
    proven = (claim for claim in bounds.claims() if claim.subjects and not claim.conjecture)
    tasks = [(claim.id, pins) for claim in proven for pins in _variations(claim)]
    found = spread(partial(_shifted, seed), tasks, None, processes=True)
    return [judged for judged in found if judged]


def report(title: str, found: Sequence[Judged], least_decided: float = 0) -> bool:
    """Print the table and each wrong verdict, and return whether the targets are met."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for judged in sorted(found, key=lambda judged: judged.group):
        tallies[judged.group][judged.outcome] += 1
    total = tallies["all"] = Counter(judged.outcome for judged in found)
    outcomes = "right", "open", "convicted", "passed"
    header = ["Claims", "Right", "Inconclusive", "True, but violated", "False, but passed"]
    print_table(title, header, ([g, *(t[o] for o in outcomes)] for g, t in tallies.items()))
    false = sum(not judged.true for judged in found)
    print(f"\n{len(found) - false} true and {false} false.")
    slowest = max(found, key=lambda judged: judged.seconds)
    if slowest.seconds:
        median = statistics.median(judged.seconds for judged in found)
        print(f"On one core: median {median:.1f} s, most {slowest.seconds:.0f} s ({slowest.name}).")
    for judged in found:
        if judged.outcome in ("convicted", "passed"):
            print(f"{judged.verdict}: {judged.name}")
    return (
        not total["convicted"]
        and total["passed"] <= MOST_FALSE_PASSES * false
        and total["open"] <= (1 - least_decided) * len(found)
        and slowest.seconds <= MOST_SECONDS
    )


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["seen", "unseen", "recorded", "shifted"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path)
    options, met = parser.parse_args(), True
    for part in options.parts:
        if part == "recorded":
            found = recorded(options.seed, options.keep, range(len(SUBJECTS)))
            met &= report("Orders on recorded runs", found)
        elif part == "shifted":
            met &= report("The catalogue, off its own ranges", shifted(options.seed))
        else:
            found = known({"seen": False, "unseen": True}[part], options.seed)
            met &= report(f"Claims of known truth: the {part} part", found, LEAST_DECIDED)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
