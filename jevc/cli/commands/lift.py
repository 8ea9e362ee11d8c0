"""`jevc lift`."""

from collections.abc import Sequence

import click

from jevc.cli import lift_output, options
from jevc.lift import session
from jevc.lift.request import has_work, owed
from jevc.lift.response import response_text
from jevc.limits import FILE_BYTES
from jevc.sources.disk import Disk
from jevc.spec.model import Spec

_NEXT = "Next: run `jevc compile`, and read the diff before you commit."


@click.command("lift", short_help="Turn unreviewed prose into entries, through your own agent.")
@click.argument("path", required=False, type=click.Path())
@click.option(
    "--apply",
    "response",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    metavar="FILE|-",
    help="Check an agent's response, and write the spec, the cases and the lock.",
)
@click.option(
    "--with",
    "agent_command",
    metavar="COMMAND",
    help="Send the request to this command's standard input, and apply what it prints.",
)
@click.option(
    "--accept",
    "ids",
    multiple=True,
    metavar="ID|all",
    help="Lock a statement as it stands: enforced if an entry cites it, else prose.",
)
@options.root
def command(
    path: str | None,
    response: str | None,
    agent_command: str | None,
    ids: tuple[str, ...],
    root: str | None,
) -> None:
    """Print a request that asks an agent to lift the unreviewed statements of a spec's prompts.

    \b
    Examples:
      jevc lift --with 'claude -p'
      jevc lift > request.md
      jevc lift --apply response.json
      jevc lift --accept all
    """
    if len([mode for mode in (response, agent_command, ids) if mode]) > 1:
        raise click.UsageError("choose one of --apply, --with and --accept")
    paths = [path] if path else []
    disk = options.open_project(root, paths)
    spec_paths = options.spec_paths(disk, paths)
    session.undo_killed_lifts(disk, spec_paths, lift_output.say)
    if ids:
        _report(disk, session.accept(disk, spec_paths, ids))
        return
    spec = session.spec_to_lift(disk, spec_paths)
    if response:
        _apply(disk, spec, response)
    elif not has_work(spec):
        click.echo("Nothing to review: the lock holds every statement.", err=True)
    elif agent_command:
        lift_output.print_conversation(disk, spec, agent_command)
        click.echo(_NEXT)
    else:
        click.echo(session.printed_request(disk, spec), nl=False)


def _apply(disk: Disk, spec: Spec, response: str) -> None:
    name = "<stdin>" if response == "-" else response
    with click.open_file(response, "rb") as file:
        text = response_text(file.read(FILE_BYTES + 1), name)
    with lift_output.printing_refusal(disk):
        _report(disk, [session.apply_response(disk, spec, text, name)])


def _report(disk: Disk, reviews: Sequence[session.Review]) -> None:
    lift_output.print_reviews(disk, reviews)
    if not any(owed(review.pending.spec) for review in reviews):
        click.echo(_NEXT)
