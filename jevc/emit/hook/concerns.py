"""What a program's rules could concern: a summary for a script that has no jevc to ask.

It may say too much, and must never say too little. One test of each clause is enough for that.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from jevc.files import globs
from jevc.program import checkpoints
from jevc.program.model import Condition, Pattern, Program, Rule
from jevc.shell.effects import programs_that
from jevc.shell.options import other_names

TOOLS = ("Bash", "Read", "Write", "Edit", "Grep", "Glob")  # the script calls all the rest `other`
EVERY_TOOL = (*TOOLS, "other")
# Programs that touch only what they are given. A `+` stands for all that is under it too.
NAMING_PROGRAMS = {
    **dict.fromkeys(("cat", "head", "tail", "wc", "nl", "cut", "jq", "grep", "rg"), "reads"),
    **dict.fromkeys(("gh", "git blame", "git commit", "git log", "git show"), "reads"),
    **dict.fromkeys(("awk", "sed", "sort", "uniq", "git diff"), "reads writes"),
    **dict.fromkeys(("touch", "mkdir", "tee"), "writes"),
    **dict.fromkeys(("cp", "mv"), "reads+ writes+"),
    "rm": "writes+",
}
_SHOWN_BY = {"commit": "git commit", "pull_request": "gh pr"}

Summary = dict[str, list[str]]


@dataclass
class _Concerns:
    tools: set[str] = field(default_factory=set)
    commands: set[str] = field(default_factory=set)  # a program, and words that it must be given
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)

    def add_rule(self, program: Program, rule: Rule) -> None:
        for clause in rule.when:
            self.add_one_of(_must_match(program, clause))

    def add_one_of(self, patterns: Sequence[Pattern]) -> None:
        """Of patterns that must all match, takes the test that the fewest calls pass."""
        for add in (self._add_command, self._add_files, self._add_tool):
            if any(map(add, patterns)):
                return
        self.tools.update(EVERY_TOOL)

    def _add_command(self, pattern: Pattern) -> bool:
        subject = checkpoints.change_field(pattern.field or "").partition(".")[0]
        commands = [_SHOWN_BY[subject]] if subject else pattern.command
        for command in commands:
            name, *words = command.split()
            operands = [word for word in words if not word.startswith("-")]
            name = name.rstrip("/").rpartition("/")[2]
            for spelling in (name, *other_names(name)):
                self.commands.add(" ".join((spelling.lower(), *operands)))
        return bool(commands)

    def _add_files(self, pattern: Pattern) -> bool:
        written = pattern.writes or pattern.changes or pattern.creates or pattern.deletes
        if written:
            self.writes.update(_simplified(written))
        elif pattern.reads:
            self.reads.update(_simplified(pattern.reads))
        elif pattern.adds or pattern.removes or pattern.adds_code:
            self.writes.add("*")
        else:
            return False
        return True

    def _add_tool(self, pattern: Pattern) -> bool:
        is_on_text = pattern.regex and not pattern.field
        if pattern.flags or pattern.all_flags or pattern.args or is_on_text:
            self.tools.add("Bash")
            return True
        for glob in globs.parse(pattern.tool):
            name = "/".join(glob.route.names)
            if not glob.negated:
                self.tools.update(tool for tool in TOOLS if globs.name_matches(name, tool))
                self.tools.add(name if name in TOOLS else "other")
        return bool(pattern.tool)

    def summary(self, program: Program, certain_writes: Iterable[str] = ()) -> Summary:
        """`certain_writes` matter only where a call names them."""
        writes = self.writes.union(certain_writes)
        commands = set(self.commands)
        if commands or self.reads or self.writes:
            commands |= programs_that("runs")
            commands.update(wrapper.split()[0].rpartition("/")[2] for wrapper in program.wrappers)
        file_commands: set[str] = set()
        if self.reads:
            file_commands |= programs_that("reads")
        if self.writes:
            file_commands |= programs_that("writes")
        return {
            "tools": sorted(self.tools),
            "commands": sorted(commands),
            "file_commands": sorted(file_commands),
            "reads": sorted(self.reads),
            "writes": sorted(writes),
        }


def concerns(program: Program, protected: Sequence[str]) -> dict[str, Summary]:
    """The calls that may get a verdict, the others that jevc must see, and those that are steps."""
    if not program.rules:
        return {}
    verdicts, watched, steps = _Concerns(), _Concerns(), _Concerns()
    is_always_asked = any(decision.mapped for decision in program.decisions.values())
    if program.otherwise != "allow" or is_always_asked:
        verdicts.tools.update(EVERY_TOOL)
    for rule in checkpoints.rules_at(program, "call"):
        if rule.advisory:
            watched.add_rule(program, rule)
        elif rule.then != "allow":
            verdicts.add_rule(program, rule)
    own_files = list(map(_protected_glob, protected))
    watched.writes.update(own_files)
    if has_sessions(program):  # a write may be the session's first in another worktree
        watched.writes.add("*")
        watched.commands.add("cd")
    summaries = {"verdicts": verdicts.summary(program, own_files), "call": watched.summary(program)}
    for step in checkpoints.steps_of(program):
        steps.add_one_of([step.step])
        summaries["after"] = steps.summary(program)
    return summaries


def has_sessions(program: Program) -> bool:
    return checkpoints.needs_after_call(program) or checkpoints.needs_stop(program)


def _must_match(program: Program, clause: Iterable[Condition]) -> list[Pattern]:
    ids = [condition.id for condition in clause if condition.value is True]
    return [program.patterns[id] for id in ids if id in program.patterns]


def _protected_glob(path: str) -> str:
    if not path.startswith("./"):
        return re.sub("[^ -~]+", "*", path).lower()
    names = [name for name in path.split("/") if name not in (".", "..")]
    return _protected_glob("/".join(["*", *names]))


def _simplified(wanted: tuple[str, ...]) -> Iterable[str]:
    """In lower case, with no anchor or exception, and `*` for all that is not plain text."""
    for glob in globs.parse(wanted):
        if not glob.negated:
            names = [re.sub(r"\[.*|\\.|[*?]+|[^ -~]+", "*", name) for name in glob.route.names]
            # A glob from outside the root may have its first name anywhere in a path.
            yield "/".join(names if names and not glob.route.anchor else ["*", *names]).lower()
