"""Answers to the instance of the schema that the decisions were mapped from.

A program's decoder is a tree of these plans:

| Plan                                           | Gives                                         |
| {"noul": ID, "values"?: {"true", "false"}}     | a boolean, or the value for it                |
| {"choice": ID, "values"?: {OPTION: VALUE}}     | the option, or its value if it is listed      |
| {"score": ID}                                  | the likeliest level plus the decision's offset |
| {"members": {ID: VALUE}}                       | a list of the values whose noul says yes      |
| {"const": VALUE}                               | the value                                     |
| {"object": {NAME: PLAN}}                       | an object                                     |
| {"object": ..., "by": ID, "arms": {OPTION: PLAN}} | that, with the fields of the chosen arm    |
"""

import copy
from collections.abc import Mapping
from typing import Any

from jevc.errors import ProgramError
from jevc.program.logic import Answers, banded
from jevc.program.model import Decision, Program
from jevc.wire.answers import Answer

_ABSENT: Any = object()


def decode(program: Program, answers: Answers) -> Any:
    """The instance, less its free text and any field whose decision has no answer."""
    try:
        value = _decode(program.decoder, program.decisions, answers)
    except (LookupError, TypeError, AttributeError):
        raise ProgramError(
            f"the decoder of `{program.name}` is damaged; run `jevc compile`"
        ) from None
    return None if value is _ABSENT else value


def _decode(plan: Mapping[str, Any], decisions: Mapping[str, Decision], answers: Answers) -> Any:
    if "const" in plan:
        return copy.deepcopy(plan["const"])
    if "object" in plan:
        return _object(plan, decisions, answers)
    if "members" in plan:
        return _members(plan["members"], decisions, answers)
    decision = decisions[plan.get("noul") or plan.get("choice") or plan["score"]]
    answer = answers.get(decision.id)
    if answer is None:
        return _ABSENT
    if "score" in plan:
        return _level(decision, answer) + decision.offset
    if "noul" in plan:
        values = plan.get("values", {"true": True, "false": False})
        return values["true" if _is_yes(decision, answer) else "false"]
    return copy.deepcopy(plan.get("values", {}).get(answer["choice"], answer["choice"]))


def _object(plan: Mapping[str, Any], decisions: Mapping[str, Decision], answers: Answers) -> Any:
    fields = {}
    if plan.get("by") in answers:
        option = answers[plan["by"]]["choice"]
        fields = _decode(plan["arms"][option], decisions, answers)
    if fields is None:
        return None
    for name, inner in plan["object"].items():
        value = _decode(inner, decisions, answers)
        if value is not _ABSENT:
            fields[name] = value
    return fields


def _members(values: Mapping[str, Any], decisions: Mapping[str, Decision], answers: Answers) -> Any:
    if not all(id in answers for id in values):  # a shorter list would claim too much
        return _ABSENT
    return [copy.deepcopy(values[id]) for id in values if _is_yes(decisions[id], answers[id])]


def _is_yes(decision: Decision, answer: Answer) -> bool:
    """Agrees with the rules outside the band. Inside it, the likelier side wins."""
    truth = banded(decision, answer["noul"])
    return bool(answer["noul"] >= 0.5) if truth is None else truth


def _level(decision: Decision, answer: Answer) -> int:
    """The likeliest level, the first on a tie. `score` is a mean, and may name an unlikely one."""
    given = answer.get("probabilities")
    spread = {str(level): p for level, p in given.items()} if isinstance(given, Mapping) else {}
    chances = [spread.get(str(level), 0) for level in range(len(decision.criteria))]
    if all(type(p) in (int, float) and 0 <= p <= 1 for p in chances) and any(chances):
        return chances.index(max(chances))
    return int(answer["score"] + 0.5)
