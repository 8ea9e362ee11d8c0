"""Carries out the plans of one call: asks what is still open, and concludes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from jevc.errors import JevcError
from jevc.program.checkpoints import needs_after_call
from jevc.program.evaluation import Conclusion
from jevc.program.model import TOOL_CALL, Program
from jevc.program.plan import Plan

if TYPE_CHECKING:
    from jevc.wire.response import Reply


def carry_out(planned: Sequence[Plan], client: Any = None) -> Conclusion:
    conclusions = [_carried_out(group, client) for group in _by_state(planned)]
    return _strictest(planned[0].program, conclusions)


async def acarry_out(planned: Sequence[Plan], client: Any = None) -> Conclusion:
    conclusions = [await _acarried_out(group, client) for group in _by_state(planned)]
    return _strictest(planned[0].program, conclusions)


def concluded(planned: Sequence[Plan], answers: Mapping[str, Any]) -> Conclusion:
    conclusions = [_conclusion_of_one(plan, answers) for plan in planned]
    return _strictest(planned[0].program, conclusions)


def _by_state(planned: Sequence[Plan]) -> Iterable[list[Plan]]:
    """One request serves all the plans that share a state."""
    groups: dict[int, list[Plan]] = {}
    for plan in planned:
        groups.setdefault(id(plan.state), []).append(plan)
    return groups.values()


def _carried_out(planned: Sequence[Plan], client: Any) -> Conclusion:
    questions = _questions(planned)
    if questions:
        from jevc.client.asking import ask

        with _sparing_advice(planned):
            reply = ask(planned[0].program.model, planned[0].state, questions, client)
            return _replied(planned, reply)
    return concluded(planned, {})


async def _acarried_out(planned: Sequence[Plan], client: Any) -> Conclusion:
    questions = _questions(planned)
    if questions:
        from jevc.client.asking import aask

        with _sparing_advice(planned):
            reply = await aask(planned[0].program.model, planned[0].state, questions, client)
            return _replied(planned, reply)
    return concluded(planned, {})


def _strictest(program: Program, conclusions: Sequence[Conclusion]) -> Conclusion:
    """The strictest conclusion stands, with the advice from all."""
    if len(conclusions) == 1:
        return conclusions[0]

    def rank(conclusion: Conclusion) -> tuple[int, bool]:
        return program.rank(conclusion.verdict or program.otherwise), not conclusion.answers

    advisories: dict[str, None] = {}
    for conclusion in conclusions:
        advisories.update(dict.fromkeys(conclusion.advisories))
    return min(conclusions, key=rank)._replace(advisories=tuple(advisories))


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


def _replied(planned: Sequence[Plan], reply: "Reply") -> Conclusion:
    from jevc.client.asking import check_model

    check_model(planned[0].program.model, reply, planned[0].state)
    return concluded(planned, reply.answers)._replace(model=reply.model, usage=reply.usage)


def _conclusion_of_one(plan: Plan, answers: Mapping[str, Any]) -> Conclusion:
    conclusion = plan.conclude(answers)
    if not conclusion.rules or plan.program.state != TOOL_CALL:
        return conclusion
    if None not in plan.matches.values() and not needs_after_call(plan.program):
        return conclusion
    from jevc.runtime.reasons import with_guidance

    return with_guidance(conclusion, plan)
