"""The hook targets. All that must work without jevc is in the script itself."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from jevc.emit.code.literals import PYTHON, fill, literal, python_header
from jevc.emit.code.loading import program_source
from jevc.emit.hook.concerns import NAMING_PROGRAMS, TOOLS, concerns, has_sessions
from jevc.emit.target import Job, Refusal
from jevc.findings.wording import listed
from jevc.hosts.hook import VERDICTS
from jevc.hosts.protocol import DIALECTS, HAND_OVER, Dialect, Tool, dialect_named, host_named
from jevc.hosts.state import FIELDS, SESSION_KEYS
from jevc.program.checkpoints import change_field
from jevc.program.model import TOOL_CALL, Program, Rule
from jevc.wire.questions import path_steps

INSTALL = "To install it, run `pipx install PATH/TO/JEVC`, or ask whoever set up these rules."
_WIDTH = 80
_USE_PYTHON = "or use the `python` target and write the hook yourself"
# It keeps to old syntax: a Python that is too old for jevc must still get as far as asking.
_TEMPLATE = os.path.join(os.path.dirname(__file__), "script.py.tmpl")
# Words of the shell itself. After one of them, the script cannot tell what runs, or where.
_KEYWORDS = (
    "alias case coproc declare do done elif else esac export fi for function if in let local "
    "popd pushd readonly select set shopt then time typeset unset until while"
)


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
    hook = job.hook
    constants = {
        "host": hook.host,
        "root": hook.root,
        "if_missing": hook.if_missing,
        "has_sessions": has_sessions(job.program),
        "protected": hook.protected,
        "hand_over": HAND_OVER,
        "install": INSTALL,
        "naming_programs": NAMING_PROGRAMS,
        "keywords": _KEYWORDS,
        "session_keys": SESSION_KEYS,
    }
    parts = {name: literal(value, PYTHON) for name, value in constants.items()}
    parts["concerns"] = _as_json(concerns(job.program, hook.protected))
    parts["dialects"] = _as_json({name: _described(dialect_named(name)) for name in DIALECTS})
    with open(_TEMPLATE, encoding="utf-8") as file:
        template = file.read()
    title = host_named(hook.host).TITLE
    return fill(
        template, header=python_header(job), source=program_source(job), title=title, **parts
    )


def _as_json(tables: Mapping[str, Mapping[str, Any]]) -> str:
    """The script is compiled anew for every call, and Python reads JSON far faster than code."""
    blocks = []
    for name, table in tables.items():
        rows = [f"    {json.dumps(key)}: {_wrapped(value)}" for key, value in table.items()]
        blocks.append(f"  {json.dumps(name)}: {{\n" + ",\n".join(rows) + "\n  }")
    text = ",\n".join(blocks).replace("'", "\\u0027")  # users' text must not end the string
    return f"json.loads(r'''{{\n{text}\n}}''')"


def _wrapped(value: object) -> str:
    """JSON in lines that are broken between items. It escapes every tab, so tabs can mark those."""
    lines = [""]
    for item in json.dumps(value, separators=(",\t", ": ")).split("\t"):
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH:
            lines.append("")
        lines[-1] = f"{lines[-1]} {item}".lstrip()
    return "\n      ".join(lines)


def _described(dialect: Dialect) -> dict[str, Any]:
    tools = {}
    for name, tool in dialect.TOOLS.items():
        if tool.name in TOOLS and not tool.patch:
            tools[name] = " ".join((tool.name, *tool.required))
    return {
        "marks": " ".join(dialect.MARKS),
        "events": " ".join(dialect.EVENTS.values()),
        "tools": tools,
        "others": " ".join(name for name, tool in dialect.TOOLS.items() if _is_other(tool)),
        "replies": dict(dialect.REPLIES),
    }


def _is_other(tool: Tool) -> bool:
    return tool.name not in TOOLS and not tool.required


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
        if pattern is None or not pattern.field or change_field(pattern.field):
            continue
        first, *rest = path_steps(pattern.field)
        if first not in FIELDS or rest not in ([], ["length"]):
            reason = f"`{rule.id}` tests `{pattern.field}`, which the hook never sends"
            way_out = f"test one of {listed(FIELDS)}, or leave the rule out with `only`"
            yield Refusal(rule.id, reason, way_out)
