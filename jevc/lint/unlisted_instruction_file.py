"""An instruction file that agents read and no spec does."""

from collections.abc import Sequence
from itertools import chain

from jevc.files.source import Source
from jevc.files.text import read_text
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.lint.rule import LintRule, Page, warning
from jevc.prose.bans import reads_as_ban
from jevc.prose.instruction_files import NAME_PARTS, is_always_on
from jevc.prose.mentions import mentions_in
from jevc.prose.prompts import read_prompts
from jevc.prose.statements import Statement
from jevc.spec.selection import Selector

CHECK = warning(
    "unlisted-instruction-file",
    "Coding agents read this file as instructions, and no spec lists or excludes it.",
)

_POINTERS = ("see", "read", "follow", "please", "also", "and", "the", "in", "for", "instructions")


def unlisted_instruction_files(
    source: Source, listed: set[str], excluded: Sequence[Selector]
) -> list[Finding]:
    unlisted = []
    for path in filter(is_always_on, source.files(containing=NAME_PARTS)):
        if path not in listed and not any(selector.covers(path) for selector in excluded):
            unlisted.append(path)
    if not unlisted:
        return []
    known = {_text(source, path) for path in listed} - {None}
    message = "no spec reads this instruction file, so a rule added here goes unnoticed"
    help = "list it under `prompts` in a spec, or exclude it there with `!`"
    unread = [path for path in unlisted if _says_more(source, path, known)]
    return [CHECK.at(Location(path), message, help) for path in unread]


def _text(source: Source, path: str) -> str | None:
    try:
        return read_text(source, path)
    except InvalidInput:
        return None


def _says_more(source: Source, path: str, known: set[str | None]) -> bool:
    """Whether it, or a file that it imports, holds words that no listed file does."""
    prose = read_prompts(source, [path])
    if not prose.files:
        return True
    missing = {mention.location for mention in prose.mentions}
    for statement in chain(*(file.statements for file in prose.files if file.text not in known)):
        if not _is_bare(statement) or any(where in missing for _, where in mentions_in(statement)):
            return True
    return False


def _is_bare(statement: Statement) -> bool:
    """A title, a comment, or imports with at most a few words that point at them."""
    if statement.kind == "html":
        return statement.text.startswith("<!--") and statement.text.endswith("-->")
    if statement.kind == "heading":
        return not reads_as_ban(statement.text)
    words = [word.strip(".,:").lower() for word in statement.text.split()]
    imports = len(list(mentions_in(statement)))
    return imports > 0 and len([word for word in words if word not in _POINTERS]) == imports


RULE = LintRule(
    CHECK,
    None,
    Page(
        why="The gate reads only the files under `prompts` and what they import. A ban in any "
        "other file is never reviewed or enforced, while `check` passes.",
        misfires="A link to a listed file, a copy of one, an empty file and a file that only "
        "imports listed ones are not reported. Nor is a skill, or a file under a folder such as "
        "`examples`, `fixtures` or `vendor`. Exclude any other with `!` under `prompts`, or in "
        "`.jevcignore`.",
        bad="prompts: [AGENTS.md]\n",
        good="prompts: [AGENTS.md, web/AGENTS.md]\n",
        files={"AGENTS.md": "Be brief.\n", "web/AGENTS.md": "Never edit `dist/`.\n"},
    ),
)
