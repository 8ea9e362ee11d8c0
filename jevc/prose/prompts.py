"""Reading a spec's prompts and all that they import."""

import posixpath
import re
from collections import deque
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from jevc import limits
from jevc.files.source import Source, resolve
from jevc.files.text import decode, read_text
from jevc.findings.catalog.files import MERGE_CONFLICT, OVER_LIMIT
from jevc.findings.catalog.prose import OUTSIDE_IMPORT, UNREAD_IMPORT
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.prose.addresses import language_of, split_address
from jevc.prose.front_matter import scope_of, split_front_matter
from jevc.prose.mentions import mentions_in
from jevc.prose.statements import Statement

_NOT_AN_IMPORT = "if this is no import, put the path in backticks"


@dataclass(frozen=True)
class PromptFile:
    path: str
    text: str  # front matter included
    body: str  # with blank lines in place of front matter
    scope: tuple[str, ...]  # root-relative globs; empty when unscoped
    statements: tuple[Statement, ...]
    fragment: str = ""  # `#NAME`, if the prompt is one string in the file


class Mention(NamedTuple):
    path: str
    location: Location


@dataclass(frozen=True)
class Prose:
    files: tuple[PromptFile, ...] = ()  # one for each distinct text
    paths: tuple[str, ...] = ()  # every path reached
    imports: tuple[tuple[str, str], ...] = ()  # (importer, imported)
    mentions: tuple[Mention, ...] = ()  # each `@path` that named no file
    findings: tuple[Finding, ...] = ()
    copies: Mapping[str, str] = field(default_factory=dict)  # to the first path with that text
    missing_help: str = ""  # the source's
    ignored: frozenset[str] = frozenset()  # the mentions of files that are here, but not in git

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(statement for file in self.files for statement in file.statements)

    def original(self, path: str) -> str:
        """The path under which the statements of `path` are listed."""
        return self.copies.get(path, split_address(path)[0])


def read_prompts(source: Source, addresses: Sequence[str], reviewed: Container[str] = ()) -> Prose:
    """Each prompt, then its imports, nearest first. Bad input is reported, never raised.

    `reviewed` has the lock's files. A source file that was reviewed as a whole is still read so.
    """
    reader = _Reader(source)
    for address in addresses:
        path, fragment = split_address(address)
        is_whole = not fragment and path in reviewed
        if language_of(path) and not is_whole:
            reader.read_string(path, fragment)
        else:
            reader.read(path)
    reader.report_unread()
    return Prose(
        tuple(reader.files.values()),
        tuple(reader.paths),
        tuple(reader.imports),
        tuple(reader.mentions),
        tuple(dict.fromkeys(reader.findings)),
        reader.copies,
        source.missing_help,
        frozenset(reader.ignored),
    )


class _Reached(NamedTuple):
    path: str
    text: str
    scope: tuple[str, ...] = ()  # the importer's
    importers: tuple[str, ...] = ()  # their texts


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.files: dict[object, PromptFile] = {}  # by text, or a string by its address
        self.paths: dict[str, None] = {}
        self.imports: dict[tuple[str, str], None] = {}
        self.mentions: list[Mention] = []
        self.findings: list[Finding] = []
        self.copies: dict[str, str] = {}
        self.ignored: set[str] = set()
        self._beside_targets: list[tuple[str, Location]] = []  # imports of links, as written

    def read_string(self, path: str, fragment: str) -> None:
        """The application sends it as it is, so it has no imports and no front matter."""
        from jevc.prose.embedded.extractors import extract

        self.paths[path] = None
        try:
            text, statements = extract(read_text(self._source, path), path, fragment)
        except InvalidInput as error:
            self.findings += error.findings
        else:
            self.files[path, fragment] = PromptFile(path, text, text, (), statements, fragment)

    def report_unread(self) -> None:
        """Bazel sees no links, so to follow these imports would give other artifacts there."""
        for written, where in self._beside_targets:
            target = self._source.followed(where.file)
            path = posixpath.normpath(posixpath.join(posixpath.dirname(target), written))
            if path in self.paths or not self._is_shared_file(path):
                continue
            message = f"`{where.file}` is a link to `{target}`, and `{path}` beside it is not read"
            self.findings.append(UNREAD_IMPORT.at(where, message, f"list `{target}` in `prompts`"))

    def _is_shared_file(self, path: str) -> bool:
        if path.startswith(("/", "../")) or path in (".", "..") or self._source.is_ignored(path):
            return False
        try:
            return self._source.read(path) is not None
        except InvalidInput:
            return True

    def read(self, path: str) -> None:
        if path in self.paths:
            return
        self.paths[path] = None
        queue: deque[_Reached] = deque()
        try:
            queue.append(_Reached(path, read_text(self._source, path)))
        except InvalidInput as error:
            self.findings += error.findings
        while queue:
            try:
                queue.extend(self._visit(queue.popleft()))
            except InvalidInput as error:
                self.findings += error.findings

    def _visit(self, reached: _Reached) -> Iterator[_Reached]:
        matter, body = split_front_matter(reached.text)
        scope = scope_of(reached.path, matter) or reached.scope
        file = self._add(reached, body, scope)
        if reached.importers.count(reached.text) > 1:  # going round a symlinked folder
            return
        importers = (*reached.importers, reached.text)
        # A copy in another folder imports other files, so each path's mentions are followed.
        for statement in file.statements:
            for written, where in mentions_in(statement):
                if found := self._follow(written, replace(where, file=reached.path), importers):
                    yield _Reached(*found, scope, importers)

    def _add(self, reached: _Reached, body: str, scope: tuple[str, ...]) -> PromptFile:
        if file := self.files.get(reached.text):
            self.copies[reached.path] = file.path
            both = tuple(dict.fromkeys(file.scope + scope)) if file.scope and scope else ()
            file = replace(file, scope=both)
        else:
            from jevc.prose.splitting import split  # loads the Markdown parser

            file = PromptFile(reached.path, reached.text, body, scope, split(body, reached.path))
            self.findings += _conflicts(file)
        self.files[reached.text] = file
        return file

    def _follow(
        self, written: str, where: Location, importers: tuple[str, ...]
    ) -> tuple[str, str] | None:
        """The path and text of an import that is reached for the first time."""
        if self._source.followed(where.file) != where.file:
            self._beside_targets.append((written, where))
        try:
            path = resolve(written, where)
        except InvalidInput:
            if written.endswith(".md"):
                message = f"`{written}` is outside the project's root, so its rules are not read"
                help = f"move the file into the project; {_NOT_AN_IMPORT}"
                self.findings.append(OUTSIDE_IMPORT.at(where, message, help))
            return None
        if path in self.paths:
            self.imports[where.file, path] = None
            return None
        try:
            data = self._shared_bytes(path, where.file) if path else None
            if data is None:
                self.mentions.append(Mention(path, where))
                return None
            self.paths[path] = self.imports[where.file, path] = None
            text = decode(data, path)
        except InvalidInput as error:
            self.findings += [_at_import(finding, where, written) for finding in error.findings]
            return None
        if len(importers) > limits.IMPORT_DEPTH:
            message = f"imports are nested more than {limits.IMPORT_DEPTH} deep"
            self.findings.append(OVER_LIMIT.at(where, message, "import it from a higher file"))
            return None
        return path, text

    def _shared_bytes(self, path: str, importer: str) -> bytes | None:
        """A file that git ignores is absent in a clone, so it counts as absent here."""
        if self._source.is_ignored(path) and not self._source.is_ignored(importer):
            self.ignored.add(path)
            return None
        return self._source.read(path)


def _at_import(finding: Finding, where: Location, written: str) -> Finding:
    message = f"cannot import `{written}`: {finding.message.removesuffix(' here')}"
    return replace(
        finding, location=where, message=message, advice=f"{finding.help}; {_NOT_AN_IMPORT}"
    )


def _conflicts(file: PromptFile) -> Iterator[Finding]:
    """Conflict markers, except in code blocks, where a prompt may show them on purpose."""
    for statement in file.statements:
        if statement.kind != "code" and (marker := re.search(r"(?m)^<{7} ", statement.raw)):
            line = statement.location.line + statement.raw.count("\n", 0, marker.start())
            message = "this is an unresolved merge conflict"
            yield MERGE_CONFLICT.at(Location(file.path, line), message, "resolve the conflict")
