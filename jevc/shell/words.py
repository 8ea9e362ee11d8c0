"""Reading one word: its quotes, its escapes, and the holes that the shell fills."""

import re
from collections.abc import Callable

from jevc.shell.model import COMPUTED, Unparsed
from jevc.shell.syntax import HOLE, Filling, Hole, Parameter, Word

# Reads the substitution that starts at an offset: what fills the hole, and where it ends.
ReadNested = Callable[[int], tuple[Filling, int]]

# A `${...}` that runs no command.
FLAT_EXPANSION = (
    r"""\$\{(?:[^\n'"`\\{}$<>]|[<>](?!\()|\\[^'\n]|\$\w+|"(?:[^\n'"`\\$]|\$\w+)*+"){1,256}+\}"""
)

_PART = re.compile(
    rf"""(?P<bare> [^ \t\n'"\\$`;&|<>()]+ )
      | \\(?P<escaped> .|\Z )
      | '(?P<single> [^']* )'
      | \$'(?P<ansi> (?:[^'\\]|\\.)*+ )'
      | (?P<double> \$?" )
      | (?P<parameter> \$(?:[A-Za-z_]\w*|[\d$@*?!\#-]|\[[^\]\s`(]*\]|\(\)) | {FLAT_EXPANSION} )
      | (?P<nested> \$[({{] | ` | [<>]\( | (?<==)\( )
      | (?P<dollar> \$ )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_SPECIAL_IN_STRING = re.compile(r'[\\$`"]')
_SPECIAL_IN_HEREDOC = re.compile(r"[\\$`]")
_ANSI_ESCAPE = (
    r"(?s)\\(?:([0-7]{1,3})|(x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8})|c(.)|(.))"
)
_ANSI_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
_BRACED = r"(?a)\$\{(\w+|[$@*?!#])(\[[@*]\]|:?[-?]|%%?|##?|)([^'\"`\\(){}]*)\}"


def read_word(text: str, start: int, read_nested: ReadNested) -> tuple[Word, int]:
    """The word at `start`, and where it ends."""
    reader = _Reader(text, read_nested)
    position = start
    while part := _PART.match(text, position):
        position = reader.part(part)
    if position == start:
        raise Unparsed
    return reader.word(text[start:position]), position


def read_heredoc(body: str, read_nested: ReadNested) -> Word:
    reader = _Reader(body, read_nested)
    reader.string(0, _SPECIAL_IN_HEREDOC)
    return reader.word(body)


def literal_word(text: str) -> Word:
    return Word(text, quoted(text))


def read_parameter(text: str) -> Parameter | None:
    """None for a form whose value is not worked out."""
    if not text.startswith(("${", "$[", "$(")):
        return Parameter(text[1:])
    braced = re.fullmatch(_BRACED, text)
    if not braced:
        return None
    name, operator, argument = braced.groups()
    if argument and operator[:1] in ("", "["):
        return None
    return Parameter(name, operator, read_heredoc(argument, _nothing_nested))


def quoted(text: str) -> str:
    return re.sub(r"[\\*?\[\]{},~$]", r"\\\g<0>", text)


def unescaped(template: str) -> str:
    return re.sub(r"\\(.)", r"\1", template) if "\\" in template else template


def with_escapes_read(text: str) -> str:
    """As `$'...'` and `printf` read backslashes."""
    return re.sub(_ANSI_ESCAPE, _ansi, text).replace(HOLE, COMPUTED)


class _Reader:
    def __init__(self, text: str, read_nested: ReadNested) -> None:
        self.text = text
        self.read_nested = read_nested
        self.parts: list[str] = []
        self.holes: list[Hole] = []

    def word(self, written: str) -> Word:
        return Word(written, "".join(self.parts), tuple(self.holes))

    def part(self, part: re.Match[str]) -> int:
        match part.lastgroup:
            case "bare" | "dollar":
                self.parts.append(part[0])
            case "escaped":
                self.parts.append(quoted(part["escaped"].strip("\n")))
            case "single":
                self.parts.append(quoted(part["single"]))
            case "ansi":
                self.parts.append(quoted(with_escapes_read(part["ansi"]).partition("\0")[0]))
            case "double":
                return self.string(part.end(), _SPECIAL_IN_STRING)
            case _:
                return self.hole(part, is_quoted=False)
        return part.end()

    def hole(self, part: re.Match[str], is_quoted: bool) -> int:
        filling: Filling
        if part.lastgroup == "parameter":
            filling, end = read_parameter(part[0]) or Parameter(""), part.end()
        else:
            filling, end = self.read_nested(part.start())
        self.parts.append(f"{HOLE}{len(self.holes)}{HOLE}")
        self.holes.append(Hole(filling, is_quoted))
        return end

    def string(self, position: int, special: re.Pattern[str]) -> int:
        """Reads up to the closing `"`, or all of a heredoc's body."""
        text = self.text
        while found := special.search(text, position):
            self.parts.append(quoted(text[position : found.start()]))
            if found[0] == '"':
                return found.end()
            position = self.special(found, special)
        if special is _SPECIAL_IN_STRING:
            raise Unparsed
        self.parts.append(quoted(text[position:]))
        return len(text)

    def special(self, found: re.Match[str], special: re.Pattern[str]) -> int:
        following = self.text[found.end() : found.end() + 1]
        if found[0] == "\\" and (following == "\n" or special.match(following)):
            self.parts.append(quoted(following.strip("\n")))
            return found.end() + 1
        if found[0] == "`" or following not in "'\"":
            part = _PART.match(self.text, found.start())
            if part and part.lastgroup in ("parameter", "nested"):
                return self.hole(part, is_quoted=True)
        self.parts.append(quoted(found[0]))
        return found.end()


def _nothing_nested(start: int) -> tuple[Filling, int]:
    raise Unparsed


def _ansi(escape: re.Match[str]) -> str:
    octal, hexadecimal, control, letter = escape.groups()
    if letter:
        return _ANSI_LETTERS.get(letter, escape[0])
    if control:
        return chr(ord(control) & 0x1F)
    return chr(int(octal, 8) & 0xFF if octal else min(int(hexadecimal[1:], 16), 0x10FFFF))
