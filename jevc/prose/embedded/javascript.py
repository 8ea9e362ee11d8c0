"""String constants in JavaScript and TypeScript."""

import re

from ast_grep_py import SgNode, SgRoot

from jevc.prose.embedded.constants import FUNCTIONS, METHODS, Constants, Scope, transformed
from jevc.prose.embedded.located import (
    Located,
    Unreadable,
    aligned,
    joined,
    placeholder,
    separated,
    visible_length,
)

# By the kind of a node that binds a name: the fields of the name and of its value.
_BINDERS = {
    "variable_declarator": ("name", "value"),
    "public_field_definition": ("name", "value"),
    "field_definition": ("property", "value"),
    "pair": ("key", "value"),
    "assignment_expression": ("left", "right"),
    "augmented_assignment_expression": ("left", "right"),
}
_DEFINITIONS = (
    "function_declaration",
    "method_definition",
    "arrow_function",
    "function_expression",
)
_CLASSES = ("class_declaration", "abstract_class_declaration")
_BRANCHES = r"^(if|for|for_in|while|do|switch|try)_statement$|^(ternary|binary)_expression$"
_GROWN_LIST = r"([\w$.]+)\s*\.(?:push|unshift|splice)"
_NAMES = ("identifier", "member_expression")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_PARAMETERS = [{"kind": "identifier"}, {"kind": "shorthand_property_identifier_pattern"}]
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


class ScriptConstants(Constants[SgNode]):
    def __init__(self, text: str, language: str) -> None:
        super().__init__()
        self._collect(SgRoot(text, language).root(), (), is_sure=True)

    def _collect(self, node: SgNode, scope: Scope, is_sure: bool) -> None:
        """`is_sure` is false inside a branch or a loop."""
        kind = node.kind()
        if kind in _BINDERS:
            self._assign(node, scope, is_sure)
            return
        if kind in _DEFINITIONS or kind in _CLASSES:
            name = node.field("name")
            self._define(node, (*scope, name.text() if name else "(anonymous)"))
            return
        if kind == "member_expression" and (grown := re.fullmatch(_GROWN_LIST, node.text())):
            self.rebind(grown[1], None, scope)
        children = _named_children(node)
        if kind == "return_statement" and children:
            self.bind_result(children[0], scope)
        for child in children:
            self._collect(child, scope, is_sure and not re.match(_BRANCHES, kind))

    def _assign(self, node: SgNode, scope: Scope, is_sure: bool) -> None:
        target, value = (node.field(name) for name in _BINDERS[node.kind()])
        if target is None or value is None:
            return
        name = re.sub(r"^(module\.)?exports\.", "", target.text()).strip("\"'#")
        if value.kind() in _DEFINITIONS:
            self._define(value, (*scope, name))
        elif node.kind() == "augmented_assignment_expression":
            is_constant = is_sure and _operator(node) == "+="
            self.rebind(name, value if is_constant else None, scope, is_added=True)
        else:
            is_declared = node.kind() != "assignment_expression" or name != target.text()
            bind = self.bind if is_declared else self.rebind
            bind(name, value, scope)
            self._collect(value, (*scope, name), is_sure)

    def _define(self, node: SgNode, scope: Scope) -> None:
        parameters = node.field("parameters") or node.field("parameter")
        for parameter in parameters.find_all(any=_PARAMETERS) if parameters else ():  # type: ignore[arg-type]
            self.bind(parameter.text(), None, scope)
        if body := node.field("body"):
            if body.kind() not in ("statement_block", "class_body"):
                self.bind_result(body, scope)
            self._collect(body, scope, is_sure=True)

    def evaluate(self, node: SgNode, scope: Scope) -> Located:
        kind = node.kind()
        value = None
        if _is_damaged(node):
            raise Unreadable(f"there is a syntax error near line {node.range().start.line + 1}")
        if kind in ("string", "template_string"):
            value = self._literal(node, scope)
        elif kind in _WRAPPERS:
            value = self.evaluate(_named_children(node)[0], scope)
        elif kind == "binary_expression" and _operator(node) == "+":
            value = joined(self.evaluate(side, scope) for side in _named_children(node))
        elif kind in _NAMES:
            value = self.lookup(node.text(), scope)
        elif kind == "call_expression":
            value = self._call(node, scope)
        written = " ".join(node.text().split())
        return value or placeholder(f"${{{written}}}", node.range().start.index)

    def _call(self, call: SgNode, scope: Scope) -> Located | None:
        function, given = call.field("function"), call.field("arguments")
        if function is None or given is None:
            return None
        if given.kind() == "template_string":
            is_raw = function.text() == "String.raw"
            return transformed(self._literal(given, scope, is_raw), function.text(), FUNCTIONS)
        arguments = [self.evaluate(argument, scope) for argument in _named_children(given)]
        owner, method = function.field("object"), function.field("property")
        if owner and method and (value := self._method(owner, method.text(), arguments, scope)):
            return value
        return transformed(arguments[0], function.text(), FUNCTIONS) if arguments else None

    def _method(
        self, owner: SgNode, name: str, arguments: list[Located], scope: Scope
    ) -> Located | None:
        if name != "join" or not arguments:
            return transformed(self.evaluate(owner, scope), name, METHODS)
        array, scope = self._followed(owner, scope)
        items = _named_children(array) if array and array.kind() == "array" else []
        if not items:
            return None
        return separated((self.evaluate(item, scope) for item in items), arguments[0])

    def _followed(self, written: SgNode, scope: Scope) -> tuple[SgNode | None, Scope]:
        node: SgNode | None = written
        if written.kind() in _NAMES:
            node, scope = self.definition(written.text(), scope)
        while node and node.kind() in _WRAPPERS and _named_children(node):
            node = _named_children(node)[0]
        return node, scope

    def _substituted(self, node: SgNode, scope: Scope) -> Located:
        number, _ = self._followed(node, scope)
        if number and number.kind() == "number":
            return aligned(number.text(), number.text(), number.range().start.index)
        return self.evaluate(node, scope)

    def _literal(self, node: SgNode, scope: Scope, is_raw: bool = False) -> Located:
        parts = [Located("")]
        for part in _named_children(node):
            start = part.range().start.index
            if part.kind() == "template_substitution":
                parts.append(self._substituted(_named_children(part)[0], scope))
            elif part.kind() == "escape_sequence" and not is_raw:
                text = _unescaped(part.text())
                parts.append(Located(text, [start] * visible_length(text)))
            else:
                parts.append(aligned(part.text(), part.text(), start))
        return _with_pairs_joined(joined(parts))


def _named_children(node: SgNode) -> list[SgNode]:
    return [child for child in node.children() if child.is_named() and child.kind() != "comment"]


def _operator(node: SgNode) -> str:
    operator = node.field("operator")
    return operator.text() if operator else ""


def _is_damaged(node: SgNode) -> bool:
    """The parser recovers from an error by skipping text, or by inventing an empty token."""
    around = [*node.children(), *filter(None, (node.parent(), node.prev(), node.next()))]
    return any(other.kind() == "ERROR" or not other.text() for other in around)


def _unescaped(escape: str) -> str:
    digits = re.fullmatch(r"\\[xu]\{?([0-9a-fA-F]+)\}?", escape)
    if digits is None:
        return _LETTERS.get(escape[1:], escape[1:])
    if int(digits[1], 16) > 0x10FFFF:
        raise Unreadable(f"`{escape}` is no character")
    return chr(int(digits[1], 16))


def _with_pairs_joined(value: Located) -> Located:
    """An emoji may be written as two escapes, each half of a UTF-16 pair."""
    text = value.text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if len(text) == len(value.text):
        return value
    visible = "".join(value.text.split())
    halves = {match.end() - 1 for match in re.finditer("[\ud800-\udbff][\udc00-\udfff]", visible)}
    return Located(
        text, [offset for index, offset in enumerate(value.offsets) if index not in halves]
    )
