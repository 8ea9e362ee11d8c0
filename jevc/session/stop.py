"""The `stop` checkpoint: what the agent's work in this session breaks."""

from functools import partial

from jevc.changes.judging import Firing, ask_model, judge
from jevc.changes.steps import STEP_COUNTS, steps_in
from jevc.findings.wording import counted
from jevc.program.change import Change
from jevc.program.model import Program
from jevc.session.memory import Memory
from jevc.session.own_work import own_work
from jevc.sources.git_history import open_repository

_MOST_TOLD = 20
_MOST_CHARACTERS = 200  # of one line


def news(program: Program, memory: Memory) -> list[str]:
    told = [firing for firing in _firings(program, memory) if _is_news(program, firing, memory)]
    texts = [_described(program, firing) for firing in told[:_MOST_TOLD]]
    if len(told) > _MOST_TOLD:
        rules = ", ".join(dict.fromkeys(firing.rule.id for firing in told[_MOST_TOLD:]))
        texts.append(f"- And {len(told) - _MOST_TOLD} more, of: {rules}.")
    return texts


def _is_news(program: Program, firing: Firing, memory: Memory) -> bool:
    # Once a step has been taken, to leave it out again is a new finding.
    times = [memory.since(step).time for step in steps_in(program, firing.rule)]
    finding = (program.name, firing.rule.id, firing.path, firing.text.strip(), times)
    is_news = False
    for place in range(min(firing.others, _MOST_TOLD) + 1):  # so is one more place in the file
        is_news |= memory.is_news(*finding, place)
    return is_news


def _firings(program: Program, memory: Memory) -> list[Firing]:
    with open_repository(memory.root) as repository:
        work = own_work(repository, memory.beginning())
        change = Change(work.files, branch=repository.branch())
        is_missing = partial(memory.is_missing, not_own=work.not_own)
        ask = partial(ask_model, program.model)
        # With no model the patterns still speak, and a commit is judged again.
        return judge(program, change, "stop", ask, is_missing, is_ask_optional=True).firings


def _described(program: Program, firing: Firing) -> str:
    rule = firing.rule
    place = firing.path or "This session's work"
    if firing.path and firing.line:
        place += f":{firing.line}"
    lines = [f"- {place}: {rule.explanation}"]
    if firing.text.strip():
        label = "Removed" if firing.is_removed else "Line"
        lines.append(f"{label}: {firing.text.strip()[:_MOST_CHARACTERS]}")
    if firing.others:
        lines.append(f"And {counted(firing.others, 'more place')} in this file.")
    if firing.cause:
        lines.append(f"jevc cannot tell whether this applies: {firing.cause}.")
    if rule.advisory:
        lines.append("This is advice, and fails nothing.")
    if steps_in(program, rule):
        lines.append(STEP_COUNTS)
    return "\n  ".join([*lines, *rule.source_lines])
