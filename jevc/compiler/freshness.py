"""The difference between what a spec compiles to and what is checked in.

`compile` writes these changes and `check` reports them, so the two cannot disagree.
"""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from jevc.compiler.output_folders import owned_files
from jevc.emit.artifacts import Generated
from jevc.files.source import Source
from jevc.files.text import decode
from jevc.findings.catalog.artifacts import MISSING_ARTIFACT, ORPHAN_ARTIFACT, STALE_ARTIFACT
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.limits import DATA_FILE_BYTES

COMPILE = "jevc compile"

_DIFF_LINES = 12
_DIFF_WINDOW = 200  # difflib is quadratic, and only the first difference is shown


class Rewrite(NamedTuple):
    path: str
    old: str | None  # None: the file is missing
    new: str | None  # None: the file must go

    @property
    def data(self) -> bytes | None:
        return None if self.new is None else self.new.encode()

    @property
    def verb(self) -> str:
        return "removed" if self.new is None else "wrote"


def changes(source: Source, out: str, generated: Generated) -> list[Rewrite]:
    # Copies first: a policy in the output folder records which entries of a shared file are ours.
    wanted = generated.copies | generated.files
    rewrites = []
    for path, text in wanted.items():
        stored = source.read(path, DATA_FILE_BYTES)
        if not _is_fresh(path, stored, text):
            rewrites.append(Rewrite(path, _text(stored), text))
    rewrites += [Rewrite(path, "", None) for path in owned_files(source, out) if path not in wanted]
    return rewrites


def finding(change: Rewrite, spec_at: Location) -> Finding:
    if change.new is None:
        message = f"`{spec_at.file}` no longer emits this file"
        return ORPHAN_ARTIFACT.repaired_by(COMPILE, Location(change.path), message, " to remove it")
    if change.old is None:
        return MISSING_ARTIFACT.repaired_by(COMPILE, spec_at, f"`{change.path}` is missing")
    old, new = change.old.split("\n"), change.new.split("\n")
    first = _first_difference(old, new)
    lines = [f"`{change.path}` is not what `{spec_at.file}` compiles to", *_diff(old, new, first)]
    at = Location(change.path, min(first + 1, len(old)))
    advice = "; to change this file, edit the spec or its inputs"
    return STALE_ARTIFACT.repaired_by(COMPILE, at, "\n".join(lines), advice)


def _first_difference(old: list[str], new: list[str]) -> int:
    for index, (old_line, new_line) in enumerate(zip_longest(old, new)):
        if old_line != new_line:
            return index
    return 0


def _diff(old: list[str], new: list[str], first: int) -> list[str]:
    shared_end = _first_difference(old[first:][::-1], new[first:][::-1])
    old, new = old[first : len(old) - shared_end], new[first : len(new) - shared_end]
    lines = list(_changed_lines(old[:_DIFF_WINDOW], new[:_DIFF_WINDOW]))
    is_cut = max(len(old), len(new)) > _DIFF_WINDOW
    if is_cut:
        # A line that an insertion pushed past the window's end would read as deleted.
        really = {"-": Counter(old) - Counter(new), "+": Counter(new) - Counter(old)}
        lines = [line for line in lines if line[1:] in really[line[0]]]
    excerpt = [line[:200] for line in lines[:_DIFF_LINES]]
    return [*excerpt, "..."] if is_cut or len(lines) > _DIFF_LINES else excerpt


def _changed_lines(old: list[str], new: list[str]) -> Iterator[str]:
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal":
            yield from (f"-{line}" for line in old[old_start:old_end])
            yield from (f"+{line}" for line in new[new_start:new_end])


def _text(data: bytes | None) -> str | None:
    try:
        return None if data is None else decode(data, "")
    except InvalidInput:
        return "(not UTF-8 text)"


def _is_fresh(path: str, data: bytes | None, wanted: str | None) -> bool:
    if data is None or wanted is None:
        return data is None and wanted is None
    # Both sides are normalised: a user's text may bring a carriage return into an artifact.
    old, new = _plain(data), _plain(wanted.encode())
    if old == new or not path.endswith(".json"):
        return old == new
    # A formatter may lay JSON out anew. Key order still counts: it is the order of the options.
    try:
        return _compact(old.decode()) == _compact(wanted)
    except (ValueError, RecursionError):
        return False


def _plain(data: bytes) -> bytes:
    return re.sub(rb"\r\n?", b"\n", data.removeprefix(codecs.BOM_UTF8))


def _compact(text: str) -> str:
    return json.dumps(json.loads(text, object_pairs_hook=lambda pairs: {"object": pairs}))
