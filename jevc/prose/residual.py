"""The residual: the prompts without the statements that the program has taken over."""

import glob
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from jevc.prose.instruction_files import governed_folder, is_instruction_file
from jevc.prose.prompts import PromptFile, Prose
from jevc.prose.quotes import Quote, Resolution, spellings
from jevc.prose.statements import Statement, introduces
from jevc.prose.variables import VARIABLE

_LABEL = r"\W*+(?:(?:\w++ ){0,2}\w++[*_ ]*+[:=])?\W*+"
_ORDERED = re.compile(r"[\s>]*\d")


def residual(
    prose: Prose, resolution: Resolution, spec_path: str = "", advising: Collection[str] = ()
) -> str:
    """The entries in `advising` stop nothing, so their quotes take no statement over."""
    covered = _covered(resolution, advising)
    if covered and _says_nothing(prose, covered):
        return ""
    top = _top_folder(prose, spec_path)
    parts = []
    scope: tuple[str, ...] = ()
    for file in prose.files:
        text = _text_of(file, _kept(file, covered))
        if not text:
            continue
        if _seen_from(top, file.scope) != scope:
            scope = _seen_from(top, file.scope)
            parts.append(_scope_line(scope))
        parts.append(text)
    return "\n\n".join(parts) + "\n" if parts else ""


def _top_folder(prose: Prose, spec_path: str) -> str:
    """The one that holds the spec and all that its prompts govern. The root may be any above it."""
    folders = [posixpath.dirname(spec_path)] if spec_path else []
    for path in prose.paths:
        is_governing = is_instruction_file(path)
        folders.append(governed_folder(path) if is_governing else posixpath.dirname(path))
    return posixpath.commonpath(folders) if folders else ""


def _seen_from(folder: str, scope: Sequence[str]) -> tuple[str, ...]:
    prefix = re.escape(f"{glob.escape(folder)}/")
    globs = tuple(re.sub(rf"^(!?){prefix}", r"\1", written) for written in scope)
    return () if "**" in globs else globs


def _scope_line(scope: Sequence[str]) -> str:
    """Joined to the others, a prompt has no front matter and no folder to say what it is about."""
    if not scope:
        return "What follows applies to all files."
    included = [written for written in scope if not written.startswith("!")] or ["**"]
    line = f"What follows applies only to files that match {_any_of(included)}"
    excluded = [written[1:] for written in scope if written.startswith("!")]
    return f"{line}, and not {_any_of(excluded)}." if excluded else f"{line}."


def _any_of(globs: Sequence[str]) -> str:
    return " or ".join(f"`{written}`" for written in globs)


def _covered(resolution: Resolution, advising: Collection[str]) -> set[tuple[str, str]]:
    """The file and id of each statement that is quoted whole, or replaced."""
    quotes: dict[Statement, list[Quote]] = defaultdict(list)
    for quote, statement in resolution.cited.items():
        if quote.entry not in advising:
            quotes[statement].append(quote)
    whole = [statement for statement in quotes if covers(quotes[statement], statement)]
    whole += resolution.replaced
    return {(statement.location.file, statement.id) for statement in whole}


def covers(quotes: Sequence[Quote], statement: Statement) -> bool:
    """Whether the quotes leave nothing of the statement but punctuation."""
    rest = list(statement.text)
    for quote in quotes:
        text = next(form for form in spellings(quote) if form in statement.text)
        start = statement.text.index(text)
        rest[start : start + len(text)] = " " * len(text)
    return not any(map(str.isalnum, rest))


def _kept(file: PromptFile, covered: set[tuple[str, str]]) -> list[Statement]:
    """A covered statement stays while anything that hangs on it does."""
    kept: list[Statement] = []
    for statement in reversed(file.statements):
        is_needed = bool(kept) and kept[-1].line <= statement.reach
        if is_needed or (file.path, statement.id) not in covered:
            kept.append(statement)
    return kept[::-1]


def _says_nothing(prose: Prose, covered: set[tuple[str, str]]) -> bool:
    """Whether all that is left is titles, imports and a template's slots."""
    unresolved = {(where.file, where.line) for _, where in prose.mentions}
    headings = []
    texts = []
    titles = _titles(prose)
    for statement in prose.statements:
        if (statement.location.file, statement.id) in covered:
            continue
        if statement in titles:
            headings.append(statement.text)
        elif not _is_imports(statement, unresolved):
            texts.append(statement.text)
    if texts and not _is_slot(" ".join(texts)):
        return False
    from jevc.prose.english.requirements import is_instruction

    return not any(map(is_instruction, headings))


def _titles(prose: Prose) -> set[Statement]:
    """The headings that have something under them. Any other says what it says by itself."""
    titles = set()
    for file in prose.files:
        for statement, following in pairwise(file.statements):
            if statement.kind == "heading" and following.line <= statement.reach:
                titles.add(statement)
    return titles


def _is_imports(statement: Statement, unresolved: set[tuple[str, int]]) -> bool:
    """Imports alone, whose text is in the residual anyway."""
    where = statement.location
    lines = range(statement.line, statement.last_line + 1)
    if statement.kind == "code" or not all(word[0] == "@" for word in statement.text.split()):
        return False
    return not any((where.file, line) in unresolved for line in lines)


def _is_slot(text: str) -> bool:
    """Such as "Ticket: {ticket}" or "<ticket>{ticket}</ticket>". The state takes its place."""
    if "{" not in text:
        return False
    marked = re.sub(r"</?[\w-]+>", " ", re.sub(VARIABLE, "\0", text))
    *labels, ending = marked.split("\0")
    if not labels or re.search(r"\w", ending):
        return False
    from jevc.prose.english.requirements import is_label

    return all(re.fullmatch(_LABEL, label) and is_label(label) for label in labels)


class _Gap(NamedTuple):
    """A run of removed statements."""

    before: Statement | None
    removed: list[Statement]
    after: Statement | None
    lead_in: Statement | None  # the paragraph that `before` is, or is introduced by


def _gaps(statements: Sequence[Statement], kept: Sequence[Statement]) -> Iterator[_Gap]:
    kept_lines = {statement.line for statement in kept}
    gap = _Gap(None, [], None, None)
    for statement in statements:
        if statement.line not in kept_lines:
            gap.removed.append(statement)
            continue
        if gap.removed:
            yield gap._replace(after=statement)
        lead_in = gap.lead_in
        if lead_in is None or lead_in.reach < statement.line:
            lead_in = statement if _is_plain(statement) and introduces(statement.text) else None
        gap = _Gap(statement, [], None, lead_in)
    if gap.removed:
        yield gap


def _text_of(file: PromptFile, kept: Sequence[Statement]) -> str:
    lines = [line.rstrip() for line in file.body.split("\n")]
    output: list[str] = []
    done = 0
    for gap in _gaps(file.statements, kept):
        output += lines[done : gap.removed[0].line - 1]
        for above, below in pairwise(gap.removed):  # between them may lie a horizontal rule
            between = list(filter(_has_content, lines[above.last_line : below.line - 1]))
            if between and output and output[-1]:
                output.append("")
            output += between
        done = gap.removed[-1].last_line
        spacing = []
        while output and not _has_content(output[-1]):
            spacing.append(output.pop())
        while done < len(lines) and not _has_content(lines[done]):
            spacing.append(lines[done])
            done += 1
        if output and done < len(lines):
            output += _joint(gap, lines, spacing)
    return "\n".join(output + lines[done:]).strip("\n")


def _joint(gap: _Gap, lines: Sequence[str], spacing: Sequence[str]) -> list[str]:
    """The lines that keep two statements apart, as those removed between them did."""
    before, removed, after, _ = gap
    if before is None or after is None:
        return [""]
    if _would_be_adopted(after, before, gap.lead_in):
        return ["", "---", ""]
    span = lines[before.last_line - 1 : after.line]
    # Inside a block quote, a blank line keeps the quote's marks.
    blank = min((line.removesuffix(line.lstrip("> \t")).rstrip() for line in span), key=len)
    ends_quote = not blank and before.raw.lstrip().startswith(">")
    if spacing or ends_quote or not _can_touch(before, removed, after):
        return [blank]
    return []


def _can_touch(before: Statement, removed: Sequence[Statement], after: Statement) -> bool:
    """Whether they are still two rows or two items with no blank line between them."""
    if before.kind != after.kind:
        return False
    if after.kind == "row":
        return all(statement.kind == "row" for statement in removed)
    # Only a list that starts at 1 may follow its parent without a blank line.
    is_child = after.line <= before.reach
    return after.kind == "item" and not (is_child and _ORDERED.match(after.raw))


def _would_be_adopted(after: Statement, before: Statement, lead_in: Statement | None) -> bool:
    """Whether `after` would come to stand under a lead-in or in a list that is not its own."""
    if _is_plain(after) or after.kind == "heading":
        return False
    if lead_in and lead_in.reach < after.line:
        return True
    is_indented_code = after.kind == "code" and after.raw[0].isspace() and not after.leads
    return is_indented_code and before.column > 1


def _is_plain(statement: Statement) -> bool:
    """A paragraph outside any list or block quote."""
    return statement.kind == "paragraph" and statement.column == 1


def _has_content(line: str) -> bool:
    return bool(line.strip("> \t"))
