"""What a spec makes of each statement of a prompt, and of each field of a schema."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from jevc.explain.layout import View
from jevc.prose.quotes import Quote
from jevc.prose.residual import covers
from jevc.prose.review import unreviewed
from jevc.prose.statements import Statement, clipped
from jevc.spec.model import Spec

_TEXT_WIDTH = 80


class _Fate(NamedTuple):
    line: int
    name: str
    text: str
    detail: str = ""


def inputs(spec: Spec) -> list[str]:
    """The prompts and the schema files that have something to explain."""
    paths = list(spec.prose.paths)
    if spec.mapped:
        paths += [location.file for location in spec.mapped.locations.values()]
        paths += [field.location.file for field in spec.mapped.left]
    return list(dict.fromkeys(paths))


def explain_file(view: View, path: str) -> str:
    spec = view.spec
    found = [*_of_statements(spec, spec.prose.original(path)), *_of_fields(spec, path)]
    found.sort(key=lambda fate: fate.line)
    counts = Counter(fate.name for fate in found)
    tally = ", ".join(f"{count} {name}" for name, count in sorted(counts.items())) or "empty"
    lines = [f"{view.path(path)}, as {view.path(spec.path)} reads it: {tally}"]
    digits = len(str(found[-1].line)) if found else 0
    width = max(map(len, counts), default=0)
    for fate in found:
        start = f"  {fate.line:{digits}}  {fate.name:{width}}  "
        lines.append(start + clipped(fate.text, _TEXT_WIDTH))
        if fate.detail:
            lines.append(f"{' ' * len(start)}-> {' '.join(fate.detail.split())}")
    return "\n".join(lines)


def _of_statements(spec: Spec, path: str) -> Iterator[_Fate]:
    quotes: dict[str, dict[Quote, Statement]] = {}
    for quote, statement in spec.resolution.cited.items():
        quotes.setdefault(statement.id, {})[quote] = statement
    owed = unreviewed(spec.prose, spec.lock, spec.resolution, spec.review)
    waiting = {statement.id for statement in owed}
    verdicts = _verdicts(spec)
    for statement in spec.prose.statements:
        if statement.location.file != path:
            continue
        id = statement.id
        if id in spec.resolution.changed:
            name, detail = "changed", "it differs from what was reviewed; run `jevc lift`"
        elif id in quotes:
            name, detail = "enforced", _enforcers(statement, list(quotes[id]), verdicts)
            if id in waiting:
                detail += "; not locked: run `jevc lift`"
        elif id in waiting:
            name, detail = "unreviewed", f"run `jevc lift`, or `jevc lift --accept {id}`"
        elif spec.lock.status(id) == "dropped":
            name, detail = "dropped", spec.lock.by_id[id].reason or ""
        elif spec.lock.status(id) == "replaced":
            name, detail = "replaced", ""
        else:
            name, detail = "prose", ""
        yield _Fate(statement.location.line, name, statement.text, detail)


def _enforcers(
    statement: Statement, quotes: list[Quote], verdicts: dict[str, dict[str, None]]
) -> str:
    entries = []
    for id in dict.fromkeys(quote.entry for quote in quotes):
        entries.append(f"{id} ({', '.join(verdicts.get(id, ['in no rule']))})")
    text = ", ".join(entries)
    return text if covers(quotes, statement) else f"{text}; quoted in part"


def _verdicts(spec: Spec) -> dict[str, dict[str, None]]:
    """By id: the verdicts of the rules that it is, or that name it."""
    verdicts: dict[str, dict[str, None]] = {}
    for rule in spec.program.rules.values():
        for id in (rule.id, *rule.evidence):
            verdicts.setdefault(id, {})[rule.then] = None
    return verdicts


def _of_fields(spec: Spec, path: str) -> Iterator[_Fate]:
    if spec.mapped is None:
        return
    for id, location in spec.mapped.locations.items():
        if location.file == path:
            yield _Fate(location.line, spec.program.decisions[id].kind, id)
    for left in spec.mapped.left:
        if left.location.file == path:
            yield _Fate(left.location.line, left.fate, left.id, left.reason)
