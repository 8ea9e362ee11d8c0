"""`jevc.evaluate`: match the patterns, ask what is still open, and reduce."""

from collections.abc import Mapping
from typing import Any

from jevc.errors import AnswerError, ProgramError
from jevc.program.model import Program
from jevc.program.plan import Plan
from jevc.program.result import Result, result_of
from jevc.runtime.concluding import acarry_out, carry_out, concluded
from jevc.runtime.plan import plans


def evaluate(
    program: Program, state: object, *, answers: Mapping[str, Any] | None = None, client: Any = None
) -> Result:
    """The verdict on `state`. The model is called only if the patterns leave it open.

    `answers` replays wire answers by decision id, and then nothing is called. `client` is a
    client of the official SDK, to use in place of jevc's own. Any failure raises a JevcError.
    """
    planned = _planned(program, state, answers)
    conclusion = carry_out(planned, client) if answers is None else concluded(planned, answers)
    return result_of(planned[0].program, conclusion)


async def aevaluate(
    program: Program, state: object, *, answers: Mapping[str, Any] | None = None, client: Any = None
) -> Result:
    """As `evaluate`, without blocking the event loop while the model answers."""
    if answers is not None:
        return evaluate(program, state, answers=answers)
    planned = _planned(program, state, answers)
    return result_of(planned[0].program, await acarry_out(planned, client))


def _planned(program: Program, state: object, answers: object) -> list[Plan]:
    if not isinstance(program, Program):
        kind = type(program).__name__
        raise ProgramError(f"`program` must come from `jevc.load`, and this is a `{kind}`")
    planned = plans(program, state)
    if answers is not None and not isinstance(answers, Mapping):
        raise AnswerError("`answers` must map decision ids to wire answers")
    return planned
