"""`toolgate`: patterns as static rules, and nouls under its two thresholds."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from jevc.emit.code.literals import quoted
from jevc.emit.policy import pattern_rules, yaml_text
from jevc.emit.policy.decision_list import Cut
from jevc.emit.policy.model_rules import (
    Judge,
    Judging,
    accepted,
    is_exempt,
    judging_of,
    question_keys,
    question_refusals,
    refused_together,
)
from jevc.emit.policy.toolgate_regex import input_regex
from jevc.emit.target import Job, Refusal
from jevc.matching.fields import Search
from jevc.program.evaluation import unanswerable
from jevc.program.model import Pattern, Program

_JUDGE = Judge(
    "toolgate",
    tools=("Bash", "Edit", "MultiEdit", "Write", "NotebookEdit"),
    fields=("tool", "command", "path", "content", "cwd", "tool_input", "permission_mode"),
)
# A question under one of these names would replace a built-in one, and be treated as it is.
_RESERVED = re.compile(
    r"destructive|exfiltration|privilege|secret_exposure|off_task\w*|violates_constraint"
    r"|unresolved_choice|authorized|artifact_\w+|__proto__|constructor"
)
_OWN_THRESHOLDS = {"deny": 0.85, "ask": 0.55}
# The tools that it puts to the model by default, and the fields that a call of each has.
_GATED = {
    "Bash": ("command",),
    **dict.fromkeys(("Edit", "Write", "NotebookEdit"), ("path", "content")),
    "WebFetch": (),
}


def refusals(job: Job) -> Iterator[Refusal]:
    program = job.program
    found = list(pattern_rules.program_refusals(program, "toolgate")) or [
        *pattern_rules.default_refusals(program, "toolgate"),
        *pattern_rules.pattern_refusals(program, "toolgate", _match),
        *question_refusals(program, _JUDGE),
    ]
    yield from found
    if found:
        return
    judging = judging_of(program, _JUDGE)
    if isinstance(judging, Refusal):
        yield judging
    elif judging.tools:
        reason = _why_inexact(program, judging)
        if reason:
            yield refused_together(program, _JUDGE, reason)


def _why_inexact(program: Program, judging: Judging) -> str | None:
    if _thresholds(judging) is None:
        return (
            "it judges each answer alone, asking from one threshold and denying from another, "
            "and all questions share the two"
        )
    for tool, fields in _GATED.items():
        blind = unanswerable(program, dict.fromkeys(("tool", "cwd", *fields), "x"))
        if is_exempt(program, tool) and not blind.issuperset(judging.ids):
            return (
                f"it would ask about `{tool}` too, unless its own questions were turned off there"
            )
    return None


def caveats(job: Job) -> Iterator[str]:
    yield (
        "toolgate reads it through --policy or TOOLGATE_POLICY. Its own rules and questions still "
        "apply, its allow skips Claude Code's prompt, and unattended its model's ask is a deny."
    )
    if not all(map(pattern_rules.tests_only_tool, job.program.patterns.values())):
        yield (
            "toolgate searches all of a call's text and ignores case. It misses a command behind "
            "`bash -c` or `timeout`, and a flag after quoted text that holds `;`, `&`, `|` or a "
            "line end. It fires on a command in a heredoc or a quoted argument."
        )
    yield from pattern_rules.wrapper_caveats(job.program, "toolgate")
    thresholds = _thresholds(accepted(job.program, _JUDGE))
    if not thresholds:
        return
    yield (
        "toolgate chooses the model, and asks your questions about every shell, edit, web and MCP "
        "call. Its four questions on the user's request are off, as they would soften a verdict."
    )
    for (verdict, own), cut in zip(_OWN_THRESHOLDS.items(), thresholds, strict=True):
        if cut.at > own:
            yield (
                f"toolgate's own questions share your thresholds, so they now {verdict} from "
                f"{cut.at}, not from {own}."
            )


def render(job: Job) -> str:
    """With no `gated_tools` or `unattended`: either would weaken toolgate's own checks."""
    program, judging = job.program, accepted(job.program, _JUDGE)
    lines = [*yaml_text.heading(job, caveats(job)), 'fail_mode: "ask"']
    static = list(_static_rules(program))
    if static:
        lines += ["rules:", *static]
    thresholds = _thresholds(judging)
    if thresholds:
        deny, ask = (yaml_text.decimal(yaml_text.least_above(cut)) for cut in thresholds)
        lines.append("include_task_context: false")
        lines += [f"thresholds: {{deny: {deny}, ask: {ask}}}", *_questions(program, judging)]
    return "\n".join(lines) + "\n"


def matches(pattern: Pattern, state: Mapping[str, Any]) -> bool:
    test = _match(pattern)
    text = re.sub(r"""['"\\]""", "", f"command\n{state.get('command', '')}")
    is_tool = re.fullmatch(test["tool"], str(state.get("tool"))) is not None
    return is_tool and bool(Search(f"(?ia){test.get('input_regex', '')}").in_any((text,)))


def _match(pattern: Pattern) -> dict[str, str]:
    if pattern_rules.tests_only_tool(pattern):
        globs = pattern_rules.tool_names(pattern, r"[\w*-]+")
        return {"tool": "|".join(globs).replace("*", ".*")}
    return {"tool": "Bash", "input_regex": input_regex(pattern_rules.without_tool(pattern, "Bash"))}


def _thresholds(judging: Judging) -> tuple[Cut, Cut] | None:
    """From where it denies, and from where it asks, if that is all that the rules say."""
    steps = judging.decision_list.steps
    shapes = set()
    for id in judging.ids:
        shapes.add(tuple((step.verdict, step.above, step.below) for step in steps if step.id == id))
    verdicts = [*(step.verdict for step in steps), judging.decision_list.default]
    if len(shapes) == 1 and verdicts == sorted(verdicts, key=pattern_rules.VERDICTS.index):
        match (*shapes.pop(), judging.decision_list.default):
            case (("deny", Cut() as deny, None), ("ask", Cut() as ask, None), "allow"):
                return deny, ask
            case (("deny", Cut() as deny, None), "allow"):
                return deny, deny
    return None


def _static_rules(program: Program) -> Iterator[str]:
    for rule in pattern_rules.pattern_rules(program):
        yield from yaml_text.quotes(rule.sources, 1)
        for pattern in pattern_rules.patterns_of(program, rule):
            yield f"  - action: {quoted(rule.then)}"
            yield f"    reason: {quoted(rule.explanation)}"
            yield "    match:"
            yield from (f"      {key}: {quoted(text)}" for key, text in _match(pattern).items())


def _questions(program: Program, judging: Judging) -> Iterator[str]:
    yield "questions:"
    for id, key in question_keys(judging.ids, _RESERVED).items():
        decision = program.decisions[id]
        yield from yaml_text.quotes(decision.sources, 1)
        yield f"  {quoted(key)}:"
        yield '    type: "boolean"'
        yield f"    instructions: {quoted(decision.instructions)}"
        if decision.criteria:
            yield "    criteria:"
            for side in ("true", "false"):  # a missing side would be sent as `undefined`
                yield f"      {quoted(side)}: {quoted(decision.criteria.get(side) or 'Otherwise.')}"
