"""Where a BUILD file says less than its spec.

An action cannot tell a file that is left out of `srcs` from one that does not exist. Wherever the
pipeline would take such a file for absent and go on, these findings stop it.
"""

import json
import posixpath
import re
from collections.abc import Iterator

from jevc.bazel.manifest import Manifest
from jevc.emit.registry import RESIDUAL
from jevc.files.source import Source, relative
from jevc.findings.catalog.files import MISSING_INPUT
from jevc.findings.model import Finding, Location
from jevc.limits import DATA_FILE_BYTES
from jevc.program.stored import FILE_NAME
from jevc.prose.addresses import split_address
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
        if path in known or _may_be_new_import(source, spec, path):
            mentioned.add(path)
            yield left_out(manifest, path, at, "if this is no import, put the path in backticks")
    for path in sorted(compiled - mentioned - manifest.files.keys()):
        if spec.prompts.covers(path):
            at = spec.document.locate("prompts")
            yield left_out(manifest, path, at, f"if it is gone, run `{manifest.runner('update')}`")


def _undeclared_places(manifest: Manifest, spec: Spec) -> Iterator[Finding]:
    if spec.recording and spec.recording not in manifest.files:
        otherwise = f"if nothing is recorded yet, first run `{manifest.runner('eval')}`"
        yield left_out(manifest, spec.recording, spec.document.locate("recording"), otherwise)
    for request in spec.emit:
        if request.to and request.to not in manifest.files:
            at = spec.document.locate(*request.keys, "to")
            otherwise = f"if it is not there yet, first run `{manifest.runner('update')}`"
            yield left_out(manifest, request.to, at, otherwise)


def left_out(manifest: Manifest, path: str, at: Location, otherwise: str = "") -> Finding:
    message = f"`{path}` is not in the `srcs` of {manifest.label}"
    return MISSING_INPUT.at(at, message, f"add it; {otherwise}" if otherwise else "add it")


def other_out(manifest: Manifest, out: str, at: Location) -> Finding:
    message = f"the spec writes to `{out}`, and {manifest.label} looks in `{manifest.out}`"
    return MISSING_INPUT.at(at, message, f'set out = "{relative(out, manifest.package)}" there')


def _may_be_new_import(source: Source, spec: Spec, path: str) -> bool:
    """If the last compile met this name and imported nothing, the file is absent or ignored."""
    if not path.lower().endswith(_DOCUMENTS):
        return False
    mention = re.compile(rf"@(?:\S*/)?{re.escape(posixpath.basename(path))}".encode())
    return not any(mention.search(_artifact(source, spec, name)) for name in (RESIDUAL, FILE_NAME))


def _compiled_prompts(source: Source, spec: Spec) -> set[str]:
    """The prompts that the last compile found in the whole workspace."""
    try:
        addresses = json.loads(_artifact(source, spec, FILE_NAME))["prompts"]
        files = [split_address(address)[0] for address in addresses]
        return {posixpath.normpath(posixpath.join(spec.folder, file)) for file in files}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return set()  # the file is missing or damaged, which the pipeline reports


def _artifact(source: Source, spec: Spec, name: str) -> bytes:
    return source.read(posixpath.join(spec.out, name), DATA_FILE_BYTES) or b""
