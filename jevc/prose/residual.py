"""The residual: the prompts without the statements that the program has taken over."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from jevc.prose.front_matter import split_front_matter
from jevc.prose.prompts import PromptFile, Prose
from jevc.prose.quotes import Quote, Resolution, spellings
from jevc.prose.statements import Statement

_ORDERED = re.compile(r"[\s>]*\d")
_QUOTE_MARKS = re.compile(r"[\s>]*")


def residual(prose: Prose, resolution: Resolution) -> str:
    quotes: dict[Statement, list[Quote]] = defaultdict(list)
    for quote, statement in resolution.cited.items():
        quotes[statement].append(quote)
    covered = {(each.location.file, each.id) for each in quotes if _covers(quotes[each], each)}
    kept = [_kept(file, covered) for file in prose.files]
    unresolved = {(where.file, where.line) for _, where in prose.mentions}
    if covered and all(_says_nothing(each, unresolved) for some in kept for each in some):
        return ""
    texts = (_without_rest(file, some) for file, some in zip(prose.files, kept, strict=True))
    text = "\n\n".join(filter(None, texts))
    return text and f"{text}\n"


def _covers(quotes: Sequence[Quote], statement: Statement) -> bool:
    """Whether the quotes leave nothing of the statement but punctuation."""
    rest = list(statement.text)
    for quote in quotes:
        text = next(each for each in spellings(quote) if each in statement.text)
        start = statement.text.index(text)
        rest[start : start + len(text)] = " " * len(text)
    return not any(map(str.isalnum, rest))


def _kept(file: PromptFile, covered: set[tuple[str, str]]) -> list[Statement]:
    """A covered statement stays while anything that hangs on it does."""
    kept: list[Statement] = []
    for statement in reversed(file.statements):
        is_needed = bool(kept) and kept[-1].location.line <= statement.reach
        if is_needed or (file.path, statement.id) not in covered:
            kept.append(statement)
    return kept[::-1]


def _says_nothing(statement: Statement, unresolved: set[tuple[str, int]]) -> bool:
    """A heading, or imports alone, whose text is in the residual anyway."""
    if statement.kind == "heading":
        return True
    where = statement.location
    lines = range(where.line, statement.last_line + 1)
    is_imports = statement.kind != "code" and all(w[0] == "@" for w in statement.text.split())
    return is_imports and not any((where.file, line) in unresolved for line in lines)


def _without_rest(file: PromptFile, kept: Sequence[Statement]) -> str:
    lines = [line.rstrip() for line in split_front_matter(file.text)[1].split("\n")]
    output: list[str] = []
    done = 0
    for before, removed, after in _gaps(file.statements, kept):
        output += lines[done : removed[0].location.line - 1]
        done = removed[0].last_line
        for statement in removed[1:]:  # between them may lie a horizontal rule
            output += filter(_has_content, lines[done : statement.location.line - 1])
            done = statement.last_line
        is_spaced = False
        while output and not _has_content(output[-1]):
            is_spaced = True
            output.pop()
        while done < len(lines) and not _has_content(lines[done]):
            is_spaced = True
            done += 1
        if output and done < len(lines):
            output += _joint(before, removed, after, lines[done], is_spaced)
    return "\n".join(output + lines[done:]).strip("\n")


def _has_content(line: str) -> bool:
    return bool(line.strip("> \t"))


def _gaps(
    statements: Sequence[Statement], kept: Sequence[Statement]
) -> Iterator[tuple[Statement | None, list[Statement], Statement | None]]:
    """Each run of removed statements, between the kept ones on either side."""
    kept_lines = {statement.location.line for statement in kept}
    before = None
    removed: list[Statement] = []
    for statement in statements:
        if statement.location.line not in kept_lines:
            removed.append(statement)
            continue
        if removed:
            yield before, removed, statement
        before, removed = statement, []
    if removed:
        yield before, removed, None


def _joint(
    before: Statement | None,
    removed: Sequence[Statement],
    after: Statement | None,
    next_line: str,
    is_spaced: bool,
) -> list[str]:
    """The lines that keep two statements apart, as those removed between them did."""
    marks = _QUOTE_MARKS.match(next_line)
    is_in_quote = before is not None and before.raw.lstrip().startswith(">")
    blank = marks[0].rstrip() if marks and is_in_quote else ""
    if before is None or after is None:
        return [blank]
    if _would_adopt(before, after) and any(_is_top_level(each) for each in removed):
        return ["", "---", ""]
    if is_spaced or before.kind != after.kind:
        return [blank]
    if after.kind == "row":
        return [] if all(each.kind == "row" for each in removed) else [blank]
    # Only a list that starts at 1 may follow its parent without a blank line.
    is_child = after.location.line <= before.reach
    return [] if after.kind == "item" and not (is_child and _ORDERED.match(after.raw)) else [blank]


def _would_adopt(before: Statement, after: Statement) -> bool:
    """Whether `after` would read as part of a list or a lead-in that it was not part of."""
    from jevc.prose.splitting import introduces

    if after.kind in ("paragraph", "heading") and after.location.column == 1:
        return False
    is_lead_in = before.kind == "paragraph" and introduces(before.text)
    is_in_list = before.kind == "item" or (before.kind != "row" and before.location.column > 1)
    is_indented = after.raw[0].isspace()
    return is_lead_in or (is_in_list and (is_indented or bool(before.leads)))


def _is_top_level(statement: Statement) -> bool:
    return statement.kind != "item" and statement.location.column == 1 and not statement.leads
