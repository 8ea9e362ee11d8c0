"""`jevc backtest`."""

import click

from jevc.backtest import printers
from jevc.backtest.commits import COMMITS, backtest_commits
from jevc.cli import options, output
from jevc.sources.discovery import shown
from jevc.spec.loader import load_spec

_OWN_SESSIONS = ""  # --sessions with no FOLDER


@click.command("backtest", short_help="Say how often each rule would have fired on past work.")
@options.paths
@click.option(
    "--commits",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Judge the last N first-parent commits. This is the default, with {COMMITS}.",
)
@click.option(
    "--sessions",
    is_flag=False,
    flag_value=_OWN_SESSIONS,
    metavar="[FOLDER]",
    help="Judge the calls in this project's Claude Code and Codex transcripts, or all in FOLDER.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="How to print the counts.",
)
@options.root
def command(
    paths: tuple[str, ...], commits: int | None, sessions: str | None, form: str, root: str | None
) -> None:
    """Count how often each rule of each spec under PATH would have fired, with examples.

    It reads the specs, so a rule can be tried before it is compiled. It works offline, writes
    nothing, and passes whatever it finds.

    \b
    Examples:
      jevc backtest --commits 500
      jevc backtest --sessions
    """
    if commits and sessions is not None:
        raise click.UsageError("give --commits or --sessions, not both")
    disk = options.open_project(root, paths)
    specs = [load_spec(disk, path) for path in options.spec_paths(disk, paths)]
    programs = [spec.program for spec in specs]
    reading = None
    if sessions is None:
        outs = {spec.out for spec in specs}
        backtests = backtest_commits(disk.root, programs, commits or COMMITS, output.progress, outs)
    else:
        from jevc.backtest.sessions import backtest_sessions

        backtests, reading = backtest_sessions(disk.root, programs, sessions, output.progress)
    files = [shown(disk, spec.path) for spec in specs]
    tested = list(map(printers.Tested, files, programs, backtests))
    printer = printers.as_json if form == "json" else printers.as_text
    click.echo(printer(tested, reading))
