"""String constants in Python."""

import ast
import re
import warnings
from itertools import accumulate
from typing import NamedTuple

from jevc.findings.catalog.files import BAD_SYNTAX
from jevc.findings.model import InvalidInput, Location
from jevc.prose.embedded.constants import FUNCTIONS, METHODS, Constants, Scope, transformed
from jevc.prose.embedded.located import (
    Located,
    aligned,
    filled,
    joined,
    placeholder,
    separated,
    visible_length,
)

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_FORMAT_SLOT = r"\{\{|\{(\w*)((?:[!:][^{}]*)?)\}"
_PERCENT_SLOT = r"%%|%\(?((?<=\()\w+|)\)?([-+#\d.]*[a-z])"
_STRING_OR_COMMENT = r"""(?s)('{3}|"{3}|'|")(?:\\.|.)*?\1|(#[^\n]*)"""


class _Constant(NamedTuple):
    value: object
    plain: Located  # as a slot with no format shows it
    node: ast.expr


class PythonConstants(Constants[ast.expr]):
    def __init__(self, text: str, path: str) -> None:
        super().__init__()
        self._text = text
        self._lines = text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._collect(_parse(text, path), (), is_sure=True)

    def _collect(self, block: ast.AST, scope: Scope, is_sure: bool) -> None:
        """`is_sure` is false inside a branch or a loop."""
        for node in ast.iter_child_nodes(block):
            if isinstance(node, (*_DEFINITIONS, ast.ClassDef)):
                self._collect(node, (*scope, node.name), is_sure=True)
            elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
                self._assign(node, scope, is_sure)
            elif isinstance(node, ast.Return) and node.value:
                self.bind_result(node.value, scope)
            elif isinstance(node, ast.arg):
                self.bind(node.arg, None, scope)
            elif isinstance(node, ast.Global | ast.Expr):
                self._note_change(node, scope)
            elif isinstance(node, ast.For | ast.AsyncFor):
                self._bind_unknown(node.target, scope)
                self._collect(node, scope, is_sure=False)
            elif not isinstance(node, ast.expr):
                self._collect(node, scope, is_sure=False)

    def _assign(
        self, node: ast.Assign | ast.AnnAssign | ast.AugAssign, scope: Scope, is_sure: bool
    ) -> None:
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if not isinstance(target, ast.Name):
                self._bind_unknown(target, scope)
            elif isinstance(node, ast.AugAssign):
                is_constant = is_sure and isinstance(node.op, ast.Add)
                self.bind(target.id, node.value if is_constant else None, scope, is_added=True)
            elif node.value:
                self.bind(target.id, node.value, scope)

    def _note_change(self, statement: ast.stmt, scope: Scope) -> None:
        """A list that grows, and a name that a function may set, are no constants."""
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(owner, "append" | "extend" | "insert"))):
                self.rebind(ast.unparse(owner), None, scope)
            case ast.Global(names):
                for name in names:
                    self.bind(name, None, (), is_added=True)

    def _bind_unknown(self, target: ast.expr, scope: Scope) -> None:
        for node in ast.walk(target):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.bind(node.id, None, scope)

    def evaluate(self, node: ast.expr, scope: Scope) -> Located:
        value = None
        match node:
            case ast.Constant(value=str() as text):
                value = self._literal(text, node)
            case ast.JoinedStr():
                value = self._f_string(node, scope)
            case ast.BinOp(op=ast.Add()):
                value = joined(self.evaluate(side, scope) for side in (node.left, node.right))
            case ast.BinOp(op=ast.Mod()):
                template = self.evaluate(node.left, scope)
                value = self._filled(template, _PERCENT_SLOT, _operands(node.right), scope)
            case ast.Name() | ast.Attribute():
                value = self.lookup(ast.unparse(node), scope)
            case ast.Call():
                value = self._call(node, scope)
        return value or placeholder(f"{{{ast.unparse(node)}}}", self._span(node)[0])

    def _call(self, call: ast.Call, scope: Scope) -> Located | None:
        if isinstance(call.func, ast.Attribute):
            owner = self.evaluate(call.func.value, scope)
            if owner.is_known:
                return self._method(owner, call.func.attr, call, scope)
        if not call.args:
            return None
        return transformed(self.evaluate(call.args[0], scope), ast.unparse(call.func), FUNCTIONS)

    def _method(self, owner: Located, name: str, call: ast.Call, scope: Scope) -> Located | None:
        match name, call.args:
            case "join", [argument]:
                items, scope = self._followed(argument, scope)
                if isinstance(items, ast.List | ast.Tuple) and items.elts:
                    return separated((self.evaluate(item, scope) for item in items.elts), owner)
            case "format", _:
                given = _numbered(call.args)
                given.update((named.arg, named.value) for named in call.keywords if named.arg)
                return self._filled(owner, _FORMAT_SLOT, given, scope)
            case "strip" | "lstrip" | "rstrip", [argument]:
                is_white = self.evaluate(argument, scope).text.isspace()
                return transformed(owner, name, METHODS) if is_white else None
        return transformed(owner, name, METHODS)

    def _filled(
        self, template: Located, slot: str, given: dict[str, ast.expr], scope: Scope
    ) -> Located | None:
        """With the constants among `given` in their slots. The other slots are variables."""
        if not template.is_known:
            return None
        constants = {key: self._constant(node, scope) for key, node in given.items()}
        return filled(template, slot, lambda key, form: self._shown(constants.get(key), form))

    def _followed(self, node: ast.expr, scope: Scope) -> tuple[ast.expr | None, Scope]:
        if isinstance(node, ast.Name | ast.Attribute):
            return self.definition(ast.unparse(node), scope)
        return node, scope

    def _constant(self, node: ast.expr, scope: Scope) -> _Constant | None:
        """What fills a slot, if that is a string or a number of this file."""
        number, _ = self._followed(node, scope)
        if isinstance(number, ast.Constant) and type(number.value) in (int, float):
            return _Constant(number.value, self._literal(str(number.value), number), number)
        value = self.evaluate(node, scope)
        return _Constant(value.text, value, node) if value.is_known else None

    def _shown(self, constant: _Constant | None, form: str) -> Located | None:
        if constant is None:
            return None
        text = _formatted(constant.value, form)
        if text is None:
            return None
        return constant.plain if text == constant.plain.text else self._literal(text, constant.node)

    def _f_string(self, node: ast.JoinedStr, scope: Scope) -> Located:
        # Before Python 3.12 the parts have no places of their own, so the whole is aligned at once.
        texts = list(map(_as_written, node.values))
        whole = self._literal("".join(texts), node)
        parts = []
        done = 0
        for part, text in zip(node.values, texts, strict=True):
            start, done = done, done + visible_length(text)
            parts.append(self._inserted(part, scope) or Located(text, whole.offsets[start:done]))
        return joined(parts)

    def _inserted(self, part: ast.expr, scope: Scope) -> Located | None:
        """The constant that an f-string names."""
        if not isinstance(part, ast.FormattedValue):
            return None
        if isinstance(part.value, ast.Constant):
            return None
        form = "" if part.conversion < 0 else f"!{chr(part.conversion)}"
        if isinstance(part.format_spec, ast.JoinedStr):
            form += ":" + "".join(map(_as_written, part.format_spec.values))
        return None if "{" in form else self._shown(self._constant(part.value, scope), form)

    def _literal(self, text: str, node: ast.expr) -> Located:
        start, end = self._span(node)
        written = re.sub(_STRING_OR_COMMENT, _blank_comment, self._text[start:end])
        return aligned(text, written, start)

    def _span(self, node: ast.expr) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def _offset(self, line: int, column: int) -> int:
        """`ast` counts columns in bytes."""
        before = self._lines[line - 1].encode()[:column]
        return self._line_starts[line - 1] + len(before.decode(errors="ignore"))


def _formatted(value: object, form: str) -> str | None:
    """`form` is what follows a slot's key, as `:.0%` or `!r` in braces and `.2f` after a `%`."""
    if re.search(r"\d{4}", form):  # a width that could fill the memory
        return None
    try:
        return f"{{{form}}}".format(value) if form[:1] in "!:" else f"%{form}" % value
    except (ValueError, TypeError, OverflowError):
        return None


def _numbered(values: list[ast.expr]) -> dict[str, ast.expr]:
    return {str(index): value for index, value in enumerate(values)}


def _operands(right: ast.expr) -> dict[str, ast.expr]:
    """What the right side of `%` gives, by key or by number."""
    if not isinstance(right, ast.Dict):
        return _numbered(right.elts if isinstance(right, ast.Tuple) else [right])
    operands = {}
    for key, value in zip(right.keys, right.values, strict=True):
        if isinstance(key, ast.Constant):
            operands[str(key.value)] = value
    return operands


def _as_written(part: ast.expr) -> str:
    match part:
        case (
            ast.Constant(value=str() as text)
            | ast.FormattedValue(value=ast.Constant(value=str() as text))
        ):
            return text
        case ast.FormattedValue():
            return f"{{{ast.unparse(part.value)}}}"
    return ast.unparse(part)


def _blank_comment(match: re.Match[str]) -> str:
    return " " * len(match[0]) if match[2] else match[0]


def _parse(text: str, path: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the user's escapes, such as "\d"
            return ast.parse(text)
    except SyntaxError as error:
        where = Location(path, error.lineno or 1, error.offset or 1)
        help = "correct it; if the syntax is newer than the Python that runs jevc, use that Python"
        raise InvalidInput(BAD_SYNTAX.at(where, f"invalid Python: {error.msg}", help)) from None
