"""What rules/private/inputs.bzl says about one `jevc_program`, and its files as a Source."""

import json
import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from jevc.errors import JevcError
from jevc.files.paths import child_names, under
from jevc.files.source import Source, too_large
from jevc.limits import FILE_BYTES


@dataclass(frozen=True)
class Manifest:
    """A path from the root is as the CLI has it; a real one is where Bazel has put the file."""

    label: str
    spec: str
    out: str  # as the BUILD file has it
    strict: bool
    files: Mapping[str, str]  # the real path of each input
    generated: Sequence[str]  # the inputs that are not in the workspace
    outputs: Mapping[str, str]  # the real path for each artifact

    @property
    def package(self) -> str:
        return self.label.partition("//")[2].partition(":")[0]

    def runner(self, verb: str) -> str:
        """The command that runs `NAME.update` or `NAME.eval`."""
        return f"bazel run {shlex.quote(f'{self.label}.{verb}')}"


def read_manifest(path: str, base: str = "") -> Manifest:
    """The inputs' real paths are relative to `base`."""
    with open(path, encoding="utf-8") as file:
        try:
            manifest = Manifest(**json.load(file))
        except (TypeError, ValueError):
            raise JevcError(
                f"cannot read {path}: the toolchain's jevc and rules_jevc must be one revision"
            ) from None
    files = {name: os.path.join(base, real) for name, real in manifest.files.items()}
    return replace(manifest, files=files)


class Listed(Source):
    """Only the declared files. A worker has no sandbox, so this is what keeps it hermetic."""

    def __init__(self, manifest: Manifest) -> None:
        self._real = manifest.files
        self._paths = sorted(manifest.files)
        self.missing_help = f"add it to the `srcs` of {manifest.label}, or correct the path"

    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        if path not in self._real:
            return None
        real = self._real[path]
        if os.path.isdir(real):
            raise JevcError(f"`srcs` names the folder `{path}`; list its files, as with glob()")
        if os.path.getsize(real) > limit:
            raise too_large(path, limit)
        with open(real, "rb") as file:
            return file.read()

    def files(self, folder: str = "", containing: Sequence[str] = ()) -> Sequence[str]:
        return under(self._paths, folder, containing)

    def names(self, folder: str) -> Sequence[str]:
        return child_names(self._paths, folder)
