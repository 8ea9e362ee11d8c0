"""A program's rules as code, and the tables that go with them, for either language."""

from collections.abc import Sequence
from typing import NamedTuple

from jevc.emit.code.literals import PYTHON, Language, bracketed, comment, literal, quoted
from jevc.program.checkpoints import call_program, rules_at
from jevc.program.model import Clauses, Condition, Program, Rule
from jevc.wire.answers import MOST_MISSING, ROUNDING
from jevc.wire.questions import path_steps

_SIGNS = {"gte": ">=", "gt": ">", "lte": "<=", "lt": "<"}
_TYPESCRIPT_NAMES = {"all": "allOf", "any": "anyOf", "not": "not"}
_SETTLED = {"surely": (" is True", " === true"), "maybe": (" is not False", " !== false")}


class _Call(NamedTuple):
    function: str  # all, any, not, surely or maybe
    arguments: Sequence["_Call | str"]


def rule_list(whole: Program, language: Language) -> str:
    """The expression that a function at the top level returns: an entry for each rule of `call`."""
    program = call_program(whole)
    if not program.rules:
        return "[]"
    lines = [_entry(program, rule, language) for rule in program.rules.values()]
    binding_here = [rule.id for rule in rules_at(whole, "call") if not rule.advisory]
    elsewhere = [id for id in whole.rules if id not in binding_here]
    if elsewhere:
        lines.append(f"{language.indent * 2}{language.comment} Advisory, or checked only later:")
        lines += comment(", ".join(elsewhere), language, 2)
    return "\n".join(["[", *lines, f"{language.indent}]"])


def tables(program: Program, language: Language) -> dict[str, str]:
    bands, floors, needs, always = {}, {}, {}, []
    for id, decision in program.decisions.items():
        if decision.kind == "noul":
            bands[id] = decision.band
        if decision.below_confidence is not None:
            floors[id] = decision.below_confidence
        if decision.needs:
            needs[id] = [path_steps(path) for path in decision.needs]
        if decision.mapped or not program.rules:
            always.append(id)
    values = {
        "model": program.model,
        "patterns": list(program.patterns),
        "verdicts": program.verdicts,
        "otherwise": program.otherwise,
        "on_unknown": program.on_unknown or program.verdicts[0],
        "unknown_always": program.unknown_always,
        "rounding": ROUNDING,
        "most_missing": MOST_MISSING,
        "bands": bands,
        "floors": floors,
        "needs": needs,
        "always": always,
    }
    return {name: literal(value, language) for name, value in values.items()}


def _entry(program: Program, rule: Rule, language: Language) -> str:
    truth = _clauses(program, rule.when)
    if rule.unless:
        truth = _Call("all", [truth, _Call("not", [_clauses(program, rule.unless)])])
    fields = {
        "id": quoted(rule.id),
        "verdict": quoted(rule.then),
        "asks": literal([id for id in rule.evidence if id in program.decisions], language, 3, 20),
        "holds": _code(truth, language, 3),
    }
    start, sign, end = ("_Rule(", "=", ")") if language is PYTHON else ("{", ": ", "}")
    margin = language.indent * 2
    lines = []
    for quote in [source.quote for source in rule.sources] or [rule.reason or ""]:
        lines += comment(quote, language, 2)
    lines.append(margin + start)
    lines += [f"{margin}{language.indent}{name}{sign}{code}," for name, code in fields.items()]
    return "\n".join([*lines, f"{margin}{end},"])


def _clauses(program: Program, clauses: Clauses) -> _Call | str:
    alternatives = []
    for clause in clauses:
        alternatives.append(_joined("all", [_test(program, condition) for condition in clause]))
    return _joined("any", alternatives)


def _joined(function: str, parts: Sequence[_Call | str]) -> _Call | str:
    return parts[0] if len(parts) == 1 else _Call(function, parts)


def _test(program: Program, condition: Condition) -> _Call | str:
    id, op, value = quoted(condition.id), condition.op, condition.value
    if op == "is":
        test = f"seen.{'matched' if condition.id in program.patterns else 'yes'}({id})"
        return test if value else _Call("not", [test])
    if op in ("surely", "maybe"):
        matched = f"seen.matched({id})"
        return _Call(op, [matched if value else _Call("not", [matched])])
    if op in ("in", "not_in"):
        test = f"seen.chose({', '.join([id, *map(quoted, value)])})"
        return test if op == "in" else _Call("not", [test])
    measure, _, comparison = op.rpartition("_")
    measure = measure or program.decisions[condition.id].kind
    return f'seen.{measure}({id}, "{_SIGNS[comparison]}", {value!r})'


def _code(node: _Call | str, language: Language, depth: int) -> str:
    if isinstance(node, str):
        return node
    if node.function in _SETTLED:
        in_python, in_typescript = _SETTLED[node.function]
        test = _code(node.arguments[0], language, depth)
        return test + (in_python if language is PYTHON else in_typescript)
    name = f"_{node.function}" if language is PYTHON else _TYPESCRIPT_NAMES[node.function]
    arguments = [_code(argument, language, depth + 1) for argument in node.arguments]
    taken = len(language.indent) * depth + len("holds: ")
    return bracketed(f"{name}(", arguments, ")", language, depth, taken)
