"""The text that one file compiles to, and how it reaches the file that `-o` names."""

import os
import shlex
from dataclasses import dataclass, field

from jevc.compiler.pipeline import program_findings
from jevc.compiler.severity import adjusted
from jevc.emit.artifacts import Generated, artifact_text, residual_text
from jevc.emit.install import with_permissions
from jevc.emit.registry import TARGETS
from jevc.emit.target import Job
from jevc.errors import JevcError
from jevc.files.source import Source
from jevc.files.text import decode
from jevc.findings.model import Finding, InvalidInput, has_errors
from jevc.one_shot.single_file import SingleFile, unlifted
from jevc.sources.disk import Disk
from jevc.sources.writing import write_files
from jevc.spec.model import EmitRequest


@dataclass
class Printout:
    text: str = ""
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def request_for(source: Source, prompt: str, fragment: str) -> Printout:
    from jevc.lift.request import lift_request

    spec = unlifted(source, prompt, fragment)
    if not spec.prose.statements:
        raise JevcError(f"{prompt} holds no statement to lift")
    delivery = (
        "Reply with the JSON object and nothing else. It is applied by "
        f"`jevc init {shlex.quote(prompt + fragment)}`, and then `jevc lift --apply FILE`."
    )
    return Printout(lift_request(spec, (), delivery))


def artifact_of(source: Source, single: SingleFile, target: str | None) -> Printout:
    """With no target, the residual."""
    spec = single.spec
    findings = adjusted(spec, program_findings(spec))
    residual = residual_text(spec) if single.residual is None else single.residual
    if has_errors(findings) or target is None:
        return Printout(residual, findings)
    notes = []
    if not spec.program.decisions and not spec.program.rules:
        notes.append("No decisions: all of it is left to the LLM. See --residual.")
        if not TARGETS[target].enforces:
            return Printout("", findings, notes)
    asked = (request for request in spec.emit if request.target == target)
    request = next(asked, EmitRequest(target, None, None, ("rules",)))
    job = Job(
        spec.program, single.origin, standalone_residual=residual if spec.shape.residual else ""
    )
    generated = Generated()
    try:
        text = artifact_text(spec, request, job, source, generated)
    except InvalidInput as error:
        return Printout("", [*findings, *error.findings], notes)
    return Printout(text, findings + adjusted(spec, generated.findings), notes + generated.caveats)


def write_out(out: str, text: str, target: str | None) -> None:
    """`out` comes from the command line, so it may lie anywhere."""
    if os.path.exists(out) and not os.path.isfile(out):  # a device or a pipe
        with open(out, "w", encoding="utf-8") as stream:
            stream.write(text)
        return
    folder, name = os.path.split(os.path.realpath(out))
    disk = Disk(folder)
    present = disk.read(name) if target and TARGETS[target].is_permissions else None
    if present:
        text = with_permissions(decode(present, out), out, text)
    write_files(disk, {name: text.encode()})
