"""Plans a call: checks its state, matches the patterns and chooses the questions."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from jevc.errors import StateError
from jevc.findings.wording import listed
from jevc.program.checkpoints import at_checkpoint, is_plain
from jevc.program.evaluation import to_ask, to_ask_as_well, unanswerable
from jevc.program.logic import Matches
from jevc.program.model import TOOL_CALL, TOOL_CALL_FIELDS, Decision, Program
from jevc.program.plan import Plan
from jevc.program.state import has_path, value_at
from jevc.wire.questions import backtick_paths, path_steps
from jevc.wire.request import batches, plain_state

if TYPE_CHECKING:
    from jevc.changes.shown import Sight


def plans(program: Program, state: object, sight: "Sight | None" = None) -> list[Plan]:
    """One for each thing that the rules are judged on, and most often just one.

    Raises StateError for a state that cannot be judged, or that the model cannot be asked about.
    """
    state = check_state(program, state)
    here = at_checkpoint(program, "call")
    if not here.patterns:
        return [_plan(here, state, {})]
    if is_plain(program) or program.state != TOOL_CALL:
        from jevc.matching.patterns import match_all

        return [_plan(here, state, match_all(here, state))]
    from jevc.changes.at_call import matches_at_call
    from jevc.changes.shell_writes import what_is_asked
    from jevc.changes.shown import Sight

    planned = []
    for matches, file in matches_at_call(here, state, sight or Sight()):
        for part, told in what_is_asked(here, state, matches, file):
            planned.append(_plan(part, told, matches))
    return planned


def _plan(program: Program, state: Any, matches: Matches) -> Plan:
    skipped = unanswerable(program, state)
    asked = to_ask(program, matches, skipped)
    for_advice = to_ask_as_well(program, matches, asked, skipped)
    check_askable(program, state, asked)
    return Plan(program, state, matches, skipped, tuple(asked), tuple(for_advice))


def check_state(program: Program, state: object) -> Any:
    """The state in plain dicts and lists. Raises StateError unless it has the declared shape."""
    state = plain_state(state)
    if program.state == TOOL_CALL:
        _check_tool_call(state)
    elif isinstance(program.state, Mapping):
        from jevc.runtime.state_schema import check_against

        check_against(program.state, state)
    return state


def check_askable(program: Program, state: object, ids: Iterable[str]) -> None:
    """Raises StateError if the model would answer these decisions blind, or they do not fit.

    `state` comes from `check_state`.
    """
    decisions = [program.decisions[id] for id in ids]
    if not decisions:
        return
    if isinstance(state, dict):
        for decision in decisions:
            _check_paths(decision, state)
    batches(state, {decision.id: decision.question for decision in decisions})


def _check_tool_call(state: Any) -> None:
    if not isinstance(state, dict):
        raise StateError("the state must be an object with a `tool`, as `state: tool-call` says")
    if not isinstance(state.get("tool"), str) or not state["tool"]:
        raise StateError("`tool` in the state is required, and must be text such as `Bash`")
    for name in TOOL_CALL_FIELDS:
        value = state.get(name)
        if name == "command" and isinstance(value, list):  # a program and its arguments
            value = "" if all(isinstance(word, str) for word in value) else value
        if not isinstance(value, str | None):
            raise StateError(f"`{name}` in the state must be text")


def _check_paths(decision: Decision, state: dict[str, Any]) -> None:
    """One path that is there suffices, since the others may be code, such as `setup.py`."""
    paths = backtick_paths(decision.question)
    if any(_is_present(state, path) for path in paths):
        return
    missing = [path for path in paths if path_steps(path)[0] in state]
    # A schema's descriptions put its own names and values in backticks.
    if not missing and not decision.mapped:
        missing = list(paths)
    if missing:
        raise StateError(
            f"the question `{decision.id}` names {listed(missing)}, which the state lacks",
            help="add that to the state, or have the question name a field that the state has",
        )


def _is_present(state: dict[str, Any], path: str) -> bool:
    """A field that holds null is there for the model to see."""
    parent, _, last = path.rpartition(".")
    holder = value_at(state, parent)
    return has_path(state, path) or (isinstance(holder, dict) and last in holder)
