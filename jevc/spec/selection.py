"""The files that a list such as `prompts` selects: paths, folders, globs and `!` exclusions."""

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile

from jevc.files import globs
from jevc.files.naming import OWN_SUFFIXES
from jevc.files.source import Source, holds_artifacts, resolve
from jevc.findings.catalog.artifacts import IGNORED_FILE
from jevc.findings.catalog.files import MISSING_INPUT, OVER_LIMIT, UNREAD_FOLDER
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.limits import DATA_FILE_BYTES
from jevc.prose.addresses import split_address
from jevc.spec.collector import Collector

_PROMPTS = "prompts"


@dataclass(frozen=True)
class Selector:
    """Split in two, so that a folder named `[id]` above the spec is not read as a glob."""

    base: str
    glob: str  # relative to `base`; empty for a plain path

    def covers(self, path: str) -> bool:
        if self.base and not f"{path}/".startswith(f"{self.base}/"):
            return False
        return not self.glob or globs.matches([self.glob], path[len(self.base) :].lstrip("/"))

    def reaches_into(self, folder: str) -> bool:
        """Whether it could cover a file in this folder, which lies under `base`."""
        inner = globs.route(folder[len(self.base) :].lstrip("/"))
        alternatives = globs.parse((self.glob or "**",))
        return any(globs.positions(glob.route, inner) for glob in alternatives)

    @property
    def fixed_text(self) -> list[str]:
        """Strings of which each path that it covers holds one. Empty if there is none to give."""
        texts = []
        for glob in globs.parse((self.glob or "**",)):
            before_brackets = re.split(r"[\[\\]", "/".join(glob.route.names))[0]
            # ASCII alone, since a disk may spell an accented letter in two ways.
            runs = re.findall(r"[\w./-]+", before_brackets, re.ASCII)
            texts.append(max((run.strip("/") for run in runs), key=len, default=""))
        return texts if all(texts) else []


@dataclass(frozen=True)
class Selection:
    paths: tuple[str, ...] = ()
    included: tuple[Selector, ...] = ()
    excluded: tuple[Selector, ...] = ()

    def covers(self, path: str) -> bool:
        is_excluded = any(selector.covers(path) for selector in self.excluded)
        return not is_excluded and any(selector.covers(path) for selector in self.included)


def select(
    source: Source,
    key: str,
    written: Sequence[str],
    collector: Collector,
    limit: int = DATA_FILE_BYTES,
    is_input: Callable[[str], bool] = bool,
) -> Selection:
    """Files come in the order written, and sorted within a glob. The last match wins.

    A folder or a glob takes only what passes `is_input`. A prompt keeps its `#NAME`.
    """
    paths: dict[str, str] = {}  # each address, with its file
    unread: dict[str, Finding] = {}  # by folder
    included, excluded = [], []
    for index, text in enumerate(written):
        at = collector.document.locate(key, index)
        with collector.catching():
            if text.startswith("!"):
                selector = _selector(text[1:], at)
                excluded.append(selector)
                paths = {name: file for name, file in paths.items() if not selector.covers(file)}
                unread = {name: unread[name] for name in unread if not selector.covers(name)}
                continue
            text, fragment = split_address(text) if key == _PROMPTS else (text, "")
            search = _Search(source, _selector(text, at), at)
            included.append(search.selector)
            for file in search.files(resolve(text, at), limit, is_input):
                paths[file + fragment] = file
            unread |= search.unread
    collector.all += unread.values()
    if key == _PROMPTS:
        paths = _without_ignored(source, paths, collector)
    return Selection(tuple(paths), tuple(included), tuple(excluded))


def _without_ignored(source: Source, paths: dict[str, str], collector: Collector) -> dict[str, str]:
    """A prompt's text goes into the residual and the lock, which are shared if the spec is."""
    kept = {}
    for address, file in paths.items():
        if source.is_ignored(file) and not source.is_ignored(collector.document.locate().file):
            message = f"git ignores `{file}`, so its text must stay out of what is committed"
            help = "take it out of `prompts`; or, if it is for everyone, stop ignoring it"
            collector.add(IGNORED_FILE, (_PROMPTS,), message, help)
        else:
            kept[address] = file
    return kept


def _selector(text: str, at: Location) -> Selector:
    steps = text.split("/")
    plain = list(takewhile(lambda step: not globs.is_glob(step), steps))
    selector = Selector(resolve("/".join(plain) or ".", at), "/".join(steps[len(plain) :]))
    try:
        globs.parse((selector.glob,))
    except ValueError as error:
        message = f"this glob is too large: {error}"
        raise InvalidInput(OVER_LIMIT.at(at, message, "use `*` in place of the braces")) from None
    return selector


class _Search:
    """The files of one entry."""

    def __init__(self, source: Source, selector: Selector, at: Location) -> None:
        self._source = source
        self.selector = selector
        self._at = at
        self.unread: dict[str, Finding] = {}

    def files(self, whole: str, limit: int, is_input: Callable[[str], bool]) -> list[str]:
        if self._source.read(whole, limit) is not None:
            return [whole]
        found = list(filter(is_input, self._without_our_own(self._matches())))
        if not found:
            lack = "matches no file" if self.selector.glob else "is missing"
            missing = MISSING_INPUT.at(self._at, f"`{whole}` {lack}", self._source.missing_help)
            raise InvalidInput(missing, *self.unread.values())
        return found

    def _matches(self) -> list[str]:
        """A file that a linked folder shows a second time is taken once."""
        direct, linked = self._matches_in(self.selector.base, ())
        known = set(map(self._place, direct)) if linked else set()
        for path in linked:
            if self._place(path) not in known:
                known.add(self._place(path))
                direct.append(path)
        return sorted(direct)

    def _matches_in(self, folder: str, above: tuple[str, ...]) -> tuple[list[str], list[str]]:
        """Those in the folder itself, and those in its linked folders."""
        real = self._source.followed(folder)
        if real in above:  # a loop of links
            return [], []
        links = self._source.linked_folders(folder)
        listed = self._source.files(folder, self.selector.fixed_text)
        direct = [path for path in listed if self.selector.covers(path) and path not in links]
        linked: list[str] = []
        for link in filter(self.selector.reaches_into, links):
            if self._can_enter(link):
                linked += chain(*self._matches_in(link, (*above, real)))
        return direct, linked

    def _can_enter(self, link: str) -> bool:
        try:
            self._source.followed(link)
        except InvalidInput:
            why, help = "leads out of the project's root", "move the folder into the project"
        else:
            if self._source.names(link):
                return True
            why = "is a submodule that is not checked out"
            help = "run `git submodule update --init`"
        message = f"`{link}` {why}, so this entry matches nothing in it"
        self.unread[link] = UNREAD_FOLDER.at(self._at, message, f"{help}, or exclude it with `!`")
        return False

    def _place(self, path: str) -> tuple[str, str]:
        folder, name = posixpath.split(path)
        return self._source.followed(folder), name

    def _without_our_own(self, paths: list[str]) -> list[str]:
        """A glob that took in a spec or an artifact would feed the output back as input."""
        paths = [path for path in paths if not path.endswith(OWN_SUFFIXES)]
        folders = {posixpath.dirname(path) for path in paths}
        outs = {folder for folder in sorted(folders) if holds_artifacts(self._source, folder)}
        return [path for path in paths if posixpath.dirname(path) not in outs]
