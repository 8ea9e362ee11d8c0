"""What the cases leave untested: answers not recorded, decisions not asked, rules not fired."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from jevc.cases.outcomes import RuleCoverage
from jevc.findings.catalog import cases as checks
from jevc.findings.model import Finding
from jevc.findings.wording import counted, listed
from jevc.spec.model import Spec

if TYPE_CHECKING:
    from jevc.cases.replay import Replay, Replayed

_ONE_BY_ONE = 5  # more cases than this with the same gap make one finding


def unrecorded_cases(spec: Spec, run: "Replay", missing_help: str) -> Iterator[Finding]:
    entries = run.recording.entries
    groups: dict[tuple[str, ...], list[Replayed]] = {}
    for each in run.cases:
        if absent := tuple(id for id in each.missing if each.keys[id] not in entries):
            groups.setdefault(absent, []).append(each)
    once_recorded = {(it.case, it.decision) for it in entries.values()} if groups else set()
    for ids, cases in groups.items():
        for group in [cases] if len(cases) > _ONE_BY_ONE else [[each] for each in cases]:
            first, *others = (each.case for each in group)
            subject = f"and {len(others)} more cases have" if others else "has"
            lines = [f"`{first.id}` {subject} no recorded answer to {listed(ids)}"]
            help = "run `jevc eval`"
            if others:
                lines.append(f"the others: {listed((case.id for case in others), _ONE_BY_ONE)}")
            if not run.recording.exists:
                lines.append(f"`{spec.recording}` is missing")
                help += f"; if it was recorded before, {missing_help}"
            elif any((first.id, id) in once_recorded for id in ids):
                lines.append("the question, the state or the model has changed since the recording")
            yield checks.UNRECORDED_CASE.at(first.locate(), "\n".join(lines), help)


def missing_recording(spec: Spec, cases: Sequence["Replayed"]) -> Iterator[Finding]:
    if spec.shape.calibration:
        at = spec.document.locate_key("calibration")
        yield checks.MISSING_RECORDING.at(at, "bars need recorded answers", _declare(spec))
    banded = [each.case for each in cases if each.case.expect]
    for case in banded[:_ONE_BY_ONE]:
        message = f"`{case.id}` has `expect`, which needs recorded answers"
        yield checks.MISSING_RECORDING.at(case.locate("expect"), message, _declare(spec))


def unmeasured_decisions(spec: Spec, cases: Sequence["Replayed"]) -> Iterator[Finding]:
    asking: dict[str, list[str]] = {id: [] for id in spec.program.decisions}
    for each in cases:
        for id in each.keys:
            asking[id].append(each.case.id)
    unmeasured = [id for id, found in asking.items() if not (found and spec.recording)]
    # A schema may have hundreds of fields, and those with no entry have no place for `ignore`.
    from_schema = [id for id in unmeasured if id not in spec.shape.decisions]
    groups = [(spec.locate(id), [id], id) for id in unmeasured if id in spec.shape.decisions]
    for at, ids, entry in [*groups, (spec.document.locate("schema"), from_schema, None)]:
        if not ids:
            continue
        message, help = f"no case asks {listed(ids, _ONE_BY_ONE)}", "add one, and run `jevc eval`"
        if not spec.recording:
            message, help = f"nothing is recorded for {listed(ids, _ONE_BY_ONE)}", _declare(spec)
            if waiting := list(dict.fromkeys(case for id in ids for case in asking[id])):
                total = counted(len(waiting), "case")
                message += f", so {total} did not run: {listed(waiting, _ONE_BY_ONE)}"
        yield checks.UNMEASURED_DECISION.at(at, message, help, entry)


def fired_rules(spec: Spec, cases: Sequence["Replayed"]) -> tuple[Counter[str], set[str]]:
    """How many cases fire each rule, and the rules that cases may fire once they can run."""
    hits: Counter[str] = Counter()
    pending: set[str] = set()
    for each in cases:
        truths = each.truths(spec.program)
        if each.is_settled:
            hits.update(id for id, truth in truths.items() if truth)
        else:
            pending.update(id for id, truth in truths.items() if truth is not False)
    return hits, pending


def unfired_rules(spec: Spec, fired: set[str]) -> Iterator[Finding]:
    where = "" if spec.shape.cases else " to a file listed under `cases`"
    for id, rule in spec.program.rules.items():
        if id not in fired:
            help = f"add a case with `verdict: {rule.then}`{where}, and a near miss"
            yield checks.UNFIRED_RULE.at(spec.locate(id), f"no case fires `{id}`", help, id)


def coverage(spec: Spec, hits: Mapping[str, int]) -> tuple[RuleCoverage, ...]:
    return tuple(RuleCoverage(id, _lines(spec, id), hits.get(id, 0)) for id in spec.program.rules)


def _lines(spec: Spec, id: str) -> tuple[int, ...]:
    node = spec.document.node(spec.section(id) or "", id)
    first = (node.key or node).line
    # A block scalar ends at the start of the next line.
    lines = spec.document.lines[first : node.end_line + bool(node.end_column)]
    return tuple(n for n, line in enumerate(lines, first + 1) if line.strip()[:1] not in ("", "#"))


def _declare(spec: Spec) -> str:
    cases = "" if spec.shape.cases else "`cases` and "
    line = f"recording: {spec.program.name}.recording.jsonl"
    return f"add {cases}`{line}` to the spec, then run `jevc eval`"
