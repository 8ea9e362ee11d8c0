"""Which fields of the declared state a question or a pattern names."""

from collections.abc import Mapping
from typing import Any

from jevc.findings.catalog.spec import UNKNOWN_STATE_PATH
from jevc.findings.model import Finding, Location
from jevc.findings.wording import listed, nearest, suggest
from jevc.program.checkpoints import CHANGE_FIELDS, change_field
from jevc.program.model import TOOL_CALL_FIELDS, Decision, Pattern
from jevc.wire.questions import backtick_paths, path_steps

State = str | Mapping[str, Any] | None

_TOOL_CALL_FIELDS = (*TOOL_CALL_FIELDS, "branch")
_TYPO = 0.8  # how alike a name must be to a field's to count as a slip


def needed_paths(decision: Decision, state: State) -> tuple[str, ...]:
    """The declared fields that it names; none if one of them is always there."""
    found = {path: _declared(state, path) for path in backtick_paths(decision.question)}
    if "required" in found.values():
        return ()
    return tuple(path for path, status in found.items() if status == "optional")


def question_path_findings(decision: Decision, state: State, at: Location) -> list[Finding]:
    """Backticks also quote code, so only a likely slip, or a question with no field, is wrong."""
    spans = backtick_paths(decision.question)
    unknown = [path for path in spans if _declared(state, path) == "absent"]
    fields = _fields(state)
    findings = []
    for path in unknown:
        first = str(path_steps(path)[0])
        if first in fields and isinstance(state, Mapping):
            help = f"correct the path: the state's schema has nothing there under `{first}`"
        elif first not in fields and (match := nearest(first, fields, _TYPO)):
            help = f"did you mean `{match}`?"
        elif len(unknown) == len(spans) and not decision.mapped:
            help = f"name the field that the question is about, one of {listed(fields)}"
        else:
            continue
        message = f"`{decision.id}` names `{path}`, which is no field of the state"
        findings.append(UNKNOWN_STATE_PATH.at(at, message, help, decision.id))
    return findings


def pattern_path_findings(pattern: Pattern, state: State, at: Location) -> list[Finding]:
    path = (pattern.field or "").removesuffix(".length")
    if not path_steps(path) or _declared(state, path) != "absent":
        return []
    first, fields = str(path_steps(path)[0]), _fields(state)
    if isinstance(state, str) and _is_slip_for_a_change_field(path):
        first, fields = path, list(CHANGE_FIELDS)
    elif isinstance(state, str) and not nearest(first, fields, _TYPO):
        return []  # a caller may add fields to a tool call
    message = f"`{pattern.id}` tests `{path}`, which is no field of the state"
    help = "correct the path" if first in fields else suggest(first, fields)
    return [UNKNOWN_STATE_PATH.at(at, message, help, pattern.id)]


def _is_slip_for_a_change_field(path: str) -> bool:
    is_under_one = path.partition(".")[0] in ("commit", "pull_request")
    return is_under_one or nearest(path, CHANGE_FIELDS, _TYPO) is not None


def _declared(state: State, path: str) -> str:
    if state is None:
        return "open"
    if isinstance(state, str):
        if path == "tool":
            return "required"
        return "optional" if path in _TOOL_CALL_FIELDS or change_field(path) else "absent"
    from jevc.schema.state import declared

    return declared(state, path_steps(path))


def _fields(state: State) -> list[str]:
    if not isinstance(state, Mapping):
        return list(_TOOL_CALL_FIELDS)
    from jevc.schema.state import top_fields

    return top_fields(state)
