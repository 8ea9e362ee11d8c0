"""PowerShell text to statements. It finds the commands and their words, and follows no value."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jevc.limits import NESTING
from jevc.shell.model import COMPUTED, WILD, Budget, Unparsed, Words
from jevc.shell.syntax import Group, Redirection, Simple, Statement, Word
from jevc.shell.words import quoted

_TOKEN = re.compile(
    r"""(?P<blank> (?:[ \t,]|`\n)+ | <\#.*?\#> | \#[^\n]* )
      | (?P<joiner> && | \|\| | [;|\n] )
      | (?P<duplicate> [\d*]>&\d )
      | (?P<redirect> [\d*]?>>? )
      | (?P<assigned> (?:\[\w+\])?\$[\w:.]+[ \t]*[-+]?= )
      | (?P<open> [$@]?[({] )
      | (?P<close> [)}] )
      | (?P<call> & )
      | (?P<word> @'\n.*?\n'@ | @"\n.*?\n"@
          | (?: '[^']*' | "(?:[^"`]|`.)*+" | \$\{[^}]*\} | `. | [^\s,;|&>(){}'"`] )++ )""",
    re.VERBOSE | re.DOTALL,
)
_PIECE = re.compile(
    r"""@?'(?P<single>(?:[^']|'')*)'@? | @?"(?P<double>(?:[^"`]|`.)*)"@? | (?P<bare>[^'"]+)""",
    re.VERBOSE | re.DOTALL,
)
_VARIABLE = re.compile(r"`(.)|\$(?:\{[^}]*\}|\(.*\)|[\w:]+)", re.DOTALL)
_SUBEXPRESSION = re.compile(r"(?<!`)\$\((?:[^()]|\([^()]*\))*\)")
_KNOWN_VARIABLES = {
    **dict.fromkeys(("$home", "$env:home", "$env:userprofile"), "~"),
    **dict.fromkeys(("$env:temp", "$env:tmp"), "/tmp"),
    "$null": "/dev/null",
    "$pwd": ".",
}


class _Cmdlet(NamedTuple):
    aliases: str
    twin: str  # the command of a POSIX shell that does the same
    paths: int | None = None  # how many of its operands are paths, if not all


_CMDLETS = {
    "add-content": _Cmdlet("ac", "tee -a", 1),
    "clear-content": _Cmdlet("clc", "truncate"),
    "copy-item": _Cmdlet("copy cp cpi", "cp"),
    "get-content": _Cmdlet("cat gc type", "cat"),
    "invoke-expression": _Cmdlet("iex", "pwsh -c"),
    "move-item": _Cmdlet("mi move mv", "mv"),
    "new-item": _Cmdlet("ni", "touch", 1),
    "out-file": _Cmdlet("", "tee", 1),
    "pop-location": _Cmdlet("popd", "popd", 0),
    "push-location": _Cmdlet("pushd", "pushd"),
    "remove-item": _Cmdlet("del erase rd ri rm rmdir", "rm"),
    "rename-item": _Cmdlet("ren rni", "rm -r", 1),
    "set-content": _Cmdlet("", "tee", 1),
    "set-location": _Cmdlet("cd chdir sl", "cd"),
    "start-process": _Cmdlet("saps start", "pwsh -c"),
    "tee-object": _Cmdlet("tee", "tee", 1),
}
_SWITCHES = {"-recurse": "-r", "-force": "-f", "-rf": "-rf", "/s": "-r", "/q": "-f"}
_PATH_PARAMETERS = ("-path", "-literalpath", "-filepath")
_BEFORE_COMMAND_TEXT = ("-command", "-filepath", "-argumentlist", "-wait", "-nonewwindow")
_OTHER_PARAMETERS = (
    *("-encoding", "-erroraction", "-ea", "-exclude", "-filter", "-include", "-itemtype", "-type"),
    *("-first", "-head", "-last", "-tail", "-totalcount", "-value", "-inputobject", "-newname"),
)


def parse(text: str, budget: Budget, depth: int = 0) -> Statement:
    budget.spend(len(text))
    return _block(_tokens(text, budget), budget, depth, is_nested=False)


def cmdlet_name(name: str) -> str:
    """`del` and `Remove-Item` as `remove-item`, and `Git.exe` as `git`."""
    name = re.sub(r"\.(exe|cmd|bat|com)$", "", name.lower())
    for cmdlet, (aliases, _, _) in _CMDLETS.items():
        if name in aliases.split():
            return cmdlet
    return name


def _tokens(text: str, budget: Budget) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if not token:
            raise Unparsed
        budget.spend(0)
        position = token.end()
        if token.lastgroup not in ("blank", "duplicate", "assigned"):
            yield token


def _block(
    tokens: Iterator[re.Match[str]], budget: Budget, depth: int, is_nested: bool
) -> Statement:
    if depth > NESTING:
        raise Unparsed
    chains: list[list[Statement]] = [[]]
    joiner = ";"
    while True:
        parts, end = _command(tokens, budget, depth)
        if joiner in (";", "\n") and chains[-1]:
            chains.append([])
        if parts:
            chains[-1].append(Group("fallback" if joiner == "||" else "sequence", tuple(parts)))
            joiner = end
        if joiner == "|":  # its stages do not decide whether it ends well
            joiner = ";"
        if end in ("", ")", "}"):
            break
    if bool(end) != is_nested:
        raise Unparsed
    return Group("sequence", tuple(Group("chain", tuple(chain)) for chain in chains if chain))


def _command(
    tokens: Iterator[re.Match[str]], budget: Budget, depth: int
) -> tuple[list[Statement], str]:
    """One command, after the blocks and brackets in it, and the token that ends it."""
    parts: list[Statement] = []
    own: list[re.Match[str]] = []
    end = ""
    for token in tokens:
        if token.lastgroup in ("joiner", "close"):
            end = token[0]
            break
        own.append(token)
        if token.lastgroup == "open":
            parts.append(Group("branch", (_block(tokens, budget, depth + 1, is_nested=True),)))
        elif '"' in token[0]:
            for inner in _SUBEXPRESSION.findall(token[0]):
                parts.append(Group("branch", (parse(inner, budget, depth + 1),)))
    return parts + _simple(own) if own else parts, end


def _simple(tokens: list[re.Match[str]]) -> list[Statement]:
    line, start = tokens[0].string, tokens[0].start()
    text = line[start : tokens[-1].end()]
    words, redirections = _words(tokens)
    if not words or not _is_call(tokens):
        return [_as_simple(("write-output", *words), redirections, text)]
    folder, slash, name = words[0].rpartition("/")
    name = cmdlet_name(name)
    commands: list[Statement] = [
        _as_simple((folder + slash + name, *words[1:]), redirections, text)
    ]
    if name in _CMDLETS:
        commands.append(_as_simple(_twin(_CMDLETS[name], words[1:]), (), text))
    return commands


def _is_call(tokens: list[re.Match[str]]) -> bool:
    """A string, a variable or a bracket is a value, unless `&` calls it."""
    return tokens[0][0] == "&" or not tokens[0][0].startswith(tuple("$@'\"[({"))


def _words(tokens: list[re.Match[str]]) -> tuple[Words, tuple[Redirection, ...]]:
    words, redirections = [], []
    operator = ""
    for token in tokens:
        if token.lastgroup == "redirect":
            operator = token[0].lstrip("0123456789*")
        elif token.lastgroup != "call":
            value = _value(token[0]) if token.lastgroup == "word" else COMPUTED
            if operator:
                redirections.append(Redirection(operator, _as_word(value)))
            else:
                words.append(value)
            operator = ""
    return tuple(words), tuple(redirections)


def _value(written: str) -> str:
    def filled(found: re.Match[str]) -> str:
        return found[1] or _KNOWN_VARIABLES.get(found[0].lower(), COMPUTED)

    value = ""
    for piece in _PIECE.finditer(written):
        if piece.lastgroup == "single":
            value += piece["single"].replace("''", "'")
        else:
            value += _VARIABLE.sub(filled, piece["bare"] or piece["double"])
    return re.sub(r"^[A-Za-z]:(?=/)", COMPUTED, value.replace("\\", "/"))


def _twin(cmdlet: _Cmdlet, arguments: Words) -> Words:
    if cmdlet.twin == "pwsh -c":
        text = [word for word in arguments if word.lower() not in _BEFORE_COMMAND_TEXT]
        return ("pwsh", "-c", *(text or [COMPUTED]))
    flags, named, operands, targets = [], [], [], []
    rest = iter(arguments)
    for word in rest:
        if switch := _abbreviated(word, tuple(_SWITCHES)):
            flags.append(_SWITCHES[switch])
        elif _abbreviated(word, _PATH_PARAMETERS):
            named.append(next(rest, COMPUTED))
        elif _abbreviated(word, ("-destination",)):
            targets.append(next(rest, COMPUTED))
        elif _abbreviated(word, _OTHER_PARAMETERS):
            next(rest, None)
        elif not word.startswith("-"):
            operands.append(word)
    paths = ([*named, *operands] or [COMPUTED])[: cmdlet.paths]  # with none, they are piped in
    globbed = [re.sub(r"[*?]", WILD, path) for path in paths]
    return (*cmdlet.twin.split(), *(flags if cmdlet.paths is None else ()), *globbed, *targets)


def _abbreviated(word: str, parameters: Words) -> str | None:
    """The parameter that the word stands for: PowerShell takes any start of a name."""
    start = word.lower().removesuffix(f":{COMPUTED}")
    for parameter in parameters:
        if len(start) > 1 and parameter.startswith(start):
            return parameter
    return None


def _as_simple(words: Words, redirections: tuple[Redirection, ...], text: str) -> Simple:
    return Simple(tuple(map(_as_word, words)), redirections, texts=(text, text))


def _as_word(value: str) -> Word:
    return Word(value, "~" + quoted(value[1:]) if value.startswith("~") else quoted(value))
