"""The part of a policy that its host puts to the model."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, product

from jevc.emit.policy.backend import Inexact
from jevc.emit.policy.decision_list import DecisionList, decision_list
from jevc.emit.policy.pattern_rules import (
    WAY_OUT,
    model_rules,
    pattern_rules,
    refusal,
    takes_tool,
    tests_only_tool,
)
from jevc.emit.target import Refusal
from jevc.findings.wording import listed
from jevc.hosts.state import FIELDS
from jevc.program.evaluation import unanswerable
from jevc.program.logic import rule_truths
from jevc.program.model import Clauses, Decision, Pattern, Program
from jevc.wire.questions import backtick_paths, path_steps

_ALLOWS_ALL = DecisionList((), "allow")


@dataclass(frozen=True)
class Judge:
    name: str
    tools: tuple[str, ...]  # those that it can be asked about
    fields: tuple[str, ...]  # what its state holds, by jevc's names and by its own


@dataclass(frozen=True)
class Judging:
    tools: tuple[str, ...]
    decision_list: DecisionList

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(step.id for step in self.decision_list.steps))


def judging_of(program: Program, judge: Judge) -> Judging | Refusal:
    """Call it once `question_refusals` has none."""
    try:
        judging = accepted(program, judge)
    except Inexact as error:
        return refused_together(program, judge, str(error))
    return next(_overtaken(program, judge, judging), judging)


def accepted(program: Program, judge: Judge) -> Judging:
    """Raises Inexact for a program that is refused."""
    # Claude Code's `Edit` has taken the place of `MultiEdit`.
    others = sorted(_named_tools(program) - {*judge.tools, "MultiEdit"})
    if others:
        raise Inexact(f"it is asked only about {listed(judge.tools)}, and not {listed(others)}")
    lists = {}
    for tool in judge.tools:
        found = _list_for_tool(program, tool)
        if found != _ALLOWS_ALL:
            lists[tool] = found
    if len(set(lists.values())) > 1:
        raise Inexact("it has one set of rules for all tools")
    return Judging(tuple(lists), next(iter(lists.values()), _ALLOWS_ALL))


def _list_for_tool(program: Program, tool: str) -> DecisionList:
    part = _for_tool(program, tool)
    fields = ("command",) if tool == "Bash" else ("path", "content")
    blind = unanswerable(part, dict.fromkeys(("tool", "cwd", *fields), "x"))
    is_about_others = blind == part.decisions.keys() and tool not in _named_tools(program)
    needs_answers = part.otherwise == "allow" and not any(rule_truths(part, {}, {}).values())
    if blind and is_about_others and needs_answers:
        return _ALLOWS_ALL
    if blind:
        raise Inexact(
            f"it would ask {listed(sorted(blind))} about `{tool}`, which has no such field"
        )
    asked = {id: decision._replace(needs=()) for id, decision in part.decisions.items()}
    found = decision_list(part._replace(decisions=asked))
    if found is None:
        raise Inexact("it tests one answer at a time, in a fixed order")
    return found


def is_exempt(program: Program, tool: str) -> bool:
    """Whether the rules' tests of the tool's name leave no question about this one."""
    return not _for_tool(program, tool).decisions


def question_refusals(program: Program, judge: Judge) -> Iterator[Refusal]:
    for rule in model_rules(program):
        for id in rule.evidence:
            if id in program.decisions:
                reason = _why_unaskable(program.decisions[id], judge)
            elif not tests_only_tool(program.patterns[id]):
                reason = f"joins the pattern `{id}` with a question, which the host keeps apart"
            else:
                reason = None
            if reason:
                yield refusal(judge.name, rule, reason)
                break


def question_keys(ids: Collection[str], reserved: re.Pattern[str]) -> Mapping[str, str]:
    """The host's name for each question: its id, unless that means something there."""
    keys: dict[str, str] = {}
    for id in ids:
        key = id
        while reserved.fullmatch(key) or (key != id and key in (*ids, *keys.values())):
            key = f"jevc_{key}"
        keys[id] = key
    return keys


def _why_unaskable(decision: Decision, judge: Judge) -> str | None:
    if decision.kind != "noul":
        return f"tests the {decision.kind} `{decision.id}`, and the host asks only nouls"
    wording = (decision.instructions, *(decision.criteria or {}).values())
    if not all(isinstance(text, str | None) for text in wording):
        return f"words `{decision.id}` as a structure, and the host takes only text"
    named = {str(path_steps(path)[0]) for path in backtick_paths(decision.question)}
    unsent = named - {*judge.fields}
    # Beside a field that is sent, a word that is no field of jevc's is taken for code.
    absent = sorted(unsent if unsent == named else unsent & {*FIELDS})
    if absent:
        return f"asks `{decision.id}` about {listed(absent)}, which the host never sends"
    return None


def _named_tools(program: Program) -> set[str]:
    """The tools that a rule with a question says it is about."""
    globs: set[str] = set()
    for rule in model_rules(program):
        for test in chain(*rule.when):
            if test.id in program.patterns and test.value:
                globs.update(program.patterns[test.id].tool)
    return {glob for glob in globs if not glob.startswith("!")}


def _for_tool(program: Program, tool: str) -> Program:
    """The rules that need the model, with their tests of the tool's name settled."""
    rules, used = {}, set[str]()
    for rule in model_rules(program):
        when = _settled(program, rule.when, tool)
        if when:
            rules[rule.id] = rule._replace(when=when, unless=_settled(program, rule.unless, tool))
            used.update(rules[rule.id].evidence)
    decisions = {id: decision for id, decision in program.decisions.items() if id in used}
    return program._replace(patterns={}, decisions=decisions, rules=rules)


def _settled(program: Program, clauses: Clauses, tool: str) -> Clauses:
    kept = []
    for clause in clauses:
        on_tool = [test for test in clause if test.id in program.patterns]
        if all(takes_tool(program.patterns[test.id], tool) == test.value for test in on_tool):
            kept.append(tuple(test for test in clause if test not in on_tool))
    return tuple(kept)


def _overtaken(program: Program, judge: Judge, judging: Judging) -> Iterator[Refusal]:
    """The host stops at a pattern that asks, so the model could not deny that call."""
    for rule, tool in product(pattern_rules(program), judging.tools):
        if rule.then != "ask" or not any(
            _may_match(program.patterns[id], tool) for id in rule.evidence
        ):
            continue
        later = _for_tool(program, tool).rules
        denying = [id for id in later if later[id].then == "deny"]
        if denying:
            reason = f"would ask before the model is called, so {listed(denying)} could not deny"
            yield refusal(judge.name, rule, reason)


def _may_match(pattern: Pattern, tool: str) -> bool:
    return takes_tool(pattern, tool) if tests_only_tool(pattern) else tool == "Bash"


def refused_together(program: Program, judge: Judge, reason: str) -> Refusal:
    ids = [rule.id for rule in model_rules(program)]
    way_out = WAY_OUT.replace("this one", "some")
    return Refusal(ids[0], f"`{judge.name}` cannot carry {listed(ids)}: {reason}", way_out)
