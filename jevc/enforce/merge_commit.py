"""A merge in progress, which answers only for what it adds to all of its parents."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial

from jevc.program.change import FileChange, Texts, by_path, keeps_its_text
from jevc.sources.git_history import Repository, StoredCommit

_MERGED_VARIABLE = "GITHEAD_"


def merged_commits(repository: Repository) -> list[StoredCommit]:
    """The parents of the next commit, after HEAD."""
    if repository.commit("MERGE_HEAD"):
        path = repository.ask("rev-parse", "--git-path", "MERGE_HEAD") or ""
        with open(os.path.join(repository.top, path), encoding="ascii") as file:
            names = file.read().split()
    else:  # git runs a pre-merge-commit hook before it writes that file
        variables = [name for name in os.environ if name.startswith(_MERGED_VARIABLE)]
        names = [name.removeprefix(_MERGED_VARIABLE) for name in sorted(variables)]
    return list(filter(None, map(repository.commit, names)))


def own_changes(against_parents: Sequence[Sequence[FileChange]]) -> list[FileChange]:
    """The files that differ from every parent, each compared with what the parents bring."""
    by_parent = list(map(by_path, against_parents))
    own = []
    for file in against_parents[0]:
        if all(file.path in files for files in by_parent):
            versions = [files[file.path] for files in by_parent]
            change = FileChange(file.path, file.status, partial(_own_texts, versions))
            if not keeps_its_text(change):  # else it only joins the parents' edits
                own.append(change)
    return own


def _own_texts(versions: Sequence[FileChange]) -> Texts:
    """`before` is the result without its own lines, and with those that all parents had."""
    from difflib import SequenceMatcher

    texts = [version.texts() for version in versions]
    after = texts[0].after.split("\n")
    inherited: set[int] = set()
    lost = []
    for against_parent in texts:
        before = against_parent.before.split("\n")
        for _, start, length in SequenceMatcher(None, before, after).get_matching_blocks():
            inherited.update(range(start, start + length))
        lost.append(Counter(before) - Counter(after))
    lost_from_all = lost[0]
    for lines in lost[1:]:
        lost_from_all &= lines
    kept = [after[index] for index in sorted(inherited)]
    return Texts("\n".join([*kept, *lost_from_all.elements()]), texts[0].after)
