"""`patterns` entries to Patterns."""

from typing import Any

from jevc.program.model import PATTERN_LISTS, Pattern
from jevc.program.stored import FIELD_OPS
from jevc.runtime.patterns import problems
from jevc.spec.checks import BROKEN_PATTERN
from jevc.spec.findings import Findings
from jevc.spec.shape import PatternShape


def written_pattern(id: str, entry: PatternShape, findings: Findings) -> Pattern:
    written = entry.model_dump(by_alias=True, exclude_unset=True)
    lists: dict[str, Any] = {key: tuple(written.get(key, ())) for key in PATTERN_LISTS}
    comparisons = tuple((op, written[op]) for op in FIELD_OPS if op in written)
    pattern = Pattern(id, **lists, regex=entry.regex, field=entry.field, comparisons=comparisons)
    for key, message, help in problems(pattern):
        findings.add(BROKEN_PATTERN, ("patterns", id, key), f"`{id}`: {message}", help)
    return pattern
