"""What changed in meaning between two states of a project, spec by spec."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from jevc.analysis.compare import Comparison, Difference, Relation, compare
from jevc.analysis.fingerprint import content, evidence_of
from jevc.diff.flipped_cases import Flip, flipped_cases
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


def diff_project(old: Source, new: Source, scopes: Sequence[str]) -> list[SpecDiff]:
    chosen = {*find_specs(old, scopes), *find_specs(new, scopes)}
    # A spec is followed out of the scopes and into them, or moving it would hide a change.
    before, after = (set(find_specs(source, ["", *scopes])) for source in (old, new))
    gone = {path: _load(old, path) for path in sorted(before - after)}
    come = {path: _load(new, path) for path in sorted(after - before)}
    moves = _moves(gone, come)
    diffs = [
        _diff(old, new, path, path, _load(old, path), _load(new, path))
        for path in before & after & chosen
    ]
    for path, spec in come.items():
        origin = moves.get(path)
        if path in chosen or origin in chosen:
            diffs.append(_diff(old, new, origin, path, gone[origin] if origin else None, spec))
    diffs += [_removed(path, gone[path]) for path in (gone.keys() & chosen) - {*moves.values()}]
    return sorted(diffs, key=lambda diff: diff.path)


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


def _removed(path: str, spec: _Loaded) -> SpecDiff:
    statements = _cited(spec).values() if isinstance(spec, Spec) else ()
    return SpecDiff(path, "removed", sentences=[Sentence("removed", each) for each in statements])


def _diff(
    old: Source, new: Source, origin: str | None, path: str, before: _Loaded | None, after: _Loaded
) -> SpecDiff:
    moved_from = None if origin == path else origin
    if isinstance(after, InvalidInput):
        return SpecDiff(path, "invalid", moved_from, findings=after.findings)
    if isinstance(before, InvalidInput):
        first = next(each for each in before.findings if each.severity == "error")
        note = f"The old spec does not load: {first.location}: {first.message.splitlines()[0]}"
        return SpecDiff(path, "not-comparable", moved_from, [note])
    if before is None:
        examples = compare(Program(after.program.name), after.program).differences
        sentences = [Sentence("added", each) for each in _cited(after).values()]
        return SpecDiff(path, "added", differences=examples, sentences=sentences)
    comparison = compare(before.program, after.program)
    notes = [*comparison.notes, *_enforcement_notes(before, after)]
    flips: list[Flip] = []
    if comparison.relation != "equivalent":
        flips, left_out = flipped_cases((old, before), (new, after))
        if left_out:
            notes.append(
                f"{counted(len(left_out), 'case')} could not be replayed on both sides, for want "
                f"of a recorded answer or a valid state: {listed(left_out, most=5)}."
            )
    if has_errors(after.resolution.findings):
        notes.append("The spec no longer agrees with its prompts; `jevc check` shows where.")
    sentences = _sentences(before, after, comparison)
    outcome = comparison.relation
    if _loses_enforcement(before, after):
        outcome = _WITH_LOSS.get(outcome, outcome)
    return SpecDiff(path, outcome, moved_from, notes, comparison.differences, flips, sentences)


def _loses_enforcement(before: Spec, after: Spec) -> bool:
    """Whether a rule that is still there is no longer carried, or no longer installed, anywhere."""

    def carried(spec: Spec, installed: bool) -> set[str]:
        requests = (it for it in spec.emit if it.target != "json" and (it.to or not installed))
        return {id for request in requests for id in request.only or spec.program.rules}

    new = after.program.rules.keys() - before.program.rules.keys()
    for installed in (False, True):
        was, now = carried(before, installed), carried(after, installed)
        # A rule that was carried may be among the new ones, under another name.
        left_out = after.program.rules.keys() - now
        if left_out & was or (left_out & new and was - after.program.rules.keys()):
            return True
    return False


def _enforcement_notes(before: Spec, after: Spec) -> Iterator[str]:
    """`emit` changes no verdict, but it says where verdicts take effect."""
    for was in before.emit:
        same = [now for now in after.emit if now.target == was.target]
        if not same:
            yield f"It no longer emits `{was.target}`."
        elif was.to and all(now.to != was.to for now in same):
            yield f"It no longer writes `{was.target}` to `{was.to}`."
        elif all(now.only for now in same):
            carried = {id for now in same for id in now.only or ()}
            ids = was.only or before.program.rules
            if lost := [id for id in ids if id in after.program.rules and id not in carried]:
                yield f"`{was.target}` no longer carries {listed(lost)}."


def _sentences(before: Spec, after: Spec, comparison: Comparison) -> list[Sentence]:
    """The enforced statements that went or came, and the others that a changed rule cites."""
    old, new = _cited(before), _cited(after)
    behind = set[str]()
    if comparison.relation != "equivalent":
        behind = {*_cited(before, comparison.old_rules), *_cited(after, comparison.new_rules)}
    return [
        *(Sentence("removed", each) for text, each in old.items() if text not in new),
        *(Sentence("added", each) for text, each in new.items() if text not in old),
        *(Sentence("kept", each) for text, each in new.items() if text in old and text in behind),
    ]


def _cited(spec: Spec, rules: Sequence[str] | None = None) -> dict[str, Statement]:
    """By their words, the statements that the spec cites, or that these of its rules do."""
    cited = spec.resolution.cited
    entries = {quote.entry for quote in cited}
    if rules is not None:
        evidence = (spec.program.rules[id].evidence for id in rules if id not in entries)
        entries = {*rules, *(id for ids in evidence for id in ids)}
    statements = (statement for quote, statement in cited.items() if quote.entry in entries)
    return {words(each): each for each in sorted(statements, key=lambda each: each.location)}


def words(statement: Statement) -> str:
    return " ".join((*statement.leads, statement.text))
