"""The branch on which an action lands."""

import os

from jevc.matching.actions import Action, Reading, start_folder
from jevc.matching.call import Call
from jevc.shell.git import git_folder, switches
from jevc.shell.model import COMPUTED, History, Switch, is_plain, known_start, resolved

_ONLY_MOVE = ("cd", "pushd", "popd", "set-location", "push-location", "pop-location")


def branches_of(call: Call, action: Action) -> set[object]:
    """Each branch that it may land on. None stands for one that cannot be told."""
    if action.command is None:
        return {call.fields.get("branch")}
    branches = set()
    for reading in action.readings:
        for place in _places(call, reading):
            branches |= {_branch_at(call, place, history) for history in action.command.histories}
    return branches


def only_moves(action: Action) -> bool:
    """Whether it only takes the line to where the next command lands."""
    if action.command is None:
        return False
    return action.command.name in _ONLY_MOVE or all(map(switches, action.command.runs))


def _places(call: Call, reading: Reading) -> list[str]:
    if reading.run and reading.arguments and reading.run.name == "git":
        return [resolved(reading.run.folder, git_folder(reading.arguments, "--git-dir"))]
    written = []
    for effect in reading.effects:
        folder = known_start(effect.path).rpartition("/")[0]
        is_seen = (
            effect.mode == "writes" and effect.seen == "surely" and COMPUTED not in effect.path
        )
        if is_seen and call.checkouts and call.checkouts.top(call.absolute(folder)):
            written.append(folder)
    return written or [reading.folder]


def _branch_at(call: Call, folder: str, history: History) -> object:
    if not is_plain(folder):
        return None
    for switch in reversed(history):
        if switch.folder.startswith(COMPUTED):
            return None
        if _applies(call, switch, folder):
            return _branch_after(call, switch)
    if _share_checkout(call, folder, start_folder(call.fields)) and "branch" in call.fields:
        branch = call.fields["branch"]
        return branch if isinstance(branch, str) else None
    return call.checkouts.branch(call.absolute(folder)) if call.checkouts else None


def _applies(call: Call, switch: Switch, folder: str) -> bool:
    if switch.is_new_checkout:
        return _is_below(call, folder, switch.folder)
    if switch.branch == COMPUTED and _may_be_path(call, switch):  # a file that is there
        return False
    return is_plain(switch.folder) and _share_checkout(call, folder, switch.folder)


def _may_be_path(call: Call, switch: Switch) -> bool:
    if not switch.may_be_path or not call.checkouts:
        return False
    return call.checkouts.exists(call.absolute(resolved(switch.folder, switch.may_be_path)))


def _branch_after(call: Call, switch: Switch) -> str | None:
    """git takes a word for a path only if no branch has that name, which is not looked up."""
    return switch.branch if is_plain(switch.branch) and not _may_be_path(call, switch) else None


def _share_checkout(call: Call, folder: str, other: str) -> bool:
    if not is_plain(other):
        return False
    if call.checkouts:
        return call.checkouts.top(call.absolute(folder)) == call.checkouts.top(call.absolute(other))
    in_root = _is_below(call, folder, ".") and _is_below(call, other, ".")
    return in_root or _is_below(call, folder, other)


def _is_below(call: Call, folder: str, top: str) -> bool:
    inner, outer = (os.path.normpath(call.absolute(path)) for path in (folder, top))
    if outer == ".":
        return not os.path.isabs(inner) and inner.split(os.sep)[0] != ".."
    return os.path.join(inner, "").startswith(os.path.join(outer, ""))
