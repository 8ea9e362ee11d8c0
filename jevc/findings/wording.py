"""Phrases that many messages share."""

from collections.abc import Iterable


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(name, list(known), 1, cutoff)), None)


def suggest(name: str, known: Iterable[str]) -> str:
    """Help for a name that is none of `known`."""
    names = list(known)
    if match := nearest(name, names):
        return f"did you mean `{match}`?"
    return f"use one of {listed(names)}" if names else "remove it"


def listed(names: Iterable[str], most: int = 20) -> str:
    quoted = [f"`{name}`" for name in names]
    more = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
