"""`jevc init`."""

import shlex
from collections import Counter

import click

from jevc.cli import options
from jevc.findings.printers import printable
from jevc.findings.wording import counted
from jevc.init.next_steps import next_steps
from jevc.init.setup import Setup, starter_for, write_spec
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk


@click.command("init", short_help="Write a spec for this project's instruction files, or a prompt.")
@click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE[#NAME]]...")
@click.option(
    "--with",
    "agent_command",
    metavar="COMMAND",
    help="Do all of the set-up: hook the agents in use, lift with COMMAND, compile and backtest. "
    "After a failure, run it again to go on.",
)
@click.option(
    "--claude",
    is_flag=True,
    help="Have `compile` register the guard as a hook in .claude/settings.json.",
)
@options.root
def command(
    files: tuple[str, ...], agent_command: str | None, claude: bool, root: str | None
) -> None:
    """Write a spec in prompts/ for the FILEs, or for the instruction files that it finds.

    Instruction files get guard.jevc.yaml. Any other prompt gives the spec its own name.

    \b
    Examples:
      jevc init --with 'claude -p'
      jevc init --claude
      jevc init prompts/moderation.txt
      jevc init app/triage.py#SYSTEM_PROMPT
    """
    disk = options.open_project(root)
    starter = starter_for(disk, files, claude, agent_command)
    setup = write_spec(disk, starter, may_resume=bool(agent_command))
    _print_setup(disk, setup)
    if agent_command:
        try:
            _lift_and_compile(disk, setup, agent_command)
        except BaseException:
            again = ["jevc", "init", *files, "--with", agent_command]
            again += ["--root", root] if root else []
            again += ["--claude"] if claude else []
            click.echo(printable(f"To go on from here, run: {shlex.join(again)}"), err=True)
            raise
    for paragraph in next_steps(disk, setup, is_lifted=bool(agent_command)):
        click.echo(printable(f"\n{paragraph}"))


def _print_setup(disk: Disk, setup: Setup) -> None:
    if not setup.is_new:
        click.echo(printable(f"Going on with {shown(disk, setup.path)}."))
        return
    lines = [f"wrote {shown(disk, setup.path)}, for:"]
    lines += [f"  {shown(disk, prompt)}" for prompt in setup.starter.prompts]
    for kind, count in Counter(setup.starter.left_out.values()).items():
        lines.append(f"It excludes {counted(count, kind)}.")
    for target, place in setup.starter.hooks.items():
        lines.append(f"It installs {target} in {shown(disk, place)}.")
    click.echo(printable("\n".join(lines)))


def _lift_and_compile(disk: Disk, setup: Setup, agent_command: str) -> None:
    from jevc.cli import lift_output
    from jevc.cli.commands import backtest, compile
    from jevc.lift import session
    from jevc.lift.request import has_work

    session.undo_killed_lifts(disk, [setup.path], lift_output.say)
    spec = session.spec_to_lift(disk, [setup.path])
    if has_work(spec):
        lift_output.print_conversation(disk, spec, agent_command)
    context = click.get_current_context()
    paths = (shown(disk, setup.path),)
    context.invoke(compile.command, paths=paths, root=disk.root, hook=False, no_cache=True)
    if setup.starter.is_guard:
        context.invoke(backtest.command, paths=paths, root=disk.root)
