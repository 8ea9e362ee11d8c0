"""A spec's regex as JavaScript that matches the same texts.

The two dialects look alike, but there `\\w`, `\\d` and `\\b` know only ASCII, and `.`, `^` and `$`
take more characters for a line end. Syntax that is not listed here is not translated.
"""

import re

_WORD = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}"
_SETS = {r"\d": r"\p{Nd}", r"\D": r"\P{Nd}", r"\s": r"\p{White_Space}", r"\S": r"\P{White_Space}"}
_ATOMS = _SETS | {r"\w": f"[{_WORD}]", r"\W": f"[^{_WORD}]", ".": r"[^\n]"}
_AFTER, _BEFORE = f"(?<=[{_WORD}])", f"(?=[{_WORD}])"
_NOT_AFTER, _NOT_BEFORE = f"(?<![{_WORD}])", f"(?![{_WORD}])"
_ANCHORS = {
    r"\b": f"(?:{_AFTER}{_NOT_BEFORE}|{_NOT_AFTER}{_BEFORE})",
    r"\B": f"(?:{_AFTER}{_BEFORE}|{_NOT_AFTER}{_NOT_BEFORE})",
    r"\A": "^",
    r"\Z": "$",
    "^": "^",
    "$": r"(?=\n?$)",
    "|": "|",
}
_UNDER_FLAG = {"s": {".": "[^]"}, "m": {"^": r"(?<=^|\n)", "$": r"(?=\n|$)"}, "i": {}}
_LOOKS = ("(?=", "(?!", "(?<=", "(?<!")

_CHARACTER = r"\\x[0-9a-fA-F]{2}|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|\\[nrtfv]|\\\W|\\_"
_IN_CLASS = rf"(?:{_CHARACTER}|[^\\\[\]])"
_CLASS_ITEM = re.compile(rf"(?P<low>{_IN_CLASS})(?:-(?P<high>{_IN_CLASS}))?|\\[dDsSw]")
_TOKEN = re.compile(
    rf"(?P<character>{_CHARACTER}|[^\\\[(){{|.^$*+?])"
    rf"|\[(?P<negated>\^?+)(?P<items>(?:{_IN_CLASS}|\\[dDsSw])++)\]"
    r"|(?P<open>\((?:\?(?:<?[=!]|:|P?<\w+>)|(?![?*])))"
    r"|(?P<repeat>(?:[*+?]|\{\d+(?:,\d*)?\})\??)"
    r"|\\[dDsSwWbBAZ]|[).^$|]",
    re.ASCII,
)


def translated(regex: str) -> tuple[str, str] | None:
    """The source and the flags of a RegExp, for a regex that Python accepts."""
    start = re.match(r"\(\?([ims]+)\)", regex)
    flags = start[1] if start else ""
    tokens = list(_TOKEN.finditer(regex, start.end() if start else 0))
    covered = (start[0] if start else "") + "".join(token[0] for token in tokens)
    if covered != regex or _repeats_what_cannot_be(tokens):
        return None
    fixed = _ATOMS | _ANCHORS
    for flag in flags:
        fixed |= _UNDER_FLAG[flag]
    source = "".join(fixed.get(token[0]) or _respelt(token) for token in tokens)
    return source, "iu" if "i" in flags else "u"


def _repeats_what_cannot_be(tokens: list[re.Match[str]]) -> bool:
    """JavaScript has no possessive repeat, and repeats no anchor and no look around."""
    groups = []
    can_repeat = False
    for token in tokens:
        if token["repeat"] and not can_repeat:
            return True
        if token["open"]:
            groups.append(token[0])
        if token[0] == ")":
            can_repeat = groups.pop() not in _LOOKS
        else:
            can_repeat = not (token["repeat"] or token["open"] or token[0] in _ANCHORS)
    return False


def _respelt(token: re.Match[str]) -> str:
    if token["character"]:
        return _character(token[0])
    if token["items"]:
        return f"[{token['negated']}{_CLASS_ITEM.sub(_class_item, token['items'])}]"
    if token["open"] and token[0] not in _LOOKS:
        return "(?:"
    return token[0]


def _class_item(item: re.Match[str]) -> str:
    if not item["low"]:
        return _SETS.get(item[0], _WORD)
    ends = [_character(end) for end in item.groups() if end]
    return "-".join(r"\-" if end == "-" else end for end in ends)


def _character(text: str) -> str:
    if re.match(r"\\[a-z]", text):
        return text
    return f"\\{text[-1]}" if text[-1] in "^$\\.*+?()[]{}|" else text[-1]
