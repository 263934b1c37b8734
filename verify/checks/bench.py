"""Where evidence comes from: each subject of a claim, solved exactly if it can be, else sampled."""

import dataclasses
import hashlib
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import mpmath
import numpy as np
import sympy

from bounds.domains import Point, resolved
from bounds.errors import UsageError
from bounds.evaluation import evaluate, substitute
from bounds.printing import text
from bounds.subjects import EVALUATIONS, Model, Runtime, Subject
from bounds.symbols import names_in
from bounds.terms import Probability, Term
from verify.chains.chain import NoChain
from verify.chains.law import HittingTime, Law
from verify.chains.lumping import is_lumped, solved_chain
from verify.chains.sampler import expected_moves
from verify.checks.calculation import arguments_of, computed
from verify.checks.estimate import Estimate
from verify.checks.laws import Observations, from_chain, threshold
from verify.engine.setting import Pairing, Setting
from verify.engine.stepping import NO_LIMIT, Outcomes, SteppedRuns
from verify.engine.workers import Jobs
from verify.simulation import carry_out, plan_runs

FULL_CHAIN_N = 8
"""Up to this size, the chain of all points costs less than a sample."""
DEFAULT_BUDGET = 10**7
"""For runs that take every step, so that a false claim cannot run for ever."""

Runner = Callable[[SteppedRuns, range, Jobs], Outcomes]


@dataclass(frozen=True)
class Bench:
    """Measures the subjects of one claim. Copies of a bench share the runs already made."""

    subjects: tuple[Subject, ...]
    seed: int
    jobs: Jobs = None
    multiplier: int = 1
    """How many times its first sample each subject takes."""
    runner: Runner | None = None
    """Makes runs in the engine's place, to hold someone else's implementation against a claim."""
    memory: dict[Any, Any] = field(default_factory=dict)
    mentioned: frozenset[str] = frozenset()
    """The names in the claim's formulas."""

    def larger(self, factor: int) -> "Bench":
        return dataclasses.replace(self, multiplier=self.multiplier * factor)

    def fresh(self, purpose: Any) -> "Bench":
        """A bench whose runs are independent of this one's."""
        return dataclasses.replace(self, seed=derived_seed(self.seed, "fresh", purpose))

    def facts(self, point: Point) -> dict[str, Any]:
        """`point`, and the exact numbers that the subjects compute from it."""
        known = dict(point)
        for subject in self.subjects:
            if isinstance(subject, Runtime):
                found = self._setting(subject, known).landscape.facts
            else:
                found = self._computed(subject, point)
            for name, value in found.items():
                if isinstance(value, np.ndarray | Law) or name in point:
                    continue
                # A float keeps its type, which tells a comparison to allow for rounding.
                inexact = isinstance(value, float | mpmath.mpf)
                fact = sympy.Float(value, 30) if inexact else substitute(value, {})
                if known.setdefault(name, fact) != fact and name in self.mentioned:
                    raise UsageError(f"two subjects disagree on {name}: state a claim for each")
        return known

    def repeats_runs(self, points: Sequence[Point]) -> bool:
        """Whether a subject is the same at two of `points`, so that they would share a sample."""
        known = [self.facts(point) for point in points]
        for subject in self.subjects:
            identity: Any = self._setting if isinstance(subject, Runtime) else arguments_of
            pairs = itertools.pairwise(identity(subject, point) for point in known)
            if any(first == second for first, second in pairs):
                return True
        return False

    def pairing(self, *parts: Any) -> Pairing:
        """Of an algorithm, a problem and an observer."""
        key = "pairing", *(part if isinstance(part, str) else id(part) for part in parts)
        if key not in self.memory:
            self.memory[key] = Pairing.of(*parts)
        pairing: Pairing = self.memory[key]
        return pairing

    def estimates(
        self, formulas: Iterable[Any], point: Point, alpha: float, enough: Any = None
    ) -> dict[Term, Estimate]:
        """The terms of `formulas`, whose intervals all hold with a chance of 1 - alpha.

        `enough` is a time after which a run has shown all that the caller needs to know.
        """
        terms = sorted({term for formula in formulas for term in formula.atoms(Term)}, key=str)
        concrete = {term: substitute(term, point) for term in terms}
        found: dict[Term, Estimate] = {}
        for subject in self.subjects:
            names = set(map(str, subject.variables))
            own = {t: c for t, c in concrete.items() if names & names_in([t])}
            for term in own.keys() & found.keys():
                raise UsageError(f"{text(term)} needs one subject: give each its own `time`")
            if own:
                measure = self._of_runs if isinstance(subject, Runtime) else self._of_model
                values = measure(subject, list(own.values()), point, alpha / len(terms) / 2, enough)
                found.update(zip(own, values, strict=True))
        for term in terms:
            if term not in found:
                raise UsageError(f"nothing in the claim's `about` gives {text(term)}")
        return found

    def _of_runs(
        self, subject: Any, terms: list[Term], point: Point, alpha: float, enough: Any
    ) -> list[Estimate]:
        setting = self._setting(subject, point)
        quick = setting.walk is not None and (setting.n <= FULL_CHAIN_N or is_lumped(setting))
        wanted = quick if subject.exact is None else subject.exact
        if wanted and not subject.observer and not self.runner:
            try:
                key = "law", setting, subject.unit
                law = HittingTime(setting, offset=subject.unit == EVALUATIONS)
                return [self._exact(self.memory.setdefault(key, law), term) for term in terms]
            except NoChain:
                if subject.exact:
                    raise
        observations = self._observe(subject, setting, point, _needed_time(terms, enough))
        return [observations.estimate(term, alpha) for term in terms]

    def _exact(self, law: Law, term: Term) -> Estimate:
        key = "exact", id(law), term  # the law stays in memory, so its id stays its own
        if key not in self.memory:
            self.memory[key] = from_chain(law, term)
        estimate: Estimate = self.memory[key]
        return estimate

    def _observe(
        self, subject: Runtime, setting: Setting, point: Point, needed: Any
    ) -> Observations:
        plan = plan_runs(setting, self.seed, budget=1)
        if subject.budget is not None:
            limit = float(mpmath.floor(evaluate(subject.budget, point)))
        else:
            limit = DEFAULT_BUDGET if self.runner else _default_budget(plan)
        limit = min(limit, NO_LIMIT, math.inf if subject.readings else float(needed))
        in_evaluations = subject.unit == EVALUATIONS
        limits = (max(limit, 1), math.inf) if in_evaluations else (math.inf, max(limit, 0))
        plan = dataclasses.replace(plan, budget=limits[0], horizon=limits[1])
        outcomes = self._outcomes(plan, subject.runs * self.multiplier)

        spent = outcomes.evaluations if in_evaluations else outcomes.generations
        times = np.minimum(spent, min(limits))
        name, unsolved = subject.time.name, ~outcomes.solved | (spent > times)
        if subject.readings and subject.budget is None and unsolved.any():
            raise UsageError(f"a run of {setting} was cut off, so its reading needs a `budget`")
        # An unsolved run takes at least one more step, also where a float cannot count it.
        later = np.maximum(times + 1, np.nextafter(times, np.inf))
        floors = {name: np.where(unsolved, later, times)}
        ceilings = {name: np.where(unsolved, np.inf, times)}
        supports = {name: (0.0, math.inf)}
        for column, variable in enumerate(subject.readings):
            floors[variable.name] = ceilings[variable.name] = outcomes.readings[:, column] * 1.0
            supports[variable.name] = _support(subject, point)
        return Observations(floors, ceilings, supports)

    def _outcomes(self, plan: SteppedRuns, runs: int) -> Outcomes:
        """The first runs of `plan`. Some may have gone on past its limit."""
        # A limit only ends a run of the engine, so unwatched runs serve every limit in their unit.
        shared = not plan.setting.observer and not self.runner
        unlimited = dataclasses.replace(plan, budget=math.inf, horizon=math.inf)
        key = "runs", math.isinf(plan.budget), unlimited if shared else plan
        old, usable = self.memory.get(key), 0
        if old is not None:
            early = (old.evaluations < plan.budget) & (old.generations < plan.horizon)
            usable = int(np.argmax(np.r_[shared & early & ~old.solved, True]))
        if usable < runs:
            new = (self.runner or carry_out)(plan, range(usable, runs), self.jobs)
            if old is not None:
                columns = zip(old, new, strict=True)
                new = Outcomes(*(np.concatenate([a[:usable], b, a[runs:]]) for a, b in columns))
            self.memory[key] = new
        return Outcomes(*(column[:runs] for column in self.memory[key]))

    def _setting(self, subject: Runtime, point: Point) -> Setting:
        algorithm, problem = (
            resolved(part, point) for part in (subject.algorithm, subject.problem)
        )
        settings = {name: resolved(value, point) for name, value in subject.settings.items()}
        size = settings.pop("n", point.get("n"))
        pairing = self.pairing(algorithm, problem, subject.observer)
        named = {p.name: point[p.name] for p in pairing.parameters if p.name in point}
        setting = pairing.at(size, {**named, **settings})
        known: Setting = self.memory.setdefault(setting, setting)  # with its landscape built
        return known

    def _of_model(
        self, subject: Any, terms: list[Term], point: Point, alpha: float, enough: Any
    ) -> list[Estimate]:
        values = self._computed(subject, point)
        columns = {name: v * 1.0 for name, v in values.items() if isinstance(v, np.ndarray)}
        sample = Observations(columns, columns, dict.fromkeys(columns, _support(subject, point)))
        laws = [values.get(min(map(str, term.free_symbols), default="")) for term in terms]
        return [
            self._exact(law, term) if isinstance(law, Law) else sample.estimate(term, alpha)
            for law, term in zip(laws, terms, strict=True)
        ]

    def _computed(self, subject: Model, point: Point) -> dict[str, Any]:
        arguments = arguments_of(subject, point)
        seed = derived_seed(self.seed, repr(arguments))
        return computed(subject, arguments, seed, subject.runs * self.multiplier, self.memory)


def derived_seed(*parts: Any) -> int:
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest())


def _default_budget(plan: SteppedRuns) -> float:
    """The time that costs about as much as DEFAULT_BUDGET steps, since idle ones may be skipped."""
    if plan.stand_in:
        short = solved_chain(plan.setting)[1].mean <= DEFAULT_BUDGET
        cheap = short or expected_moves(plan.setting) <= DEFAULT_BUDGET
        return NO_LIMIT if cheap else DEFAULT_BUDGET
    if (kernel := plan.jumping_kernel()) is None or getattr(kernel, "skips_little", False):
        return DEFAULT_BUDGET
    # A biased walk can be held on a plateau for ever, where about one step in n is a move.
    walk = plan.setting.walk
    return DEFAULT_BUDGET * plan.setting.n if walk and walk.biased_rates else NO_LIMIT


def _needed_time(terms: list[Term], enough: Any) -> Any:
    """Events such as T <= t are decided at t."""
    splits = [threshold(term.args[0]) if isinstance(term, Probability) else None for term in terms]
    if all(splits):
        return min(max(split[0] for split in splits if split), 10**300)
    return math.inf if enough is None else min(enough, NO_LIMIT)


def _support(subject: Subject, point: Point) -> tuple[float, float]:
    low, high = (float(evaluate(end, point)) for end in subject.within)
    return low, high
