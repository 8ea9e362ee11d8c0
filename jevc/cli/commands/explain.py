"""`jevc explain`."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from jevc.cli import options, output
from jevc.errors import FOUND_A_FAULT, JevcError, StateError
from jevc.files.naming import SUFFIX
from jevc.findings.model import Finding, InvalidInput, has_errors
from jevc.findings.printers import printable
from jevc.findings.wording import nearest
from jevc.sources import discovery
from jevc.sources.disk import Disk

if TYPE_CHECKING:
    from jevc.explain.layout import View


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
    if (line is not None) + (state is not None) + rules > 1 or (rules and arguments):
        raise click.UsageError("give only one of NAME, FILE, --command, --state and --rules")
    if rules:
        from jevc.explain.checks import rule_list

        click.echo(rule_list())
    elif is_trace:
        _trace(options.open_project(root, arguments), arguments, line, state)
    elif arguments:
        _explain(root, arguments[0], arguments[1:])
    else:
        raise click.UsageError("give a NAME, a FILE, --command, --state or --rules")


def _trace(disk: Disk, paths: Sequence[str], line: str | None, text: str | None) -> None:
    from jevc.explain.shell_call import shell_call, takes_commands
    from jevc.explain.trace import trace

    state = None if text is None else _parsed(text)
    views, broken = _load(disk, options.spec_paths(disk, paths))
    if line is not None:
        views = [view for view in views if takes_commands(view.spec.program)]
        if not views and not broken:
            raise JevcError("no spec here has `state: tool-call`; give the state with --state")
    traces, refusals = [], []
    for view in views:
        name = view.path(view.spec.path)
        given = state if line is None else shell_call(view.spec.program, line, disk.root)
        try:
            traced = trace(view, disk, given, disk.root)
        except StateError as error:
            refusals.append(f"{name} does not take this state: {error}")
        except InvalidInput as error:
            broken += error.findings
        else:
            traces.append(f"{name}\n{traced}" if len(views) > 1 else traced)
    if refusals and not traces and not broken:
        raise JevcError(printable("\n".join(refusals)))
    _warn_of_errors(views)
    _finish(disk, [*traces, *refusals], broken)


def _parsed(text: str) -> Any:
    try:
        data = sys.stdin.buffer.read() if text == "-" else text
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        hint = 'write it like {"tool": "Bash", "command": "ls"}, or put text in double quotes'
        raise JevcError(f"--state is not JSON ({error}); {hint}") from None


def _explain(root: str | None, name: str, paths: Sequence[str]) -> None:
    from jevc.compiler.known_checks import all_checks
    from jevc.explain.checks import explain_check
    from jevc.explain.entries import explain_entries, names

    if check := all_checks().get(name):
        # One plain word, such as `generation`, may well be an entry's id too.
        disk = options.open_project(root, paths)
        scopes = discovery.scopes_of(disk, paths) if paths or "-" not in name else []
        views, _ = _load(disk, discovery.find_specs(disk, scopes))
        entries = [text for view in views for text in explain_entries(view, disk, name)]
        return _finish(disk, [*entries, explain_check(check)], [])
    is_file = os.path.isfile(name)
    disk = options.open_project(root, [name] if is_file else paths)
    is_spec = is_file and name.endswith(SUFFIX)
    views, broken = _load(disk, options.spec_paths(disk, [name] if is_spec else paths))
    texts = _files(disk, views, name) if is_file else []
    texts = texts or [text for view in views for text in explain_entries(view, disk, name)]
    if texts or broken:
        return _finish(disk, texts, broken)
    if is_file:
        raise JevcError(f"no spec reads {name} as a prompt or a schema; list it under `prompts`")
    match = nearest(name, [*(id for view in views for id in names(view.spec)), *all_checks()])
    hint = f"did you mean `{match}`?" if match else "see `jevc explain --help`"
    raise JevcError(printable(f"`{name}` is no pattern, decision, rule, finding or file; {hint}"))


def _files(disk: Disk, views: Iterable["View"], name: str) -> list[str]:
    from jevc.explain.entries import overview
    from jevc.explain.fates import explain_file, inputs

    path = discovery.in_root(disk, name)
    texts = []
    for view in views:
        files = inputs(view.spec)
        if path == view.spec.path:
            texts += [overview(view), *(explain_file(view, file) for file in files)]
        elif same := [file for file in files if disk.real_path(file) == disk.real_path(path)]:
            texts.append(explain_file(view, path if path in same else same[0]))
    return texts


def _load(disk: Disk, paths: Iterable[str]) -> tuple[list["View"], list[Finding]]:
    """The specs that load, and why the others do not."""
    from jevc.explain.layout import View
    from jevc.spec.loader import load_spec

    views, broken = [], list[Finding]()
    for path in paths:
        try:
            views.append(View(load_spec(disk, path), partial(discovery.shown, disk)))
        except InvalidInput as error:
            broken += error.findings
    return views, broken


def _warn_of_errors(views: Iterable["View"]) -> None:
    """A rule whose sentence has changed still gives a verdict, which may no longer be meant."""
    for view in views:
        if has_errors(view.spec.resolution.findings):
            name = printable(view.path(view.spec.path))
            click.echo(f"jevc: {name} no longer fits its prompts; run `jevc check`", err=True)


def _finish(disk: Disk, texts: Sequence[str], broken: Sequence[Finding]) -> None:
    if texts:
        click.echo(printable("\n\n".join(texts)))
    if broken:
        output.print_text(broken, disk, err=True)
        raise SystemExit(FOUND_A_FAULT)
