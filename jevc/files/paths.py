"""Paths from the root, as text. A cached run loads this, so it imports little."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

_MOST_LINKS = 40  # as in Linux; past it the links are taken to form a loop


def under(paths: Sequence[str], folder: str, containing: Sequence[str] = ()) -> Sequence[str]:
    """Those of the sorted `paths` that lie in `folder`, and hold one of `containing` if given."""
    if folder:  # "0" is the character after "/"
        paths = paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]
    if not containing:
        return paths
    found: set[str] = set()
    for part in containing:
        found.update([path for path in paths if part in path])
    return sorted(found)


def child_names(paths: Sequence[str], folder: str) -> list[str]:
    """The names directly in `folder`, given every sorted path."""
    start = len(folder) + 1 if folder else 0
    return sorted({path[start:].partition("/")[0] for path in under(paths, folder)})


def follow(path: str, target_of: Callable[[str], str | None]) -> str | None:
    """Where `path` leads, given each link's target. None is a place outside the root.

    A loop ends at one of its links.
    """
    done: list[str] = []
    ahead = path.split("/")[::-1]
    links = 0
    while ahead:
        name = ahead.pop()
        if name in ("", "."):
            continue
        if name == "..":
            if not done:
                return None
            done.pop()
            continue
        target = target_of("/".join((*done, name)))
        if target is None or links == _MOST_LINKS:
            done.append(name)
        elif target.startswith("/"):
            return None
        else:
            links += 1
            ahead += reversed(target.split("/"))
    return "/".join(done)
