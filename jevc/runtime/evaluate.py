"""`jevc.evaluate`: match the patterns, ask what is still open, and reduce."""

from collections.abc import Mapping
from typing import Any

from jevc.errors import AnswerError, ProgramError
from jevc.program.evaluation import Result
from jevc.program.model import Program
from jevc.runtime.plan import Plan, plan
from jevc.runtime.plan import check_state as check_state


def evaluate(
    program: Program, state: object, *, answers: Mapping[str, Any] | None = None, client: Any = None
) -> Result:
    """The verdict on `state`. The model is called only if the patterns leave it open.

    `answers` replays wire answers by decision id, and then nothing is called. `client` is a
    client of the official SDK, to use in place of jevc's own. Any failure raises a JevcError.
    """
    call = _planned(program, state, answers)
    if answers is None and call.asked:
        from jevc.client.asking import ask, check_model

        reply = ask(program.model, call.state, call.questions, client)
        check_model(program.model, reply, call.state)
        answers = reply.answers
    return call.result(answers or {})


async def aevaluate(
    program: Program, state: object, *, answers: Mapping[str, Any] | None = None, client: Any = None
) -> Result:
    """As `evaluate`, without blocking the event loop while the model answers."""
    call = _planned(program, state, answers)
    if answers is None and call.asked:
        from jevc.client.asking import aask, check_model

        reply = await aask(program.model, call.state, call.questions, client)
        check_model(program.model, reply, call.state)
        answers = reply.answers
    return call.result(answers or {})


def _planned(program: Program, state: object, answers: object) -> Plan:
    if not isinstance(program, Program):
        kind = type(program).__name__
        raise ProgramError(f"`program` must come from `jevc.load`, and this is a `{kind}`")
    call = plan(program, state)
    if answers is not None and not isinstance(answers, Mapping):
        raise AnswerError("`answers` must map decision ids to wire answers")
    return call
