"""The command group, and the one place that turns failures into messages and exit statuses."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from jevc import __version__
from jevc.errors import COULD_NOT_RUN, FOUND_A_FAULT, INTERRUPTED, JevcError

# Each is a module of this package that defines `command`, loaded only when it is used.
COMMANDS = (
    "init",
    "lift",
    "compile",
    "check",
    "enforce",
    "backtest",
    "eval",
    "diff",
    "doctor",
    "explain",
    "emit-policy",
)
_HIDDEN = ("bazel",)  # what the Bazel rules call


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS + _HIDDEN:
            return None
        command: click.Command = import_module(
            f"jevc.cli.commands.{cmd_name.replace('-', '_')}"
        ).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        from jevc.cli import output
        from jevc.findings.model import InvalidInput

        if os.environ.get("NO_COLOR"):
            ctx.color = False
        try:
            return super().invoke(ctx)
        except InvalidInput as error:
            output.print_text(error.findings, ctx.meta.get(output.DISK), err=True)
            ctx.exit(FOUND_A_FAULT)
        except JevcError as error:
            click.echo(f"jevc: {error}", err=True)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            click.echo(
                f"jevc: {error.filename or 'I/O error'}: {error.strerror or error}", err=True
            )
        except KeyboardInterrupt:
            click.echo("jevc: interrupted", err=True)
            ctx.exit(INTERRUPTED)
        raise SystemExit(COULD_NOT_RUN)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Start with `jevc init`. Exit status: 0 passes, 1 a file is wrong, 2 could not run.",
)
@click.version_option(__version__, prog_name="jevc")
def cli() -> None:
    """Compile the rules in prompts and JSON schemas into checked build artifacts."""


def run(prepared: object = None) -> None:
    """`prepared` is work that a quick path has done, for the command to find in its context."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # UTF-8 under a C locale too
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        cli(prog_name="jevc", obj=prepared)
    except Exception:
        import traceback

        # Python's own status for a crash is 1, which would read as a fault in the user's files.
        traceback.print_exc()
        click.echo("jevc: this is a bug in jevc; please report it with the lines above", err=True)
        sys.exit(COULD_NOT_RUN)
