"""`jevc explain`."""

import json
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from jevc.cli import options, output
from jevc.errors import FOUND_A_FAULT, JevcError
from jevc.files.naming import SUFFIX
from jevc.findings.printers import printable
from jevc.sources import discovery
from jevc.sources.disk import Disk

if TYPE_CHECKING:
    from jevc.explain.lookup import Explanation


@click.command("explain", short_help="Trace a verdict, or explain an entry, a file or a finding.")
@click.argument("arguments", nargs=-1, metavar="[NAME|FILE] [PATH]...")
@click.option("--command", "line", metavar="LINE", help="Trace the verdict on a shell line.")
@click.option("--state", metavar="JSON", help="Trace the verdict on a state; - reads stdin.")
@click.option("--rules", is_flag=True, help="List every kind of finding.")
@options.root
def command(
    arguments: tuple[str, ...], line: str | None, state: str | None, rules: bool, root: str | None
) -> None:
    """Say why. It works offline, on recorded answers where there are some.

    NAME is a pattern, a decision, a rule or a kind of finding. FILE is a prompt, a schema or a
    spec, and gets the fate of each statement or field. PATH limits the specs that are read.

    \b
    Examples:
      jevc explain --command 'cd app && git push -f'
      jevc explain --state '{"tool": "Edit", "path": "uv.lock"}'
      jevc explain force_push
      jevc explain AGENTS.md
      jevc explain compound-question
    """
    is_trace = line is not None or state is not None
    given = [line is not None, state is not None, rules]
    if given.count(True) > 1 or (rules and arguments):
        raise click.UsageError("give only one of NAME, FILE, --command, --state and --rules")
    if rules:
        from jevc.explain.checks import rule_list

        click.echo(rule_list())
    elif is_trace:
        from jevc.explain.lookup import explain_state

        disk = options.open_project(root, arguments)
        parsed = None if state is None else _parsed(state)
        _print(disk, explain_state(disk, options.spec_paths(disk, arguments), parsed, line))
    elif arguments:
        _explain(root, arguments[0], arguments[1:])
    else:
        raise click.UsageError("give a NAME, a FILE, --command, --state or --rules")


def _parsed(text: str) -> Any:
    try:
        data = sys.stdin.buffer.read() if text == "-" else text
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        hint = 'write it like {"tool": "Bash", "command": "ls"}, or put text in double quotes'
        raise JevcError(f"--state is not JSON ({error})", help=hint) from None


def _explain(root: str | None, name: str, paths: Sequence[str]) -> None:
    from jevc.compiler.known_checks import all_checks
    from jevc.explain.lookup import explain_finding, explain_name

    if name in all_checks():
        disk = options.open_project(root, paths)
        may_be_an_id = paths or "-" not in name
        scopes = discovery.scopes_of(disk, paths) if may_be_an_id else []
        _print(disk, explain_finding(disk, discovery.find_specs(disk, scopes), name))
        return
    is_file = os.path.isfile(name)
    disk = options.open_project(root, [name] if is_file else paths)
    if is_file and name.endswith(SUFFIX):
        paths = [name]
    _print(disk, explain_name(disk, options.spec_paths(disk, paths), name))


def _print(disk: Disk, explanation: "Explanation") -> None:
    for warning in explanation.warnings:
        click.echo(printable(f"jevc: {warning}"), err=True)
    if explanation.texts:
        click.echo(printable("\n\n".join(explanation.texts)))
    if explanation.findings:
        output.print_text(explanation.findings, disk, err=True)
        raise SystemExit(FOUND_A_FAULT)
