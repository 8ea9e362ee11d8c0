"""What a run saw of a tree, and whether it would see the same now.

Only content counts, never a size or a time stamp.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b

from jevc.errors import JevcError

TYPE_CHECKING = False  # a cached run loads this module, and `typing` is slow to import
if TYPE_CHECKING:
    from typing import Any, TypeVar

    from jevc.sources.tree import Tree

    Method = TypeVar("Method", bound=Callable[..., Any])

# A method of Tree, its arguments by position and by name, and the digest of what it returned.
Observation = tuple[str, tuple[object, ...], tuple[tuple[str, object], ...], bytes | None]
Log = list[Observation]

_RAISED = b"raised"  # no digest equals it, so a result that rests on a failure is never reused


def observed(method: Method) -> Method:
    def logging(tree: Tree, *args: object, **named: object) -> object:
        seen: bytes | None = _RAISED
        try:
            result = method(tree, *args, **named)
            seen = _digest(result)
            return result
        finally:
            tree.log.append((method.__name__, args, tuple(named.items()), seen))

    return logging  # type: ignore[return-value]


def since(tree: Tree, start: int) -> Log:
    """A file that changed between two reads is listed twice, and can never match both."""
    return list(dict.fromkeys(tree.log[start:]))


def still_hold(tree: Tree, log: Iterable[Observation]) -> bool:
    try:
        for name, args, named, seen in log:
            getattr(tree, name)(*args, **dict(named))
            if tree.log[-1][-1] != seen:
                return False
    except (JevcError, OSError):
        return False
    return True


def digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=20).digest()


def _digest(result: bytes | str | bool | Sequence[str] | None) -> bytes | None:
    if result is None:
        return None
    return digest(result if isinstance(result, bytes) else ascii(result).encode())
