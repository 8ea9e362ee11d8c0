"""`claude`: patterns as `permissions` entries of Claude Code."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain, permutations, product
from typing import Any

from jevc.emit.policy import command_forms, pattern_rules
from jevc.emit.policy.backend import Inexact
from jevc.emit.policy.claude_matching import is_covered
from jevc.emit.target import Job, Refusal
from jevc.files import globs
from jevc.matching.patterns import match
from jevc.program.model import Pattern

_MOST_WORDS = 2  # beyond the command's own: each order of them needs entries of its own
_PATH_RULES = {"writes": ("Edit", ("Edit", "Write")), "reads": ("Read", ("Read",))}
_ANCHORS = {"": "/", "/": "//", "~": "~/"}


def refusals(job: Job) -> Iterator[Refusal]:
    program = job.program
    found = list(pattern_rules.program_refusals(program, "claude"))
    if found:
        yield from found
        return
    yield from pattern_rules.default_refusals(program, "claude")
    yield from pattern_rules.pattern_refusals(program, "claude", _entries)
    for rule in pattern_rules.model_rules(program):
        yield pattern_rules.refusal("claude", rule, "needs the model, and permissions ask none")


def caveats(job: Job) -> Iterator[str]:
    keys = set[str]().union(*(pattern.tests() for pattern in job.program.patterns.values()))
    if "command" in keys:
        yield (
            "Claude Code compares a command's text. It misses `git -C app push`, a flag late in a "
            "cluster (`-fr` for `-r`), and a command behind `bash -c`, `eval` or `find -exec`."
        )
    yield from pattern_rules.wrapper_caveats(job.program, "Claude Code")
    if "reads" in keys:
        yield "Claude Code's edit tools also refuse a path that may not be read."


def render(job: Job) -> str:
    permissions: dict[str, dict[str, None]] = {}
    for rule in pattern_rules.pattern_rules(job.program):
        for pattern in pattern_rules.patterns_of(job.program, rule):
            permissions.setdefault(rule.then, {}).update(dict.fromkeys(_entries(pattern)))
    lists = {verdict: list(entries) for verdict, entries in permissions.items()}
    return json.dumps({"permissions": lists}, indent=2, ensure_ascii=False) + "\n"


def matches(pattern: Pattern, state: Mapping[str, Any]) -> bool:
    if pattern.command:
        line = state.get("command")
        return isinstance(line, str) and is_covered(_entries(pattern), line, str(state.get("tool")))
    if not (pattern.writes or pattern.reads):
        return bool(match(pattern, state))
    # Which files a command touches is taken to be as jevc has it.
    edit = Pattern(pattern.id, tool=("*Edit", "Write"), writes=pattern.reads or pattern.writes)
    return any(match(test, state) for test in (pattern._replace(tool=()), edit))


def _entries(pattern: Pattern) -> list[str]:
    if pattern.command:
        texts = _command_texts(pattern)
        return [f"{shell}({text})" for shell, text in product(_shells(pattern), texts)]
    for key, (name, tools) in _PATH_RULES.items():
        paths = pattern.tests().get(key)
        if paths:
            pattern_rules.allow_only(pattern_rules.without_tool(pattern, *tools), key)
            return [f"{name}({_path(glob, pattern.id)})" for glob in globs.parse(paths)]
    return list(pattern_rules.tool_names(pattern, r"[\w-]+\*?"))


def _shells(pattern: Pattern) -> list[str]:
    return [shell for shell in ("Bash", "PowerShell") if pattern_rules.takes_tool(pattern, shell)]


def _command_texts(pattern: Pattern) -> list[str]:
    pattern = pattern_rules.without_tool(pattern, *_shells(pattern) or ["Bash"])
    pattern_rules.allow_only(pattern, "command", "flags", "all_flags", "args")
    texts: list[str] = []
    for form in command_forms.forms(pattern):
        texts += _texts(form, pattern.id)
    if len(texts) > command_forms.MOST_FORMS:
        raise Inexact(f"would need over {command_forms.MOST_FORMS} entries for `{pattern.id}`")
    return list(dict.fromkeys(texts))


def _texts(form: command_forms.Form, id: str) -> Iterator[str]:
    wanted = _wanted_words(form, id)
    letters = [flag for flag in form.flags if command_forms.is_letter(flag, form.command)]
    if len(letters) == 2:
        for first, second in permutations(letters):
            yield from _texts(form._replace(flags=(f"{first}{second[1]}*",)), id)
    starts = [" ".join(form.command)]
    if "/" in form.command[0] and starts[0][0] not in "./~":
        starts.append(f"./{starts[0]}")
    for start, words in product(starts, product(*wanted)):
        yield from _placings(start, words)


def _wanted_words(form: command_forms.Form, id: str) -> list[list[str]]:
    """The spellings of each word that the command must have."""
    wanted = [_spellings(flag, form.command) for flag in form.flags]
    if form.operand:
        wanted.append([form.operand.text + ("*" if form.operand.is_prefix else "")])
    if len(wanted) > _MOST_WORDS:
        raise Inexact(f"needs more than {_MOST_WORDS} flags and operands at once in `{id}`")
    odd = re.search(r"[()\\]|:\*$", " ".join(chain(form.command, *wanted)))
    if odd:
        raise Inexact(f"has `{odd[0]}` in `{id}`, which means something else in a permission")
    return wanted


def _placings(start: str, words: tuple[str, ...]) -> Iterator[str]:
    """Each place where the words may stand. `*` is any text, but keeps the spaces around it."""
    for order, gaps in product(permutations(words), product((" ", " * "), repeat=len(words))):
        text = start + "".join(gap + word for gap, word in zip(gaps, order, strict=True))
        if "*" in text:
            yield text
        if not text.endswith("*"):
            yield f"{text} *"  # as the only `*`, this one takes the bare command too


def _spellings(flag: str, command: tuple[str, ...]) -> list[str]:
    if command_forms.is_letter(flag, command) or flag.endswith("*"):
        return [f"{flag.removesuffix('*')}*"]
    return [flag, flag.replace("=", " ", 1)] if "=" in flag else [flag, f"{flag}=*"]


def _path(glob: globs.Glob, id: str) -> str:
    if glob.negated:
        raise Inexact(f"has a `!` in `{id}`, and a permission takes no exception")
    path = "/".join(glob.route.names or ["**"])
    # There, `//**` takes in the project too.
    may_hold_root = glob.route.anchor and not globs.is_literal(path.partition("/")[0])
    if may_hold_root or glob.route.anchor not in _ANCHORS or re.search(r"[\[\\]|\s$", path):
        raise Inexact(f"has the path `{path}` in `{id}`, which a permission cannot name")
    return _ANCHORS[glob.route.anchor] + path
