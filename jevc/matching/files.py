"""What an action does to files: against a pattern's globs, and as the writes that a line shows."""

from typing import NamedTuple

from jevc.matching.actions import Action, Reading
from jevc.matching.call import Call
from jevc.matching.paths import (
    Globs,
    at_most_unknown,
    filter_matches,
    is_mentioned,
    matches_under,
    path_matches,
)
from jevc.matching.spellings import inside_root
from jevc.program.logic import all_of, any_of
from jevc.program.model import Truth
from jevc.shell.effects import Effect, How
from jevc.shell.model import is_plain
from jevc.shell.running.flow import Shell


class Write(NamedTuple):
    path: str  # from the root
    how: How
    text: str | None = None  # what is put there, if the line shows all of it
    moved_from: str | None = None


def touches(globs: Globs, call: Call, effect: Effect) -> Truth:
    truth: Truth = False
    if effect.from_top_of is not None:
        effect = effect._replace(path=f"{_top_of(call, effect.from_top_of)}/{effect.path}")
    for path in call.names_of(effect.path, effect.follows_link):
        truth = any_of((truth, _touches_path(globs, path, call.root, effect)))
    if truth is not False and effect.if_folder is not None:
        folders = call.names_of(effect.if_folder)
        is_folder = any_of(matches_under(globs, folder, call.root) for folder in folders)
        truth = all_of((truth, is_folder))
    return truth if effect.seen in ("surely", "filter") else at_most_unknown(truth)


def shown_writes(call: Call, action: Action) -> list[Write]:
    """The writes inside the root that the action makes for certain, if it runs."""
    if action.command is None or len(action.readings) != 1:
        return []
    reading = action.readings[0]
    writes = []
    for effect in reading.effects:
        if effect.mode != "writes" or effect.seen != "surely" or not _applies(call, effect):
            continue
        is_redirect = effect.is_output and reading.run and reading.run.name != "tee"
        path = _from_root(call, effect.path, effect.follows_link)
        if path and not (is_redirect and action.command.is_wrapped):
            source = effect.moved_from and _from_root(call, effect.moved_from, follows_link=False)
            writes.append(Write(path, effect.how, _text(reading, effect), source))
    return writes


def _top_of(call: Call, folder: str) -> str:
    if not is_plain(folder):
        return folder
    if call.checkouts:
        return call.checkouts.top(call.absolute(folder)) or folder
    return "." if inside_root(folder, call.root) else folder


def _touches_path(globs: Globs, path: str, root: str | None, effect: Effect) -> Truth:
    truth: Truth
    if effect.seen == "filter":
        return filter_matches(globs, path, root)
    if effect.seen == "guessed":
        truth = is_mentioned(globs, path, root)
    else:
        truth = path_matches(globs, path, root)
    if truth or effect.under == "none":
        return truth
    under = matches_under(globs, path, root)
    if effect.under == "named":
        return True if under else truth
    return any_of((truth, under if effect.under == "all" else at_most_unknown(under)))


def _applies(call: Call, effect: Effect) -> bool:
    """`mv a b` writes `b` or `b/a`. Without a look at the disk, `b` is taken for no folder."""
    target = effect.path if effect.if_file else effect.if_folder
    if target is None:
        return True
    is_folder = bool(call.checkouts and call.checkouts.exists(call.absolute(target) + "/"))
    return is_folder != effect.if_file


def _from_root(call: Call, path: str, follows_link: bool) -> str | None:
    if not is_plain(path):
        return None
    return inside_root(call.names_of(path, follows_link)[-1], call.root)


def _text(reading: Reading, effect: Effect) -> str | None:
    from jevc.shell.outputs import printed

    if reading.run is None or not effect.is_output:
        return None
    outputs = [other for other in reading.effects if other.is_output]
    if effect is not outputs[-1] and reading.run.name != "tee":
        return ""  # only the last redirect gets it
    text = printed(reading.run, Shell())
    return text if is_plain(text) else None
