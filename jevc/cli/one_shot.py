"""One file in and one artifact out: `compile --emit`, `--residual`, `--lift`, and `emit-policy`."""

import os
import posixpath
import shlex
import sys
from collections.abc import Sequence

import click

from jevc.cli import options
from jevc.compiler.pipeline import program_findings
from jevc.compiler.severity import adjusted
from jevc.compiler.single_file import SingleFile, load_single_file, unlifted
from jevc.emit.artifacts import Generated, rendered, residual_text
from jevc.emit.target import Job
from jevc.emit.validate import name_problem
from jevc.errors import FOUND_A_FAULT, JevcError
from jevc.files.source import Overlay, Source
from jevc.files.text import decode
from jevc.findings.model import Finding, InvalidInput, has_errors
from jevc.findings.printers import printable
from jevc.hosts.claude.settings import Settings, recorded_entries
from jevc.limits import FILE_BYTES
from jevc.reports.text import findings_text
from jevc.sources.discovery import in_root
from jevc.sources.disk import Disk
from jevc.sources.writing import write_files
from jevc.spec.model import EmitRequest


def run(
    paths: Sequence[str],
    *,
    target: str | None,
    residual: bool,
    lift: bool,
    out: str | None,
    root: str | None,
) -> None:
    if sum(map(bool, (target, residual, lift))) != 1:
        raise click.UsageError("give one of --emit, --residual and --lift")
    if len(paths) != 1:
        raise click.UsageError("one shot takes one FILE, or `-` for standard input")
    if target and (problem := name_problem(target)):
        raise JevcError("; ".join(problem))
    file, _, fragment = (paths[0], "", "") if os.path.exists(paths[0]) else paths[0].partition("#")
    if out and os.path.realpath(out) == os.path.realpath(file):
        raise click.UsageError("the output would replace FILE")
    disk, source, path = _open(file, root, lift)
    found: list[Finding] = []
    try:
        if lift:
            text = _lift_request(source, path)
        else:
            text = _artifact(
                source, load_single_file(source, path, fragment or None), target, found
            )
    except InvalidInput as error:
        found += error.findings
    click.echo(findings_text(found, source, disk), nl=False, err=True)
    if has_errors(found):
        raise SystemExit(FOUND_A_FAULT)
    if out and out != "-":
        _write(out, text, is_shared=target == "claude")
    else:
        click.echo(text, nl=False, color=True)  # or click would strip what looks like a colour


def _open(file: str, root: str | None, is_prompt: bool) -> tuple[Disk, Source, str]:
    if file != "-":
        if not os.path.isfile(file):
            raise JevcError(
                f"{file} is a folder" if os.path.isdir(file) else f"{file} does not exist"
            )
        disk = options.open_project(root, [file])
        return disk, disk, in_root(disk, file)
    disk = options.open_project(root)
    data = sys.stdin.buffer.read(FILE_BYTES + 1)
    is_json = data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"["))
    name = "stdin.md" if is_prompt else "stdin.json" if is_json else "stdin.yaml"
    path = posixpath.join("" if root else in_root(disk, "."), name)
    return disk, Overlay({path: data}, disk), path


def _lift_request(source: Source, path: str) -> str:
    from jevc.lift.request import lift_request

    spec = unlifted(source, path)
    if not spec.prose.statements:
        raise JevcError(f"{path} holds no statement to lift")
    delivery = (
        "Reply with the JSON object and nothing else. It is applied by "
        f"`jevc init {shlex.quote(path)}`, and then `jevc lift --apply FILE`."
    )
    return lift_request(spec, (), delivery)


def _artifact(source: Source, single: SingleFile, target: str | None, found: list[Finding]) -> str:
    """Adds its findings to `found`."""
    spec = single.spec
    found += single.placed(adjusted(spec, program_findings(spec)))
    residual = residual_text(spec) if single.residual is None else single.residual
    if has_errors(found) or target is None:
        return residual
    if not spec.program.decisions and not spec.program.rules:
        click.echo("No decisions: all of it is left to the LLM. See --residual.", err=True)
        if target == "json":
            return ""
    asked = (request for request in spec.emit if request.target == target)
    request = next(asked, EmitRequest(target, None, None, ("rules",)))
    job = Job(spec.program, single.origin, standalone_residual=residual * spec.shape.residual)
    generated = Generated()
    try:
        text, _ = rendered(spec, request, job, source, generated)
    except InvalidInput as error:
        raise InvalidInput(*single.placed(error.findings)) from None
    found += single.placed(adjusted(spec, generated.findings))
    for line in generated.caveats:
        click.echo(printable(line), err=True)
    return text


def _write(out: str, text: str, is_shared: bool) -> None:
    """`out` comes from the command line, so it may lie anywhere."""
    if os.path.exists(out) and not os.path.isfile(out):  # a device or a pipe
        with open(out, "w", encoding="utf-8") as stream:
            stream.write(text)
        return
    folder, name = os.path.split(os.path.realpath(out))
    disk = Disk(folder)
    if is_shared and (present := disk.read(name)):
        settings = Settings(decode(present, out), out)
        settings.set_permissions({}, recorded_entries(text))
        text = settings.text
    write_files(disk, {name: text.encode()})
