"""The files that a list such as `prompts` selects: paths, folders, globs and `!` exclusions."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from jevc.files import globs
from jevc.files.source import Source, holds_artifacts, resolve
from jevc.findings.catalog.files import MISSING_INPUT, OVER_LIMIT
from jevc.findings.model import InvalidInput, Location
from jevc.limits import DATA_FILE_BYTES
from jevc.spec.collector import Collector


@dataclass(frozen=True)
class Selector:
    """Split in two, so that a folder named `[id]` above the spec is not read as a glob."""

    base: str
    glob: str  # relative to `base`; empty for a plain path

    def covers(self, path: str) -> bool:
        if self.base and not f"{path}/".startswith(f"{self.base}/"):
            return False
        return not self.glob or globs.matches([self.glob], path[len(self.base) :].lstrip("/"))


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

    A folder or a glob takes only what passes `is_input`.
    """
    paths: dict[str, None] = {}
    included, excluded = [], []
    for index, text in enumerate(written):
        at = collector.document.locate(key, index)
        with collector.catching():
            selector = _selector(text.removeprefix("!"), at)
            if text.startswith("!"):
                excluded.append(selector)
                paths = {path: None for path in paths if not selector.covers(path)}
                continue
            included.append(selector)
            whole = resolve(text, at)
            if source.read(whole, limit) is None:
                found = list(filter(is_input, _expand(source, selector)))
            else:
                found = [whole]
            paths.update(dict.fromkeys(found))
            if not found:
                lack = "matches no file" if selector.glob else "is missing"
                collector.add(MISSING_INPUT, (key, index), f"`{whole}` {lack}", source.missing_help)
    return Selection(tuple(paths), tuple(included), tuple(excluded))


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


def _expand(source: Source, selector: Selector) -> list[str]:
    """A glob that took in a spec or an artifact would feed the output back as input."""
    found = [path for path in source.files(selector.base) if selector.covers(path)]
    found = [path for path in found if not path.endswith((".jevc.yaml", ".jevc.lock"))]
    folders = {posixpath.dirname(path) for path in found}
    outs = {folder for folder in folders if holds_artifacts(source, folder)}
    return [path for path in found if posixpath.dirname(path) not in outs]
