"""What the TypeScript targets share: all but the call to the model."""

import re
from typing import NamedTuple

from jevc.emit.code import typescript_parts as parts
from jevc.emit.code.literals import TYPESCRIPT, fill, header, lines_literal, literal, quoted
from jevc.emit.code.rules import rule_list, tables
from jevc.emit.registry import RESIDUAL
from jevc.emit.target import Job
from jevc.program.model import DEFAULT_CONFIDENCE_FLOOR, Program
from jevc.wire.answers import ROUNDING
from jevc.wire.models import is_alias, is_jev
from jevc.wire.questions import backtick_paths, path_steps

# Prettier can be kept off a statement, but not off a file.
_STATEMENT = re.compile(r"^(?=(?:import|export|const|type|interface|function|async) )", re.M)
_ROUTE = r"((.+/)?typesafe(-ai)?/)?"


class Client(NamedTuple):
    noul: str  # its name for that type of question
    imports: str  # also of the type `Questions`
    code: str  # `Options` and `ask`


def render(job: Job, client: Client) -> str:
    program = job.program
    reads_residual = job.has_residual and job.standalone_residual is None
    directives = ["/* eslint-disable */", *([parts.NODE_TYPES] if reads_residual else [])]
    standalone = (job.standalone_residual or "") if job.has_residual else ""
    questions = {
        id: decision.question | {"type": client.noul if decision.kind == "noul" else decision.kind}
        for id, decision in program.decisions.items()
    }
    reasons = {id: rule.explanation for id, rule in program.rules.items()}
    has_decoder = program.decoder is not None
    text = fill(
        parts.MODULE,
        header=header(job, TYPESCRIPT, directives),
        imports=client.imports,
        client=client.code,
        questions=literal(questions, TYPESCRIPT),
        option_order=literal(_option_order(program), TYPESCRIPT),
        named=literal(_named_paths(program), TYPESCRIPT),
        served=quoted(served_models(program.model)),
        rounding=repr(ROUNDING),
        default_floor=repr(DEFAULT_CONFIDENCE_FLOOR),
        reasons=literal(reasons, TYPESCRIPT),
        seen="seen" if program.rules else "_seen",
        rules=rule_list(program, TYPESCRIPT),
        verdict_type="Verdict" if program.rules else "null",
        verdict="verdict" if program.rules else "null",
        value="decode(DECODER, asked) ?? null" if has_decoder else "null",
        decoder=_decoder(program) if has_decoder else "",
        residual=fill(parts.READ_RESIDUAL, name=RESIDUAL)
        if reads_residual
        else f"return {lines_literal(standalone, TYPESCRIPT)};",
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


def _option_order(program: Program) -> dict[str, list[str]]:
    choices = (decision for decision in program.decisions.values() if decision.kind == "choice")
    return {d.id: list(d.criteria) for d in choices if any(map(str.isdigit, d.criteria))}


def _named_paths(program: Program) -> list[object]:
    return [
        (id, list(map(path_steps, paths)), decision.mapped)
        for id, decision in program.decisions.items()
        if (paths := backtick_paths(decision.question))
    ]


def _decoder(program: Program) -> str:
    offsets = {id: decision.offset for id, decision in program.decisions.items() if decision.offset}
    return fill(
        parts.DECODER,
        plan=literal(program.decoder, TYPESCRIPT),
        offsets=literal(offsets, TYPESCRIPT),
    )
