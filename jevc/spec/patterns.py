"""`patterns` entries to Patterns."""

from typing import Any

from jevc.findings.catalog.spec import BROKEN_PATTERN
from jevc.program.model import PATTERN_LISTS, Pattern
from jevc.program.stored import FIELD_OPS
from jevc.spec.collector import Collector
from jevc.spec.pattern_mistakes import mistakes
from jevc.spec.syntax import PatternShape


def written_pattern(id: str, entry: PatternShape, collector: Collector) -> Pattern:
    written = entry.model_dump(by_alias=True, exclude_unset=True)
    lists: dict[str, Any] = {key: tuple(written.get(key, ())) for key in PATTERN_LISTS}
    comparisons = tuple((op, written[op]) for op in FIELD_OPS if op in written)
    pattern = Pattern(id, **lists, regex=entry.regex, field=entry.field, comparisons=comparisons)
    for key, message, help in mistakes(pattern):
        collector.add(BROKEN_PATTERN, ("patterns", id, key), f"`{id}`: {message}", help)
    return pattern
