"""The part of a policy that its host puts to the model."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from jevc.emit.policy.decision_list import Ladder, ladder_of
from jevc.emit.policy.pattern_rules import (
    WAY_OUT,
    keys_of,
    model_rules,
    pattern_rules,
    refusal,
    takes_tool,
)
from jevc.emit.target import Refusal
from jevc.findings.wording import listed
from jevc.hosts.claude.payload import FIELDS
from jevc.program.evaluation import unanswerable
from jevc.program.logic import rule_truths
from jevc.program.model import Clauses, Decision, Program
from jevc.wire.questions import backtick_paths, path_steps


@dataclass(frozen=True)
class Judge:
    name: str
    tools: tuple[str, ...]  # those that it can be asked about
    fields: tuple[str, ...]  # what its state holds, by jevc's names and by its own


@dataclass(frozen=True)
class Judging:
    tools: tuple[str, ...]
    ladder: Ladder

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(step.id for step in self.ladder.steps))


def judging_of(program: Program, judge: Judge) -> Judging | Refusal:
    """Call it once `question_refusals` has none."""
    # Claude Code's `Edit` has taken the place of `MultiEdit`.
    if others := sorted(_named_tools(program) - {*judge.tools, "MultiEdit"}):
        reason = f"it is asked only about {listed(judge.tools)}, and not {listed(others)}"
        return refused_together(program, judge, reason)
    ladders = {}
    for tool in judge.tools:
        part = _for_tool(program, tool)
        fields = ("command",) if tool == "Bash" else ("path", "content")
        blind = unanswerable(part, dict.fromkeys(("tool", "cwd", *fields), "x"))
        is_about_others = blind == part.decisions.keys() and tool not in _named_tools(program)
        needs_answers = part.otherwise == "allow" and not any(rule_truths(part, {}, {}).values())
        if blind and is_about_others and needs_answers:
            continue
        if blind:
            reason = f"it would ask {listed(sorted(blind))} about `{tool}`, which has no such field"
            return refused_together(program, judge, reason)
        asked = {id: replace(it, needs=()) for id, it in part.decisions.items()}
        if (ladder := ladder_of(replace(part, decisions=asked))) is None:
            return refused_together(
                program, judge, "it tests one answer at a time, in a fixed order"
            )
        if ladder != Ladder((), "allow"):
            ladders[tool] = ladder
    if len(set(ladders.values())) > 1:
        return refused_together(program, judge, "it has one set of rules for all tools")
    judging = Judging(tuple(ladders), next(iter(ladders.values()), Ladder((), "allow")))
    return next(_overtaken(program, judge, judging), judging)


def accepted(program: Program, judge: Judge) -> Judging:
    """For a program that is not refused."""
    judging = judging_of(program, judge)
    assert isinstance(judging, Judging)
    return judging


def question_refusals(program: Program, judge: Judge) -> Iterator[Refusal]:
    for rule in model_rules(program):
        for id in rule.evidence:
            if id in program.decisions:
                reason = _question_problem(program.decisions[id], judge)
            elif keys_of(program.patterns[id]) != {"tool"}:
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


def _question_problem(decision: Decision, judge: Judge) -> str | None:
    if decision.kind != "noul":
        return f"tests the {decision.kind} `{decision.id}`, and the host asks only nouls"
    wording = (decision.instructions, *(decision.criteria or {}).values())
    if not all(isinstance(text, str | None) for text in wording):
        return f"words `{decision.id}` as a structure, and the host takes only text"
    named = {str(path_steps(path)[0]) for path in backtick_paths(decision.question)}
    unsent = named - {*judge.fields}
    # Beside a field that is sent, a word that is no field of jevc's is taken for code.
    if absent := sorted(unsent if unsent == named else unsent & {*FIELDS}):
        return f"asks `{decision.id}` about {listed(absent)}, which the host never sends"
    return None


def _named_tools(program: Program) -> set[str]:
    """The tools that a rule with a question says it is about."""
    tests = (test for rule in model_rules(program) for clause in rule.when for test in clause)
    patterns = (program.patterns[it.id] for it in tests if it.id in program.patterns and it.value)
    return {tool for pattern in patterns for tool in pattern.tool if not tool.startswith("!")}


def _for_tool(program: Program, tool: str) -> Program:
    """The rules that need the model, with their tests of the tool's name settled."""

    def settled(clauses: Clauses) -> Clauses:
        return tuple(
            tuple(test for test in clause if test.id in program.decisions)
            for clause in clauses
            if all(
                takes_tool(program.patterns[test.id], tool) == test.value
                for test in clause
                if test.id in program.patterns
            )
        )

    rules = (
        replace(rule, when=settled(rule.when), unless=settled(rule.unless))
        for rule in model_rules(program)
    )
    kept = {rule.id: rule for rule in rules if rule.when}
    used = {id for rule in kept.values() for id in rule.evidence}
    decisions = {id: it for id, it in program.decisions.items() if id in used}
    return replace(program, patterns={}, decisions=decisions, rules=kept)


def _overtaken(program: Program, judge: Judge, judging: Judging) -> Iterator[Refusal]:
    """The host stops at a pattern that asks, so the model could not deny that call."""
    for rule in (each for each in pattern_rules(program) if each.then == "ask"):
        patterns = [program.patterns[id] for id in rule.evidence]
        for tool in judging.tools:
            applies = any(
                takes_tool(it, tool) if keys_of(it) == {"tool"} else tool == "Bash"
                for it in patterns
            )
            rules = _for_tool(program, tool).rules.values()
            if applies and (denying := [it.id for it in rules if it.then == "deny"]):
                reason = (
                    f"would ask before the model is called, so {listed(denying)} could not deny"
                )
                yield refusal(judge.name, rule, reason)


def refused_together(program: Program, judge: Judge, reason: str) -> Refusal:
    ids = [rule.id for rule in model_rules(program)]
    way_out = WAY_OUT.replace("this one", "some")
    return Refusal(ids[0], f"`{judge.name}` cannot carry {listed(ids)}: {reason}", way_out)
