"""`jevc.evaluate`: match the patterns, ask what is still open, and reduce."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from jevc.errors import AnswerError, ProgramError, StateError
from jevc.findings.wording import listed
from jevc.program.evaluation import Result, conclude, to_ask, unanswerable
from jevc.program.model import TOOL_CALL, TOOL_CALL_FIELDS, Decision, Program
from jevc.program.state import has_path, value_at
from jevc.wire.questions import backtick_paths, path_steps
from jevc.wire.request import batches, plain_state

if TYPE_CHECKING:
    from jevc.wire.response import Reply


def evaluate(
    program: Program, state: object, *, answers: Mapping[str, Any] | None = None, client: Any = None
) -> Result:
    """The verdict on `state`. The model is called only if the patterns leave it open.

    `answers` replays wire answers by decision id, and then nothing is called. `client` is a
    client of the official SDK, to use in place of jevc's own. Any failure raises a JevcError.
    """
    plan = _Plan(program, state)
    if answers is None and plan.questions:
        from jevc.client.asking import ask

        answers = plan.trusted(ask(program.model, plan.state, plan.questions, client))
    return plan.result(answers)


async def aevaluate(
    program: Program, state: object, *, answers: Mapping[str, Any] | None = None, client: Any = None
) -> Result:
    """As `evaluate`, without blocking the event loop while the model answers."""
    plan = _Plan(program, state)
    if answers is None and plan.questions:
        from jevc.client.asking import aask

        answers = plan.trusted(await aask(program.model, plan.state, plan.questions, client))
    return plan.result(answers)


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


class _Plan:
    """All that is known about one call before the model is asked."""

    def __init__(self, program: Program, state: object) -> None:
        if not isinstance(program, Program):
            kind = type(program).__name__
            raise ProgramError(f"`program` must come from `jevc.load`, and this is a `{kind}`")
        self.program = program
        self.state = check_state(program, state)
        self.matches: Mapping[str, bool | None] = {}
        if program.patterns:
            from jevc.matching.patterns import match_all

            self.matches = match_all(program, self.state)
        self.skipped = unanswerable(program, self.state)
        ids = to_ask(program, self.matches, self.skipped)
        check_askable(program, self.state, ids)
        self.questions = {id: program.decisions[id].question for id in ids}

    def trusted(self, reply: "Reply") -> Mapping[str, Any]:
        """A threshold holds for the model that it was measured on, and for no other."""
        from jevc.wire.models import same_model

        if same_model(self.program.model, reply.model):
            return reply.answers
        served = "another model" if reply.model in repr(self.state) else f"`{reply.model}`"
        raise AnswerError(
            f"{served} answered, but the program pins `{self.program.model}`; check "
            "TYPESAFE_BASE_URL, or change `model` in the spec and run `jevc eval`"
        )

    def result(self, answers: Mapping[str, Any] | None) -> Result:
        if answers is not None and not isinstance(answers, Mapping):
            raise AnswerError("`answers` must map decision ids to wire answers")
        return conclude(self.program, self.matches, answers or {}, self.skipped)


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
    broken = [path for path in paths if path_steps(path)[0] in state]
    # A schema's descriptions put its own names and values in backticks.
    if missing := broken or ([] if decision.mapped else paths):
        raise StateError(
            f"the question `{decision.id}` names {listed(missing)}, which the state lacks",
            help="add that to the state, or have the question name a field that the state has",
        )


def _is_present(state: dict[str, Any], path: str) -> bool:
    """A field that holds null is there for the model to see."""
    parent, _, last = path.rpartition(".")
    holder = value_at(state, parent)
    return has_path(state, path) or (isinstance(holder, dict) and last in holder)
