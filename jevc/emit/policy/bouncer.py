"""`bouncer`: patterns as hard rules, and nouls as questions with ordered rules."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, dropwhile
from typing import Any

from jevc.emit.code.literals import quoted
from jevc.emit.policy import command_forms, pattern_rules, yaml_text
from jevc.emit.policy.backend import Inexact
from jevc.emit.policy.decision_list import Step
from jevc.emit.policy.model_rules import (
    Judge,
    Judging,
    accepted,
    judging_of,
    question_keys,
    question_refusals,
    refused_together,
)
from jevc.emit.target import Job, Refusal
from jevc.findings.wording import listed
from jevc.program.model import Decision, Pattern, Program
from jevc.shell.model import program_name

_JUDGE = Judge(
    "bouncer",
    tools=("Bash", "Edit", "Write", "NotebookEdit"),
    fields=("tool", "command", "path", "action", "project", "permission_mode"),
)
_RESERVED = re.compile(r"any|__proto__|constructor")
_WRAPPER = re.compile(r"\w+=.*|sudo|env|time|nohup|nice|exec|command|builtin")
_CLUSTER = re.compile(r"-[A-Za-z]+")
_WORD = re.compile(r"""(?P<quote>["']).*?(?P=quote)|\S+""")
_SEPARATOR = re.compile(r"&&|[;|]|^&$")
_TIMEOUT_MS = 5000  # its default of 800 is about what one call takes

Predicates = dict[str, tuple[str, ...]]


def refusals(job: Job) -> Iterator[Refusal]:
    program = job.program
    found = list(pattern_rules.program_refusals(program, "bouncer")) or [
        *pattern_rules.pattern_refusals(program, "bouncer", _predicates),
        *question_refusals(program, _JUDGE),
    ]
    yield from found
    if found:
        return
    judging = judging_of(program, _JUDGE)
    if isinstance(judging, Refusal):
        yield judging
    elif pattern_rules.pattern_rules(program) and judging.tools and "Bash" not in judging.tools:
        reason = "its hard rules need `Bash` gated, and it would then judge commands too"
        yield refused_together(program, _JUDGE, reason)


def caveats(job: Job) -> Iterator[str]:
    yield "The file replaces bouncer's bundled rules and your own: nothing is merged."
    if pattern_rules.pattern_rules(job.program):
        yield (
            "bouncer 0.2.4 or later takes a command's words in any order. It misses one in a "
            "subshell, a loop, `bash -c` or `timeout`, and `--flag=value`. It reads each line "
            "alone, so it misses a flag after quoted text of several lines, and fires on a heredoc."
        )
    yield from pattern_rules.wrapper_caveats(job.program, "bouncer")
    tools = accepted(job.program, _JUDGE).tools
    if tools:
        yield f"Only calls of {listed(tools)} are judged, by a model that bouncer chooses."


def render(job: Job) -> str:
    program, judging = job.program, accepted(job.program, _JUDGE)
    hard_rules = list(_hard_rules(program))
    tools = [
        tool for tool in _JUDGE.tools if tool in judging.tools or (tool == "Bash" and hard_rules)
    ]
    lines = [
        *yaml_text.heading(job, caveats(job)),
        "version: 1",
        'mode: "guard"',
        'backend: "jev"',
        f"timeout_ms: {_TIMEOUT_MS}",
        f"on_error: {quoted('deny' if judging.tools else 'passthrough')}",
        "skip_permission_modes: []",
        "gate:",
        f"  tools: {yaml_text.strings(tools)}",
        *(["  hard_rules:", *hard_rules] if hard_rules else []),
        *_model_part(program, judging),
    ]
    return "\n".join(lines) + "\n"


def matches(pattern: Pattern, state: Mapping[str, Any]) -> bool:
    line = state.get("command")
    if state.get("tool") != "Bash" or not isinstance(line, str):
        return False
    return any(holds(predicates, line) for predicates in _predicates(pattern))


def holds(predicates: Mapping[str, Any], line: str) -> bool:
    """Our model of bouncer's matcher."""
    for command in _commands(line):
        tokens = set(command)
        for cluster in filter(_CLUSTER.fullmatch, command):
            tokens.update(f"-{letter}" for letter in cluster[1:])
        verb = program_name(tuple(dropwhile(_WRAPPER.fullmatch, command)))
        prefixes = tuple(predicates.get("token_prefix", [""]))
        if (
            verb in predicates.get("first_token", [verb])
            and tokens.issuperset(predicates.get("tokens", ()))
            and tokens.isdisjoint(predicates.get("not_tokens", ()))
            and any(word.startswith(prefixes) for word in command)
        ):
            return True
    return False


def _commands(text: str) -> Iterator[list[str]]:
    """bouncer cuts at line ends before it reads quotes, and knows one only at a word's start."""
    for line in text.split("\n"):
        command: list[str] = []
        for word in _WORD.finditer(line):
            if word["quote"]:
                command.append(word[0][1:-1])
                continue
            before, *after = _SEPARATOR.split(word[0])
            command.append(before)
            for start in after:
                yield list(filter(None, command))
                command = [start]
        yield list(filter(None, command))


def _predicates(pattern: Pattern) -> list[Predicates]:
    """The `when` of each hard rule that the pattern becomes."""
    if pattern_rules.tests_only_tool(pattern):
        raise Inexact(f"tests only the tool in `{pattern.id}`, and a hard rule tests a command")
    pattern = pattern_rules.without_tool(pattern, "Bash")
    pattern_rules.allow_only(pattern, "command", "flags", "all_flags", "without_flags", "args")
    return [_form_predicates(pattern, form) for form in command_forms.forms(pattern)]


def _form_predicates(pattern: Pattern, form: command_forms.Form) -> Predicates:
    if command_forms.single_flags(form.command, pattern.without_flags) != pattern.without_flags:
        raise Inexact(f"has a cluster of flags under `without_flags` in `{pattern.id}`")
    found: Predicates = {"first_token": (), "tokens": form.command + form.flags}
    # bouncer looks for the verb behind `sudo` and its like, so those count as plain words.
    if form.command and not _WRAPPER.fullmatch(form.command[0]):
        found["first_token"] = (program_name(form.command),)
        found["tokens"] = found["tokens"][1:]
    found["not_tokens"] = pattern.without_flags
    if form.operand and form.operand.is_prefix:
        found["token_prefix"] = (form.operand.text,)
    elif form.operand:
        found["tokens"] += (form.operand.text,)
    return {key: texts for key, texts in found.items() if texts}


def _hard_rules(program: Program) -> Iterator[str]:
    count = 0  # a name must be unique, and an id may look like any other with a number
    for rule in pattern_rules.pattern_rules(program):
        yield from yaml_text.quotes(rule.sources, 2)
        for pattern in pattern_rules.patterns_of(program, rule):
            for predicates in _predicates(pattern):
                count += 1
                when = (f"{key}: {yaml_text.strings(texts)}" for key, texts in predicates.items())
                yield f"    - name: {quoted(f'{rule.id}-{count}')}"
                yield f"      because: {quoted(rule.explanation)}"
                yield f"      then: {quoted(rule.then)}"
                yield f"      when: {{{', '.join(when)}}}"


def _model_part(program: Program, judging: Judging) -> Iterator[str]:
    keys = question_keys(judging.ids, _RESERVED)
    yield "  questions:"
    for id, key in keys.items():
        yield from _question(key, program.decisions[id])
    if not keys:
        yield "    # bouncer loads no file without a question. No rule uses this one."
        yield '    "unused": {instructions: "Is this a tool call?"}'
    yield "  rules:"
    sources = chain(*(rule.sources for rule in pattern_rules.model_rules(program)))
    yield from yaml_text.quotes(sources, 2)
    for step in judging.decision_list.steps:
        when = f"{{{quoted(keys[step.id])}: {{p: {quoted(_comparison(step))}}}}}"
        yield f"    - {{when: {when}, then: {quoted(step.verdict)}}}"
    yield f"    - default: {quoted(judging.decision_list.default)}"


def _question(key: str, decision: Decision) -> Iterator[str]:
    yield from yaml_text.quotes(decision.sources, 2)
    yield f"    {quoted(key)}:"
    yield f"      instructions: {quoted(decision.instructions)}"
    sides = {side: text for side, text in (decision.criteria or {}).items() if text}
    if sides:
        yield "      criteria:"
        yield from (f"        {quoted(side)}: {quoted(text)}" for side, text in sides.items())


def _comparison(step: Step) -> str:
    if step.above and step.below:
        ends = yaml_text.least_above(step.above), yaml_text.most_below(step.below)
        return "..".join(map(yaml_text.decimal, ends))
    if step.above:
        return f"{'>' if step.above.is_strict else '>='}{yaml_text.decimal(step.above.at)}"
    assert step.below
    return f"{'<=' if step.below.is_strict else '<'}{yaml_text.decimal(step.below.at)}"
