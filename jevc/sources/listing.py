"""What git's index or one of its commits holds.

A repository may have 100,000 files, of which a run needs twenty. So git's sorted lines are
searched as they are, and only those that are asked for are parsed.
"""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from jevc.files.paths import under
from jevc.sources import git

_WORTH_A_REGEX = 10_000_000  # bytes to be scanned; below that, to import `re` costs more


class Entry:
    def __init__(self, line: bytes) -> None:
        # The index has "TAG MODE ID STAGE" before the tab, and a commit "MODE TYPE ID".
        fields = line.partition(b"\t")[0].decode().split()
        self.id = fields[2]
        self.is_link = fields[-3] == "120000"
        self.is_submodule = fields[-3] == "160000"
        self.is_skipped = fields[0] == "S"  # a sparse checkout leaves it off the disk


class Listing:
    def __init__(self, output: bytes = b"") -> None:
        self._output = output  # each line ends in a NUL

    def entry(self, path: str) -> Entry | None:
        line = self._line_at(self._offset(path))
        return Entry(line) if line and _path(line) == os.fsencode(path) else None

    def paths(self, folder: str = "", containing: Sequence[str] = ()) -> Sequence[str]:
        start, end = self._span(folder)
        if containing:
            lines = self._lines_with(containing, start, end)
        else:
            lines = self._output[start:end].split(b"\0")[:-1]
        return under(sorted({os.fsdecode(_path(line)) for line in lines}), "", containing)

    def skips_any(self, folder: str = "") -> bool:
        start, end = self._span(folder)
        is_first = self._output.startswith(b"S ", start, end)
        return is_first or self._output.find(b"\0S ", start, end) >= 0

    @cached_property
    def links_and_submodules(self) -> dict[str, Entry]:
        found = {}
        for line in self._lines_with(["0000 "], *self._span("")):  # the end of both modes
            entry = Entry(line)
            if entry.is_link or entry.is_submodule:
                found[os.fsdecode(_path(line))] = entry
        return found

    def _span(self, folder: str) -> tuple[int, int]:
        if not folder:
            return 0, len(self._output)
        return self._offset(f"{folder}/"), self._offset(f"{folder}0")  # "0" comes after "/"

    def _offset(self, path: str) -> int:
        """Where this path's line starts, or would."""
        offsets = range(len(self._output))
        return bisect_left(offsets, os.fsencode(path), key=lambda at: _path(self._line_at(at)))

    def _line_at(self, offset: int) -> bytes:
        start = self._output.rfind(b"\0", 0, offset) + 1
        return self._output[start : self._output.find(b"\0", offset)]

    def _lines_with(self, parts: Sequence[str], start: int, end: int) -> list[bytes]:
        needles = list(map(os.fsencode, parts))
        is_much = len(needles) > 1 and len(needles) * (end - start) > _WORTH_A_REGEX
        search = _offsets_in_one_pass if is_much else _offsets
        return list(map(self._line_at, search(needles, self._output, start, end)))


def of_index(root: str) -> Listing:
    return Listing(git.run_lightly(root, "ls-files", "-z", "-t", "--stage"))


def of_commit(root: str, commit: str) -> Listing:
    return Listing(git.run(root, "ls-tree", "-z", "-r", commit))


def _offsets(needles: Sequence[bytes], output: bytes, start: int, end: int) -> Iterator[int]:
    for needle in needles:
        at = output.find(needle, start, end)
        while at >= 0:
            yield at
            at = output.find(needle, output.index(b"\0", at) + 1, end)


def _offsets_in_one_pass(
    needles: Sequence[bytes], output: bytes, start: int, end: int
) -> Iterator[int]:
    """Each is sought from its last dot, which lets the search skip the ids and modes."""
    import re

    alternatives = []
    for needle in needles:
        ending = needle[max(needle.rfind(b"."), 0) :]
        alternatives.append(b"%s(?<=%s)" % (re.escape(ending), re.escape(needle)))
    for match in re.compile(b"|".join(alternatives)).finditer(output, start, end):
        yield match.start()


def _path(line: bytes) -> bytes:
    return line.partition(b"\t")[2]
