"""A policy that stops a command which its own prompt tells the agent to run."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, product

from jevc.findings.model import Finding, Location
from jevc.lint.citations import citations
from jevc.lint.rule import LintRule, Page, required_patterns, warning
from jevc.program.checkpoints import CHANGE_FIELDS, call_program, subjects_of
from jevc.program.logic import rule_truth
from jevc.program.model import TOOL_CALL, Pattern, Program, Rule
from jevc.prose.instruction_files import governed_folder
from jevc.prose.statements import Statement, clipped
from jevc.spec.model import Spec

CHECK = warning(
    "denied-recommendation",
    "A rule denies a command that the prompt itself tells the agent to run.",
)

_PLACEHOLDER = r"<[\w./ -]+>"


def find(spec: Spec) -> Iterator[Finding]:
    if spec.program.state != TOOL_CALL or spec.program.verdicts[0] == "ask":
        return
    program = call_program(spec.program)
    denying = [rule for rule in program.rules.values() if _denies_outright(program, rule)]
    patterns: list[Pattern] = []
    for rule in denying:
        patterns += required_patterns(program, chain(*rule.when))
    if not patterns or not spec.prose.files:
        return
    denials = cache(lambda command, folder: _denials(program, denying, command, folder))
    seen = set()
    for statement, command in _candidates(spec, denying, _screen(patterns)):
        for rule in denials(command, governed_folder(statement.location.file)):
            if (rule.id, command) not in seen:
                seen.add((rule.id, command))
                message = f"the prompt recommends `{clipped(command)}`, and `{rule.id}` denies it"
                help = f"narrow `{rule.id}` in {spec.path} to what is banned, or correct the prompt"
                yield CHECK.at(_place(statement, command), message, help, rule.id)


def _denies_outright(program: Program, rule: Rule) -> bool:
    """A step that is still due only delays a command, and an example's message is a stand-in."""
    is_conditional = subjects_of(program, rule).intersection(("missing_step", *CHANGE_FIELDS))
    return rule.then == program.verdicts[0] and not is_conditional


def _candidates(
    spec: Spec, denying: list[Rule], may_match: Callable[[str], bool]
) -> Iterator[tuple[Statement, str]]:
    cited = citations(spec)
    banning: set[str] = set()
    for rule in denying:
        banning.update(statement.id for statement in cited.get(rule.id, {}).values())
    for file in spec.prose.files:
        for before, statement in zip((None, *file.statements), file.statements, strict=False):
            if (statement.kind == "code" or "`" in statement.text) and may_match(statement.raw):
                from jevc.prose.english.recommendations import recommended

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
        clues = chain(*(by_word[word] for word in words & by_word.keys()))
        return any(clue <= words for clue in clues)

    return may_match


def _clues(pattern: Pattern) -> list[set[str]]:
    """A line that matches has all the words of one of these sets."""
    flags = pattern.flags or pattern.all_flags[:1]
    if pattern.command or flags:
        names = [_words(command.rpartition("/")[2]) for command in pattern.command]
        pairs = product(names or [set()], list(map(_flag_clue, flags)) or [set()])
        return [name | flag for name, flag in pairs]
    globs = pattern.writes + pattern.reads + pattern.changes + pattern.creates + pattern.deletes
    paths = [glob for glob in globs if not glob.startswith("!")]
    if paths:
        return list(map(_path_clue, paths))
    return [set()] if pattern.regex and pattern.field in (None, "command") else []


def _flag_clue(flag: str) -> set[str]:
    """A short flag may be bundled with others, which leaves only its dash to look for."""
    return _words(flag) if flag.startswith("--") else {"-"}


def _path_clue(glob: str) -> set[str]:
    """The last plain name: a `cd` may have given those before it."""
    names = [name for name in glob.split("/") if not re.search(r"[*?\[{]", name)]
    return _words("".join(names[-1:])) - {"-"}


def _words(text: str) -> set[str]:
    return {*re.findall(r"\w+", text), *re.findall(r"(?<![\w-])-(?=\w)", text)}


def _denials(program: Program, rules: list[Rule], command: str, folder: str) -> list[Rule]:
    """The rules that hold whatever the model would answer."""
    from jevc.changes.at_call import matches_at_call
    from jevc.changes.shown import Sight

    state = {"tool": "Bash", "command": re.sub(_PLACEHOLDER, "x", command), "cwd": folder or "."}
    by_file = [matches for matches, _ in matches_at_call(program, state, Sight())]
    holding = []
    for rule in rules:
        if any(rule_truth(program, rule, matches, {}) for matches in by_file):
            holding.append(rule)
    return holding


def _place(statement: Statement, command: str) -> Location:
    where = statement.location
    if (where.line, where.column) != (statement.line, statement.column):  # a string in source code
        return where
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
        "that give the first verdict on a call from patterns alone, and none that is advisory, "
        "waits for a step or reads a message. A command that the prompt recommends to "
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
