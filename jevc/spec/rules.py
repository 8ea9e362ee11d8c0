"""`rules` entries and the `then` shorthand to Rules, and the verdicts that they choose among."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from jevc.files.document import Key, Plain, typed
from jevc.findings.catalog.spec import BROKEN_REDUCER, NOUL_CONFIDENCE, THRESHOLD_RANGE
from jevc.findings.wording import listed, suggest
from jevc.program.checkpoints import CHECKPOINTS
from jevc.program.model import Clauses, Condition, Decision, Pattern, Rule
from jevc.program.stored import OPS_BY_KIND
from jevc.spec.collector import Collector
from jevc.spec.decisions import firing_side
from jevc.spec.syntax import Clause, DecisionShape, EntryShape, PatternShape, SpecShape, TestShape

_Keys = tuple[Key, ...]

_USAGE = {
    "pattern": "test it with `true` or `false`",
    "noul": "test it with `true`, `false`, `gte`, `gt`, `lte` or `lt`",
    "choice": "test it with `is`, `in`, `not_in` or `confidence_gte` and its like",
    "score": "test it with `gte`, `gt`, `lte`, `lt` or `confidence_gte` and its like",
}


class Evidence(NamedTuple):
    patterns: Mapping[str, Pattern]
    decisions: Mapping[str, Decision]
    broken: Collection[str]  # ids with a finding of their own; naming one is no second finding


def written_rules(shape: SpecShape, evidence: Evidence, collector: Collector) -> dict[str, Rule]:
    rules = {}
    shorthands: dict[str, Mapping[str, PatternShape | DecisionShape]] = {
        "patterns": shape.patterns,
        "decisions": shape.decisions,
    }
    for section, entries in shorthands.items():
        for id, entry in entries.items():
            if rule := _shorthand(section, id, entry, evidence, collector):
                rules[id] = rule
                _check_verdict(rule.then, (section, id, "then"), shape, collector)
    for id, written in shape.rules.items():
        when = _clauses(written.when, ("rules", id, "when"), evidence, collector)
        unless = _clauses(written.unless, ("rules", id, "unless"), evidence, collector)
        if not written.when:
            collector.add(BROKEN_REDUCER, ("rules", id, "when"), "`when` is empty", "add a test")
        rules[id] = _rule(id, when, written.then, unless, written)
        _check_verdict(written.then, ("rules", id, "then"), shape, collector)
    return rules


def fallback_verdicts(
    shape: SpecShape, rules: Mapping[str, Rule], evidence: Evidence, collector: Collector
) -> tuple[str, str | None]:
    """`otherwise` and `on_unknown`."""
    verdicts = shape.verdicts
    _check_verdicts(shape, collector)
    on_unknown = shape.unknown_verdict or ("ask" if "ask" in verdicts[:-1] else None)
    help = f"set `on_unknown` to one of {listed(verdicts[:-1])}"
    if on_unknown == verdicts[-1]:
        message = (
            f"`on_unknown` is the last verdict, so a failure to tell would give `{on_unknown}`"
        )
        collector.add(BROKEN_REDUCER, ("on_unknown",), message, help)
    elif on_unknown is None and (id := next(_maybe_unknown(rules, evidence), None)):
        message = f"a test on `{id}` can be unknown, and no verdict is set for that"
        collector.add(BROKEN_REDUCER, ("verdicts",), message, help)
    return shape.otherwise or verdicts[-1], on_unknown


def _maybe_unknown(rules: Mapping[str, Rule], evidence: Evidence) -> Iterator[str]:
    for rule in rules.values():
        for condition in rule.conditions:
            decision = evidence.decisions.get(condition.id)
            if decision is None or decision.needs or _can_be_uncertain(decision, condition.op):
                yield condition.id


def _can_be_uncertain(decision: Decision, op: str) -> bool:
    if op == "is" and decision.band[0] < decision.band[1]:
        return True
    return bool(decision.below_confidence) and not op.startswith("confidence_")


def _check_verdicts(shape: SpecShape, collector: Collector) -> None:
    if len(set(shape.verdicts)) != len(shape.verdicts) or len(shape.verdicts) < 2:
        message = "`verdicts` needs two or more names, each once"
        collector.add(BROKEN_REDUCER, ("verdicts",), message, "list the strictest first")
    for key, verdict in (("otherwise", shape.otherwise), ("on_unknown", shape.unknown_verdict)):
        if verdict is not None:
            _check_verdict(verdict, (key,), shape, collector)


def _check_verdict(verdict: str, keys: _Keys, shape: SpecShape, collector: Collector) -> None:
    if verdict not in shape.verdicts:
        help = suggest(verdict, shape.verdicts)
        collector.add(BROKEN_REDUCER, keys, f"`{verdict}` is not one of the `verdicts`", help)


def _shorthand(
    section: str,
    id: str,
    entry: PatternShape | DecisionShape,
    evidence: Evidence,
    collector: Collector,
) -> Rule | None:
    keys = (section, id)
    if entry.then is None:
        for key in sorted(entry.written().keys() & {"fires", "reason", "at", "advisory"}):
            message = f"`{key}` has no effect without `then`"
            collector.add_at_key(BROKEN_REDUCER, (*keys, key), message, "add `then`, or remove it")
        return None
    conditions: tuple[Condition, ...] = (Condition(id, "is", True),)
    if isinstance(entry, DecisionShape) and (decision := evidence.decisions.get(id)):
        side = firing_side(decision, entry)
        if side is not None:
            conditions = (Condition(id, "is", side),)
        elif entry.fires is not None:
            conditions = tuple(_conditions(id, entry.fires, (*keys, "fires"), evidence, collector))
        elif decision.kind != "noul":
            example = "{is: OPTION}" if decision.kind == "choice" else "{gte: LEVEL}"
            message = f"`then` on a {decision.kind} needs `fires`"
            collector.add(BROKEN_REDUCER, (*keys, "then"), message, f"add `fires: {example}`")
    return _rule(id, (conditions,), entry.then, (), entry)


def _rule(id: str, when: Clauses, then: str, unless: Clauses, entry: EntryShape) -> Rule:
    at = tuple(name for name in CHECKPOINTS if name in entry.at)
    return Rule(id, when, then, unless, entry.reason, at=at, advisory=entry.advisory)


def _clauses(
    written: list[Clause], keys: _Keys, evidence: Evidence, collector: Collector
) -> Clauses:
    clauses = []
    for index, clause in enumerate(written):
        if not clause:
            message = "this condition is empty, so it would always hold"
            collector.add(BROKEN_REDUCER, (*keys, index), message, "add a test")
        conditions: list[Condition] = []
        for id, test in clause.items():
            at = (*keys, index, id)
            if id in evidence.patterns or id in evidence.decisions:
                conditions += _conditions(id, test, at, evidence, collector)
            elif id not in evidence.broken:
                help = suggest(id, [*evidence.patterns, *evidence.decisions])
                message = f"`{id}` is no pattern or decision"
                collector.add_at_key(BROKEN_REDUCER, at, message, help)
        clauses.append(tuple(conditions))
    return tuple(clauses)


def _conditions(
    id: str, test: TestShape, keys: _Keys, evidence: Evidence, collector: Collector
) -> Iterator[Condition]:
    decision = evidence.decisions.get(id)
    kind = decision.kind if decision else "pattern"
    tests = test.written()
    if not tests:
        collector.add(BROKEN_REDUCER, keys, f"the test on `{id}` is empty", _USAGE[kind])
    for op, value in tests.items():
        at = (*keys, op)
        if not _is_test_for(kind, op):
            _report_wrong_test(id, kind, op, at, collector)
        elif decision and kind == "choice" and not op.startswith("confidence_"):
            yield _option_test(decision, op, value, at, collector)
        elif decision and op != "is":
            yield Condition(id, op, _threshold(decision, op, value, at, collector))
        else:
            yield from _truth_test(id, kind, value, at, collector)


def _is_test_for(kind: str, op: str) -> bool:
    return op in OPS_BY_KIND[kind] or (kind, op) == ("choice", "is")


def _report_wrong_test(id: str, kind: str, op: str, keys: _Keys, collector: Collector) -> None:
    if kind == "noul" and op.startswith("confidence_"):
        collector.add(NOUL_CONFIDENCE, keys, "a noul has no confidence", _USAGE[kind])
    else:
        message = f"`{id}` is a {kind}, and this is no test for one"
        collector.add(BROKEN_REDUCER, keys, message, _USAGE[kind])


def _truth_test(
    id: str, kind: str, value: str, keys: _Keys, collector: Collector
) -> Iterator[Condition]:
    truth = typed(Plain(value))
    if isinstance(truth, bool):
        yield Condition(id, "is", truth)
    else:
        collector.add(BROKEN_REDUCER, keys, f"`{value}` is no test for a {kind}", _USAGE[kind])


def _option_test(
    choice: Decision, op: str, value: Any, keys: _Keys, collector: Collector
) -> Condition:
    if op == "is":
        op, value = "in", [value]
    for option in value:
        if option not in choice.criteria:
            message = f"`{choice.id}` has no option `{option}`"
            collector.add(BROKEN_REDUCER, keys, message, suggest(option, choice.criteria))
    return Condition(choice.id, op, tuple(value))


def _threshold(
    decision: Decision, op: str, value: float, keys: _Keys, collector: Collector
) -> float:
    """In level-index space, whatever numbers a schema uses."""
    is_level = decision.kind == "score" and not op.startswith("confidence_")
    low, top = (decision.offset, len(decision.criteria) - 1) if is_level else (0, 1)
    if not low <= value <= low + top:
        message = f"`{op}: {value:g}` is outside the range of `{decision.id}`, {low} to {low + top}"
        help = "write a fraction, such as 0.8"
        if is_level:
            help = "use the schema's numbers" if decision.mapped else "levels count from 0"
        collector.add(THRESHOLD_RANGE, keys, message, help)
    return round(value - low, 12) if low else value  # 4.1 - 1 is 3.0999999999999996
