"""`decisions.json`: a Program as it is checked in."""

import math
from collections.abc import Mapping
from typing import Any

from jevc.errors import ProgramError
from jevc.program.checkpoints import CHECKPOINTS, checkpoints_of, is_plain
from jevc.program.logic import COMPARE
from jevc.program.model import (
    DEFAULT_BAND,
    PATTERN_KEYS,
    PATTERN_LISTS,
    TOOL_CALL,
    Citation,
    Clauses,
    Condition,
    Decision,
    Dropped,
    Pattern,
    Program,
    Rule,
    Step,
)
from jevc.wire.request import check_questions

FORMAT = 2  # a program that format 1 can hold is still written in it
FILE_NAME = "decisions.json"

_CONFIDENCE_OPS = tuple(f"confidence_{op}" for op in COMPARE)
OPS_BY_KIND = {
    "pattern": ("is",),
    "noul": ("is", *COMPARE),
    "choice": ("in", "not_in", *_CONFIDENCE_OPS),
    "score": (*COMPARE, *_CONFIDENCE_OPS),
}
FIELD_OPS = ("is", "in", "not_in", *COMPARE)

_Json = dict[str, Any]


def to_json(program: Program, spec: str) -> _Json:
    """`spec` is the spec's path from the output folder: it marks that folder as jevc's."""
    on_unknown: object = program.on_unknown
    if program.unknown_always:
        on_unknown = {"always": on_unknown}
    data = {
        "format": _format_of(program),
        "spec": spec,
        "name": program.name,
        "model": program.model,
        "prompts": list(program.prompts),
        "state": program.state,
        "verdicts": list(program.verdicts),
        "otherwise": program.otherwise,
        "on_unknown": on_unknown,
        "patterns": {id: pattern_json(pattern) for id, pattern in program.patterns.items()},
        "decisions": {id: _decision_json(decision) for id, decision in program.decisions.items()},
        "rules": {id: _rule_json(rule) for id, rule in program.rules.items()},
        "decoder": program.decoder,
        "dropped": [_source_json((d.source,)) | {"reason": d.reason} for d in program.dropped],
    }
    if program.wrappers:
        data["wrappers"] = list(program.wrappers)
    return data


def _format_of(program: Program) -> int:
    """A jevc that reads only format 1 must refuse all that it would take for something else."""
    is_new = program.unknown_always or program.wrappers or not is_plain(program)
    is_new = is_new or any(pattern.not_regex for pattern in program.patterns.values())
    return FORMAT if is_new else 1


def from_json(data: Any, path: str) -> Program:
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise ProgramError(f"{path} is not a program that `jevc compile` wrote")
    if data["format"] > FORMAT:
        raise ProgramError(f"{path} has format {data['format']}, which needs a newer jevc")
    try:
        on_unknown = data["on_unknown"]
        is_always = isinstance(on_unknown, dict)
        program = Program(
            name=data["name"],
            model=data["model"],
            prompts=tuple(data["prompts"]),
            state=data["state"],
            verdicts=tuple(data["verdicts"]),
            otherwise=data["otherwise"],
            on_unknown=on_unknown["always"] if is_always else on_unknown,
            unknown_always=is_always,
            wrappers=_words(data, "wrappers"),
            patterns={id: _pattern(id, entry) for id, entry in data["patterns"].items()},
            decisions={id: _decision(id, entry) for id, entry in data["decisions"].items()},
            rules={id: _rule(id, entry) for id, entry in data["rules"].items()},
            decoder=data["decoder"],
            dropped=tuple(Dropped(_sources(d)[0], d["reason"]) for d in data["dropped"]),
        )
        _verify(program)
    except (LookupError, TypeError, ValueError, AttributeError, ProgramError) as error:
        raise ProgramError(f"{path} is damaged ({error!r}); run `jevc compile`") from None
    return program


def _verify(program: Program) -> None:
    """A damaged rule would never fire, and so allow what it should stop."""
    program.rank(program.otherwise)
    if program.on_unknown not in (None, *program.verdicts[:-1]):
        raise ValueError("on_unknown must be a verdict other than the last")
    if program.state not in (None, TOOL_CALL) and not isinstance(program.state, dict):
        raise ValueError("state is no schema")
    for decision in program.decisions.values():
        check_questions({decision.id: decision.question})
        low, high = decision.band
        if not (0 <= low <= high <= 1 and 0 <= (decision.below_confidence or 0) <= 1):
            raise ValueError(f"{decision.id} has a bad threshold")
    for rule in program.rules.values():
        _verify_rule(rule, program)


def _verify_rule(rule: Rule, program: Program) -> None:
    program.rank(rule.then)
    if not rule.when or not all(rule.when) or not all(rule.unless):
        raise ValueError(f"{rule.id} has an empty condition")
    for condition in rule.conditions:
        if not _is_sound(condition, program):
            raise ValueError(f"{rule.id} has a bad test on {condition.id}")
    if not isinstance(rule.advisory, bool):
        raise TypeError(f"advisory of {rule.id} is no boolean")
    if not set(rule.at) <= set(CHECKPOINTS):
        raise ValueError(f"{rule.id} names an unknown checkpoint")
    if not is_plain(program) and not checkpoints_of(program, rule):
        raise ValueError(f"{rule.id} is checked nowhere")


def _is_sound(condition: Condition, program: Program) -> bool:
    op, value = condition.op, condition.value
    decision = None if condition.id in program.patterns else program.decisions[condition.id]
    if op not in OPS_BY_KIND[decision.kind if decision else "pattern"]:
        return False
    if decision and op in ("in", "not_in"):
        return isinstance(value, tuple) and all(option in decision.criteria for option in value)
    return isinstance(value, bool) if op == "is" else _is_number(value)


def _is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _words(entry: _Json, key: str) -> tuple[str, ...]:
    words = entry.get(key, [])
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise TypeError(f"{key} is not a list of text")
    return tuple(words)


def _source_json(sources: tuple[Citation, ...]) -> _Json:
    cited = [{"file": source.file, "quote": source.quote} for source in sources]
    return {"source": cited[0] if len(cited) == 1 else cited} if cited else {}


def _sources(entry: Mapping[str, Any]) -> tuple[Citation, ...]:
    cited = entry.get("source", [])
    return tuple(Citation(**item) for item in (cited if isinstance(cited, list) else [cited]))


def pattern_json(pattern: Pattern) -> _Json:
    entry = {}
    for key, value in pattern.tests().items():
        entry[key] = list(value) if isinstance(value, tuple) else value
    if pattern.missing_step:
        # The step is spelled out, so that a program narrowed to one rule still holds it.
        step, globs = pattern.missing_step
        entry["missing_step"] = {
            "step": step.id,
            "matches": pattern_json(step._replace(sources=())),
            "after_changes_to": list(globs),
        }
    return entry | _source_json(pattern.sources)


def _pattern(id: str, entry: _Json) -> Pattern:
    _refuse_other_keys(entry, (*PATTERN_KEYS, *FIELD_OPS, "source"))
    tests: _Json = {}
    for key in entry.keys() & PATTERN_KEYS:
        tests[key] = _test_value(entry, key)
    if not any(tests.values()):
        raise ValueError(f"{id} tests nothing")
    if not all(_is_number(entry[op]) for op in COMPARE if op in entry):
        raise TypeError(f"{id} has a bound that is not a number")
    comparisons = tuple((op, entry[op]) for op in FIELD_OPS if op in entry)
    return Pattern(id, **tests, comparisons=comparisons, sources=_sources(entry))


def _test_value(entry: _Json, key: str) -> object:
    value = entry[key]
    if key in PATTERN_LISTS:
        return _words(entry, key)
    if key == "missing_step":
        return Step(_pattern(value["step"], value["matches"]), _words(value, "after_changes_to"))
    is_code_rule = key == "adds_code" and isinstance(value, dict)
    if not value or not (isinstance(value, str) or is_code_rule):
        raise TypeError(f"{key} is not text")
    return value


def _refuse_other_keys(entry: _Json, known: tuple[str, ...]) -> None:
    unknown = entry.keys() - known
    if unknown:
        raise KeyError(min(unknown))


def _decision_json(decision: Decision) -> _Json:
    entry: _Json = {"question": decision.question}
    if decision.kind == "noul":
        entry["band"] = list(decision.band)
    if decision.below_confidence is not None:
        entry["below_confidence"] = decision.below_confidence
    extras = {"needs": list(decision.needs), "mapped": decision.mapped, "offset": decision.offset}
    return entry | {k: v for k, v in extras.items() if v} | _source_json(decision.sources)


def _decision(id: str, entry: _Json) -> Decision:
    question = entry["question"]
    low, high = entry["band"] if question["type"] == "noul" else DEFAULT_BAND
    return Decision(
        id,
        kind=question["type"],
        instructions=question["instructions"],
        criteria=question.get("criteria") if question["type"] == "noul" else question["criteria"],
        band=(float(low), float(high)),
        below_confidence=entry.get("below_confidence"),
        needs=_words(entry, "needs"),
        mapped=entry.get("mapped", False),
        offset=entry.get("offset", 0),
        sources=_sources(entry),
    )


def _rule_json(rule: Rule) -> _Json:
    entry = {
        "when": _clauses_json(rule.when),
        "unless": _clauses_json(rule.unless),
        "then": rule.then,
        "reason": rule.reason,
        "at": list(rule.at),
        "advisory": rule.advisory,
    }
    return {key: value for key, value in entry.items() if value} | _source_json(rule.sources)


def _rule(id: str, entry: _Json) -> Rule:
    _refuse_other_keys(entry, ("when", "unless", "then", "reason", "at", "advisory", "source"))
    return Rule(
        id,
        when=_clauses(entry["when"]),
        then=entry["then"],
        unless=_clauses(entry.get("unless", [])),
        reason=entry.get("reason"),
        at=_words(entry, "at"),
        advisory=entry.get("advisory", False),
        sources=_sources(entry),
    )


def _clauses_json(clauses: Clauses) -> list[list[_Json]]:
    return [list(map(_condition_json, clause)) for clause in clauses]


def _condition_json(condition: Condition) -> _Json:
    value = list(condition.value) if condition.op in ("in", "not_in") else condition.value
    return {"id": condition.id, "op": condition.op, "value": value}


def _clauses(data: list[list[_Json]]) -> Clauses:
    return tuple(tuple(map(_condition, clause)) for clause in data)


def _condition(entry: _Json) -> Condition:
    value = entry["value"]
    return Condition(entry["id"], entry["op"], tuple(value) if isinstance(value, list) else value)
