"""Source code that is named as a schema. jevc runs none, so it gives the command that does."""

import ast
import posixpath
import re
import shlex

from jevc.files.source import Source, relative
from jevc.files.text import read_text
from jevc.findings.catalog.schema import SCHEMA_IN_CODE
from jevc.findings.model import InvalidInput, Location
from jevc.findings.wording import listed

_SCRIPTS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
_MODEL_BASES = {"BaseModel", "RootModel", "SQLModel"}
_ZOD_CONSTANT = re.compile(r"^(export\s+)?const\s+([\w$]+)\s*(?::[^=\n]+)?=\s*([\w$]+)\s*\.", re.M)


def refuse_code(source: Source, path: str, fragment: str | None, named_at: Location) -> None:
    if not path.endswith((".py", *_SCRIPTS)):
        return
    text = read_text(source, path, named_at)
    is_python = path.endswith(".py")
    is_exported = _pydantic_models(text) if is_python else _zod_schemas(text)
    message = f"`{path}` is source code, and jevc runs none"
    name = fragment
    if not name:
        name, remark = _likeliest(list(is_exported))
        message += remark
    stem = posixpath.splitext(path)[0]
    if len(is_exported) > 1:  # `schema` and `state` often share a module
        stem += f".{name}"
    written = f"{stem}.schema.json"
    if is_python:
        command = _python_command(source, path, name, written)
    else:
        command = _zod_command(path, name, written)
    instead = relative(written, posixpath.dirname(named_at.file))
    help = f"run `{command}` in the root, and name `{instead}` instead"
    if not is_exported.get(name, True):
        help = f"export `{name}`, then {help}"
    raise InvalidInput(SCHEMA_IN_CODE.at(named_at, message, help))


def _likeliest(names: list[str]) -> tuple[str, str]:
    """The last, since a schema comes after those that it is made of, and a word on the choice."""
    if not names:
        return "NAME", "; no Pydantic model or Zod schema is found in it"
    *others, last = names
    if others:
        return last, f"; `#NAME` chooses {listed(others)} in place of `{last}`"
    return last, ""


def _pydantic_models(text: str) -> dict[str, bool]:
    """Failing a base that is known, any class with typed fields, whose base may be imported."""
    try:
        statements = ast.parse(text).body
    except (SyntaxError, ValueError):
        return {}
    models: list[str] = []
    typed = []
    for node in statements:
        if not isinstance(node, ast.ClassDef):
            continue
        bases = re.findall(r"\w+", " ".join(map(ast.unparse, node.bases)))
        if _MODEL_BASES.union(models).intersection(bases):
            models.append(node.name)
        elif bases and any(isinstance(inner, ast.AnnAssign) for inner in node.body):
            typed.append(node.name)
    return dict.fromkeys(models or typed, True)


def _zod_schemas(text: str) -> dict[str, bool]:
    """Each constant that is built on `z` or on another of them, and whether it is exported."""
    schemas: dict[str, bool] = {}
    for export, name, start in _ZOD_CONSTANT.findall(text):
        if start in ("z", "zod", *schemas):
            listing = re.search(rf"^export\s*\{{[^}}]*\b{re.escape(name)}\b", text, re.M)
            schemas[name] = bool(export or listing)
    return schemas


def _python_command(source: Source, path: str, name: str, written: str) -> str:
    top = posixpath.dirname(path)
    while top and source.read(f"{top}/__init__.py") is not None:
        top = posixpath.dirname(top)
    module = posixpath.relpath(path, top or ".").removesuffix(".py").removesuffix("/__init__")
    code = "import importlib, json, pathlib, sys; "
    if top:
        code += f"sys.path.insert(0, {top!r}); "
    code += f"model = importlib.import_module({module.replace('/', '.')!r}).{name}; "
    code += f"pathlib.Path({written!r}).write_text(json.dumps(model.model_json_schema(), indent=2))"
    return f"python -c {_for_a_shell(code)}"


def _zod_command(path: str, name: str, written: str) -> str:
    model = f"require({'./' + path!r}).{name}"
    code = f"const schema = require('zod').toJSONSchema({model}, {{io: 'input'}}); "
    code += f"require('fs').writeFileSync({written!r}, JSON.stringify(schema, null, 2))"
    return f"npx tsx -e {_for_a_shell(code)}"


def _for_a_shell(code: str) -> str:
    """Double quotes where they will do, since cmd and PowerShell read them too."""
    return shlex.quote(code) if re.search(r'["$`\\!]', code) else f'"{code}"'
