"""Shell text to statements."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from tree_sitter import Node

from jevc.limits import NESTING
from jevc.shell.model import Group, Redirect, Simple, Statement, Unparsed
from jevc.shell.tree import REDIRECTS, SIMPLE_COMMANDS, Budget, Tree, parse_tree
from jevc.shell.words import expanded, read_string, read_word, unescaped

_BLANKS = re.compile(r"(?:[ \t]|\\\n)*+")
_REDIRECT = re.compile(r"(\d+|\{\w+\})?(<<<|<<-?|&>>?|>>|>\||[<>]&|<>|[<>](?!\())")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(?:\[[^\]]*\])?\+?=", re.ASCII)
_BACKTICKS = re.compile(r"`((?:[^`\\]|\\.)*+)`", re.DOTALL)
_SEPARATE_LINES = re.compile(r"(?<!\\)\n")
_RESERVED = frozenset({"then", "elif", "else", "fi", "do", "done", "esac", "{", "}"})

# tree-sitter binds these wrongly around a redirect, so they are taken apart and grouped anew.
_FLATTENED = frozenset({"list", "pipeline", "redirected_statement", "negated_command"})
_JOINERS = frozenset({"&&", "||", "|", "|&"})
_BRANCHES = frozenset({"if_statement", "elif_clause", "else_clause", "case_item"})
_REPEATED = frozenset(
    {"for_statement", "c_style_for_statement", "while_statement", "function_definition"}
)
_SIMPLE = SIMPLE_COMMANDS | REDIRECTS
_EXPRESSIONS = frozenset({"c_style_for_statement", "parenthesized_expression", "expansion"})
_BARE_TEXT = frozenset({"word", "regex", "extglob_pattern"})


def parse(text: str, budget: Budget, depth: int = 0) -> Statement:
    tree = parse_tree(text, budget)
    return _Reader(tree, budget).statement(tree.root, depth)


class _Reader:
    def __init__(self, tree: Tree, budget: Budget) -> None:
        self.tree, self.text, self.budget = tree, tree.text, budget

    def statement(self, node: Node, depth: int) -> Statement:
        if depth > NESTING:
            raise Unparsed
        backticks = node.type == "command_substitution" and self.text[node.start_byte] != "$"
        if backticks or node.type in _BARE_TEXT:
            found: list[Statement] = []
            self.expand_text(self.text[node.start_byte : node.end_byte], found, depth)
            return Group("sequence", tuple(found))
        parts = tuple(self.chains(node, depth + 1))
        if node.type in ("subshell", "command_substitution", "process_substitution"):
            return Group("subshell", parts)
        if node.type in _REPEATED:
            return Group("repeated", parts)
        return Group("branch" if node.type in _BRANCHES else "sequence", parts)

    def chains(self, parent: Node, depth: int) -> Iterator[Statement]:
        """The statements in a node, each with those that `&&`, `||` and `|` join to it."""
        chain: list[tuple[str, list[Statement]]] = []
        joiner = ""
        for item in self.items(parent, depth):
            if isinstance(item, str):
                joiner = item
                if item == "&":
                    yield Group("subshell", (_chain(chain),))
                    chain = []
                continue
            if chain and joiner in ("|", "|&"):
                chain[-1][1].append(item)
            elif joiner in _JOINERS:
                chain.append((joiner, [item]))
            else:
                if chain:
                    yield _chain(chain)
                chain = [("", [item])]
            joiner = ""
        if chain:
            yield _chain(chain)

    def items(self, parent: Node, depth: int) -> Iterator[Statement | str]:
        for first, *redirects in self.with_redirects(parent):
            end = (redirects or [first])[-1].end_byte
            if first.type in _SIMPLE and parent.type not in _EXPRESSIONS:
                yield self.simple(first.start_byte, end, depth)
            elif redirects:
                opened = self.simple(redirects[0].start_byte, end, depth)
                yield Group("sequence", (opened, self.statement(first, depth)))
            elif first.is_named:
                yield self.statement(first, depth)
            else:
                yield first.type

    def with_redirects(self, parent: Node) -> list[list[Node]]:
        """The nodes in `parent`, each followed by the redirects that belong to it."""
        groups: list[list[Node]] = []
        stack = parent.children[::-1]
        while stack:
            node = stack.pop()
            last = groups[-1][-1] if groups else None
            if node.type in _FLATTENED:
                stack.extend(reversed(node.children))
            elif (
                last
                and last.is_named
                and node.type in REDIRECTS
                and not _SEPARATE_LINES.search(self.text, last.end_byte, node.start_byte)
            ):
                groups[-1].append(node)
            elif node.type not in ("comment", "!"):
                groups.append([node])
        return groups

    def simple(self, start: int, end: int, depth: int) -> Simple:
        text = self.text
        words: list[str] = []
        redirects: list[Redirect] = []
        found: list[Statement] = []
        bodies = ""
        named_at = start
        substitute = partial(self.substitution, found, depth)
        position = _past_blanks(text, start)
        while position < end:
            if operator := _REDIRECT.match(text, position):
                word, word_end = read_word(text, _past_blanks(text, operator.end()), substitute)
                redirects += self.redirects(operator, word, found, depth)
                if heredoc := self.tree.heredocs.get(operator.start(2)):
                    bodies += "\n" + text[heredoc.start : heredoc.end]
            else:
                word, word_end = read_word(text, position, substitute)
                if words:
                    words += self.arguments(word)
                elif text[position:word_end] in _RESERVED:
                    raise Unparsed
                elif not _ASSIGNMENT.match(text, position, word_end):
                    named_at = position
                    words += self.arguments(word)
            position = _past_blanks(text, word_end)
        written, own = text[start:end], text[named_at:end]
        return Simple(tuple(words), tuple(redirects), tuple(found), written + bodies, own + bodies)

    def arguments(self, word: str) -> list[str]:
        arguments = expanded(word)
        if len(arguments) > 1:
            self.budget.spend(sum(len(argument) + 64 for argument in arguments))
        return arguments

    def redirects(
        self, operator: re.Match[str], word: str, found: list[Statement], depth: int
    ) -> list[Redirect]:
        descriptor = operator[1] or ""
        if heredoc := self.tree.heredocs.get(operator.start(2)):
            fed = self.expand_text(heredoc.body, found, depth) if heredoc.expands else heredoc.body
            return [Redirect("<<", fed, descriptor)]
        if operator[2] == "<<<":
            return [Redirect("<<", unescaped(word), descriptor)]
        return [Redirect(operator[2], target, descriptor) for target in expanded(word)]

    def substitution(self, found: list[Statement], depth: int, start: int) -> int:
        if self.text[start] == "`":
            return self.backticks(self.text, start, found, depth)
        if start not in self.tree.nested:
            raise Unparsed
        found.append(self.statement(self.tree.nested[start], depth + 1))
        return self.tree.nested[start].end_byte

    def expand_text(self, text: str, found: list[Statement], depth: int) -> str:
        """Text that tree-sitter did not look into. Its substitutions are added to `found`."""

        def substitute(start: int) -> int:
            if text[start] == "`":
                return self.backticks(text, start, found, depth)
            end = start
            while end := text.find(")" if text[start + 1] == "(" else "}", end) + 1:
                with suppress(Unparsed):
                    found.append(parse(f"_={text[start:end]}", self.budget, depth + 1))
                    return end
                self.budget.spend(0)
            raise Unparsed

        return read_string(text, 0, substitute, heredoc=True)[0]

    def backticks(self, text: str, start: int, found: list[Statement], depth: int) -> int:
        quoted = _BACKTICKS.match(text, start)
        if not quoted:
            raise Unparsed
        script = re.sub(r"\\([$`\\])", r"\1", quoted[1])
        found.append(Group("subshell", (parse(script, self.budget, depth + 1),)))
        return quoted.end()


def _chain(chain: list[tuple[str, list[Statement]]]) -> Statement:
    parts = []
    for joiner, stages in chain:
        part = stages[0] if len(stages) == 1 else Group("pipeline", tuple(stages))
        parts.append(Group("fallback", (part,)) if joiner == "||" else part)
    return parts[0] if len(parts) == 1 else Group("chain", tuple(parts))


def _past_blanks(text: str, position: int) -> int:
    blanks = _BLANKS.match(text, position)
    return blanks.end() if blanks else position


def written_commands(line: str) -> list[tuple[str, ...]]:
    """The words of each simple command, with no value followed. Raises Unparsed."""
    commands = []
    stack = [parse(line, Budget())]
    while stack:
        statement = stack.pop()
        if isinstance(statement, Simple):
            commands.append(statement.words)
            stack += statement.substitutions
        else:
            stack += statement.parts
    return commands
