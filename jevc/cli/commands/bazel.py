"""`jevc bazel`: what the rules in rules/ run. Only they call it, and it changes with them."""

import os
import sys
from pathlib import Path

import click

from jevc.bazel.manifest import read_manifest
from jevc.errors import JevcError


@click.group("bazel", hidden=True)
def command() -> None:
    """The other half of the Bazel rules."""


@command.command("build")
@click.argument("request", required=False)
@click.option("--persistent_worker", "is_worker", is_flag=True)
def build_command(request: str | None, is_worker: bool) -> None:
    """Check one program. REQUEST is `@FILE`, and that file names the manifest."""
    from jevc.bazel import action, worker

    if is_worker:
        worker.serve(action.run, sys.stdin.buffer, worker.claim_stdout())
        return
    if request is None:
        raise click.UsageError("give REQUEST or --persistent_worker")
    status, text = action.run(Path(request.removeprefix("@")).read_text("utf-8").splitlines())
    click.echo(text, nl=False, err=True)
    raise SystemExit(status)


@command.command("test")
@click.argument("manifest")
def test_command(manifest: str) -> None:
    """Check one program, and report its cases as JUnit."""
    from jevc.bazel import testing

    program = read_manifest(manifest, _variable("RUNFILES_DIR", "test"))
    raise SystemExit(testing.run(program, os.environ.get("XML_OUTPUT_FILE")))


@command.command("update")
@click.argument("manifests", nargs=-1, required=True)
def update_command(manifests: tuple[str, ...]) -> None:
    """Write the artifacts of these programs into the workspace."""
    from jevc.bazel import update

    programs = [read_manifest(path, _variable("RUNFILES_DIR", "run")) for path in manifests]
    raise SystemExit(update.run(programs, _variable("BUILD_WORKSPACE_DIRECTORY", "run")))


@command.command("eval", add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("manifest")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def eval_command(context: click.Context, manifest: str, arguments: tuple[str, ...]) -> None:
    """Run `jevc eval` on one program in the workspace."""
    from jevc.bazel.workspace import Workspace
    from jevc.cli.commands.eval import command as evaluate

    program = read_manifest(manifest, _variable("RUNFILES_DIR", "run"))
    workspace = Workspace(_variable("BUILD_WORKSPACE_DIRECTORY", "run"), [program])
    words = [os.path.join(workspace.root, program.spec), *arguments]
    with evaluate.make_context("eval", words, parent=context, obj=workspace) as inner:
        evaluate.invoke(inner)


def _variable(name: str, verb: str) -> str:
    if not os.environ.get(name):
        raise JevcError(f"{name} is not set; start this target with `bazel {verb}`")
    return os.environ[name]
