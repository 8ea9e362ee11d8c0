"""Shell text to statements."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from tree_sitter import Node

from jevc.limits import NESTING
from jevc.shell.model import COMPUTED, NUMBER, Budget, Unparsed
from jevc.shell.syntax import (
    Array,
    Assignment,
    Filling,
    Group,
    Redirection,
    Simple,
    Statement,
    Substitution,
    Word,
    all_words,
    substitutions,
)
from jevc.shell.tree import REDIRECTS, SIMPLE_COMMANDS, Tree, parse_tree
from jevc.shell.words import literal_word, read_heredoc, read_parameter, read_word

_BLANKS = re.compile(r"(?:[ \t]|\\\n)*+")
_BETWEEN_ITEMS = re.compile(r"(?:[ \t\n]|\\\n|#.*)*+")
_REDIRECT = re.compile(r"(\d+|\{\w+\})?(<<<|<<-?|&>>?|>>|>\||[<>]&|<>|[<>](?!\())")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)((?:\[[^\]]*\])?\+?=)", re.ASCII)
_BACKTICKS = re.compile(r"`((?:[^`\\]|\\.)*+)`", re.DOTALL)
_SEPARATE_LINES = re.compile(r"(?<!\\)\n")
_NEGATIONS = re.compile(r"(?<![^\s;&|(`)])(?:![ \t]+)+(?:time[ \t]+)?$")
_RESERVED = frozenset({"then", "elif", "else", "fi", "do", "done", "esac", "{", "}"})
_DECLARATIONS = frozenset({"export", "declare", "typeset", "local", "readonly"})

# tree-sitter binds these wrongly around a redirect, so they are taken apart and grouped anew.
_FLATTENED = frozenset({"list", "pipeline", "redirected_statement", "negated_command"})
_SIMPLE = SIMPLE_COMMANDS | REDIRECTS
_SUBSHELLS = frozenset({"subshell", "command_substitution", "process_substitution"})
_BARE_TEXT = frozenset({"word", "regex", "extglob_pattern"})
# A process substitution is always a pipe, never a file of the project.
_VALUES = {"arithmetic_expansion": NUMBER, "process_substitution": "/dev/fd/63"}

Chain = list[tuple[str, list[Statement]]]  # each pipeline, after the `&&` or `||` before it


def parse(text: str, budget: Budget, depth: int = 0) -> Statement:
    tree = parse_tree(text, budget)
    return _Reader(tree, budget).statement(tree.root, depth)


def written_commands(line: str) -> list[tuple[str, ...]]:
    """The words of each simple command, with no value followed. Raises Unparsed."""
    from jevc.shell.running.expansion import without_values

    budget = Budget()
    commands = []
    stack = [parse(line, budget)]
    while stack:
        statement = stack.pop()
        if isinstance(statement, Simple):
            commands.append(without_values(statement.words, budget))
            stack += substitutions(all_words(statement))
        else:
            stack += (*statement.parts, *substitutions(statement.items))
    return commands


class _Reader:
    def __init__(self, tree: Tree, budget: Budget) -> None:
        self.tree, self.text, self.budget = tree, tree.text, budget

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
        """The statements among the nodes, each with those that `&&`, `||` and `|` join to it."""
        parts: list[Statement] = []
        chain: Chain = []
        joiner = ""
        for item in self.items(nodes, depth):
            if item == "&" and chain:
                parts.append(Group("background", (_chain(chain),)))
                chain = []
            if isinstance(item, str):
                joiner = item
                continue
            if chain and joiner in ("|", "|&"):
                chain[-1][1].append(item)
            elif joiner in ("&&", "||") or not chain:
                chain.append((joiner, [item]))
            else:
                parts.append(_chain(chain))
                chain = [("", [item])]
            joiner = ""
        if chain:
            parts.append(_chain(chain))
        return parts[0] if len(parts) == 1 else Group("sequence", tuple(parts))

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

    def simple(self, start: int, end: int, depth: int) -> Simple:
        text = self.text
        words: list[Word] = []
        redirections: list[Redirection] = []
        assignments: list[Assignment] = []
        bodies = ""
        named_at = start
        position = _past(_BLANKS, text, start)
        while position < end:
            if operator := _REDIRECT.match(text, position):
                word, word_end = self.word(_past(_BLANKS, text, operator.end()), depth)
                redirections.append(self.redirection(operator, word, depth))
                if heredoc := self.tree.heredocs.get(operator.start(2)):
                    bodies += "\n" + text[heredoc.start : heredoc.end]
            else:
                word, word_end = self.word(position, depth)
                if words:
                    words.append(word)
                elif word.text in _RESERVED:
                    raise Unparsed
                elif _ASSIGNMENT.match(word.text):
                    assignments.append(_assignment(word))
                else:
                    named_at = position
                    words.append(word)
            position = _past(_BLANKS, text, word_end)
        texts = (text[start:end] + bodies, text[named_at:end] + bodies)
        return Simple(
            tuple(words), tuple(redirections), tuple(assignments), _declared(words), texts
        )

    def redirection(self, operator: re.Match[str], word: Word, depth: int) -> Redirection:
        descriptor = operator[1] or ""
        heredoc = self.tree.heredocs.get(operator.start(2))
        if heredoc and heredoc.expands:
            return Redirection("<<", self.unread(heredoc.body, depth), descriptor)
        if heredoc:
            return Redirection("<<", literal_word(heredoc.body), descriptor)
        if operator[2] == "<<<":
            return Redirection("<<", word._replace(template=f"{word.template}\n"), descriptor)
        return Redirection(operator[2], word, descriptor)

    def word(self, start: int, depth: int) -> tuple[Word, int]:
        return read_word(self.text, start, partial(self.nested, depth))

    def words(self, start: int, end: int, depth: int) -> tuple[Word, ...]:
        words = []
        position = _past(_BETWEEN_ITEMS, self.text, start)
        while position < end:
            word, position = self.word(position, depth)
            words.append(word)
            position = _past(_BETWEEN_ITEMS, self.text, position)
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
                    found = parse(f"_={text[start:end]}", self.budget, depth + 1)
                    if isinstance(found, Simple):
                        return found.assignments[0].value.holes[0].filling, end
                self.budget.spend(0)
            raise Unparsed

        return read_heredoc(text, read_nested)

    def backticks(self, text: str, start: int, depth: int) -> tuple[Filling, int]:
        quoted = _BACKTICKS.match(text, start)
        if not quoted:
            raise Unparsed
        script = re.sub(r"\\([$`\\])", r"\1", quoted[1])
        statement = Group("subshell", (parse(script, self.budget, depth + 1),))
        return Substitution(statement), quoted.end()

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


def _assignment(word: Word) -> Assignment:
    name, operator = _ASSIGNMENT.findall(word.text)[0]
    return Assignment(name, operator, word._replace(template=word.template.partition("=")[2]))


def _declared(words: list[Word]) -> tuple[Assignment, ...]:
    if not words or words[0].text not in _DECLARATIONS:
        return ()
    return tuple(_assignment(word) for word in words if _ASSIGNMENT.match(word.text))


def _chain(chain: Chain) -> Statement:
    parts = []
    for joiner, stages in chain:
        part = _pipeline(stages)
        parts.append(Group("fallback", (part,)) if joiner == "||" else part)
    return parts[0] if len(parts) == 1 else Group("chain", tuple(parts))


def _pipeline(stages: list[Statement]) -> Statement:
    first, *rest = stages
    if not rest:
        return first
    if isinstance(first, Group) and first.kind == "negated":  # `!` applies to all the stages
        return Group("negated", (Group("pipeline", (*first.parts, *rest)),))
    return Group("pipeline", tuple(stages))


def _past(skipped: re.Pattern[str], text: str, position: int) -> int:
    found = skipped.match(text, position)
    return found.end() if found else position
