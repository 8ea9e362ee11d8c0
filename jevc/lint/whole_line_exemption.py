"""An exemption that one command earns for all the others on its line."""

from collections.abc import Iterator
from itertools import chain

from jevc.findings.model import Finding
from jevc.lint.rule import LintRule, Page, required_patterns, warning
from jevc.program.checkpoints import rules_at
from jevc.program.model import Condition, Pattern, Program, Rule
from jevc.spec.model import Spec

CHECK = warning(
    "whole-line-exemption",
    "A separate command or path pattern exempts, so one harmless command excuses its whole line.",
)

_COMMAND_KEYS = ("command", "flags", "all_flags", "without_flags")
_PATH_KEYS = ("args", "except_args", "writes", "reads", "cwd")


def find(spec: Spec) -> Iterator[Finding]:
    program = spec.program
    for rule in rules_at(program, "call"):
        loosens = program.rank(rule.then) > program.rank(program.otherwise) and not rule.advisory
        for id, key in dict.fromkeys(_excuses(program, rule, loosens)):
            if loosens:
                message = f"`{rule.id}` gives `{rule.then}` to any line where one command matches"
                message += "" if id == rule.id else f" `{id}`"
                help = "match the whole line: `field: command` with a `regex` from `^` to `$`"
            else:
                message = f"one command that matches `{id}` excuses its whole line from `{rule.id}`"
                help = "move the exception into the pattern: `except_args`, `without_flags` or `!`"
            yield CHECK.at(spec.locate(rule.id, key), message, help, rule.id)


def _excuses(program: Program, rule: Rule, loosens: bool) -> Iterator[tuple[str, str]]:
    """The patterns whose match makes the verdict milder, and the key that names each."""
    with_shell = [clause for clause in rule.when if _may_be_shell(program, clause)]
    exempting = [clause for clause in rule.unless if with_shell and _may_be_shell(program, clause)]
    for key, clauses, excusing in (
        ("when", with_shell, loosens),
        ("unless", exempting, not loosens),
    ):
        for condition in chain(*clauses):
            pattern = program.patterns.get(condition.id)
            if pattern and condition.value == excusing and _tests_one_command(pattern):
                yield pattern.id, key


def _may_be_shell(program: Program, clause: tuple[Condition, ...]) -> bool:
    """A file tool's call does one thing, so there is no rest of the line to excuse."""
    return all(map(_takes_shell, required_patterns(program, clause)))


def _takes_shell(pattern: Pattern) -> bool:
    if not pattern.tool:
        return True
    from jevc.files.globs import matches

    return matches(pattern.tool, "Bash")


def _tests_one_command(pattern: Pattern) -> bool:
    if pattern.missing_step:  # what it says is of the session
        return False
    in_text = pattern.regex is not None and pattern.field is None
    has_keys = any(getattr(pattern, key) for key in _COMMAND_KEYS + _PATH_KEYS)
    return (in_text or has_keys) and _takes_shell(pattern)


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="A pattern holds if any one command on the line matches. In the bad example, "
        "`rm -r dist && rm -r src` matches the exemption and so passes. The keys of one pattern "
        "all test the same command, which is why an exception belongs there. A rule that allows "
        "what `otherwise` would stop has the same hole.",
        misfires='Sometimes the whole line is meant. For "no commit before the tests have run", '
        "use `missing_step`; otherwise waive the rule. A pattern limited to file tools is not "
        "reported, nor is a key such as `changes`, which is judged for each file.",
        bad="""\
patterns:
  wipes_folder: {command: rm, flags: [-r]}
  wipes_output: {command: rm, args: [dist]}
rules:
  ask_first:
    when: {wipes_folder: true}
    unless: {wipes_output: true}
    then: ask
""",
        good="""\
patterns:
  wipes_folder: {command: rm, flags: [-r], except_args: [dist], then: ask}
""",
    ),
)
