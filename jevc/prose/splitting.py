"""Markdown, or plain text, to statements. Every word of the text lands in one of them."""

from dataclasses import dataclass, field
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote
from markdown_it.token import Token

from jevc import limits
from jevc.findings.catalog.files import OVER_LIMIT
from jevc.findings.model import InvalidInput, Location
from jevc.prose.statements import (
    Kind,
    Statement,
    identity,
    introduces,
    normalise,
    row_text,
    without_markers,
)

_CONTAINERS = ("bullet_list", "ordered_list", "list_item", "blockquote", "table")
_LAZY_LINES = 32  # how far a block quote may go on after a line that lacks its `>`


@dataclass(slots=True)
class _Block:
    """A statement whose reach is not yet known. Lines count from 0 and ends are exclusive."""

    kind: Kind
    text: str
    start: int
    end: int
    reach: int
    leads: tuple[str, ...]
    headings: tuple[str, ...]


@dataclass(slots=True)
class _Container:
    """The document, a list, an item, a block quote or a table."""

    leads: tuple[str, ...]
    lead_in: _Block | None = None  # introduces the next list, table or code block in here
    numbered: list[Token] = field(default_factory=list)  # the items of a numbered list


def split(text: str, path: str) -> tuple[Statement, ...]:
    splitter = _Splitter(text.split("\n"), path)
    tokens = _parser().parse(text)
    for index, token in enumerate(tokens):
        splitter.take(token, tokens[index - 1])
    return splitter.finish()


@cache
def _parser() -> MarkdownIt:
    # A list and its item are two levels. With `reference` on, link definitions would vanish.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING + 4})
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.at("blockquote", _bounded_blockquote, {"alt": interrupts})
    return parser.enable("table").disable(["reference", "inline", "text_join"])


def _bounded_blockquote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The stock rule reads on to the next blank line for each quote, which is quadratic."""
    line = start
    while not silent and line < end and not state.is_code_block(line):
        if not state.src.startswith(">", state.bMarks[line] + state.tShift[line]):
            break
        line += 1
    return blockquote(state, start, min(end, line + _LAZY_LINES), silent)


class _Splitter:
    def __init__(self, lines: list[str], path: str) -> None:
        self._lines = lines
        self._path = path
        self._blocks: list[_Block] = []
        self._containers = [_Container(())]
        self._sections: list[tuple[str, _Block]] = []  # open headings, by tag
        self._headings: tuple[str, ...] = ()
        self._new_item: tuple[int, int] | None = None  # lines of an item with no statement yet
        self._table_end = 0
        self._counted_to: dict[int, int] = {}  # from an item's line to the end of a later item

    def take(self, token: Token, previous: Token) -> None:
        if token.type.startswith(_CONTAINERS):
            self._take_container(token)
        else:
            self._take_leaf(token, previous)

    def _take_container(self, token: Token) -> None:
        start, end = token.map or (0, 0)
        here = self._containers[-1]
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                self._open(token, self._led(end))
            case "list_item_open":
                self._open(token, here.leads)
                self._new_item = self._new_item or (start, end)
                if token.info:
                    here.numbered.append(token)
            case "blockquote_open" | "table_open":
                self._open(token, self._led(end))
                here.lead_in, self._table_end = None, end
            case "list_item_close":
                self._containers.pop()
                self._new_item = None
            case _:
                self._keep_count(self._containers.pop().numbered)

    def _keep_count(self, items: list[Token]) -> None:
        """In "1. 1. 1." only the items before it make the third a third, so it hangs on them."""
        end = 0
        for index, item in reversed(list(enumerate(items))):
            start, item_end = item.map or (0, 0)
            self._counted_to[start] = max(end, self._counted_to.get(start, 0))
            if int(item.info) != int(items[0].info) + index:
                end = max(end, item_end)

    def _take_leaf(self, token: Token, previous: Token) -> None:
        start, end = token.map or (0, 0)
        here = self._containers[-1]
        match token.type:
            case "inline" if previous.type == "paragraph_open":
                self._paragraph(normalise(token.content), start, end)
            case "inline" if previous.type == "heading_open":
                self._heading(normalise(token.content), previous)
            case "tr_open":
                self._row(start, is_header=previous.type == "thead_open")
            case "fence" | "code_block":
                # The first word after a fence names a language; any more are the author's.
                remark = "".join(token.info.split(maxsplit=1)[1:])
                text = normalise(f"{remark} {token.content}")
                self._add("code", text, start, end, self._led(end))
                here.lead_in = None
            case "html_block":
                self._add("html", normalise(token.content), start, end, here.leads)
            case "hr":
                here.lead_in = None

    def finish(self) -> tuple[Statement, ...]:
        self._close_sections("h1", len(self._lines))
        return tuple(self._statement(block) for block in self._blocks if block.text)

    def _open(self, token: Token, leads: tuple[str, ...]) -> None:
        if token.level >= 2 * limits.NESTING:  # the parser would skip what lies deeper
            where = Location(self._path, (token.map or [0])[0] + 1)
            message = f"lists and block quotes are nested more than {limits.NESTING} deep"
            raise InvalidInput(OVER_LIMIT.at(where, message, "flatten the structure"))
        self._containers.append(_Container(leads))

    def _led(self, end: int) -> tuple[str, ...]:
        """The leads of a list, table, block quote or code block that ends at `end`."""
        here = self._containers[-1]
        if here.lead_in is None:
            return here.leads
        here.lead_in.reach = max(here.lead_in.reach, end)
        return (*here.leads, here.lead_in.text)

    def _paragraph(self, text: str, start: int, end: int) -> None:
        here = self._containers[-1]
        block = self._add("item" if self._new_item else "paragraph", text, start, end, here.leads)
        if block.kind == "item":
            here.leads = (*here.leads, text)
        else:
            here.lead_in = block if text and introduces(text) else None

    def _heading(self, text: str, opening: Token) -> None:
        start, end = opening.map or (0, 0)
        here = self._containers[-1]
        self._close_sections(opening.tag, start)
        self._sections.append((opening.tag, self._add("heading", text, start, end, here.leads)))
        self._headings = (*self._headings, text)
        here.lead_in = None

    def _close_sections(self, tag: str, end: int) -> None:
        while self._sections and self._sections[-1][0] >= tag:
            _, heading = self._sections.pop()
            heading.reach = max(heading.reach, end)
        self._headings = self._headings[: len(self._sections)]

    def _row(self, line: int, is_header: bool) -> None:
        table = self._containers[-1]
        text = row_text(without_markers(self._lines[line]))
        block = self._add("row", text, line, line + 1, table.leads)
        if is_header:
            block.end += 1  # the row of dashes
            block.reach = max(block.reach, self._table_end)
            table.leads = (*table.leads, text)

    def _add(self, kind: Kind, text: str, start: int, end: int, leads: tuple[str, ...]) -> _Block:
        # An item's first statement carries the marker, so the rest of the item hangs on it.
        start, reach = self._new_item or (start, end)
        self._new_item = None
        self._blocks.append(_Block(kind, text, start, end, reach, leads, self._headings))
        return self._blocks[-1]

    def _statement(self, block: _Block) -> Statement:
        first = self._lines[block.start]
        column = len(first) - len(without_markers(first)) + 1
        return Statement(
            identity(block.text, block.kind, block.leads, block.headings),
            block.text,
            "\n".join(self._lines[block.start : block.end]),
            block.kind,
            block.leads,
            block.headings,
            Location(self._path, block.start + 1, column),
            block.start + 1,
            column,
            max(block.reach, self._counted_to.get(block.start, 0)),
        )
