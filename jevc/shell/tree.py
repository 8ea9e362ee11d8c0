"""A syntax tree from tree-sitter, steered around what its bash grammar misreads.

The grammar is given a masked copy of the text, of the same length, so that offsets in the tree
are offsets in the original. It decides the structure only; words are read from the original.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from jevc.shell.model import Budget, Unparsed
from jevc.shell.words import FLAT_EXPANSION

SIMPLE_COMMANDS = frozenset(
    {"command", "declaration_command", "unset_command"}
    | {"variable_assignment", "variable_assignments"}
)
REDIRECTS = frozenset({"file_redirect", "herestring_redirect"})
_ONE_LINE = SIMPLE_COMMANDS | REDIRECTS | {"redirected_statement"}
_NESTED = frozenset(
    {"command_substitution", "process_substitution", "arithmetic_expansion", "expansion", "array"}
)

_BASH = Language(tree_sitter_bash.language())
_MOST_PIPES = 2000
_NODE_COST = 32  # in characters
_CHUNK = 1024

# Masking these changes no quoting, so it is safe wherever they stand.
_MASKED = re.compile(
    rf"""(?P<kept> \\['\n] | <<< | (?<![^\s;&|(`!])\[\[(?=\s) | (?<=[\s)])\]\](?![^\s;&|)`<>]) )
      | (?P<name> \$\w+ | \$[$@*?!\#-] | {FLAT_EXPANSION} | [\[\]] | !(?![\s=(]) )
      | (?P<text> \\. | \{{[^\s'"`\\(){{}}<>;&|]*\}} )
      | (?P<equals> (?<=\s)==(?=[\s;&|]|$) )
      | (?P<heredoc> <<-? )
      | (?P<both> <> )""",
    re.VERBOSE | re.ASCII,
)
# Valid bash that the grammar rejects. These are tried only then, since they are less safe: one
# that falls inside a word leaves a tree that the words do not fit, and the line is not read.
_RESPELLINGS = (
    (r"(?<=\w)\+?=(?!\()", "__"),  # `A=1 >out`, which it takes only before a command
    (r"<<<", "<"),  # after a group or another redirect
    (r";;?&", ";;"),
    (r";; esac(?=\|)", ";;esac"),
    (r"(?<=[)}]) (?= *(?:then|do|done|fi|esac|else|elif|\})(?![^\s;&|)]))", ";"),
    (r"\b(for \w+) (?=do\s)", r"\1;"),
    (r"\b(for \w+)\n(?=\s*in\s)", r"\1"),
    (r"\$\(\)|``", "___"),
    (r"""\$(?![({'"])""", "_"),
    (r"(?<=\[\[ )(?:(?!\$\(|[<>]\(| \]\])[^`\n]){1,512}+(?= \]\])", "_"),
    (r"(?<=\(\()(?:[^()`;\n$]|\([^()`;\n$]*\)){1,512}+(?=\)\))", "_"),
)
_UNUSUAL = re.compile(r"[^\t\n -~]")
_HEREDOC = re.compile(
    r"""(?<!<)<<(?!<)(-?)[ \t]*((?:[^\s'"\\;&|<>()`]|\\.|'[^'\n]*'|"[^"\n]*"){1,128}+)"""
)
_HEREDOC_OPERATOR = re.compile(r"<<(?!<)")
_LINE_END = re.compile(r"(?:[^\\\n]|\\.)*+\n", re.DOTALL)
_NEWLINE = re.compile(rb"(?<!\\)\n")
_KEYWORD_PREFIX = re.compile(
    rb"(?:time(?:\s+-p)?|coproc|!)[ \t]+(?=[({]|(?:if|for|while|until|case|!|\[\[)\s)"
)


class Heredoc(NamedTuple):
    start: int  # of the body
    end: int  # of the closing delimiter
    body: str
    expands: bool
    operator_line_end: int


class Tree(NamedTuple):
    text: str
    root: Node
    nested: dict[int, Node]  # substitutions and their like, by where they start
    heredocs: dict[int, Heredoc]  # by where their `<<` is


def parse_tree(text: str, budget: Budget) -> Tree:
    budget.spend(len(text))
    masked = _UNUSUAL.sub(".", _MASKED.sub(_mask, text))
    try:
        return _tree(text, masked.encode(), budget)
    except Unparsed:
        respelled = _respelled(masked, budget)
        if respelled == masked:
            raise
        return _tree(text, respelled.encode(), budget)


def _respelled(masked: str, budget: Budget) -> str:
    for written, replacement in _RESPELLINGS:
        budget.spend(0)
        masked = re.sub(written, partial(_same_length, replacement), masked)
    return masked


def _same_length(replacement: str, found: re.Match[str]) -> str:
    size = len(found[0])
    return found.expand(replacement)[:size].ljust(size)


def _tree(text: str, masked: bytes, budget: Budget) -> Tree:
    only_text: set[int] = set()  # each `<<` that proved to be no operator
    while True:
        heredocs = dict(_heredocs(text, only_text, budget))
        source = bytearray(masked)
        for heredoc in heredocs.values():
            source[heredoc.start : heredoc.end] = b" " * (heredoc.end - heredoc.start)
        root, nodes = _repaired(source, budget)
        inputs = _input_operators(nodes)
        mistaken = min(heredocs.keys() - inputs, default=None)
        if mistaken is None:
            break
        only_text.add(mistaken)
    for start in sorted(inputs - heredocs.keys()):
        if _HEREDOC_OPERATOR.match(text, start):  # no line closes it
            raise Unparsed(text[start:])
    if root.has_error:
        raise Unparsed(text[_first_error(root).start_byte :])
    if any(_is_quoted(root, heredoc) for heredoc in heredocs.values()):
        raise Unparsed
    nested = {node.start_byte: node for node in nodes if node.type in _NESTED}
    return Tree(text, root, nested, heredocs)


def _first_error(node: Node) -> Node:
    """Or the backticks around it, which were mostly meant as text."""
    for child in node.children:
        if node.is_error or child.type == "`":
            break
        if child.has_error and not child.is_missing:
            return _first_error(child)
    return node


def _mask(found: re.Match[str]) -> str:
    size = len(found[0])
    masks = {"name": "_" * size, "text": "." * size, "heredoc": "<", "both": ">", "equals": "="}
    return masks.get(found.lastgroup or "", found[0]).ljust(size)


def _heredocs(text: str, only_text: set[int], budget: Budget) -> Iterator[tuple[int, Heredoc]]:
    """Each `<<WORD` that a later line closes. The tree then tells which are real."""
    if "<<" not in text:
        return
    closers = _closing_lines(text)
    position = line_end = body_start = 0
    while found := _HEREDOC.search(text, position):
        if position < line_end <= found.start():
            position = body_start
            continue
        position = found.start() + 2  # inside quotes, the "delimiter" can hide a real `<<`
        if found.start() >= line_end:
            if not (rest := _LINE_END.match(text, position)):
                return
            line_end = body_start = rest.end()
        delimiter = re.sub(r"""\\(.)|'([^']*)'|"([^"]*)["]""", r"\1\2\3", found[2])
        closer = _first(closers[found[1], delimiter], body_start)
        closer = closer or _first(closers[")", delimiter], body_start)
        if found.start() in only_text or closer is None:
            continue
        body_end, end = closer
        body = text[body_start:body_end]
        budget.spend(0)
        if found[1]:
            body = re.sub(r"(?m)^\t+", "", body)
        yield found.start(), Heredoc(body_start, end, body, delimiter == found[2], line_end - 1)
        body_start = end + 1


def _closing_lines(text: str) -> dict[tuple[str, str], list[tuple[int, int]]]:
    """Where each line is, by the heredoc that it would close: `<<` or `<<-`, and a delimiter."""
    closers = defaultdict(list)
    for line in re.finditer(r"(?m)^.*", text):
        closers["", line[0]].append(line.span())
        closers["-", line[0].lstrip("\t")].append(line.span())
        if (size := line[0].find(")")) > 0:  # bash lets `EOF)` end a heredoc in `$(...)`
            closers[")", line[0][:size]].append((line.start(), line.start() + size))
    return closers


def _first(lines: list[tuple[int, int]], start: int) -> tuple[int, int] | None:
    index = bisect_right(lines, (start, -1))
    return lines[index] if index < len(lines) else None


def _repaired(source: bytearray, budget: Budget) -> tuple[Node, list[Node]]:
    def read(offset: int, _: object) -> bytes:
        # Recovery from errors can take quadratic time; an early end of the input stops it.
        return b"" if budget.is_spent else bytes(source[offset : offset + _CHUNK])

    if source.count(b"|") > _MOST_PIPES:  # a broken pipeline takes quadratic memory
        raise Unparsed
    while True:
        root = Parser(_BASH).parse(read).root_node
        budget.spend(len(source) + _NODE_COST * root.descendant_count)
        nodes = list(_walk(root))
        repairs: list[tuple[int, bytes]] = []
        for node in nodes:
            repairs += _repairs(node, source)
        if not repairs:
            return root, nodes
        for start, replacement in repairs:
            source[start : start + len(replacement)] = replacement


def _repairs(node: Node, source: bytearray) -> Iterator[tuple[int, bytes]]:
    if node.type not in _ONE_LINE and node.type != "negated_command":
        return
    # The grammar takes `time` for a program, and so the `{` or `for` after it for an argument.
    if prefix := _KEYWORD_PREFIX.match(source, node.start_byte):
        yield node.start_byte, b" " * len(prefix[0])
    # After a long pipeline, it may take the next line for more arguments.
    for left, right in pairwise(child for child in node.children if child.type != "comment"):
        if _NEWLINE.search(source, left.end_byte, right.start_byte):
            yield left.end_byte, b";".ljust(right.start_byte - left.end_byte)


def _input_operators(nodes: list[Node]) -> set[int]:
    starts: set[int] = set()
    for node in nodes:
        if node.type == "file_redirect":
            starts.update(child.start_byte for child in node.children if child.type == "<")
    return starts


def _is_quoted(root: Node, heredoc: Heredoc) -> bool:
    """Whether the line end that was taken to start the body lies inside a string."""
    node = root.descendant_for_byte_range(heredoc.operator_line_end, heredoc.operator_line_end + 1)
    return node is not None and "string" in node.type


def _walk(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(node.children)
