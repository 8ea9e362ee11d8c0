"""The build action, in a worker or in a process of its own."""

import shutil
from collections.abc import Sequence

import click

from jevc.bazel.gate import check
from jevc.bazel.manifest import read_manifest
from jevc.errors import COULD_NOT_RUN, FOUND_A_FAULT, JevcError


def run(arguments: Sequence[str]) -> tuple[int, str]:
    """The exit status, and what Bazel is to show: nothing, if there is no finding."""
    try:
        manifest = read_manifest(arguments[0])
        checked = check(manifest)
        if not checked.failed:
            # The check has just shown these to be what the spec compiles to.
            for path, real in manifest.outputs.items():
                shutil.copyfile(manifest.files[path], real)
    except (JevcError, OSError) as error:
        return COULD_NOT_RUN, f"jevc: {error}\n"
    return FOUND_A_FAULT if checked.failed else 0, click.unstyle(checked.text)
