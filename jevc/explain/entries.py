"""Why a pattern, decision or rule exists, what it does, and what the cases measured."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import compress

from jevc.calibration.samples import decision_samples
from jevc.calibration.statistics import measure
from jevc.cases.replay import Replay, replay
from jevc.explain.layout import Row, View, block, one_line
from jevc.files.source import Source
from jevc.findings.wording import counted, listed
from jevc.program.answers import answer_text
from jevc.program.checkpoints import is_plain, where_checked
from jevc.program.model import (
    PATTERN_LISTS,
    TOOL_CALL,
    Clauses,
    Condition,
    Decision,
    Pattern,
    Program,
    Rule,
    Step,
)
from jevc.program.stored import FIELD_OPS
from jevc.prose.statements import clipped
from jevc.spec.model import Spec

_MOST_CASES = 5
_SIGNS = {"gte": ">=", "gt": ">", "lte": "<=", "lt": "<"}


def names(spec: Spec) -> list[str]:
    program = spec.program
    left = [field.id for field in spec.mapped.left] if spec.mapped else []
    return list(dict.fromkeys((*program.patterns, *program.decisions, *program.rules, *left)))


def explain_entries(view: View, source: Source, name: str) -> list[str]:
    """The entry of that name, or else the schema's fields below it: `labels` for `labels.bug`."""
    known = names(view.spec)
    ids = [name] if name in known else [id for id in known if id.startswith(f"{name}.")]
    entries = _Entries(view, source)
    return [entries.text(id) for id in ids]


def overview(view: View) -> str:
    program = view.spec.program
    rows = []
    for id, rule in program.rules.items():
        where = "" if is_plain(program) else f", {where_checked(program, rule)}"
        rows.append(("rule", f"{id} gives {rule.then}{where}"))
    rows += [("pattern", id) for id in program.patterns if id not in program.rules]
    for id, decision in program.decisions.items():
        rows.append((decision.kind, f"{id}: {one_line(decision.instructions)}"))
    if program.rules:
        rows.append(("else", program.otherwise))
    return block(view.path(view.spec.path), [(label, clipped(text)) for label, text in rows])


class _Entries:
    def __init__(self, view: View, source: Source) -> None:
        self._view, self._source = view, source
        self._spec, self._program = view.spec, view.spec.program

    @cached_property
    def _run(self) -> Replay:
        return replay(self._spec, self._source)

    def text(self, id: str) -> str:
        program = self._program
        kinds = []
        rows: list[Row] = []
        if id in program.patterns:
            kinds.append("a pattern")
            rows += _pattern_rows(program.patterns[id])
        if id in program.decisions:
            kinds.append(f"a {program.decisions[id].kind}")
            rows += _decision_rows(program.decisions[id])
        if id in program.rules:
            kinds.append("a rule")
            rows += _rule_rows(program, program.rules[id])
        rows += self._fates(id)
        if not kinds:
            return block(f"{id}: a part of the schema that is no decision", rows)
        rows = [*self._origin(id), *rows, *self._uses(id), *self._measurements(id)]
        return block(f"{id}: {' and '.join(kinds)} ({self._view.entry_at(id)})", rows)

    def _fates(self, id: str) -> Iterator[Row]:
        for field in self._spec.mapped.left if self._spec.mapped else ():
            if field.id == id:
                yield field.fate, f"{self._view.at(field.location)}: {field.reason}"

    def _origin(self, id: str) -> Iterator[Row]:
        view, mapped = self._view, self._spec.mapped
        rule = self._program.rules.get(id)
        for named in dict.fromkeys((id, *(rule.evidence if rule else ()))):
            if mapped and named in mapped.locations:
                pointer = mapped.decisions[named].sources[0].quote
                yield "source", f"{view.at(mapped.locations[named])}: {pointer}"
        yield from view.sources(id)
        entry = self._spec.entries.get(id)
        found = {quote.location for quote in view.cited.get(id, {}) if quote.entry == id}
        if entry and len(found) < len(entry.source):
            yield "source", "a quote is no longer found in the prompts; run `jevc check`"

    def _uses(self, id: str) -> Iterator[Row]:
        for rule in self._program.rules.values():
            if rule.id != id and id in rule.evidence:
                yield "used by", f"{rule.id}, which gives {rule.then}"
        for pattern in self._program.patterns.values():
            if pattern.missing_step and pattern.missing_step.step.id == id:
                yield "used by", f"{pattern.id}, as its step"
        entry = self._spec.entries.get(id)
        if entry:
            for name, reason in entry.ignore.items():
                yield "ignores", f"{name}: {one_line(reason)}"

    def _measurements(self, id: str) -> Iterator[Row]:
        program, run = self._program, self._run
        if id in program.rules:
            truths = [replayed.truths(program)[id] for replayed in run.cases]
            yield self._count("fires in", truths)
            unsettled = [replayed for replayed in run.cases if not replayed.is_settled]
            count = [replayed.truths(program)[id] for replayed in unsettled].count(None)
            if count:
                yield "cases", f"{count} more may, once `jevc eval` has recorded their answers"
        elif id in program.patterns:
            yield self._count("matches", [replayed.matched(id) for replayed in run.cases])
        if id in program.decisions:
            yield from self._answers(program.decisions[id])
        if run.case_findings or run.answer_findings or run.recording.findings:
            yield "note", "some cases or answers cannot be read and are left out; run `jevc check`"

    def _count(self, verb: str, truths: list[bool | None]) -> Row:
        if not truths:
            return "cases", "none"
        ids = [replayed.case.id for replayed in compress(self._run.cases, truths)]
        which = f": {listed(ids, _MOST_CASES)}" if ids else ""
        return "cases", f"{verb} {len(ids)} of {len(truths)}{which}"

    def _answers(self, decision: Decision) -> Iterator[Row]:
        id, program = decision.id, self._program
        answered = [replayed for replayed in self._run.cases if id in replayed.answers]
        if not answered:
            yield "measured", "nothing: no answer is recorded; `jevc eval` records the cases"
            return
        yield "measured", f"{counted(len(answered), 'answer')} from {program.model}"
        samples = decision_samples(decision, answered)
        if samples:
            found = measure(samples)
            figures = f"accuracy {found.accuracy:.3f}, ECE {found.ece:.3f}, Brier {found.brier:.3f}"
            yield "measured", f"{figures}, on {counted(found.n, 'label')}"
        for replayed in answered[:_MOST_CASES]:
            yield "answers", f"{replayed.case.id}: {answer_text(decision, replayed.answers[id])}"
        if len(answered) > _MOST_CASES:
            yield "answers", f"and {len(answered) - _MOST_CASES} more"


def _pattern_rows(pattern: Pattern) -> Iterator[Row]:
    for key, value in pattern.tests().items():
        if key in PATTERN_LISTS:
            value = ", ".join(value)
        elif isinstance(value, Step):
            after = f", after changes to {', '.join(value.after_changes_to)}"
            value = value.step.id + (after if value.after_changes_to else "")
        elif key in FIELD_OPS or not isinstance(value, str):
            value = json.dumps(value, ensure_ascii=False)
        yield "matches", f"{key}: {value}"


def _decision_rows(decision: Decision) -> Iterator[Row]:
    yield "asks", one_line(decision.instructions)
    criteria = decision.criteria or {}
    is_map = isinstance(criteria, Mapping)
    for name, wording in criteria.items() if is_map else enumerate(criteria, decision.offset):
        yield "criteria", f"{name}: {clipped(one_line(wording))}".removesuffix(": ")
    low, high = decision.band
    if decision.kind == "noul" and low < high:
        yield "unknown", f"between {low:g} and {high:g}"
    elif decision.below_confidence is not None:
        yield "unknown", f"below confidence {decision.below_confidence:g}"


def _rule_rows(program: Program, rule: Rule) -> Iterator[Row]:
    def clauses(label: str, alternatives: Clauses) -> Iterator[Row]:
        for index, clause in enumerate(alternatives):
            tests = " and ".join(_test(program, condition) for condition in clause)
            yield label, f"or {tests}" if index else tests

    if rule.id not in program.patterns:
        yield from clauses("when", rule.when)
    yield from clauses("unless", rule.unless)
    yield "gives", f"{rule.then}: {one_line(rule.reason)}" if rule.reason else rule.then
    if program.state == TOOL_CALL:
        yield "checked", where_checked(program, rule)


def _test(program: Program, condition: Condition) -> str:
    id, op, value = condition.id, condition.op, condition.value
    if op == "is":
        return id if value else f"not {id}"
    if op in ("in", "not_in"):
        return f"{id} {op.replace('_', ' ')} [{', '.join(value)}]"
    if op.startswith("confidence_"):
        return f"{id}'s confidence {_SIGNS[op.removeprefix('confidence_')]} {value:g}"
    return f"{id} {_SIGNS[op]} {value + program.decisions[id].offset:g}"
