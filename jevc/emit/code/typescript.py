"""What the TypeScript targets share: all but the call to the model."""

import re
from typing import NamedTuple

from jevc.emit.code.javascript_regex import translated
from jevc.emit.code.literals import (
    TYPESCRIPT,
    fill,
    header,
    lines_literal,
    literal,
    quoted,
    template,
)
from jevc.emit.code.rules import rule_list, tables
from jevc.emit.code.value_types import typescript_type
from jevc.emit.registry import RESIDUAL
from jevc.emit.target import Job
from jevc.program.checkpoints import call_program, new_keys
from jevc.program.model import DEFAULT_CONFIDENCE_FLOOR, Pattern, Program
from jevc.wire.models import is_alias, is_jev
from jevc.wire.questions import backtick_paths, path_steps

# Prettier can be kept off a statement, but not off a file.
_STATEMENT = re.compile(r"^(?=(?:import|export|const|type|interface|function|async) )", re.M)
_ROUTE = r"((.+/)?typesafe(-ai)?/)?"
_WITH_RULES = {"verdict_type": "Verdict", "verdict": "verdict"}
_WITHOUT_RULES = {"verdict_type": "null", "verdict": "null"}
_READ_RESIDUAL = """\
const { readFile } = await import("node:fs/promises");
  const text = await readFile(new URL("./%name", import.meta.url), "utf8");
  return text.replace(/^\\ufeff/, "").replace(/\\r\\n?/g, "\\n");"""


class Client(NamedTuple):
    noul: str  # its name for that type of question
    imports: str  # also of the type `Questions`
    template: str  # has `Options` and `ask`


def render(job: Job, client: Client) -> str:
    program = call_program(job.program)
    directives = ["/* eslint-disable */"]
    if not job.has_residual:
        residual = 'return "";'
    elif job.standalone_residual is not None:
        residual = f"return {lines_literal(job.standalone_residual, TYPESCRIPT)};"
    else:
        residual = fill(_READ_RESIDUAL, name=RESIDUAL)
        directives.append('/// <reference types="node" />')
    reasons = {id: rule.explanation for id, rule in program.rules.items()}
    text = fill(
        template("module.ts").rstrip(),
        header=header(job, TYPESCRIPT, directives),
        imports=client.imports,
        client=template(client.template).rstrip(),
        questions=literal(_questions(program, client), TYPESCRIPT),
        option_order=literal(_option_order(program), TYPESCRIPT),
        named=literal(_named_paths(program), TYPESCRIPT),
        served=quoted(served_models(program.model)),
        default_floor=repr(DEFAULT_CONFIDENCE_FLOOR),
        reasons=literal(reasons, TYPESCRIPT),
        rules=rule_list(job.program, TYPESCRIPT),
        residual=residual,
        seen="seen" if any(rule.conditions for rule in program.rules.values()) else "_seen",
        value_type=typescript_type(program),
        **_matching(program),
        **(_WITH_RULES if program.rules else _WITHOUT_RULES),
        **_decoding(program),
        **tables(program, TYPESCRIPT),
    )
    return _STATEMENT.sub("// prettier-ignore\n", text)


def served_models(pinned: str) -> str:
    """A regular expression for the names that `same_model` accepts, in any case."""
    name = pinned.lower().removesuffix(":latest")
    if not is_jev(name):
        steps = name.split("/")
        tails = [_escaped("/".join(steps[start:])) for start in range(len(steps))]
        return f"^((.*/)?{'|'.join(tails)})(:latest)?$"
    if is_alias(name):
        return rf"^{_ROUTE}jev(-latest|-preview|-\d+\.\d+(\.\d+)?(-\d{{8}})?)?(:latest)?$"
    version, _, date = name.rpartition("jev-")[2].partition("-")
    major, minor, patch = [*version.split("."), "0"][:3]
    patch = r"(\.0)?" if patch == "0" else rf"\.{patch}"
    date = date or r"\d{8}"
    return rf"^{_ROUTE}jev-{major}\.{minor}{patch}(-{date})?(:latest)?$"


def _escaped(text: str) -> str:
    return re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", text)


def _questions(program: Program, client: Client) -> dict[str, object]:
    questions: dict[str, object] = {}
    for id, decision in program.decisions.items():
        kind = client.noul if decision.kind == "noul" else decision.kind
        questions[id] = decision.question | {"type": kind}
    return questions


def _option_order(program: Program) -> dict[str, list[str]]:
    return {
        id: list(decision.criteria)
        for id, decision in program.decisions.items()
        if decision.kind == "choice" and any(map(str.isdigit, decision.criteria))
    }


def _named_paths(program: Program) -> list[object]:
    named: list[object] = []
    for id, decision in program.decisions.items():
        paths = [path_steps(path) for path in backtick_paths(decision.question)]
        if paths:
            named.append((id, paths, decision.mapped))
    return named


def _matching(program: Program) -> dict[str, str]:
    patterns = {}
    for id, pattern in program.patterns.items():
        tests = _field_tests(pattern)
        if pattern.field and tests is not None:
            patterns[id] = {"path": path_steps(pattern.field), "tests": tests}
    matches_all = len(patterns) == len(program.patterns)
    return {
        "fields": fill(template("fields.ts"), patterns=literal(patterns, TYPESCRIPT)).rstrip(),
        "field_pattern_ids": " | ".join(map(quoted, patterns)) or "never",
        "llm_default": " = null" if matches_all else "",
        "matches_default": " = {}" if matches_all else "",
    }


def _field_tests(pattern: Pattern) -> list[tuple[str, object]] | None:
    """None if the caller has to match the pattern."""
    if new_keys(pattern):
        return None
    tests = list(pattern.comparisons)
    for key, value in pattern.tests().items():
        if key in ("regex", "not_regex") and translated(value):
            tests.append((key, translated(value)))
        elif key != "field" and (key, value) not in pattern.comparisons:
            return None
    return tests


def _decoding(program: Program) -> dict[str, str]:
    if program.decoder is None:
        return {"value": "null", "decoder": ""}
    offsets = {id: decision.offset for id, decision in program.decisions.items() if decision.offset}
    decoder = fill(
        template("decoder.ts"),
        plan=literal(program.decoder, TYPESCRIPT),
        offsets=literal(offsets, TYPESCRIPT),
    )
    return {"value": "(decode(DECODER, asked) ?? null) as Value", "decoder": f"\n{decoder}"}
