"""The arguments that several commands share."""

from collections.abc import Sequence

import click

from jevc.cli.output import DISK
from jevc.reports.formats import FORMATS
from jevc.sources import discovery
from jevc.sources.disk import Disk

paths = click.argument("paths", nargs=-1, type=click.Path(allow_dash=True), metavar="[PATH]...")
root = click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False),
    help="The project's root. Default: the git top level, else the working folder.",
)
findings_format = click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS),
    default="text",
    help="How to print the findings.",
)
no_cache = click.option(
    "--no-cache", is_flag=True, help="Neither reuse nor keep the results of earlier runs."
)


def open_project(root: str | None, paths: Sequence[str] = ()) -> Disk:
    context = click.get_current_context()
    disk = context.find_object(Disk) or discovery.open_disk(root, paths)  # Bazel brings its own
    context.meta[DISK] = disk  # so that an uncaught finding shows its line
    return disk


def spec_paths(disk: Disk, paths: Sequence[str]) -> list[str]:
    """The specs that PATH arguments select. Finding none is an error."""
    scopes = discovery.scopes_of(disk, paths)
    if specs := discovery.find_specs(disk, scopes):
        return specs
    raise discovery.no_spec(scopes)
