"""The work that one claim may take. It is counted, not timed, so verdicts repeat on any machine.

A unit is a random word or an evaluation in compiled code, which takes about ten nanoseconds.
"""

from dataclasses import dataclass

CLAIM_WORK = 1.2e9
OVERHEAD = 3e5
"""Of one measurement, in Python."""


@dataclass
class Budget:
    total: float = CLAIM_WORK
    parts: int = 1
    """How many paths or settings may ask for a share."""
    spent: float = 0.0

    def share(self) -> float:
        """For the next part. Most need little, so one may have half of what is left."""
        left = self.total - self.spent
        return max(left / min(self.parts, 2), self.total / 8 / self.parts)

    def spend(self, work: float) -> None:
        self.spent += work
        self.parts = max(self.parts - 1, 1)
