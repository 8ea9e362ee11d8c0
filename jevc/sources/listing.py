"""What git's index or one of its commits holds.

A repository may have 100,000 files, of which a run needs twenty. So git's sorted lines are
searched as they are, and only those that are asked for are parsed.
"""

import os
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from jevc.files.paths import under
from jevc.sources import git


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
        self._output = output
        self._lines = output.split(b"\0")[:-1]

    def entry(self, path: str) -> Entry | None:
        name = os.fsencode(path)
        at = bisect_left(self._lines, name, key=_path)
        if at < len(self._lines) and _path(self._lines[at]) == name:
            return Entry(self._lines[at])
        return None

    def paths(self, folder: str = "", containing: Sequence[str] = ()) -> Sequence[str]:
        lines = self._lines
        if folder:  # "0" is the character after "/"
            start = bisect_left(lines, os.fsencode(f"{folder}/"), key=_path)
            lines = lines[start : bisect_left(lines, os.fsencode(f"{folder}0"), key=_path)]
        elif containing:
            lines = []
            for part in containing:
                lines += self._lines_with(os.fsencode(part))
        return under(sorted({os.fsdecode(_path(line)) for line in lines}), "", containing)

    @cached_property
    def links_and_submodules(self) -> dict[str, Entry]:
        found = {}
        for line in self._lines_with(b"0000 "):  # the end of both modes
            entry = Entry(line)
            if entry.is_link or entry.is_submodule:
                found[os.fsdecode(_path(line))] = entry
        return found

    @cached_property
    def is_sparse(self) -> bool:
        return self._output.startswith(b"S ") or b"\0S " in self._output

    def _lines_with(self, part: bytes) -> list[bytes]:
        lines = []
        at = self._output.find(part)
        while 0 <= at < len(self._output):
            start = self._output.rfind(b"\0", 0, at) + 1
            end = self._output.index(b"\0", at)
            lines.append(self._output[start:end])
            at = self._output.find(part, end + 1)
        return lines


def of_index(root: str) -> Listing:
    return Listing(git.run_lightly(root, "ls-files", "-z", "-t", "--stage"))


def of_commit(root: str, commit: str) -> Listing:
    return Listing(git.run(root, "ls-tree", "-z", "-r", commit))


def _path(line: bytes) -> bytes:
    return line.partition(b"\t")[2]
