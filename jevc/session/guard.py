"""What a hook does before a call, after one, and at the end of a turn."""

import contextlib
from typing import TYPE_CHECKING

from jevc.errors import JevcError
from jevc.program.checkpoints import is_plain, needs_after_call, needs_stop, steps_of
from jevc.program.evaluation import Conclusion
from jevc.program.model import Program, Step, Truth
from jevc.runtime.concluding import carry_out
from jevc.runtime.plan import check_state, plans
from jevc.session.calls import ToolCall

if TYPE_CHECKING:
    from jevc.matching.call import Call
    from jevc.session.memory import Memory


def before_call(program: Program, call: ToolCall, session_id: str) -> Conclusion:
    if is_plain(program) or program.root is None:
        return carry_out(plans(program, call.state))
    from jevc.changes.shown import Sight
    from jevc.matching.call import Call
    from jevc.session.edits import edited_files
    from jevc.session.worktree import Worktree

    memories: dict[str | None, Memory] = {}
    if needs_after_call(program) or needs_stop(program):
        for root in _roots(Call.of(program, check_state(program, call.state))):
            with contextlib.suppress(JevcError, OSError):  # with no memory, a step is unknown
                memories[root] = _memory(program, root, session_id)

    def is_missing(step: Step, root: str | None) -> Truth:
        return memories[root].is_missing(step) if root in memories else None

    worktree = Worktree(program.root, program.patterns.values())
    sight = Sight(worktree, edited_files(program, call, worktree), is_missing)
    return carry_out(plans(program, call.state, sight))


def after_call(program: Program, call: ToolCall, session_id: str) -> None:
    """For a call that the host says ended well."""
    from jevc.changes.steps import missing_after
    from jevc.matching.call import Call

    made = Call.of(program, check_state(program, call.state))
    for root in _roots(made):
        for step in steps_of(program):
            if missing_after(step, made, root) is False:
                _memory(program, root, session_id).take(step)


def at_stop(program: Program, session_id: str) -> list[str]:
    """What the agent has not been told yet in this session."""
    if not needs_stop(program):
        return []
    from jevc.session.stop import news

    return news(program, _memory(program, program.root, session_id))


def _roots(call: "Call") -> list[str]:
    """Of the call's own worktree, and of each other one that its line goes to."""
    from jevc.changes.steps import root_of

    roots = [call.root, *(root_of(call, action) for action in call.actions)]
    return [root for root in dict.fromkeys(roots) if root]


def _memory(program: Program, root: str | None, session_id: str) -> "Memory":
    from jevc.session.memory import Memory

    if not session_id or root is None:
        raise JevcError("the host does not say which session this is")
    memory = Memory(root, session_id)
    memory.begin(keeps_lines=needs_stop(program))
    return memory
