"""The regular expressions of a JSON Schema, which are in ECMAScript's dialect."""

import functools
import re
from typing import Any

# What the `regex` module spells otherwise. Any other escape is matched so that it is skipped.
_FOREIGN = re.compile(
    r"\\u\{(?P<code>[0-9a-fA-F]+)\}"
    r"|\\u(?P<high>[dD][89abAB]\w\w)\\u(?P<low>[dD][c-fC-F]\w\w)"
    r"|\\c(?P<control>[A-Za-z])|\\k<(?P<group>\w+)>|\\.|\[\^\]"
)


class Invalid(ValueError):
    pass


@functools.lru_cache(maxsize=512)
def compiled(text: str) -> Any:
    """Pydantic writes Python's or Rust's dialect, so what `re` can read keeps that meaning."""
    import regex

    try:
        return regex.compile(text if suits_re(text) else _FOREIGN.sub(_respelt, text))
    except (regex.error, ValueError, OverflowError) as error:
        raise Invalid(str(error)) from None


def suits_re(text: str) -> bool:
    try:
        re.compile(text)
    except (re.error, OverflowError):
        return False
    return True


def _respelt(found: re.Match[str]) -> str:
    if found["code"]:
        return f"\\U{int(found['code'], 16):08x}"
    if found["high"]:
        return bytes.fromhex(found["high"] + found["low"]).decode("utf-16-be")
    if found["control"]:
        return f"\\x{ord(found['control']) % 32:02x}"
    if found["group"]:
        return f"(?P={found['group']})"
    return r"[\s\S]" if found[0] == "[^]" else found[0]
