"""A policy that stops a command which its own prompt tells the agent to run."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from jevc.findings.model import Check, Finding, Location
from jevc.lint.citations import citations
from jevc.lint.rule import LintRule, Page
from jevc.program.logic import rule_truth
from jevc.program.model import TOOL_CALL, Pattern, Program, Rule
from jevc.prose.instruction_files import governed_folder
from jevc.prose.statements import Statement, clipped
from jevc.spec.model import Spec

CHECK = Check(
    "denied-recommendation",
    "A rule denies a command that the prompt itself tells the agent to run.",
    "warning",
    adjustable=True,
)

_PLACEHOLDER = r"<[\w./ -]+>"


def find(spec: Spec) -> Iterator[Finding]:
    program = spec.program
    harshest = program.verdicts[0]
    if program.state != TOOL_CALL or harshest == "ask":
        return
    denying = [rule for rule in program.rules.values() if rule.then == harshest]
    ids = {it.id for rule in denying for clause in rule.when for it in clause if it.value is True}
    patterns = [pattern for id, pattern in program.patterns.items() if id in ids]
    if not patterns or not spec.prose.files:
        return
    may_match = _screen(patterns)
    cited = citations(spec)
    banning = {it.id for rule in denying for it in cited.get(rule.id, {}).values()}
    denials = cache(lambda command, folder: _denials(program, denying, command, folder))
    seen = set()
    for statement, command in _candidates(spec, may_match, banning):
        for rule in denials(command, governed_folder(statement.location.file)):
            if (rule.id, command) not in seen:
                seen.add((rule.id, command))
                message = f"the prompt recommends `{clipped(command)}`, and `{rule.id}` denies it"
                help = f"narrow `{rule.id}` in {spec.path} to what is banned, or correct the prompt"
                yield CHECK.at(_place(statement, command), message, help, rule.id)


def _candidates(
    spec: Spec, may_match: Callable[[str], bool], banning: set[str]
) -> Iterator[tuple[Statement, str]]:
    for file in spec.prose.files:
        for before, statement in zip((None, *file.statements), file.statements, strict=False):
            if (statement.kind == "code" or "`" in statement.text) and may_match(statement.raw):
                from jevc.lint.recommendations import recommended

                for command in recommended(statement, before, statement.id in banning, may_match):
                    yield statement, command


def _screen(patterns: list[Pattern]) -> Callable[[str], bool]:
    """A quick test that text passes if a pattern might match it, so that little is parsed."""
    by_word: dict[str, list[set[str]]] = {}
    for pattern in patterns:
        for clue in _clues(pattern):
            by_word.setdefault(min(clue, default=""), []).append(clue)

    def may_match(text: str) -> bool:
        words = {"", *_words(text)}
        return any(clue <= words for word in words & by_word.keys() for clue in by_word[word])

    return may_match


def _clues(pattern: Pattern) -> list[set[str]]:
    """A line that matches has all the words of one of these sets."""
    flags = pattern.flags or pattern.all_flags[:1]
    # A short flag may be bundled with others, which leaves only its dash to look for.
    flag_clues = [_words(flag) if flag.startswith("--") else {"-"} for flag in flags] or [set()]
    if pattern.command or flags:
        names = [_words(command.rpartition("/")[2]) for command in pattern.command] or [set()]
        return [name | flag for name in names for flag in flag_clues]
    if paths := [glob for glob in (*pattern.writes, *pattern.reads) if not glob.startswith("!")]:
        # The last plain name: a `cd` may have given those before it.
        plain = (
            [name for name in glob.split("/") if not re.search(r"[*?\[{]", name)] for glob in paths
        )
        return [_words("".join(names[-1:])) - {"-"} for names in plain]
    return [set()] if pattern.regex and pattern.field in (None, "command") else []


def _words(text: str) -> set[str]:
    return {*re.findall(r"\w+", text), *re.findall(r"(?<![\w-])-(?=\w)", text)}


def _denials(program: Program, rules: list[Rule], command: str, folder: str) -> list[Rule]:
    """The rules that hold whatever the model would answer."""
    from jevc.matching.patterns import match_all

    state = {"tool": "Bash", "command": re.sub(_PLACEHOLDER, "x", command), "cwd": folder or "."}
    matches = match_all(program, state)
    return [rule for rule in rules if rule_truth(program, rule, matches, {})]


def _place(statement: Statement, command: str) -> Location:
    where = statement.location
    written = command if statement.kind == "code" else f"`{command}`"
    for number, line in enumerate(statement.raw.split("\n"), where.line):
        if written in line:
            return Location(where.file, number, line.index(written) + 1, len(written))
    return where


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="A ban often shares its sentence with the remedy, and a careless lift bans both. An "
        "agent that follows the prompt is then stopped by the policy. In 29 public instruction "
        'files, banning every code span near a "never" gave 144 bans, of which 26 were right '
        "(model-labelled).",
        misfires="The rule reads English cues, and in doubt stays silent. It counts only rules "
        "that give the first verdict from patterns alone. A command that the prompt recommends to "
        "people, or for one special situation, is reported too: waive the rule there.",
        bad="""\
prompts: [AGENTS.md]
state: tool-call
patterns:
  lockfile:
    command: pnpm install
    then: deny
    source: Never edit `pnpm-lock.yaml`, run `pnpm install`.
""",
        good="""\
prompts: [AGENTS.md]
state: tool-call
patterns:
  lockfile:
    writes: [pnpm-lock.yaml]
    then: deny
    source: Never edit `pnpm-lock.yaml`, run `pnpm install`.
""",
        files={"AGENTS.md": "Never edit `pnpm-lock.yaml`, run `pnpm install`.\n"},
    ),
)
