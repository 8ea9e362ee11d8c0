"""A Program of the original jevc, as the data of a spec.

Its first matching rule wins. Ours are independent, so each gets an `unless` for every earlier
rule that has another verdict.
"""

from dataclasses import replace
from typing import Annotated, Any, Literal

from jevc.files.document import Document, Key, Node, untyped
from jevc.files.shapes import Limits, Shape, as_data, declare
from jevc.findings.catalog.files import DUPLICATE_ID
from jevc.findings.catalog.spec import BROKEN_REDUCER, INVALID_VALUE, NOUL_CONFIDENCE
from jevc.findings.model import InvalidInput, Location
from jevc.findings.wording import suggest
from jevc.program.model import DEFAULT_BAND, DEFAULT_CONFIDENCE_FLOOR, DEFAULT_VERDICTS
from jevc.spec.scalars import Number, Text
from jevc.spec.syntax import VERSION
from jevc.spec.validation import validate

_RULE = "rule "  # with a space, so that it is unlikely to be a decision's id
# The original accepts these, and its files have no place for an `ignore`.
_ONLY_WARNINGS = ("placeholder-levels", "unreachable-rule")

_Tests = dict[str, dict[str, Any]]


class _Uncertain(Shape):
    band: Annotated[list[Number], Limits(min_length=2, max_length=2)] | None = None
    below_confidence: Number | None = declare(None, alias="belowConfidence")


class _Source(Shape):
    file: str
    line: int | None = None
    quote: str


class _Decision(Shape):
    id: Text
    kind: Literal["noul", "choice", "score"]
    instructions: Any
    criteria: Any = None
    uncertain: _Uncertain = _Uncertain()
    source: _Source | None = None
    depends_on: list[str] = declare([], alias="dependsOn")


class _Condition(Shape):
    id: Text
    op: Literal["gte", "lte", "is", "uncertain"]
    value: Any = None


class _Rule(Shape):
    when: Annotated[list[_Condition], Limits(min_length=1)]
    then: Text


class _Reducer(Shape):
    kind: Literal["rules"]
    rules: list[_Rule]
    otherwise: Text


class _Dropped(Shape):
    reason: str
    quote: str


class Original(Shape):
    decisions: list[_Decision]
    reduce: _Reducer
    residual: str = ""
    dropped: list[_Dropped] = declare([])


def read_original(document: Document) -> tuple[Original, Document]:
    """The Program as written, and the spec that means the same."""
    original = validate(Original, document.data, document)
    decisions: dict[str, _Decision] = {}
    for index, decision in enumerate(original.decisions):
        if decisions.setdefault(decision.id, decision) is not decision:
            at, message = document.locate("decisions", index, "id"), "two decisions have this id"
            raise InvalidInput(DUPLICATE_ID.at(at, message, "rename one"))
        _check_uncertain(decision, document.locate("decisions", index, "uncertain"))
    lint = dict.fromkeys(_ONLY_WARNINGS, "warning")
    if not original.reduce.rules:
        lint["unused-evidence"] = "off"
    data: dict[str, Any] = {
        "version": VERSION,
        "decisions": {id: _entry(decision) for id, decision in decisions.items()},
        "rules": _rules(original.reduce, decisions, document),
        "verdicts": _verdicts(original.reduce),
        "otherwise": original.reduce.otherwise,
        "lint": lint,
    }
    return original, replace(document, data=untyped(data), root=_written_at(data, document))


def _rules(reducer: _Reducer, decisions: dict[str, _Decision], document: Document) -> _Tests:
    rules: dict[str, dict[str, Any]] = {}
    for index, rule in enumerate(reducer.rules):
        when = _tests(rule, decisions, document, ("reduce", "rules", index, "when"))
        earlier = [other["when"] for other in rules.values() if other["then"] != rule.then]
        rules[f"{_RULE}{index + 1}"] = {"when": when, "unless": earlier, "then": rule.then}
    if not rules and decisions:  # here, a program with no rules would give no verdict
        always = {}
        for id, decision in decisions.items():
            always[id] = {"gte" if decision.kind == "noul" else "confidence_gte": 0}
        rules[f"{_RULE}1"] = {"when": always, "then": reducer.otherwise}
    return rules


def _written_at(spec: dict[str, Any], document: Document) -> Node:
    """Where the Program has each part of its spec, so that findings point into the real file."""
    reducer = document.node("reduce")
    decisions, rules = replace(reducer, children={}), replace(reducer, children={})
    for index, id in enumerate(spec["decisions"]):
        decisions.children[id] = document.node("decisions", index)
    for index, id in enumerate(spec["rules"]):
        rules.children[id] = replace(document.node("reduce", "rules", index), children={})
    return replace(reducer, children={"decisions": decisions, "rules": rules})


def _check_uncertain(decision: _Decision, at: Location) -> None:
    if decision.kind == "noul" and decision.uncertain.below_confidence is not None:
        raise InvalidInput(NOUL_CONFIDENCE.at(at, "a noul has no confidence", "give it a `band`"))
    if decision.kind != "noul" and decision.uncertain.band:
        message = f"a {decision.kind} has no band"
        raise InvalidInput(INVALID_VALUE.at(at, message, "give it `belowConfidence`"))


def _entry(decision: _Decision) -> dict[str, Any]:
    # No `below_confidence`: in a spec it would make the decision's other tests unknown.
    band = decision.uncertain.band
    written = as_data(decision)
    entry = {
        name: written[name] for name in ("kind", "instructions", "criteria") if name in written
    }
    return entry | {"uncertain": {"band": band}} if band else entry


def _tests(
    rule: _Rule, decisions: dict[str, _Decision], document: Document, keys: tuple[Key, ...]
) -> _Tests:
    tests: _Tests = {}
    for index, condition in enumerate(rule.when):
        at = document.locate(*keys, index)
        if condition.id not in decisions:
            message = f"`{condition.id}` is no decision"
            raise InvalidInput(BROKEN_REDUCER.at(at, message, suggest(condition.id, decisions)))
        test = tests.setdefault(condition.id, {})
        for op, value in _comparisons(condition, decisions[condition.id], at).items():
            if op != "is":
                test[op] = (max if "gt" in op else min)(value, test.get(op, value))
            elif test.setdefault(op, value) != value:  # no answer is both
                test["not_in"] = [test[op]]
    return tests


def _comparisons(condition: _Condition, decision: _Decision, at: Location) -> dict[str, Any]:
    op, value = condition.op, condition.value
    if op == "uncertain":
        return _uncertain_test(decision)
    if op == "is" and (decision.kind != "choice" or not isinstance(value, str)):
        message = "`is` needs a choice, and one of its options as `value`"
        raise InvalidInput(BROKEN_REDUCER.at(at, message, "use `gte` or `lte` on a number"))
    if op != "is" and (isinstance(value, bool) or not isinstance(value, int | float)):
        raise InvalidInput(BROKEN_REDUCER.at(at, f"`{op}` needs a number", "set `value`"))
    return {f"confidence_{op}" if decision.kind == "choice" and op != "is" else op: value}


def _uncertain_test(decision: _Decision) -> dict[str, Any]:
    if decision.kind == "noul":
        low, high = decision.uncertain.band or DEFAULT_BAND
        return {"gt": low, "lt": high}
    floor = decision.uncertain.below_confidence
    return {"confidence_lt": DEFAULT_CONFIDENCE_FLOOR if floor is None else floor}


def _verdicts(reducer: _Reducer) -> list[str]:
    """No two rules with different verdicts can both hold, so any ranking gives the same result."""
    thens = (rule.then for rule in reducer.rules if rule.then != reducer.otherwise)
    used = list(dict.fromkeys((*thens, reducer.otherwise)))
    if {*used} <= {*DEFAULT_VERDICTS}:
        return list(DEFAULT_VERDICTS)
    return used if len(used) > 1 else ["deny", *used]
