"""What a hook does before a call, after one, and at the end of a turn."""

import contextlib
from typing import TYPE_CHECKING

from jevc.errors import JevcError
from jevc.program.checkpoints import is_plain, needs_after_call, needs_stop, steps_of
from jevc.program.evaluation import Conclusion
from jevc.program.model import Program
from jevc.runtime.concluding import carry_out
from jevc.runtime.plan import check_state, plans
from jevc.session.calls import ToolCall

if TYPE_CHECKING:
    from jevc.session.memory import Memory


def before_call(program: Program, call: ToolCall, session_id: str) -> Conclusion:
    if is_plain(program) or program.root is None:
        return carry_out(plans(program, call.state))
    from jevc.changes.shown import Sight
    from jevc.session.edits import edited_files
    from jevc.session.worktree import Worktree

    is_missing = None
    if needs_after_call(program) or needs_stop(program):
        with contextlib.suppress(JevcError, OSError):  # with no memory, a step is unknown
            is_missing = _memory(program, session_id).is_missing
    worktree = Worktree(program.root)
    sight = Sight(worktree, edited_files(program, call, worktree), is_missing)
    return carry_out(plans(program, call.state, sight))


def after_call(program: Program, call: ToolCall, session_id: str) -> None:
    """For a call that the host says ended well."""
    from jevc.changes.steps import missing_after
    from jevc.matching.call import Call

    made = Call.of(program, check_state(program, call.state))
    for step in steps_of(program):
        if missing_after(step, made) is False:
            _memory(program, session_id).take(step)


def at_stop(program: Program, session_id: str) -> list[str]:
    """What the agent has not been told yet in this session."""
    if not needs_stop(program):
        return []
    from jevc.session.stop import news

    return news(program, _memory(program, session_id))


def _memory(program: Program, session_id: str) -> "Memory":
    from jevc.session.memory import Memory

    if not session_id or program.root is None:
        raise JevcError("the host does not say which session this is")
    memory = Memory(program.root, session_id)
    memory.begin(keeps_lines=needs_stop(program))
    return memory
