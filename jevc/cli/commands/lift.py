"""`jevc lift`."""

import shlex
import tempfile
from collections import Counter
from collections.abc import Sequence

import click

from jevc.cases.loader import Case, load_cases
from jevc.cli import options, output
from jevc.errors import FOUND_A_FAULT, JevcError
from jevc.files.source import Overlay
from jevc.findings.model import InvalidInput, has_errors
from jevc.findings.printers import printable
from jevc.findings.wording import counted
from jevc.lift import agent
from jevc.lift.applying import Pending, accepted, applied
from jevc.lift.request import has_work, lift_request, owed, refuse_outdated
from jevc.lift.response import parse_response, response_text
from jevc.limits import DATA_FILE_BYTES, FILE_BYTES
from jevc.reports.text import findings_text, tally
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk
from jevc.sources.writing import exclusive, write_files
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec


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
    if sum(map(bool, (response, agent_command, ids))) > 1:
        raise click.UsageError("choose one of --apply, --with and --accept")
    paths = [path] if path else []
    disk = options.open_project(root, paths)
    spec_paths = options.spec_paths(disk, paths)
    if ids:
        _accept(disk, spec_paths, ids)
        return
    spec = _the_spec(disk, spec_paths)
    if response:
        name = "<stdin>" if response == "-" else response
        with click.open_file(response, "rb") as file:
            text = response_text(file.read(FILE_BYTES + 1), name)
        try:
            _apply(disk, spec.path, text, name)
        except InvalidInput as error:
            _refuse(disk, error, text, name)
    elif not has_work(spec):
        click.echo("Nothing to review: the lock holds every statement.", err=True)
    elif agent_command:
        _converse(disk, spec.path, agent_command)
    else:
        apply_line = f"jevc lift {shlex.quote(shown(disk, spec.path))} --apply FILE"
        delivery = (
            f"Write the JSON object to a file outside the project, and run `{apply_line}`. If that "
            "reports errors, correct the file and run it again. Then run `jevc compile`. If you "
            "cannot run commands, reply with the JSON object and nothing else."
        )
        click.echo(lift_request(spec, _cases(disk, spec), delivery), nl=False)


def _the_spec(disk: Disk, paths: Sequence[str]) -> Spec:
    """The only spec with prompts, or else the only one with something to review."""
    specs = [spec for path in paths if (spec := load_spec(disk, path)).shape.prompts]
    if not specs:
        raise JevcError("there is nothing to lift: no spec here lists `prompts`")
    failing = [spec for spec in specs if owed(spec) or spec.resolution.findings]
    candidates = failing or [spec for spec in specs if has_work(spec)] or specs
    if len(candidates) > 1:
        names = ", ".join(shown(disk, spec.path) for spec in candidates)
        raise JevcError(f"name the spec to lift, as in `jevc lift PATH`: {names}")
    return candidates[0]


def _accept(disk: Disk, paths: Sequence[str], ids: Sequence[str]) -> None:
    with exclusive(disk):
        specs = [spec for path in paths if (spec := load_spec(disk, path)).shape.prompts]
        known = {"all", *(it.id for spec in specs for it in spec.prose.statements)}
        if unknown := [id for id in ids if id not in known]:
            raise JevcError(f"no statement has the id `{unknown[0]}`; `jevc check` prints the ids")
        pendings = [accepted(disk, spec, ids) for spec in specs]
        for pending in pendings:
            if pending.fates or "all" in ids:
                _write(disk, pending)
    _report(pendings)


def _apply(disk: Disk, path: str, text: str, name: str, asked: Spec | None = None) -> Pending:
    """`asked` is the spec as the request showed it: a prompt may change while the agent works."""
    response = parse_response(text, name)
    with exclusive(disk):
        spec = load_spec(disk, path)
        refuse_outdated(response, asked or spec)
        unshown = _statement_ids(spec) - _statement_ids(asked or spec)
        pending = applied(disk, spec, response, unshown)
        _write(disk, pending)
    output.print_text(pending.warnings, disk)
    for id in response.shape.remove:
        click.echo(printable(f"removed {id}"))
    _report([pending])
    return pending


def _statement_ids(spec: Spec) -> set[str]:
    return {statement.id for statement in spec.prose.statements}


def _converse(disk: Disk, path: str, agent_command: str) -> None:
    feedback = ""
    for round in range(1, agent.ROUNDS + 1):
        spec = load_spec(disk, path)
        request = lift_request(spec, _cases(disk, spec), agent.DELIVERY)
        click.echo(f"Asking `{agent_command}` (round {round} of {agent.ROUNDS})", err=True)
        text = agent.ask_agent(agent_command, request + feedback)
        try:
            spec = _apply(disk, spec.path, text, agent.RESPONSE_NAME, spec).spec
        except InvalidInput as error:
            if round == agent.ROUNDS:
                _refuse(disk, error, text, agent.RESPONSE_NAME, keep=True)
            click.echo(f"Refused: {tally(error.findings)}.", err=True)
            feedback = agent.feedback(text, error)
            continue
        if not owed(spec):
            return
        feedback = ""
    raise SystemExit(FOUND_A_FAULT)


def _cases(disk: Disk, spec: Spec) -> Sequence[Case]:
    """A broken case file would refuse every response, so it is reported before any is asked for."""
    cases = load_cases(disk, spec)
    if has_errors(cases.findings):
        raise InvalidInput(*cases.findings)
    return cases.sound


def _refuse(disk: Disk, error: InvalidInput, text: str, name: str, keep: bool = False) -> None:
    own = [it for it in error.findings if it.location.file == name]
    output.print_text((it for it in error.findings if it.location.file != name), disk)
    click.echo(findings_text(own, Overlay({name: text.encode()}), None), nl=False)
    click.echo(f"Failed: {tally(error.findings)}. Nothing of this response was written.")
    if keep:  # it took the agent time and money
        with tempfile.NamedTemporaryFile(prefix="jevc-", suffix=".json", delete=False) as file:
            file.write(text.encode())
        click.echo(f"Correct {file.name} and run `jevc lift --apply` on it.")
    raise SystemExit(FOUND_A_FAULT)


def _write(disk: Disk, pending: Pending) -> None:
    files = {p: data for p, data in pending.files.items() if disk.read(p, DATA_FILE_BYTES) != data}
    write_files(disk, files)
    for path in files:
        click.echo(printable(f"wrote {shown(disk, path)}"))


def _report(pendings: Sequence[Pending]) -> None:
    counts = Counter(status for pending in pendings for status, _ in pending.fates.values())
    fates = ", ".join(f"{counts[status]} {status}" for status in ("enforced", "prose", "dropped"))
    click.echo(f"Reviewed {counted(counts.total(), 'statement')}: {fates}.")
    for text in (text for pending in pendings for text in pending.released):
        click.echo(printable(f"No longer enforced: {text}"))
    if left := sum(len(owed(pending.spec)) for pending in pendings):
        click.echo(f"Still unreviewed: {counted(left, 'statement')}. Run `jevc lift` for the rest.")
    else:
        click.echo("Next: run `jevc compile`, and read the diff before you commit.")
