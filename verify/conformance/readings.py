"""The ways to read a definition that its pseudocode leaves open, each with its own evidence.

An implementation is at fault only if every reading is refuted. One of them is true for a correct
implementation, so that happens with a chance of at most alpha, however many there are.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from verify.conformance.climbing import Contradiction
from verify.conformance.definitions import Changes, Pivot, Repeats, changed
from verify.conformance.exact import start_bets, step_bets
from verify.conformance.forecast import forecast
from verify.conformance.ledger import Ledger
from verify.conformance.steps import steps_of
from verify.conformance.trials import Batch, Trial
from verify.conformance.two_sided import comparison_bets

KEPT_BITS = 2 * 10**7
"""Memory stays bounded: queries past this many bits are judged and dropped."""
_PLAIN_FAULT = 100.0


@dataclass
class Reading:
    changes: Changes
    ledger: Ledger

    @property
    def reevaluates(self) -> bool:
        return self.changes.get("repeats", Repeats.NEVER) is not Repeats.NEVER

    def hear(self, batch: Batch) -> None:
        trial = batch.trial
        bets = [start_bets(batch.streams)]
        try:
            if trial.definition:
                definition = changed(trial.definition, self.changes, trial.n)
                seen = forecast(steps_of(batch.streams, definition), definition)
                bets += step_bets(seen, definition)
            else:
                bets += comparison_bets(batch, self.reevaluates)
        except Contradiction as contradiction:
            self.ledger.contradict(contradiction.at(trial.scopes[1]))
        self.ledger.enter(bets, trial.scopes)

    def survives(self, batches: Iterable[Batch]) -> bool:
        for batch in batches:
            if not self.ledger.is_refuted:
                self.hear(batch)
        return not self.ledger.is_refuted


def freedoms(example: Trial, reevaluate: bool) -> list[Changes]:
    """The plainest come first."""
    definition = example.definition
    repeats = [Repeats.NEVER, Repeats.BEFORE_OFFSPRING, Repeats.AFTER_OFFSPRING]
    repeats += [Repeats.FROM_THE_START, Repeats.ON_ACCEPTANCE]
    options: dict[str, Sequence[object]] = {
        "repeats": repeats[: 1 if not reevaluate else 5 if definition else 2]
    }
    if definition and definition.depth is not None:
        options["evaluates_result"] = False, True
        if not definition.is_variable_depth:
            asked = {"best": [Pivot.BEST], None: list(Pivot)}
            options["pivot"] = asked.get(example.given.get("pivot"), [Pivot.FIRST, Pivot.ANY])
            options["skips_way_back"] = False, True
    return [dict(zip(options, row, strict=True)) for row in itertools.product(*options.values())]


@dataclass
class Hearing:
    """Follows the first reading that is not refuted. The next catches up on the batches kept."""

    waiting: list[Changes]
    alpha: float
    readings: list[Reading] = field(default_factory=list)
    kept: list[Batch] = field(default_factory=list)
    bits: int = 0

    @property
    def is_lost(self) -> bool:
        return not self.waiting and self.readings[-1].ledger.is_refuted

    @property
    def is_clear(self) -> bool:
        """Whether the fault is so plain that more queries would not help to name it."""
        return self.is_lost and self.readings[0].ledger.strongest() > _PLAIN_FAULT

    def hear(self, batch: Batch) -> None:
        if self.bits <= KEPT_BITS:
            self.kept.append(batch)
        self.bits += batch.evaluations * batch.trial.n
        if self.is_lost and not self.is_clear:
            self.readings[0].hear(batch)
        alive = bool(self.readings) and self.readings[-1].survives([batch])
        while not alive and self.waiting:
            self.readings.append(Reading(self.waiting[0], Ledger(self.alpha)))
            self.waiting = self.waiting[1:]
            alive = self.readings[-1].survives(self.kept)
