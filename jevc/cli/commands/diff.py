"""`jevc diff`."""

import os
from functools import partial

import click

from jevc.cli import options, output
from jevc.diff import printers as diff_printers
from jevc.diff.specs import diff_project
from jevc.errors import FOUND_A_FAULT, JevcError
from jevc.files.source import Source
from jevc.sources.discovery import find_specs, in_root, no_spec, shown
from jevc.sources.git_revision import Revision


@click.command("diff", short_help="Show what changed in meaning since a git revision.")
@click.argument("ref")
@options.paths
@click.option(
    "--fail-on",
    type=click.Choice(["looser"]),
    help="Exit 1 unless each spec is new, or is proved equivalent or stricter.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "markdown"]),
    default="text",
    help="How to print the changes. Markdown suits a pull-request comment.",
)
@options.root
def command(
    ref: str, paths: tuple[str, ...], fail_on: str | None, form: str, root: str | None
) -> None:
    """Compare each spec under PATH, as it is in the working tree, with the git revision REF.

    It says whether the verdicts are equivalent, stricter, looser or mixed, with examples, the
    cases that flip and the sentences behind the change. It works offline and writes nothing.

    \b
    Examples:
      jevc diff HEAD
      jevc diff origin/main --fail-on looser --format markdown
    """
    disk = options.open_project(root, paths)
    scopes = [in_root(disk, path) for path in paths] or [""]
    revision = Revision(disk.root, ref)
    for path, scope in zip(paths, scopes, strict=False):
        _require_spec(path, scope, disk, revision, ref)
    diffs = diff_project(revision, disk, scopes)
    if not diffs:
        raise no_spec(scopes)
    failed = any(diff.may_be_looser if fail_on else diff.outcome == "invalid" for diff in diffs)
    if form == "json":
        click.echo(diff_printers.as_json(diffs, ref, partial(shown, disk)))
    elif form == "markdown":
        click.echo(diff_printers.as_markdown(diffs, ref, failed))
    else:
        output.print_text(diff_printers.load_errors(diffs), disk)
        click.echo(diff_printers.as_text(diffs, partial(shown, disk), failed))
    if failed:
        raise SystemExit(FOUND_A_FAULT)


def _require_spec(path: str, scope: str, disk: Source, revision: Source, ref: str) -> None:
    if find_specs(disk, [scope]) or find_specs(revision, [scope]):
        return
    if os.path.exists(path):
        raise no_spec([scope])
    raise JevcError(f"{path} does not exist, and is no spec in `{ref}`")
