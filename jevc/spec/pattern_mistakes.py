"""Patterns that are malformed, can never match, or mean something else than they seem to."""

import re
from collections.abc import Iterator
from itertools import product

from jevc.changes import code
from jevc.files import globs
from jevc.findings.wording import suggest
from jevc.matching.fields import kind_of
from jevc.program.logic import COMPARE
from jevc.program.model import Pattern

Mistake = tuple[str, str, str]  # the key, a message, help

_FLAG_KEYS = ("flags", "all_flags", "without_flags")
_CHANGE_KEYS = ("changes", "creates", "deletes", "without_changes")
_PATH_KEYS = ("cwd", "writes", "reads", "missing_step", *_CHANGE_KEYS)
_GLOB_KEYS = ("tool", "cwd", "args", "except_args", "writes", "reads", *_CHANGE_KEYS)
_REGEX_KEYS = ("regex", "not_regex", "adds", "removes")
_KEY_FOR_FLAGS = {"args": "flags", "except_args": "without_flags"}
_FIELD_PATH = re.compile(r"(?:[^.\[\]\s][^.\[\]]*|\[\d+\])(?:\.[^.\[\]]+|\[\d+\])*")
_MOST_REPEATS = 100_000


def mistakes(pattern: Pattern) -> Iterator[Mistake]:
    for command in pattern.command:
        yield from _command_mistakes(command)
    for key in _FLAG_KEYS:
        for flag in getattr(pattern, key):
            yield from _flag_mistakes(key, flag)
    yield from _contradictions(pattern)
    for key in _GLOB_KEYS:
        yield from _glob_list_mistakes(key, getattr(pattern, key))
    for key in _REGEX_KEYS:
        if getattr(pattern, key) is not None:
            yield from _regex_mistakes(key, getattr(pattern, key))
    yield from _change_mistakes(pattern)
    yield from _field_mistakes(pattern)
    if not pattern.tests():
        yield "", "the pattern tests nothing", "add a key such as `command`, `writes` or `field`"


def wrapper_mistakes(wrapper: str) -> Iterator[Mistake]:
    if not re.fullmatch(r"[\w./@:+][\w./@:+-]*( [\w./@:+][\w./@:+-]*)*", wrapper):
        yield "wrappers", f"`{wrapper}` is not a command's plain words", "write it like `uv run`"


def _change_mistakes(pattern: Pattern) -> Iterator[Mistake]:
    lists = {key: getattr(pattern, key) for key in _CHANGE_KEYS}
    if pattern.missing_step:
        lists["missing_step"] = pattern.missing_step.after_changes_to
        yield from _glob_list_mistakes("missing_step", lists["missing_step"])
    for key, texts in lists.items():
        for text in texts:
            if globs.route(text.removeprefix("!")).anchor:
                message = f"`{text}` is outside the project, so no change holds it"
                yield key, message, "start the glob at the root, with no `/` or `..` before it"
    if pattern.creates and pattern.deletes:
        message = "no file is both created and deleted, so the pattern never matches"
        yield "deletes", message, "write two patterns, and a rule with both as alternatives"
    yield from _code_mistakes(pattern.adds_code, pattern.language)


def _code_mistakes(query: object, language: str | None) -> Iterator[Mistake]:
    if language is not None and language not in code.LANGUAGES:
        yield "language", f"jevc knows no language `{language}`", suggest(language, code.LANGUAGES)
    elif query is None:
        if language:
            message = "`language` has no effect without `adds_code`"
            yield "language", message, "to select a language's files, use `changes`"
    elif language is None:
        yield "adds_code", "`adds_code` needs `language`", "add it, as in `language: python`"
    elif not query or not isinstance(query, str | dict):
        yield "adds_code", "`adds_code` is no ast-grep pattern or rule", "write text, or a mapping"
    else:
        cause = code.mistake(query, language)
        if cause:
            help = "write one whole expression or statement, or a rule with `kind`"
            yield "adds_code", f"ast-grep refuses this: {cause}", help


def _command_mistakes(command: str) -> Iterator[Mistake]:
    words = command.split()
    operator = re.search(r"[;&|<>()`]+|\$", command)
    flags = re.findall(r"(?<!\S)-\S*", command)
    if not words:
        message, help = "a command is empty", "name a program, such as `git push`"
    elif operator:
        message = (
            f"`{command}` holds the shell syntax `{operator[0]}`, so it matches no single command"
        )
        help = "name one command; list alternatives, or test for two with two patterns in a rule"
    elif flags:
        plain = " ".join(word for word in words if word not in flags) or "PROGRAM"
        message = f"`{command}` holds the flag `{flags[0]}`, and `command` compares no flags"
        help = f"write `{plain}`; to demand the flag, add `flags: [{flags[0]}]`"
    elif re.match(r"\w+=", words[0]):
        message = f"`{command}` starts with a variable, which is no part of a command's words"
        help = f"test for `{words[0]}` with `regex`"
    elif command != "[" and re.search(r"""[*?\[{'"\\]""", command):
        message = f"`{command}` holds a glob or a quote, and `command` compares plain words"
        help = "keep the leading words here, and match the rest with `args`"
    else:
        return
    yield "command", message, help


def _flag_mistakes(key: str, flag: str) -> Iterator[Mistake]:
    if not flag.startswith("-"):
        dashed = f"-{flag}" if len(flag) == 1 else f"--{flag}"
        yield key, f"the flag `{flag}` has no dash", f"write `{dashed}`, or move it to `args`"
    elif not flag.strip("-"):
        yield key, f"`{flag}` is not a flag", "test for it with `regex`"
    elif re.search(r"[\s,|*]", flag.partition("=")[0]):
        help = "list each flag by itself; write a value as `--name=value`"
        yield key, f"`{flag}` is not one whole flag", help


def _contradictions(pattern: Pattern) -> Iterator[Mistake]:
    banned = set(pattern.without_flags)
    needed = [flag for flag in pattern.all_flags if flag in banned]
    if pattern.flags and banned.issuperset(pattern.flags):
        needed += pattern.flags
    if needed:
        message = f"`{needed[0]}` must be both present and absent, so the pattern never matches"
        yield "without_flags", message, "remove it from one of the two keys"


def _glob_list_mistakes(key: str, texts: tuple[str, ...]) -> Iterator[Mistake]:
    if texts and all(text.startswith("!") for text in texts):
        yield key, f"`{key}` has only negated globs, so it matches nothing", 'put `"**"` first'
    elif texts and texts[0].startswith("!"):
        message = f"`{texts[0]}` has no effect, since the last glob that matches wins"
        yield key, message, "put it after the glob that it is an exception to"
    for text in texts:
        yield from _glob_mistakes(key, text.removeprefix("!"))


def _glob_mistakes(key: str, glob: str) -> Iterator[Mistake]:
    if not glob.strip():
        yield key, "a glob is empty", "name a path, or remove it"
    elif key in _KEY_FOR_FLAGS and re.fullmatch(r"--?[A-Za-z][\w-]*", glob):
        message = f"`{glob}` is a flag, and `{key}` sees only operands"
        yield key, message, f"move it to `{_KEY_FOR_FLAGS[key]}`"
    elif key in _PATH_KEYS and re.search(r"\\[\w.]", glob):
        yield key, f"`{glob}` has a backslash, which escapes here", "separate folders with `/`"
    elif re.match(r"\$[\w{]", glob):
        yield key, f"the variable in `{glob}` is not expanded", "write the path; `~` is home"
    elif key == "tool" and "|" in glob:
        yield key, f"`{glob}` is a glob, in which `|` is a plain character", "list the tools"
    try:
        globs.expand_braces(glob)
    except ValueError as error:
        yield key, f"`{glob}` is too large: {error}", "use `*` in place of the braces"


def _regex_mistakes(key: str, expression: str) -> Iterator[Mistake]:
    import regex

    # Counted repeats are unrolled when compiling, where no timeout applies.
    repeats = 1
    for group, count in re.findall(r"(\)?)\{(\d{1,12})", expression):
        repeats = repeats * max(int(count), 1) if group else max(repeats, int(count))
    if repeats > _MOST_REPEATS:
        yield key, "the regex repeats too many times", "use `+`, or a `field` with `.length`"
    elif not expression:
        yield key, "the regex is empty, so it matches everything", "remove it"
    elif "\b" in expression:
        message = "the regex holds a backspace: YAML read `\\b` between double quotes"
        yield key, message, "put the regex in single quotes"
    else:
        try:
            regex.compile(expression)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            yield key, f"the regex is invalid: {error}", "escape literal characters with `\\`"


def _field_mistakes(pattern: Pattern) -> Iterator[Mistake]:
    if pattern.field is None:
        for op, _ in pattern.comparisons[:1]:
            yield op, f"`{op}` has no `field` to test", "add `field` with a path into the state"
        if pattern.not_regex is not None:
            yield "not_regex", "`not_regex` has no `field` to test", "add `field`, such as `branch`"
        return
    if not _FIELD_PATH.fullmatch(pattern.field) or re.search(r"^\$\.|\*", pattern.field):
        yield "field", f"`{pattern.field}` is not a path", "write it like `a.b[0]` or `a.length`"
    if not pattern.comparisons and pattern.regex is None and pattern.not_regex is None:
        yield "field", "`field` has no test", "add `is`, `in`, `not_in`, `regex` or a bound"
    yield from _comparison_mistakes(pattern)


def _comparison_mistakes(pattern: Pattern) -> Iterator[Mistake]:
    bounds = {}
    for op, value in pattern.comparisons:
        values = [value] if op == "is" else value
        if op in COMPARE and kind_of(value) == "number":
            bounds[op] = value
        elif op in COMPARE:
            yield op, f"`{op}` needs a number", "write a number, without quotes"
        elif not isinstance(values, list | tuple) or not values:
            yield op, f"`{op}` needs a list with a value in it", f"write `{op}: [a, b]`"
        elif not all(map(kind_of, values)):
            yield op, f"`{op}` compares only text, numbers and booleans", "test one such value"
    yield from _empty_ranges(bounds)


def _empty_ranges(bounds: dict[str, float]) -> Iterator[Mistake]:
    for low, high in product(("gt", "gte"), ("lt", "lte")):
        if low not in bounds or high not in bounds:
            continue
        is_closed = (low, high) == ("gte", "lte")
        if bounds[low] > bounds[high] or (bounds[low] == bounds[high] and not is_closed):
            message = f"no number is both `{low}: {bounds[low]}` and `{high}: {bounds[high]}`"
            yield high, message, "all tests must hold; for either of two ranges, write two patterns"
