"""What the cases leave untested: answers not recorded, decisions not asked, rules not fired."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from jevc.cases.outcomes import RuleCoverage
from jevc.findings.catalog import cases as checks
from jevc.findings.model import Finding, Location
from jevc.findings.wording import counted, listed
from jevc.spec.model import Spec

if TYPE_CHECKING:
    from jevc.cases.loader import Case
    from jevc.cases.replay import Replay, Replayed

_ONE_BY_ONE = 5  # more cases than this with the same gap make one finding


def unrecorded_cases(spec: Spec, run: "Replay", missing_help: str) -> Iterator[Finding]:
    entries = run.recording.entries
    by_gap: dict[tuple[str, ...], list[Case]] = {}
    for replayed in run.cases:
        absent = tuple(id for id, key in replayed.missing.items() if key not in entries)
        if absent:
            by_gap.setdefault(absent, []).append(replayed.case)
    if not by_gap:
        return
    once_recorded = {(entry.case, entry.decision) for entry in entries.values()}
    for ids, cases in by_gap.items():
        groups = [cases] if len(cases) > _ONE_BY_ONE else [[case] for case in cases]
        for first, *others in groups:
            lines = _unrecorded_lines(first, others, ids)
            advice = ""
            if not run.recording.exists:
                lines.append(f"`{spec.recording}` is missing")
                advice = f"; if it was recorded before, {missing_help}"
            elif any((first.id, id) in once_recorded for id in ids):
                lines.append("the question, the state or the model has changed since the recording")
            yield checks.UNRECORDED_CASE.repaired_by(
                "jevc eval", first.locate(), "\n".join(lines), advice
            )


def _unrecorded_lines(first: "Case", others: Sequence["Case"], ids: Sequence[str]) -> list[str]:
    if not others:
        return [f"`{first.id}` has no recorded answer to {listed(ids)}"]
    return [
        f"`{first.id}` and {len(others)} more cases have no recorded answer to {listed(ids)}",
        f"the others: {listed((case.id for case in others), _ONE_BY_ONE)}",
    ]


def missing_recording(spec: Spec, cases: Sequence["Replayed"]) -> Iterator[Finding]:
    if spec.shape.calibration:
        at = spec.document.locate_key("calibration")
        yield checks.MISSING_RECORDING.at(at, "bars need recorded answers", _declare(spec))
    banded = [replayed.case for replayed in cases if replayed.case.expect]
    for case in banded[:_ONE_BY_ONE]:
        message = f"`{case.id}` has `expect`, which needs recorded answers"
        yield checks.MISSING_RECORDING.at(case.locate("expect"), message, _declare(spec))


def unmeasured_decisions(spec: Spec, cases: Sequence["Replayed"]) -> Iterator[Finding]:
    asking: dict[str, list[str]] = {id: [] for id in spec.program.decisions}
    for replayed in cases:
        for subject in replayed.subjects:
            for id in subject.keys:
                asking[id].append(replayed.case.id)
    # A schema may have hundreds of fields, and those with no entry have no place for `ignore`.
    from_schema = {}
    for id, case_ids in asking.items():
        if case_ids and spec.recording:
            continue
        if id in spec.shape.decisions:
            yield _unmeasured(spec, {id: case_ids}, spec.locate(id), id)
        else:
            from_schema[id] = case_ids
    if from_schema:
        yield _unmeasured(spec, from_schema, spec.document.locate("schema"), None)


def _unmeasured(
    spec: Spec, asking: Mapping[str, list[str]], at: Location, entry: str | None
) -> Finding:
    names = listed(asking, _ONE_BY_ONE)
    if spec.recording:
        help = "add one, and run `jevc eval`"
        return checks.UNMEASURED_DECISION.at(at, f"no case asks {names}", help, entry)
    message = f"nothing is recorded for {names}"
    waiting = dict.fromkeys(chain.from_iterable(asking.values()))
    if waiting:
        message += f", so {counted(len(waiting), 'case')} did not run: "
        message += listed(waiting, _ONE_BY_ONE)
    return checks.UNMEASURED_DECISION.at(at, message, _declare(spec), entry)


def fired_rules(spec: Spec, cases: Sequence["Replayed"]) -> tuple[Counter[str], set[str]]:
    """How many cases fire each rule, and the rules that cases may fire once they can run."""
    hits: Counter[str] = Counter()
    pending: set[str] = set()
    for replayed in cases:
        truths = replayed.truths(spec.program)
        if replayed.is_settled:
            hits.update(id for id, truth in truths.items() if truth)
        else:
            pending.update(id for id, truth in truths.items() if truth is not False)
    return hits, pending


def unfired_rules(spec: Spec, fired: set[str]) -> Iterator[Finding]:
    where = "" if spec.shape.cases else " to a file listed under `cases`"
    for id, rule in spec.program.rules.items():
        if id not in fired:
            claim = f"advises: [{id}]" if rule.advisory else f"verdict: {rule.then}"
            help = f"add a case with `{claim}`{where}, and a near miss"
            yield checks.UNFIRED_RULE.at(spec.locate(id), f"no case fires `{id}`", help, id)


def unfired_code(spec: Spec, cases: Sequence["Replayed"]) -> Iterator[Finding]:
    for id, pattern in spec.program.patterns.items():
        if pattern.adds_code and not any(replayed.matched(id) for replayed in cases):
            message = (
                f"no case matches `{id}`, so nothing shows that its `adds_code` finds anything"
            )
            help = "add a case with a `change` that adds such code, and a near miss"
            yield checks.UNFIRED_CODE.at(spec.locate(id, "adds_code"), message, help)


def coverage(spec: Spec, hits: Mapping[str, int]) -> tuple[RuleCoverage, ...]:
    return tuple(RuleCoverage(id, _lines(spec, id), hits.get(id, 0)) for id in spec.program.rules)


def _lines(spec: Spec, id: str) -> tuple[int, ...]:
    node = spec.document.node(spec.section(id) or "", id)
    first = (node.key or node).line
    # A block scalar ends at the start of the next line.
    end = node.end_line + 1 if node.end_column else node.end_line
    numbers = []
    for number, line in enumerate(spec.document.lines[first:end], first + 1):
        if line.strip() and not line.lstrip().startswith("#"):
            numbers.append(number)
    return tuple(numbers)


def _declare(spec: Spec) -> str:
    cases = "" if spec.shape.cases else "`cases` and "
    line = f"recording: {spec.program.name}.recording.jsonl"
    return f"add {cases}`{line}` to the spec, then run `jevc eval`"
