"""`jevc init`."""

import click

from jevc.cli import options
from jevc.errors import JevcError
from jevc.findings.printers import printable
from jevc.init.starter_spec import SPEC_PATH, instruction_files, starter_spec
from jevc.sources.discovery import in_root, shown
from jevc.sources.writing import exclusive, write_files

_NEXT_STEPS = """
Next, have your agent lift the rules, and compile them:

    jevc lift --with 'claude -p'    # or any command that reads a request and prints a reply
    jevc compile

pre-commit, in .pre-commit-config.yaml:

    repos:
      - repo: JEVC_GIT_URL
        rev: JEVC_COMMIT
        hooks: [{id: jevc-compile}, {id: jevc-check}]

Bazel, in prompts/BUILD:

    load("@rules_jevc//rules:defs.bzl", "jevc_program")

    jevc_program(
        name = "guard",
        spec = "guard.jevc.yaml",
        srcs = %s + glob(["guard.*"], exclude = ["guard.jevc.yaml"], allow_empty = True),
    )

CI:

    jevc check --strict --format github

Merges, in .gitattributes:

    *.jevc.lock merge=union
    *.recording.jsonl merge=union"""


@click.command("init", short_help="Write a first spec for this project's instruction files.")
@click.argument(
    "files", nargs=-1, type=click.Path(exists=True, dir_okay=False), metavar="[FILE]..."
)
@click.option(
    "--claude",
    is_flag=True,
    help="Have `compile` register the guard as a hook in .claude/settings.json.",
)
@options.root
def command(files: tuple[str, ...], claude: bool, root: str | None) -> None:
    """Write prompts/guard.jevc.yaml for each FILE, or for the instruction files that it finds.

    \b
    Examples:
      jevc init --claude
      jevc init prompts/moderation.txt
    """
    disk = options.open_project(root)
    prompts = list(dict.fromkeys(in_root(disk, file) for file in files)) or instruction_files(disk)
    if not prompts:
        raise JevcError("found no instruction file, such as AGENTS.md; name one: `jevc init FILE`")
    with exclusive(disk):
        if disk.read(SPEC_PATH) is not None:
            hook = "add `claude-hook: {to: ../.claude/settings.json}` to its `emit`"
            help = hook if claude else "add files to its `prompts`"
            raise JevcError(f"{shown(disk, SPEC_PATH)} exists already; {help}")
        write_files(disk, {SPEC_PATH: starter_spec(prompts, claude).encode()})
    click.echo(f"wrote {shown(disk, SPEC_PATH)}, for:")
    for path in prompts:
        click.echo(printable(f"  {shown(disk, path)}"))
    labels = ", ".join(f'"//:{path}"' for path in prompts if not path.startswith("prompts/"))
    click.echo(printable(_NEXT_STEPS % f"[{labels}]"))
