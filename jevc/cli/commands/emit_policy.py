"""`jevc emit-policy`."""

import click

from jevc.cli import options
from jevc.emit.registry import TARGETS
from jevc.emit.validate import UNSUPPORTED
from jevc.findings.wording import suggest

_POLICIES = [name for name, target in TARGETS.items() if target.is_policy]


@click.command("emit-policy", short_help="Print one policy for bouncer, toolgate or Claude Code.")
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--for", "host", required=True, metavar="|".join(_POLICIES), help="The host.")
@click.option("-o", "--output", "out", type=click.Path(dir_okay=False), help="Write here.")
@options.root
def command(file: str, host: str, out: str | None, root: str | None) -> None:
    """Print the policy of FILE: a spec, a prompt that one spec lists, or a Program of the
    original jevc (`-` for standard input).

    A policy carries the rules exactly, or is refused. To leave rules out, give the target an
    `only` in the spec's `emit`.

    \b
    Examples:
      jevc emit-policy --for bouncer prompts/guard.jevc.yaml -o .bouncer.yaml
      jevc emit-policy --for claude AGENTS.md
    """
    from jevc.cli import one_shot

    if host not in _POLICIES and host not in UNSUPPORTED:  # those are refused with their reason
        raise click.UsageError(f"`{host}` reads no policy; {suggest(host, _POLICIES)}")
    one_shot.run((file,), target=host, residual=False, lift=False, out=out, root=root)
