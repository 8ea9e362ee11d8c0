"""`decisions.json`: a Program as it is checked in."""

from collections.abc import Mapping
from typing import Any

from jevc.errors import ProgramError
from jevc.program.logic import COMPARE
from jevc.program.model import (
    PATTERN_LISTS,
    Citation,
    Clauses,
    Condition,
    Decision,
    Dropped,
    Pattern,
    Program,
    Rule,
)

FORMAT = 1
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
    return {
        "format": FORMAT,
        "spec": spec,
        "name": program.name,
        "model": program.model,
        "prompts": list(program.prompts),
        "state": program.state,
        "verdicts": list(program.verdicts),
        "otherwise": program.otherwise,
        "on_unknown": program.on_unknown,
        "patterns": {id: _pattern_json(pattern) for id, pattern in program.patterns.items()},
        "decisions": {id: _decision_json(decision) for id, decision in program.decisions.items()},
        "rules": {id: _rule_json(rule) for id, rule in program.rules.items()},
        "decoder": program.decoder,
        "dropped": [_source_json((d.source,)) | {"reason": d.reason} for d in program.dropped],
    }


def from_json(data: Any, path: str) -> Program:
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise ProgramError(f"{path} is not a program that `jevc compile` wrote")
    if data["format"] > FORMAT:
        raise ProgramError(f"{path} has format {data['format']}, which needs a newer jevc")
    try:
        program = Program(
            name=data["name"],
            model=data["model"],
            prompts=tuple(data["prompts"]),
            state=data["state"],
            verdicts=tuple(data["verdicts"]),
            otherwise=data["otherwise"],
            on_unknown=data["on_unknown"],
            patterns={id: _pattern(id, entry) for id, entry in data["patterns"].items()},
            decisions={id: _decision(id, entry) for id, entry in data["decisions"].items()},
            rules={id: _rule(id, entry) for id, entry in data["rules"].items()},
            decoder=data["decoder"],
            dropped=tuple(Dropped(_sources(d)[0], d["reason"]) for d in data["dropped"]),
        )
        _verify(program)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ProgramError(f"{path} is damaged ({error!r}); run `jevc compile`") from None
    return program


def _verify(program: Program) -> None:
    """A damaged rule would never fire, and so allow what it should stop."""
    program.rank(program.otherwise)
    program.rank(program.on_unknown or program.otherwise)
    kinds = dict.fromkeys(program.patterns, "pattern")
    kinds.update((id, decision.kind) for id, decision in program.decisions.items())
    for rule in program.rules.values():
        program.rank(rule.then)
        if not rule.when or not all(rule.when) or not all(rule.unless):
            raise ValueError(f"{rule.id} has an empty condition")
        for condition in rule.conditions:
            wanted = {"is": bool, "in": tuple, "not_in": tuple}.get(condition.op, (int, float))
            is_typed = isinstance(condition.value, wanted)
            if not is_typed or condition.op not in OPS_BY_KIND[kinds[condition.id]]:
                raise ValueError(f"{rule.id} has a bad test on {condition.id}")


def _source_json(sources: tuple[Citation, ...]) -> _Json:
    cited = [{"file": source.file, "quote": source.quote} for source in sources]
    return {"source": cited[0] if len(cited) == 1 else cited} if cited else {}


def _sources(entry: Mapping[str, Any]) -> tuple[Citation, ...]:
    cited = entry.get("source", [])
    return tuple(Citation(**item) for item in (cited if isinstance(cited, list) else [cited]))


def _pattern_json(pattern: Pattern) -> _Json:
    lists = {key: list(words) for key in PATTERN_LISTS if (words := getattr(pattern, key))}
    texts = {key: text for key in ("field", "regex") if (text := getattr(pattern, key))}
    return lists | texts | dict(pattern.comparisons) | _source_json(pattern.sources)


def _pattern(id: str, entry: _Json) -> Pattern:
    if unknown := entry.keys() - {*PATTERN_LISTS, *FIELD_OPS, "field", "regex", "source"}:
        raise KeyError(min(unknown))
    if not all(isinstance(entry.get(key, []), list) for key in PATTERN_LISTS):
        raise TypeError(f"{id} has a key that is not a list")
    lists: _Json = {key: tuple(entry.get(key, ())) for key in PATTERN_LISTS}
    return Pattern(
        id,
        **lists,
        regex=entry.get("regex"),
        field=entry.get("field"),
        comparisons=tuple((op, entry[op]) for op in FIELD_OPS if op in entry),
        sources=_sources(entry),
    )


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
    low, high = entry["band"] if question["type"] == "noul" else Decision.band
    return Decision(
        id,
        kind=question["type"],
        instructions=question["instructions"],
        criteria=question.get("criteria") if question["type"] == "noul" else question["criteria"],
        band=(float(low), float(high)),
        below_confidence=entry.get("below_confidence"),
        needs=tuple(entry.get("needs", ())),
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
    }
    return {key: value for key, value in entry.items() if value} | _source_json(rule.sources)


def _rule(id: str, entry: _Json) -> Rule:
    return Rule(
        id,
        when=_clauses(entry["when"]),
        then=entry["then"],
        unless=_clauses(entry.get("unless", [])),
        reason=entry.get("reason"),
        sources=_sources(entry),
    )


def _clauses_json(clauses: Clauses) -> list[list[_Json]]:
    return [
        [
            {"id": c.id, "op": c.op, "value": list(c.value) if c.op.endswith("in") else c.value}
            for c in clause
        ]
        for clause in clauses
    ]


def _clauses(data: list[list[_Json]]) -> Clauses:
    return tuple(
        tuple(
            Condition(c["id"], c["op"], tuple(v) if isinstance(v := c["value"], list) else v)
            for c in clause
        )
        for clause in data
    )
