"""The arguments and the output that `compile FILE` and `emit-policy` share."""

import os
import posixpath
import sys
from collections.abc import Sequence

import click

from jevc.cli import options
from jevc.emit.validate import name_problem
from jevc.errors import FOUND_A_FAULT, JevcError
from jevc.files.source import Overlay, Source
from jevc.findings.model import InvalidInput, has_errors
from jevc.findings.printers import printable
from jevc.limits import FILE_BYTES
from jevc.one_shot.printout import Printout, artifact_of, request_for, write_out
from jevc.one_shot.single_file import load_single_file
from jevc.reports.text import findings_text
from jevc.sources.discovery import in_root
from jevc.sources.disk import Disk


def run(
    paths: Sequence[str],
    *,
    target: str | None,
    residual: bool,
    lift: bool,
    out: str | None,
    root: str | None,
) -> None:
    if len([mode for mode in (target, residual, lift) if mode]) != 1:
        raise click.UsageError("give one of --emit, --residual and --lift")
    if len(paths) != 1:
        raise click.UsageError("one shot takes one FILE, or `-` for standard input")
    if target and (problem := name_problem(target)):
        raise JevcError("; ".join(problem))
    file, fragment = _file_and_fragment(paths[0], out)
    disk, source, path = _open_stdin(root, lift) if file == "-" else _open(root, file)
    try:
        if lift:
            printout = request_for(source, path, fragment)
        else:
            printout = artifact_of(source, load_single_file(source, path, fragment), target)
    except InvalidInput as error:
        printout = Printout(findings=list(error.findings))
    _deliver(printout, findings_text(printout.findings, source, disk), out, target)


def _deliver(printout: Printout, findings: str, out: str | None, target: str | None) -> None:
    for note in printout.notes:
        click.echo(printable(note), err=True)
    click.echo(findings, nl=False, err=True)
    if has_errors(printout.findings):
        raise SystemExit(FOUND_A_FAULT)
    if out and out != "-":
        write_out(out, printout.text, target)
    else:
        click.echo(printout.text, nl=False, color=True)  # or click strips what looks like a colour


def _file_and_fragment(written: str, out: str | None) -> tuple[str, str]:
    file, fragment = written, ""
    if not os.path.exists(written):
        file, mark, name = written.partition("#")
        fragment = mark + name if name else ""
    if out and os.path.realpath(out) == os.path.realpath(file):
        raise click.UsageError("the output would replace FILE")
    return file, fragment


def _open(root: str | None, file: str) -> tuple[Disk, Source, str]:
    if os.path.isdir(file):
        raise JevcError(f"{file} is a folder")
    if not os.path.isfile(file):
        raise JevcError(f"{file} does not exist")
    disk = options.open_project(root, [file])
    return disk, disk, in_root(disk, file)


def _open_stdin(root: str | None, is_prompt: bool) -> tuple[Disk, Source, str]:
    disk = options.open_project(root)
    data = sys.stdin.buffer.read(FILE_BYTES + 1)
    name = "stdin.yaml"
    if is_prompt:
        name = "stdin.md"
    elif data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"[")):
        name = "stdin.json"
    path = posixpath.join("" if root else in_root(disk, "."), name)
    return disk, Overlay({path: data}, disk), path
