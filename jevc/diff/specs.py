"""What changed in meaning between two states of a project, spec by spec."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Literal

from jevc.analysis.compare import Comparison, Difference, Relation, compare
from jevc.analysis.fingerprint import content, evidence_of
from jevc.cases.rows import all_cases
from jevc.diff.flipped_cases import Flip, Side, flipped_cases
from jevc.diff.lost_enforcement import emit_changes
from jevc.diff.weaker_gate import weaker_cases, weaker_settings
from jevc.files.naming import spec_name
from jevc.files.source import Source
from jevc.findings.model import Finding, InvalidInput, has_errors
from jevc.findings.wording import counted, listed
from jevc.program.model import Program
from jevc.prose.statements import Statement
from jevc.sources.discovery import find_specs
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec

Outcome = Relation | Literal["added", "removed", "invalid"]

Compare = Callable[[Program, Program], Comparison]

_Loaded = Spec | InvalidInput
_WITH_LOSS: dict[Relation, Relation] = {"equivalent": "looser", "stricter": "mixed"}


@dataclass(frozen=True)
class Sentence:
    change: Literal["removed", "added", "kept"]
    statement: Statement  # of the old prompt if it was removed


@dataclass(frozen=True)
class SpecDiff:
    path: str
    outcome: Outcome
    moved_from: str | None = None
    notes: Sequence[str] = ()
    differences: Sequence[Difference] = ()
    flips: Sequence[Flip] = ()
    sentences: Sequence[Sentence] = ()
    findings: Sequence[Finding] = ()  # why the present spec does not load

    @property
    def may_be_looser(self) -> bool:
        return self.outcome not in ("equivalent", "stricter", "added")


def diff_project(
    old: Source, new: Source, scopes: Sequence[str], compare: Compare = compare
) -> list[SpecDiff]:
    diff = partial(_diff, compare, old, new)
    chosen = {*find_specs(old, scopes), *find_specs(new, scopes)}
    # A spec is followed out of the scopes and into them, or moving it would hide a change.
    before, after = (set(find_specs(source, ["", *scopes])) for source in (old, new))
    gone = {path: _load(old, path) for path in sorted(before - after)}
    come = {path: _load(new, path) for path in sorted(after - before)}
    moves = _moves(gone, come)
    diffs = [
        diff(path, path, _load(old, path), _load(new, path)) for path in before & after & chosen
    ]
    for path, spec in come.items():
        origin = moves.get(path)
        if path in chosen or origin in chosen:
            diffs.append(diff(origin, path, gone[origin] if origin else None, spec))
    for path in (gone.keys() & chosen) - {*moves.values()}:
        diffs.append(SpecDiff(path, "removed", sentences=_all_cited(gone[path], "removed")))
    return sorted(diffs, key=attrgetter("path"))


def _load(source: Source, path: str) -> _Loaded:
    try:
        return load_spec(source, path)
    except InvalidInput as error:
        return error


def _moves(gone: Mapping[str, _Loaded], come: Mapping[str, _Loaded]) -> dict[str, str]:
    """The old path of each new one: the specs that share the most evidence, or their name."""

    def contents(specs: Mapping[str, _Loaded]) -> Iterator[tuple[str, set[str]]]:
        for path, spec in specs.items():
            evidence = evidence_of(spec.program) if isinstance(spec, Spec) else {}
            yield path, set(map(content, evidence.values()))

    likeness = {}
    before = list(contents(gone))
    for path, says in contents(come):
        for origin, said in before:
            shared = len(says & said) / len(says | said) if says or said else 0
            is_namesake = spec_name(path) == spec_name(origin)
            if shared or is_namesake:
                likeness[path, origin] = shared, is_namesake
    moves: dict[str, str] = {}
    for path, origin in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if path not in moves and origin not in moves.values():
            moves[path] = origin
    return moves


def _all_cited(spec: _Loaded, change: Literal["removed", "added"]) -> list[Sentence]:
    if isinstance(spec, InvalidInput):
        return []
    return [Sentence(change, statement) for statement in _cited(spec).values()]


def _diff(
    compare: Compare,
    old: Source,
    new: Source,
    origin: str | None,
    path: str,
    before: _Loaded | None,
    after: _Loaded,
) -> SpecDiff:
    moved_from = None if origin == path else origin
    if isinstance(after, InvalidInput):
        return SpecDiff(path, "invalid", moved_from, findings=after.findings)
    if isinstance(before, InvalidInput):
        return SpecDiff(path, "not-comparable", moved_from, [_why_old_spec_fails(before)])
    if before is None:
        examples = compare(Program(after.program.name), after.program).differences
        return SpecDiff(path, "added", differences=examples, sentences=_all_cited(after, "added"))
    comparison = compare(before.program, after.program)
    cases = all_cases(old, before), all_cases(new, after)
    changes = list(emit_changes(before, after))
    notes = [*comparison.notes, *(change.note for change in changes)]
    flips: list[Flip] = []
    if comparison.relation != "equivalent":
        flips, left_out = flipped_cases(Side(old, before, cases[0]), Side(new, after, cases[1]))
        notes += _not_replayed(left_out)
    if has_errors(after.resolution.findings):
        notes.append("The spec no longer agrees with its prompts; `jevc check` shows where.")
    notes += [*weaker_settings(before, after), *weaker_cases(*cases)]
    sentences = _sentences(before, after, comparison)
    outcome = comparison.relation
    if any(change.is_loss for change in changes):
        outcome = _WITH_LOSS.get(outcome, outcome)
    return SpecDiff(path, outcome, moved_from, notes, comparison.differences, flips, sentences)


def _not_replayed(ids: Sequence[str]) -> Iterator[str]:
    if ids:
        yield (
            f"{counted(len(ids), 'case')} could not be replayed on both sides, for want "
            f"of a recorded answer or a valid state: {listed(ids, most=5)}."
        )


def _why_old_spec_fails(error: InvalidInput) -> str:
    first = next(finding for finding in error.findings if finding.severity == "error")
    return f"The old spec does not load: {first.location}: {first.message.splitlines()[0]}"


def _sentences(before: Spec, after: Spec, comparison: Comparison) -> list[Sentence]:
    """The enforced statements that went or came, and the others that a changed rule cites."""
    old, new = _cited(before), _cited(after)
    behind = set[str]()
    if comparison.relation != "equivalent":
        behind = {*_cited(before, comparison.old_rules), *_cited(after, comparison.new_rules)}
    sentences = [Sentence("removed", old[text]) for text in old if text not in new]
    sentences += [Sentence("added", new[text]) for text in new if text not in old]
    kept = behind.intersection(old)
    return sentences + [Sentence("kept", new[text]) for text in new if text in kept]


def _cited(spec: Spec, rules: Sequence[str] | None = None) -> dict[str, Statement]:
    """By their words, the statements that the spec cites, or that these of its rules do."""
    cited = spec.resolution.cited
    citing = {quote.entry for quote in cited}
    entries = citing if rules is None else set(rules)
    for id in entries - citing:
        entries.update(spec.program.rules[id].evidence)
    statements = [statement for quote, statement in cited.items() if quote.entry in entries]
    statements.sort(key=lambda statement: statement.location)
    return {words(statement): statement for statement in statements}


def words(statement: Statement) -> str:
    return " ".join((*statement.leads, statement.text))
