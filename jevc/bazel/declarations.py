"""Where a BUILD file says less than its spec.

An action cannot tell a file that is left out of `srcs` from one that does not exist. Wherever the
pipeline would take such a file for absent and go on, these findings stop it.
"""

import json
import posixpath
from collections.abc import Iterator

from jevc.bazel.manifest import Manifest
from jevc.files.source import Source, relative
from jevc.findings.catalog.files import MISSING_INPUT
from jevc.findings.model import Finding, Location
from jevc.limits import DATA_FILE_BYTES
from jevc.program.stored import FILE_NAME
from jevc.spec.model import Spec

# `@name` with one of these endings is taken for an import; `@alice` and `@types/node` are not.
_DOCUMENTS = (".md", ".mdc", ".mdx", ".markdown", ".rst", ".txt", ".json", ".toml", ".yaml", ".yml")


def undeclared(manifest: Manifest, source: Source, spec: Spec) -> Iterator[Finding]:
    if spec.out != manifest.out:
        yield other_out(manifest, spec.out, spec.document.locate("out"))
    yield from _undeclared_prompts(manifest, source, spec)
    yield from _undeclared_places(manifest, spec)


def _undeclared_prompts(manifest: Manifest, source: Source, spec: Spec) -> Iterator[Finding]:
    compiled = _compiled_prompts(source, spec)
    known = compiled | {imported for _, imported in spec.lock.imports}
    mentioned = set()
    for path, at in spec.prose.mentions:
        if path in known or path.lower().endswith(_DOCUMENTS):
            mentioned.add(path)
            yield left_out(manifest, path, at, "if this is no import, put the path in backticks")
    for path in sorted(compiled - mentioned - manifest.files.keys()):
        if spec.prompts.covers(path):
            at = spec.document.locate("prompts")
            yield left_out(manifest, path, at, f"if it is gone, run `{manifest.repair}`")


def _undeclared_places(manifest: Manifest, spec: Spec) -> Iterator[Finding]:
    if spec.recording and spec.recording not in manifest.files:
        otherwise = "if nothing is recorded yet, first run `jevc eval`, or create it empty"
        yield left_out(manifest, spec.recording, spec.document.locate("recording"), otherwise)
    for request in spec.emit:
        if request.to and request.to not in manifest.files:
            at = spec.document.locate(*request.keys, "to")
            otherwise = f"if it is not there yet, first run `{manifest.repair}`"
            yield left_out(manifest, request.to, at, otherwise)


def left_out(manifest: Manifest, path: str, at: Location, otherwise: str = "") -> Finding:
    message = f"`{path}` is not in the `srcs` of {manifest.label}"
    return MISSING_INPUT.at(at, message, f"add it; {otherwise}" if otherwise else "add it")


def other_out(manifest: Manifest, out: str, at: Location) -> Finding:
    message = f"the spec writes to `{out}`, and {manifest.label} looks in `{manifest.out}`"
    return MISSING_INPUT.at(at, message, f'set out = "{relative(out, manifest.package)}" there')


def _compiled_prompts(source: Source, spec: Spec) -> set[str]:
    """The prompts that the last compile found in the whole workspace."""
    try:
        data = json.loads(source.read(posixpath.join(spec.out, FILE_NAME), DATA_FILE_BYTES) or b"")
        return {posixpath.normpath(posixpath.join(spec.folder, path)) for path in data["prompts"]}
    except (ValueError, LookupError, TypeError, RecursionError):
        return set()  # the file is missing or damaged, which the pipeline reports
