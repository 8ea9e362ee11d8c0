"""The files that one tool call is seen to change."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from jevc.matching.actions import Action
from jevc.matching.call import Call
from jevc.matching.files import Write, shown_writes
from jevc.matching.spellings import inside_root
from jevc.program.change import FileChange, Texts, Unreadable, no_text
from jevc.program.model import Step, Truth
from jevc.shell.model import WILD, is_plain


class Files(Protocol):
    """The files as they are before the call. Paths are from the root."""

    def exists(self, path: str) -> bool: ...

    def stored_text(self, path: str) -> str | None: ...

    def files_under(self, path: str) -> Iterable[str]: ...

    def paths_like(self, glob: str, with_folders: bool) -> Iterable[str]: ...

    def is_textless(self, path: str) -> bool: ...

    def is_ignored(self, path: str) -> bool: ...


class Sight(NamedTuple):
    """What the caller knows beyond the state. `jevc.evaluate` knows none of it."""

    disk: Files | None = None
    edited: Sequence[FileChange] | None = None  # what a file tool does
    # As things stand before this call, in the worktree that has this root.
    is_missing: Callable[[Step, str | None], Truth] | None = None


class _Outcome(NamedTuple):
    """What the line has made of one path so far."""

    action: Action
    exists: bool = True
    starts_from: str | None = None  # the file on disk whose text it begins with
    tail: str | None = ""  # the text after that; None if the line does not show it
    was_moved: bool = False  # then its text is compared under the new path


def shown_files(call: Call, sight: Sight) -> list[tuple[FileChange, Action]]:
    """Each with the action that changes it last."""
    if sight.edited is not None:
        return [(file, call.actions[-1]) for file in sight.edited]
    outcomes: dict[str, _Outcome] = {}
    for action in call.actions:
        writes = shown_writes(call, action)
        if sight.disk:
            writes += _removed_by_glob(call, action, sight.disk)
        if action.command is None:
            text = call.fields.get("content")
            writes = [Write(path, "replaces", text) for path in written_paths(call, action)]
        for write in writes:
            _follow(write, action, outcomes, sight.disk)
    found = []
    for path, outcome in outcomes.items():
        file = _change(path, outcome, sight.disk)
        if file:
            found.append((file, outcome.action))
    return found


def written_paths(call: Call, action: Action) -> list[str]:
    """Where a file tool surely writes, from the root. A path outside it is no part of a change."""
    paths = []
    for reading in action.readings:
        for effect in reading.effects:
            if effect.mode == "writes" and effect.seen == "surely" and is_plain(effect.path):
                paths.append(inside_root(call.names_of(effect.path)[-1], call.root))
    return list(filter(None, paths))


def _removed_by_glob(call: Call, action: Action, disk: Files) -> Iterator[Write]:
    """`rm tests/*.py`. Only for `*`: a word does not tell it from `?` and `[ab]`."""
    if action.command is None or len(action.readings) != 1:
        return
    reading = action.readings[0]
    is_rm = reading.arguments and reading.arguments.name in ("rm", "git rm")
    if not is_rm or "?" in action.command.text or "[" in action.command.text:
        return
    for effect in reading.effects:
        is_glob = WILD in effect.path and is_plain(effect.path.replace(WILD, ""))
        if is_glob and effect.how == "deletes" and effect.seen == "surely":
            glob = inside_root(call.names_of(effect.path)[-1].replace(WILD, "*"), call.root)
            for path in disk.paths_like(glob, effect.under == "all") if glob else ():
                yield Write(path, "deletes")


def _follow(
    write: Write, action: Action, outcomes: dict[str, _Outcome], disk: Files | None
) -> None:
    def so_far(path: str) -> _Outcome:
        return outcomes.get(path) or _Outcome(action, starts_from=path)

    path = write.path
    if write.how == "deletes":
        for gone in _files_under(path, outcomes, disk):
            if so_far(gone).exists:  # its text is kept, since a move deletes and then writes
                outcomes[gone] = so_far(gone)._replace(action=action, exists=False)
    elif write.moved_from:
        for origin in _files_under(write.moved_from, outcomes, disk):
            moved = so_far(origin)
            if moved.exists or moved.action is action:  # this very move has deleted it
                target = path + origin.removeprefix(write.moved_from)
                outcomes[origin] = moved._replace(action=action, exists=False, was_moved=True)
                outcomes[target] = _Outcome(action, True, moved.starts_from, moved.tail)
    elif write.how != "changes":
        outcomes[path] = _written(write, action, so_far(path))
    elif path in outcomes:  # `sed -i` and its like show no change, and hide the text of one
        outcomes[path] = outcomes[path]._replace(tail=None)


def _written(write: Write, action: Action, so_far: _Outcome) -> _Outcome:
    text = "" if write.how == "touches" else write.text
    if write.how == "replaces" or not so_far.exists:
        return _Outcome(action, tail=text)
    tail = None if text is None or so_far.tail is None else so_far.tail + text
    return _Outcome(action, True, so_far.starts_from, tail)


def _files_under(path: str, outcomes: Mapping[str, _Outcome], disk: Files | None) -> list[str]:
    made = [other for other in outcomes if f"{other}/".startswith(f"{path}/")]
    return list(dict.fromkeys([*(disk.files_under(path) if disk else [path]), *made]))


def _change(path: str, outcome: _Outcome, disk: Files | None) -> FileChange | None:
    texts = partial(_texts, path, outcome, disk)
    is_untouched = (outcome.starts_from, outcome.tail) == (path, "")
    if disk is None:
        if not outcome.exists:
            return FileChange(path, "deleted", texts)
        return None if is_untouched else FileChange(path, None, texts)
    if not disk.exists(path):
        return FileChange(path, "created", texts) if outcome.exists else None
    if not outcome.exists:
        return FileChange(path, "deleted", texts)
    return None if is_untouched else FileChange(path, "modified", texts)


def _texts(path: str, outcome: _Outcome, disk: Files | None) -> Texts:
    if outcome.was_moved or (disk and disk.is_textless(path)):
        return no_text()
    if disk and not outcome.exists:
        return Texts(disk.stored_text(path) or "", "")
    if outcome.tail is None or not outcome.exists:
        raise Unreadable("the call does not show the text")
    if disk is None:  # all that is known to be there is what the call puts there
        return Texts("", outcome.tail)
    start = disk.stored_text(outcome.starts_from) if outcome.starts_from else None
    before = disk.stored_text(path)
    return Texts(before or start or "", (start or "") + outcome.tail)
