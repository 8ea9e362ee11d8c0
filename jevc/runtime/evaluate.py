"""`jevc.evaluate`: match the patterns, ask what is still open, and reduce."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from jevc.errors import AnswerError, JevcError, ProgramError
from jevc.program.checkpoints import needs_after_call
from jevc.program.evaluation import Result
from jevc.program.model import TOOL_CALL, Program
from jevc.program.plan import Plan
from jevc.runtime.plan import plans

if TYPE_CHECKING:
    from jevc.wire.response import Reply


def evaluate(
    program: Program, state: object, *, answers: Mapping[str, Any] | None = None, client: Any = None
) -> Result:
    """The verdict on `state`. The model is called only if the patterns leave it open.

    `answers` replays wire answers by decision id, and then nothing is called. `client` is a
    client of the official SDK, to use in place of jevc's own. Any failure raises a JevcError.
    """
    planned = _planned(program, state, answers)
    return carry_out(planned, client) if answers is None else _result(planned, answers)


async def aevaluate(
    program: Program, state: object, *, answers: Mapping[str, Any] | None = None, client: Any = None
) -> Result:
    """As `evaluate`, without blocking the event loop while the model answers."""
    planned = _planned(program, state, answers)
    questions = _questions(planned)
    if answers is None and questions:
        from jevc.client.asking import aask

        with _sparing_advice(planned):
            reply = await aask(program.model, planned[0].state, questions, client)
            return _replied(planned, reply)
    return _result(planned, answers or {})


def carry_out(planned: Sequence[Plan], client: Any = None) -> Result:
    """The plans of one call share its state, so one request serves them all."""
    questions = _questions(planned)
    if questions:
        from jevc.client.asking import ask

        with _sparing_advice(planned):
            reply = ask(planned[0].program.model, planned[0].state, questions, client)
            return _replied(planned, reply)
    return _result(planned, {})


def _planned(program: Program, state: object, answers: object) -> list[Plan]:
    if not isinstance(program, Program):
        kind = type(program).__name__
        raise ProgramError(f"`program` must come from `jevc.load`, and this is a `{kind}`")
    planned = plans(program, state)
    if answers is not None and not isinstance(answers, Mapping):
        raise AnswerError("`answers` must map decision ids to wire answers")
    return planned


def _questions(planned: Sequence[Plan]) -> dict[str, Any]:
    questions = {}
    for plan in planned:
        questions.update(plan.questions)
    return questions


@contextmanager
def _sparing_advice(planned: Sequence[Plan]) -> Iterator[None]:
    """An advisory rule fails nothing, not even when the model cannot be reached."""
    try:
        yield
    except JevcError:
        if any(plan.asked for plan in planned):
            raise


def _replied(planned: Sequence[Plan], reply: "Reply") -> Result:
    from jevc.client.asking import check_model

    check_model(planned[0].program.model, reply, planned[0].state)
    return replace(_result(planned, reply.answers), model=reply.model, usage=reply.usage)


def _result(planned: Sequence[Plan], answers: Mapping[str, Any]) -> Result:
    """The strictest result stands, with the advice from all."""
    results = [_result_of_one(plan, answers) for plan in planned]
    if len(results) == 1:
        return results[0]
    program = planned[0].program
    strictest = min(results, key=lambda result: program.rank(result.verdict or program.otherwise))
    advisories: dict[str, None] = {}
    for result in results:
        advisories.update(dict.fromkeys(result.advisories))
    return replace(strictest, advisories=tuple(advisories))


def _result_of_one(plan: Plan, answers: Mapping[str, Any]) -> Result:
    result = plan.result(answers)
    if not result.rules or plan.program.state != TOOL_CALL:
        return result
    if None not in plan.matches.values() and not needs_after_call(plan.program):
        return result
    from jevc.runtime.reasons import with_guidance

    return with_guidance(result, plan)
