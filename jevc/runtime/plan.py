"""All that is known about one state before the model is asked."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from jevc.errors import StateError
from jevc.findings.wording import listed
from jevc.program.evaluation import Result, conclude, to_ask, unanswerable
from jevc.program.logic import Matches
from jevc.program.model import TOOL_CALL, TOOL_CALL_FIELDS, Decision, Program
from jevc.program.state import has_path, value_at
from jevc.wire.questions import backtick_paths, path_steps
from jevc.wire.request import batches, plain_state


class Plan(NamedTuple):
    program: Program
    state: Any  # in plain dicts and lists
    matches: Matches
    skipped: set[str]  # the decisions for which the state has no field
    asked: tuple[str, ...]  # the decisions that the result still depends on

    @property
    def questions(self) -> dict[str, Any]:
        return {id: self.program.decisions[id].question for id in self.asked}

    def result(self, answers: Mapping[str, Any]) -> Result:
        return conclude(self.program, self.matches, answers, self.skipped)


def plan(program: Program, state: object) -> Plan:
    """Raises StateError for a state that cannot be judged, or that the model cannot be asked."""
    state = check_state(program, state)
    matches: Matches = {}
    if program.patterns:
        from jevc.matching.patterns import match_all

        matches = match_all(program, state)
    skipped = unanswerable(program, state)
    asked = to_ask(program, matches, skipped)
    check_askable(program, state, asked)
    return Plan(program, state, matches, skipped, tuple(asked))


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
    """Raises StateError if the model would answer these decisions blind, or they do not fit."""
    decisions = [program.decisions[id] for id in ids]
    if not decisions:
        return
    state = plain_state(state)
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
        if not isinstance(state.get(name), str | None):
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
