"""What a backtest counts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

MOST_EXAMPLES = 5  # of each rule, for each of fired and unknown


@dataclass(frozen=True)
class Example:
    where: str  # a commit's id, or a transcript and a line in it
    title: str  # the commit's subject, or the call
    is_certain: bool
    path: str | None = None
    line: int | None = None
    text: str | None = None  # the offending line, or why the rule could not be settled


@dataclass
class RuleCount:
    fired: int = 0
    unknown: int = 0
    examples: list[Example] = field(default_factory=list)

    def add(self, example: Example) -> None:
        if example.is_certain:
            self.fired += 1
            seen = self.fired
        else:
            self.unknown += 1
            seen = self.unknown
        if seen <= MOST_EXAMPLES:
            self.examples.append(example)


@dataclass
class Backtest:
    """One program on some commits or calls. Each rule is in `rules` or in `not_judged`."""

    judged: int = 0
    stopped: int = 0  # those on which a rule that is not advisory fired, or was unknown
    rules: dict[str, RuleCount] = field(default_factory=dict)
    not_judged: dict[str, str] = field(default_factory=dict)  # with the reason

    def share(self, rule: str) -> float | None:
        """Of all that was judged, the part on which the rule fired. None if that is not known."""
        if rule not in self.rules or not self.judged:
            return None
        return self.rules[rule].fired / self.judged

    def add(self, examples: Mapping[str, Example], is_stopped: bool) -> None:
        """One commit or call, with an example for each rule that fired on it or was unknown."""
        self.judged += 1
        if is_stopped:
            self.stopped += 1
        for id, example in examples.items():
            self.rules[id].add(example)

    def leave_out(self, rule: str, reason: str) -> None:
        self.rules.pop(rule, None)
        self.not_judged.setdefault(rule, reason)


@dataclass
class Reading:
    """How much of the transcripts could be read."""

    place: str  # where they were looked for
    files: int = 0
    understood: int = 0  # rows
    skipped: int = 0
