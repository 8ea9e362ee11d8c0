"""`claude-hook`: a PreToolUse script. All that must work without jevc is in the script itself."""

from collections.abc import Iterator
from pathlib import Path

from jevc.emit.code.literals import fill, python_header
from jevc.emit.code.loading import program_source
from jevc.emit.target import Job, Refusal
from jevc.findings.wording import listed
from jevc.hosts.hook import VERDICTS
from jevc.hosts.state import FIELDS
from jevc.program.model import TOOL_CALL, Program, Rule
from jevc.wire.questions import path_steps

_USE_PYTHON = "or use the `python` target and write the hook yourself"
# It keeps to old syntax: a Python that is too old for jevc must still get as far as asking.
_TEMPLATE = Path(__file__).parent.parent / "hook.py.tmpl"


def refusals(job: Job) -> Iterator[Refusal]:
    program = job.program
    if not program.rules:
        return  # the hook says nothing until there is one
    if program.state != TOOL_CALL:
        reason = "the hook builds a `tool-call` state, and this program does not declare one"
        yield Refusal(None, reason, f"set `state: tool-call`, {_USE_PYTHON}")
        return
    yield from _foreign_verdicts(program)
    for rule in program.rules.values():
        yield from _foreign_fields(program, rule)


def render(job: Job) -> str:
    template = _TEMPLATE.read_text(encoding="utf-8")
    return fill(template, header=python_header(job), source=program_source(job))


def _foreign_verdicts(program: Program) -> Iterator[Refusal]:
    way_out = f"use only {listed(VERDICTS)} as `verdicts`, {_USE_PYTHON}"
    for rule in program.rules.values():
        if rule.then not in VERDICTS:
            yield Refusal(rule.id, f"`{rule.id}` gives `{rule.then}`, which a hook cannot", way_out)
    # A verdict that no rule gives can still come from one of these.
    for key, verdict in (("otherwise", program.otherwise), ("on_unknown", program.on_unknown)):
        if verdict not in (*VERDICTS, None):
            yield Refusal(None, f"`{key}` is `{verdict}`, which a hook cannot give", way_out)


def _foreign_fields(program: Program, rule: Rule) -> Iterator[Refusal]:
    for id in rule.evidence:
        pattern = program.patterns.get(id)
        if pattern is None or not pattern.field:
            continue
        first, *rest = path_steps(pattern.field)
        if first not in FIELDS or rest not in ([], ["length"]):
            reason = f"`{rule.id}` tests `{pattern.field}`, which the hook never sends"
            way_out = f"test one of {listed(FIELDS)}, or leave the rule out with `only`"
            yield Refusal(rule.id, reason, way_out)
