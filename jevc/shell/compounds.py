"""A syntax tree to statements: groups, loops, conditions, substitutions and heredocs."""

import re
from collections.abc import Iterator
from contextlib import suppress

from tree_sitter import Node

from jevc.limits import NESTING
from jevc.shell.model import COMPUTED, NUMBER, Budget, Unparsed
from jevc.shell.simple import SimpleReader, listed, past
from jevc.shell.syntax import (
    Array,
    Filling,
    Group,
    Redirection,
    Simple,
    Statement,
    Substitution,
    Word,
    substitutions,
)
from jevc.shell.tree import REDIRECTS, SIMPLE_COMMANDS, Tree, parse_tree
from jevc.shell.words import literal_word, read_heredoc, read_parameter

_BETWEEN_ITEMS = re.compile(r"(?:[ \t\n]|\\\n|#.*)*+")
_BACKTICKS = re.compile(r"`((?:[^`\\]|\\.)*+)`", re.DOTALL)
_SEPARATE_LINES = re.compile(r"(?<!\\)\n")
_NEGATIONS = re.compile(r"(?<![^\s;&|(`)])(?:![ \t]+)+(?:time[ \t]+)?$")

# tree-sitter binds these wrongly around a redirect, so they are taken apart and grouped anew.
_FLATTENED = frozenset({"list", "pipeline", "redirected_statement", "negated_command"})
_SIMPLE = SIMPLE_COMMANDS | REDIRECTS
_SUBSHELLS = frozenset({"subshell", "command_substitution", "process_substitution"})
_BARE_TEXT = frozenset({"word", "regex", "extglob_pattern"})
# A process substitution is always a pipe, never a file of the project.
_VALUES = {"arithmetic_expansion": NUMBER, "process_substitution": "/dev/fd/63"}


def parse_fully(text: str, budget: Budget, depth: int = 0) -> Statement:
    tree = parse_tree(text, budget)
    return _Reader(tree, budget).statement(tree.root, depth)


class _Reader(SimpleReader):
    def __init__(self, tree: Tree, budget: Budget) -> None:
        super().__init__(tree.text)
        self.tree = tree
        self.budget = budget

    def statement(self, node: Node, depth: int) -> Statement:
        if depth > NESTING:
            raise Unparsed
        if node.type in _COMPOUNDS:
            return _COMPOUNDS[node.type](self, node, depth + 1)
        if node.type in ("program", "do_group") or self.text[node.start_byte] == "{":
            return self.block(node.children, depth + 1)
        if node.type in _SUBSHELLS:
            return Group("subshell", (self.block(node.children, depth + 1),))
        return self.expression([node], depth)

    def expression(self, nodes: list[Node], depth: int) -> Group:
        """Nodes that run nothing but the substitutions in them."""
        found: list[Statement] = []
        stack = nodes[::-1]
        while stack:
            node = stack.pop()
            if node.type in _BARE_TEXT or self.text.startswith("`", node.start_byte):
                found += substitutions((self.unread(self.written(node), depth),))
            elif node.type in _SUBSHELLS:
                found.append(self.statement(node, depth + 1))
            else:
                stack.extend(reversed(node.children))
        return Group("expression", tuple(found))

    def conditional(self, node: Node, depth: int) -> Statement:
        sections: list[list[Node]] = []
        stack = node.children[::-1]
        while stack:
            child = stack.pop()
            if child.type in ("elif_clause", "else_clause"):
                stack.extend(reversed(child.children))
            elif child.type in ("if", "then", "elif", "else"):
                sections.append([])
            else:
                sections[-1].append(child)
        return Group("if", tuple(self.block(section, depth) for section in sections))

    def while_loop(self, node: Node, depth: int) -> Statement:
        keyword, *tests, body = node.children
        condition = self.block(tests, depth)
        if keyword.type == "until":
            condition = Group("negated", (condition,))
        return Group("while", (condition, self.statement(body, depth)))

    def counting_loop(self, node: Node, depth: int) -> Statement:
        *head, body = node.children
        return Group("while", (self.expression(head, depth), self.statement(body, depth)))

    def for_loop(self, node: Node, depth: int) -> Statement:
        keyword, variable, *_, body = node.children
        values = node.children_by_field_name("value")
        items: tuple[Word, ...] = ()
        if values:
            items = self.words(values[0].start_byte, values[-1].end_byte, depth)
        if not values or keyword.type == "select":
            items += (literal_word(COMPUTED),)
        return Group("for", (self.statement(body, depth),), self.written(variable), items)

    def cases(self, node: Node, depth: int) -> Statement:
        parts: list[Statement] = []
        for child in node.children:
            if child.type == "case_item":
                end = [token.type for token in child.children].index(")")
                parts.append(self.expression(child.children[:end], depth))
                parts.append(Group("branch", (self.block(child.children[end:], depth),)))
            else:
                parts.append(self.expression([child], depth))
        return Group("sequence", tuple(parts))

    def function(self, node: Node, depth: int) -> Statement:
        name, *body = node.named_children
        return Group("function", (self.block(body, depth),), self.written(name))

    def block(self, nodes: list[Node], depth: int) -> Statement:
        return listed(self.items(nodes, depth))

    def items(self, nodes: list[Node], depth: int) -> Iterator[Statement | str]:
        for first, *redirects in self.with_redirects(nodes):
            if not first.is_named:
                yield first.type
                continue
            end = (redirects or [first])[-1].end_byte
            item: Statement
            if first.type in _SIMPLE:
                item = self.simple(first.start_byte, end, depth)
            else:
                item = self.statement(first, depth)
                if redirects:
                    opened = self.simple(redirects[0].start_byte, end, depth)
                    item = Group("redirected", (opened, item))
            yield Group("negated", (item,)) if self.is_negated(first.start_byte) else item

    def is_negated(self, start: int) -> bool:
        """Read from the text, since the tree is not shown a `!` before a group."""
        before = _NEGATIONS.search(self.text, max(0, start - 64), start)
        return before is not None and before[0].count("!") % 2 == 1

    def with_redirects(self, nodes: list[Node]) -> list[list[Node]]:
        """The nodes, each followed by the redirects that belong to it."""
        groups: list[list[Node]] = []
        stack = nodes[::-1]
        while stack:
            node = stack.pop()
            if node.type in _FLATTENED:
                stack.extend(reversed(node.children))
            elif groups and node.type in REDIRECTS and self.continues(groups[-1][-1], node):
                groups[-1].append(node)
            elif node.type not in ("comment", "!"):
                groups.append([node])
        return groups

    def continues(self, last: Node, node: Node) -> bool:
        is_on_next_line = _SEPARATE_LINES.search(self.text, last.end_byte, node.start_byte)
        return last.is_named and not is_on_next_line

    def redirection(
        self, operator: re.Match[str], word: Word, depth: int
    ) -> tuple[Redirection, str]:
        heredoc = self.tree.heredocs.get(operator.start(2))
        if not heredoc:
            return super().redirection(operator, word, depth)
        body = self.unread(heredoc.body, depth) if heredoc.expands else literal_word(heredoc.body)
        written = self.text[heredoc.start : heredoc.end]
        return Redirection("<<", body, operator[1] or ""), f"\n{written}"

    def words(self, start: int, end: int, depth: int) -> tuple[Word, ...]:
        words = []
        position = past(_BETWEEN_ITEMS, self.text, start)
        while position < end:
            word, position = self.word(position, depth)
            words.append(word)
            position = past(_BETWEEN_ITEMS, self.text, position)
        return tuple(words)

    def nested(self, depth: int, start: int) -> tuple[Filling, int]:
        if self.text[start] == "`":
            return self.backticks(self.text, start, depth)
        if start not in self.tree.nested:
            raise Unparsed
        node = self.tree.nested[start]
        if node.type == "array":
            return Array(self.words(start + 1, node.end_byte - 1, depth + 1)), node.end_byte
        statement = self.statement(node, depth + 1)
        if node.type == "expansion":
            parameter = read_parameter(self.written(node))
            return parameter or Substitution(statement, COMPUTED), node.end_byte
        return Substitution(statement, _VALUES.get(node.type)), node.end_byte

    def unread(self, text: str, depth: int) -> Word:
        """Text that tree-sitter did not look into."""

        def read_nested(start: int) -> tuple[Filling, int]:
            if text[start] == "`":
                return self.backticks(text, start, depth)
            end = start
            while end := text.find(")" if text[start + 1] == "(" else "}", end) + 1:
                with suppress(Unparsed):
                    found = parse_fully(f"_={text[start:end]}", self.budget, depth + 1)
                    if isinstance(found, Simple):
                        return found.assignments[0].value.holes[0].filling, end
                self.budget.spend(0)
            raise Unparsed

        return read_heredoc(text, read_nested)

    def backticks(self, text: str, start: int, depth: int) -> tuple[Filling, int]:
        quoted = _BACKTICKS.match(text, start)
        if not quoted:
            raise Unparsed(text[start:])
        script = re.sub(r"\\([$`\\])", r"\1", quoted[1])
        try:
            statement = parse_fully(script, self.budget, depth + 1)
        except Unparsed:
            raise Unparsed(quoted[0]) from None
        return Substitution(Group("subshell", (statement,))), quoted.end()

    def written(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte]


_COMPOUNDS = {
    "if_statement": _Reader.conditional,
    "while_statement": _Reader.while_loop,
    "c_style_for_statement": _Reader.counting_loop,
    "for_statement": _Reader.for_loop,
    "case_statement": _Reader.cases,
    "function_definition": _Reader.function,
}
