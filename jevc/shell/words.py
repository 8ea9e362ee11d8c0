"""Words: quotes, escapes, braces, globs, and the parts that only the running shell can know."""

import re
from collections.abc import Callable

from jevc.files.globs import expand_braces
from jevc.shell.model import COMPUTED, WILD, Unparsed

# Reads the substitution that starts at an offset, and returns where it ends.
Substitute = Callable[[int], int]

_PART = re.compile(
    r"""(?P<bare> [^ \t\n'"\\$`;&|<>()]+ )
      | \\(?P<escaped> .|\Z )
      | '(?P<single> [^']* )'
      | \$'(?P<ansi> (?:[^'\\]|\\.)*+ )'
      | (?P<double> \$?" )
      | (?P<parameter> \$(?:[A-Za-z_]\w*|[\d$@*?!\#-]|\{[^\s'"`\\(){}<>;&|]+\}|\[[^\]\s`(]*\]) )
      | (?P<nested> \$[({] | ` | [<>]\( | (?<==)\( )
      | (?P<dollar> \$ )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_SPECIAL_IN_STRING = re.compile(r'[\\$`"]')
_SPECIAL_IN_HEREDOC = re.compile(r"[\\$`]")
_ANSI_ESCAPE = re.compile(
    r"\\(?:([0-7]{1,3})|(x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8})|c(.)|(.))", re.DOTALL
)
_ANSI_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
_GLOB_OR_ESCAPE = re.compile(r"\\(.)|[*?]|\[[^\[\]/\\]+\]", re.DOTALL)
# Another user's home, zsh's recursive glob, and a glob that may give `..`.
_BEYOND_ONE_NAME = re.compile(rf"^~[^/]+|(?<![^/])(?:{WILD}{WILD}|\.{WILD})(?=/)")
_LONGEST_BRACE_WORD = 1024


def read_word(text: str, start: int, substitute: Substitute) -> tuple[str, int]:
    """The word at `start`, with all that was quoted now behind backslashes, and its end."""
    parts, position = [], start
    while part := _PART.match(text, position):
        position = part.end()
        match part.lastgroup:
            case "bare" | "dollar":
                parts.append(part[0])
            case "escaped":
                parts.append(_quoted(part["escaped"].strip("\n")))
            case "single":
                parts.append(_quoted(part["single"]))
            case "ansi":
                parts.append(_quoted(_ANSI_ESCAPE.sub(_ansi, part["ansi"]).partition("\0")[0]))
            case "double":
                value, position = read_string(text, position, substitute)
                parts.append(_quoted(value))
            case "parameter":
                parts.append(COMPUTED)
            case _:
                position = substitute(part.start())
                # A process substitution is always a pipe, never a file of the project.
                parts.append("/dev/fd/63" if part[0][0] in "<>" else COMPUTED)
    if position == start:
        raise Unparsed
    return "".join(parts), position


def read_string(
    text: str, position: int, substitute: Substitute, heredoc: bool = False
) -> tuple[str, int]:
    """The text up to the closing `"`, or all of a heredoc's body, and where it ends."""
    special = _SPECIAL_IN_HEREDOC if heredoc else _SPECIAL_IN_STRING
    parts = []
    while found := special.search(text, position):
        parts.append(text[position : found.start()])
        position = found.end()
        following = text[position : position + 1]
        part = None if following in "'\"" and found[0] == "$" else _PART.match(text, found.start())
        kind = part.lastgroup if part else None
        if found[0] == '"':
            return "".join(parts), position
        if kind == "escaped" and (following == "\n" or special.match(following)):
            parts.append(following.strip("\n"))
            position += 1
        elif part and kind in ("parameter", "nested"):
            parts.append(COMPUTED)
            position = substitute(part.start()) if kind == "nested" else part.end()
        else:
            parts.append(found[0])
    if not heredoc:
        raise Unparsed
    return "".join(parts) + text[position:], len(text)


def expanded(word: str) -> list[str]:
    """The arguments that a word from `read_word` becomes."""
    alternatives = [word]
    if "{" in (unquoted := re.sub(r"\\.", "", word)) and ("," in unquoted or ".." in unquoted):
        try:
            alternatives = expand_braces(word) if len(word) <= _LONGEST_BRACE_WORD else [COMPUTED]
        except ValueError:
            alternatives = [COMPUTED]
    return [_argument(alternative) for alternative in alternatives]


def unescaped(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word)


def _argument(word: str) -> str:
    if word.startswith("\\~"):
        word = f"./{word}"
    return _BEYOND_ONE_NAME.sub(COMPUTED, _GLOB_OR_ESCAPE.sub(lambda found: found[1] or WILD, word))


def _quoted(text: str) -> str:
    return re.sub(r"[\\*?\[\]{},~$]", r"\\\g<0>", text)


def _ansi(escape: re.Match[str]) -> str:
    octal, hexadecimal, control, letter = escape.groups()
    if letter:
        return _ANSI_LETTERS.get(letter, escape[0])
    if control:
        return chr(ord(control) & 0x1F)
    return chr(int(octal, 8) & 0xFF if octal else min(int(hexadecimal[1:], 16), 0x10FFFF))
