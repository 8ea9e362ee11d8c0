"""`jevc compile`."""

from collections.abc import Iterator

import click

from jevc.cli import options, output
from jevc.compiler.project import ProjectReport, compile_project
from jevc.compiler.sharing import git_add, ignored_outputs, without_drafts
from jevc.errors import FOUND_A_FAULT
from jevc.findings.model import has_errors
from jevc.findings.printers import printable
from jevc.findings.wording import counted
from jevc.reports.text import closing_line, findings_text
from jevc.sources.discovery import scopes_of, shown
from jevc.sources.disk import Disk


@click.command("compile", short_help="Write each spec's artifacts.")
@options.paths
@click.option("--emit", "target", metavar="TARGET", help="One shot: print FILE as this target.")
@click.option("--residual", is_flag=True, help="One shot: print FILE's residual prompt.")
@click.option("--lift", is_flag=True, help="One shot: print the lift request for a prompt.")
@click.option(
    "-o", "--output", "out", type=click.Path(dir_okay=False), help="One shot: write here."
)
@click.option(
    "--hook",
    is_flag=True,
    envvar="PRE_COMMIT",
    help="Skip untracked specs, and exit 1 after any write. On by itself under pre-commit.",
)
@options.no_cache
@options.root
def command(
    paths: tuple[str, ...],
    target: str | None,
    residual: bool,
    lift: bool,
    out: str | None,
    hook: bool,
    no_cache: bool,
    root: str | None,
) -> None:
    """Write the artifacts of each spec under PATH, and remove orphans.

    With --emit, --residual or --lift, PATH is one FILE (`-` for standard input): a spec, a
    schema, a Program of the original jevc or, for --lift, a prompt.

    \b
    Examples:
      jevc compile
      jevc compile ticket.schema.json --emit sdk -o ticket.ts
    """
    if any((target, residual, lift, out)):
        from jevc.cli import one_shot

        one_shot.run(paths, target=target, residual=residual, lift=lift, out=out, root=root)
        return
    if any(path == "-" or path.endswith(".json") for path in paths):
        raise click.UsageError("that is no spec; for one shot add `--emit TARGET` or `--residual`")
    disk = options.open_project(root, paths)
    scopes = scopes_of(disk, paths)
    if hook:
        disk = without_drafts(disk, scopes)
    outcome = compile_project(disk, scopes, cached=not no_cache, progress=output.progress)
    failed = has_errors(outcome.findings)
    text = findings_text(outcome.findings + ignored_outputs(disk, outcome), disk, disk)
    text += "".join(f"{line}\n" for line in _summary(disk, outcome, hook))
    output.finish(disk, text, is_repeatable=not (no_cache or failed or outcome.written))
    if failed or (hook and outcome.written):
        raise SystemExit(FOUND_A_FAULT)


def _changes(disk: Disk, outcome: ProjectReport) -> Iterator[str]:
    for change in outcome.written:
        yield f"{change.verb} {shown(disk, change.path)}"
    for report in outcome.reports:
        if report.changes:
            yield f"{shown(disk, report.path)}: {'; '.join(report.summary)}"
            yield from (f"  {caveat}" for caveat in report.caveats)


def _summary(disk: Disk, outcome: ProjectReport, in_hook: bool) -> Iterator[str]:
    yield from map(printable, _changes(disk, outcome))
    if has_errors(outcome.findings):
        yield f"{closing_line(outcome.findings)} A spec with an error is not compiled."
    elif not outcome.written:
        yield f"Up to date: {counted(len(outcome.reports), 'spec')}."
    if in_hook and outcome.written:
        add = git_add(disk, [change.path for change in outcome.written])
        yield printable(f"Run `{add}`, then commit again.")
