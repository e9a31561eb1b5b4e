"""What was played, and what its audit found."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum


class Flaw(StrEnum):
    ERROR = "errors logged"
    STALE = "stale cards"
    STRAIN = "strain mismatches"
    POINTS = "points mismatches"
    LEAKED = "secrets shown"
    HUNG = "hung"
    REROLLED = "rolled again"
    UNPLAYED = "never played"
    LOST = "lost"
    DOUBLED = "doubled"


@dataclass
class Report:
    counts: Counter = field(default_factory=Counter)
    findings: list = field(default_factory=list)

    def require(self, holds, flaw, what):
        if not holds:
            self.findings.append((flaw, what))

    @property
    def verdict(self):
        found = Counter(flaw for flaw, _ in self.findings)
        return ", ".join(f"{found[flaw]} {flaw}" for flaw in Flaw)
