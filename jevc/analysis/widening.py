"""Patterns that only gained alternatives, such as one more banned folder."""

from itertools import chain

from jevc.analysis.compare import Comparison, compare
from jevc.program.model import Pattern, Program

# Each holds if any one of its values does.
_ALTERNATIVES = frozenset(
    {"tool", "cwd", "command", "flags", "args", "writes", "reads", "changes", "creates", "deletes"}
)


def compare_past_widenings(old: Program, new: Program) -> Comparison:
    """As `compare`, but a pattern that can only stop more than it did counts as unchanged."""
    patterns = dict(old.patterns)
    for id, pattern in old.patterns.items():
        if id in new.patterns and _is_wider(new.patterns[id], pattern) and _only_stops(old, id):
            patterns[id] = new.patterns[id]
    return compare(old._replace(patterns=patterns), new)


def _is_wider(new: Pattern, old: Pattern) -> bool:
    before, after = old.tests(), new.tests()
    if before.keys() != after.keys():
        return False
    if old.command != new.command and (old.args or old.except_args):
        return False  # the arguments are what follows the command, so they may be others now
    for key, value in before.items():
        if value == after[key]:
            continue
        if key not in _ALTERNATIVES or not _only_gained(value, after[key]):
            return False
    return True


def _only_gained(before: tuple[str, ...], after: tuple[str, ...]) -> bool:
    kept = tuple(value for value in after if value in before)
    gained = [value for value in after if value not in before]
    if all(value.startswith("!") for value in before):  # "all but these", until one is added
        return False
    return kept == before and not any(value.startswith("!") for value in gained)


def _only_stops(program: Program, id: str) -> bool:
    """Whether a match of this pattern never makes the verdict milder."""
    if program.unknown_always:
        return False
    for rule in program.rules.values():
        if id not in rule.evidence:
            continue
        if program.rank(rule.then) > program.rank(program.otherwise):
            return False
        for clauses, excusing in ((rule.when, False), (rule.unless, True)):
            if any(test.id == id and test.value is excusing for test in chain(*clauses)):
                return False
    return True
