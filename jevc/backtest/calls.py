"""One program on past tool calls, with no model and none of the files as they were."""

from collections.abc import Sequence

from jevc.backtest.counts import Backtest, Example, RuleCount
from jevc.backtest.transcripts import PastCall
from jevc.changes.judging import NEEDS_THE_MODEL
from jevc.changes.shown import Sight, written_paths
from jevc.errors import StateError
from jevc.hosts.state import named_fields, placed
from jevc.matching.call import Call
from jevc.program.change import FileChange, Texts
from jevc.program.checkpoints import checkpoints_of, subjects_of, with_rules
from jevc.program.logic import rule_truths
from jevc.program.model import TOOL_CALL, Program, Rule, Truth
from jevc.program.plan import Plan
from jevc.runtime.plan import plans
from jevc.session.calls import ToolCall


class CallCounter:
    def __init__(self, program: Program) -> None:
        self.backtest = Backtest()
        for id, rule in program.rules.items():
            reason = _why_not_judged(program, rule)
            if reason:
                self.backtest.leave_out(id, reason)
            else:
                self.backtest.rules[id] = RuleCount()
        self._program = with_rules(program, [program.rules[id] for id in self.backtest.rules])

    def add(self, past: PastCall, calls: Sequence[ToolCall], root: str, where: str) -> None:
        """`calls` are those that a hook would make of it: a patch gives one for each file."""
        if not self.backtest.rules:
            self.backtest.add({}, is_stopped=False)
            return
        if self._program.root != root:
            self._program = self._program._replace(root=root)
        examples: dict[str, Example] = {}
        is_stopped = False
        for call in calls:
            truths, stops = self._outcome(past, call)
            is_stopped |= stops
            for id, truth in truths:
                if truth or (truth is None and id not in examples):
                    examples[id] = Example(where, _title(call), bool(truth))
        self.backtest.add(examples, is_stopped)

    def _outcome(self, past: PastCall, call: ToolCall) -> tuple[list[tuple[str, Truth]], bool]:
        """The rules' truths on all that the call shows, and whether it would have been stopped."""
        try:
            planned = _plans(self._program, past, call)
        except StateError:  # a hook asks about what it cannot judge
            return [(id, None) for id in self.backtest.rules], True
        truths: list[tuple[str, Truth]] = []
        for plan in planned:
            truths += rule_truths(plan.program, plan.matches, {}).items()
        verdicts = {plan.conclude({}).verdict for plan in planned}
        return truths, verdicts != {self._program.verdicts[-1]}


def _why_not_judged(program: Program, rule: Rule) -> str | None:
    if program.state != TOOL_CALL or "call" not in checkpoints_of(program, rule):
        return "a call does not show what it tests"
    if not program.decisions.keys().isdisjoint(rule.evidence):
        return NEEDS_THE_MODEL
    subjects = subjects_of(program, rule)
    if "missing_step" in subjects:
        return "it needs the files as they were at an earlier step"
    if "creates" in subjects:
        return "it needs to know which files were there"
    if "request" in named_fields(with_rules(program, [rule])):
        return "it needs the user's request"
    return None


def _plans(program: Program, past: PastCall, call: ToolCall) -> list[Plan]:
    state, _ = placed(program, call.state, past.payload["cwd"])
    state.pop("branch", None)  # today's
    if past.branch:
        state["branch"] = past.branch
    return plans(program, state, _sight(program, call, state))


def _sight(program: Program, call: ToolCall, state: dict[str, str]) -> Sight:
    """An edit shows the text that it replaces, which stands in for the file."""
    if not call.edits and not call.deletes:
        return Sight()
    before = "\n".join(edit.old for edit in call.edits)
    after = "\n".join(edit.new for edit in call.edits)
    texts = Texts(before, after).themselves
    seen = Call.of(program, state)
    files = []
    for path in written_paths(seen, seen.actions[-1]):
        files.append(FileChange(path, "deleted" if call.deletes else None, texts))
    return Sight(edited=files)


def _title(call: ToolCall) -> str:
    state = call.state
    return str(state.get("command") or f"{state['tool']} {state.get('path', '')}".strip())
