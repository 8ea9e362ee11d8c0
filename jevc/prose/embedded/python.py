"""String constants in Python."""

import ast
import re
import warnings
from itertools import accumulate

from jevc.findings.catalog.files import BAD_SYNTAX
from jevc.findings.model import InvalidInput, Location
from jevc.prose.embedded.constants import FUNCTIONS, METHODS, Constants, Scope, transformed
from jevc.prose.embedded.located import (
    Located,
    aligned,
    joined,
    placeholder,
    separated,
    visible_length,
)

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_STRING_OR_COMMENT = r"""(?s)('{3}|"{3}|'|")(?:\\.|.)*?\1|(#[^\n]*)"""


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
                value = self.evaluate(node.left, scope)
            case ast.Name() | ast.Attribute():
                value = self.lookup(ast.unparse(node), scope)
            case ast.Call():
                value = self._call(node, scope)
        return value or placeholder(f"{{{ast.unparse(node)}}}", self._span(node)[0])

    def _call(self, call: ast.Call, scope: Scope) -> Located | None:
        if isinstance(call.func, ast.Attribute):
            owner = self.evaluate(call.func.value, scope)
            if owner.is_known:
                return self._method(owner, call.func.attr, call.args, scope)
        if not call.args:
            return None
        return transformed(self.evaluate(call.args[0], scope), ast.unparse(call.func), FUNCTIONS)

    def _method(
        self, owner: Located, name: str, arguments: list[ast.expr], scope: Scope
    ) -> Located | None:
        match name, arguments:
            case "join", [ast.List(elts=items) | ast.Tuple(elts=items)]:
                return separated((self.evaluate(item, scope) for item in items), owner)
            case "strip" | "lstrip" | "rstrip", [argument]:
                is_white = self.evaluate(argument, scope).text.isspace()
                return transformed(owner, name, METHODS) if is_white else None
        return transformed(owner, name, METHODS)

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
        value = self.evaluate(part.value, scope)
        return value if value.is_known else None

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
