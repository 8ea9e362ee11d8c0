"""A spec's entries, with a schema's decisions, as one Program."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from jevc.findings.catalog import spec as checks
from jevc.findings.catalog.files import DUPLICATE_ID
from jevc.findings.model import Finding
from jevc.findings.wording import nearest
from jevc.program.model import PATTERN_KEYS, PATTERN_LISTS, Decision, Pattern, Program
from jevc.program.stored import FIELD_OPS
from jevc.spec.checkpoints import check_checkpoints, written_step
from jevc.spec.citations import check_rules_have_sources
from jevc.spec.collector import Collector
from jevc.spec.decisions import has_placeholder_levels, overridden_decision, written_decision
from jevc.spec.model import Spec
from jevc.spec.pattern_mistakes import mistakes, wrapper_mistakes
from jevc.spec.rules import Evidence, fallback_verdicts, written_rules
from jevc.spec.state_paths import needed_paths, pattern_path_findings, question_path_findings
from jevc.spec.syntax import PatternShape, SpecShape
from jevc.wire.questions import OVERHEAD_TOKENS, QUESTION_TOKENS, estimate_tokens

if TYPE_CHECKING:
    from jevc.schema.field_fates import Mapped


def lower(
    empty: Program,
    shape: SpecShape,
    mapped: "Mapped | None",
    broken: set[str],
    collector: Collector,
) -> Program:
    patterns = _patterns(shape, broken, collector)
    decisions = _decisions(shape, mapped, collector)
    for id, decision in decisions.items():
        if not decision.mapped:
            decisions[id] = decision._replace(needs=needed_paths(decision, empty.state))
    evidence = Evidence(patterns, decisions, broken | (shape.decisions.keys() - decisions.keys()))
    rules = written_rules(shape, evidence, collector)
    otherwise, on_unknown = fallback_verdicts(shape, rules, evidence, collector)
    program = empty._replace(
        patterns=patterns,
        decisions=decisions,
        rules=rules,
        verdicts=tuple(shape.verdicts),
        otherwise=otherwise,
        on_unknown=on_unknown,
        unknown_always=bool(shape.on_unknown and shape.on_unknown.is_always),
        wrappers=tuple(shape.wrappers),
        decoder=mapped.decoder if mapped else None,
    )
    for index, wrapper in enumerate(shape.wrappers):
        for _, message, help in wrapper_mistakes(wrapper):
            collector.add(checks.INVALID_VALUE, ("wrappers", index), message, help)
    if not evidence.broken:
        check_checkpoints(shape, program, collector)
    if shape.prompts and not evidence.broken:
        check_rules_have_sources(shape, program, collector)
    return program


def wording_findings(spec: Spec) -> Iterator[Finding]:
    """Findings about structure that leave the Program usable."""
    state = spec.program.state
    for id, pattern in spec.program.patterns.items():
        yield from pattern_path_findings(pattern, state, spec.locate(id, "field"))
    for id, decision in spec.program.decisions.items():
        at = spec.locate(id, "instructions")
        yield from question_path_findings(decision, state, at)
        tokens = estimate_tokens(decision.question) + OVERHEAD_TOKENS
        if tokens > QUESTION_TOKENS:
            message = f"`{id}` is about {tokens:,} tokens, and the API takes {QUESTION_TOKENS:,}"
            yield checks.OVER_BUDGET.at(at, message, "shorten it, to leave room for the state", id)
        if has_placeholder_levels(decision):
            yield _placeholder_finding(spec, decision)


def _placeholder_finding(spec: Spec, decision: Decision) -> Finding:
    id = decision.id
    message = f"the levels of `{id}` are bare numbers, which tell the model nothing"
    help = "describe the situation at each level"
    finding = checks.PLACEHOLDER_LEVELS.at(spec.locate(id, "criteria"), message, help, id)
    if not decision.mapped:
        return finding
    first, last = decision.criteria[0], decision.criteria[-1]
    example = f'decisions: {{{id}: {{criteria: ["what {first} means", ..., "what {last} means"]}}}}'
    return replace(finding, severity="warning", advice=f"describe them in the spec: `{example}`")


def _patterns(shape: SpecShape, broken: set[str], collector: Collector) -> dict[str, Pattern]:
    bare = {id: _pattern(id, entry) for id, entry in shape.patterns.items()}
    patterns = {}
    for id, entry in shape.patterns.items():
        pattern = bare[id]
        if entry.missing_step:
            step = written_step(id, shape, bare, broken, collector)
            pattern = pattern._replace(missing_step=step)
        for key, message, help in mistakes(pattern):
            collector.add(checks.BROKEN_PATTERN, ("patterns", id, key), f"`{id}`: {message}", help)
        patterns[id] = pattern
    return patterns


def _pattern(id: str, entry: PatternShape) -> Pattern:
    """Without its `missing_step`, which names another pattern."""
    written = entry.written()
    written.pop("missing_step", None)
    tests: dict[str, Any] = {}
    for key in written.keys() & PATTERN_KEYS:
        tests[key] = tuple(written[key]) if key in PATTERN_LISTS else written[key]
    comparisons = tuple((op, written[op]) for op in FIELD_OPS if op in written)
    return Pattern(id, **tests, comparisons=comparisons)


def _decisions(
    shape: SpecShape, mapped: "Mapped | None", collector: Collector
) -> dict[str, Decision]:
    decisions = dict(mapped.decisions) if mapped else {}
    for section in ("patterns", "rules"):
        for id in decisions.keys() & getattr(shape, section).keys():
            message = f"`{id}` is already the id of a decision from the schema"
            collector.add_at_key(DUPLICATE_ID, (section, id), message, "rename this entry")
    for id, entry in shape.decisions.items():
        if id in decisions:
            decisions[id] = overridden_decision(decisions[id], entry, collector)
        elif mapped and _is_lost_override(id, shape, mapped):
            _report_lost_override(id, mapped, collector)
        elif decision := written_decision(id, entry, collector):
            decisions[id] = decision
    return decisions


def _is_lost_override(id: str, shape: SpecShape, mapped: "Mapped") -> bool:
    """Beside a schema, a decision of the spec's own is complete, and quotes or serves a rule."""
    entry = shape.decisions[id]
    clauses = chain.from_iterable(rule.when + rule.unless for rule in shape.rules.values())
    has_use = entry.source or entry.then or any(id in clause for clause in clauses)
    is_field = any(field.id == id for field in mapped.left)
    return is_field or not (entry.kind and entry.instructions and has_use)


def _report_lost_override(id: str, mapped: "Mapped", collector: Collector) -> None:
    reason = next((f": {field.reason}" for field in mapped.left if field.id == id), "")
    match = nearest(id, mapped.decisions)
    help = f"did you mean `{match}`?" if match else "remove the entry, or restore the field"
    message = f"the schema gives no decision `{id}` to override{reason}"
    collector.add_at_key(checks.BROKEN_OVERRIDE, ("decisions", id), message, help)
