"""Sound projects with one file damaged at random. `fuzz/spec.py` runs many more seeds."""

import random
import re
from functools import cache

from jevc.compiler.pipeline import check_spec, compile_spec
from jevc.files.source import Overlay
from jevc.findings.model import has_errors
from jevc.program import stored
from jevc.spec.loader import load_spec
from tests.support.machine import REPOSITORY

PROJECTS = ("tests/format_v1", "examples/agents", "fixtures/intent", "fixtures/cost")
VALUES = [
    *[
        "null",
        "true",
        "no",
        "0",
        "-1",
        "0.5",
        "2",
        "1e999",
        ".nan",
        "~",
        "[]",
        "{}",
        "[[]]",
        "[null]",
        "[{}]",
        "{a:}",
        "''",
        "'",
        "'",
        "*a",
        "&a",
        "!",
        ".",
        "..",
        "/",
        "**",
        "[a",
    ],
    *(
        "{a: b}",
        "[a, a]",
        "{is: a}",
        "{gte: 1}",
        "{true: a}",
        "{1: 2}",
        "'a#/b'",
        "'`a`'",
        "'`a[0`'",
    ),
    *(
        '"\\0"',
        '"\\ud800"',
        '"\\n"',
        "deny",
        "noul",
        "choice",
        "score",
        "tool-call",
        "'{a,b'",
        "9" * 400,
    ),
    *("[bouncer]", "[toolgate]", "[claude]", "[sdk, json, langchain]", "[{claude: {to: a.json}}]"),
]
_TOKEN = re.compile(r"""\[[^\[\]\n]*\]|\{[^{}\n]*\}|"[^"\n]*"|(?<=: )[^\n,{}\[\]]+|\w+(?=:)""")


@cache
def _files(folder):
    root = REPOSITORY / folder
    paths = (
        path
        for path in sorted(root.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    )
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _damaged(rng, text):
    lines = text.splitlines(True) or [""]
    kind = rng.random()
    if kind < 0.7 and (tokens := list(_TOKEN.finditer(text))):
        token = rng.choice(tokens)
        value = rng.choice(VALUES) if kind < 0.5 else rng.choice(tokens)[0]
        return text[: token.start()] + value + text[token.end() :]
    if kind < 0.8:
        return (
            text
            + f"{rng.choice(['emit', 'out', 'state', 'schema', 'lint'])}: {rng.choice(VALUES)}\n"
        )
    lines[rng.randrange(len(lines))] = rng.choice(["", "", rng.choice(lines)])
    return "".join(lines)


def check_damaged(seed):
    rng = random.Random(seed)
    files = dict(_files(rng.choice(PROJECTS)))
    spec = rng.choice([path for path in files if path.endswith(".jevc.yaml")])
    inputs = [path for path in files if not path.endswith((".py", ".txt"))]
    path = rng.choice([spec, rng.choice(inputs)])
    for _ in range(rng.choice([1, 1, 2, 3])):
        files[path] = _damaged(rng, files[path].decode()).encode()
    source = Overlay(files)
    assert all(
        finding.help and finding.location.line >= 1 for finding in check_spec(source, spec).findings
    )
    report = compile_spec(source, spec)
    if has_errors(report.findings):
        assert not report.changes
        return
    after = Overlay({change.path: change.data for change in report.changes}, source)
    assert not compile_spec(after, spec).changes
    program = load_spec(after, spec).program
    assert stored.from_json(stored.to_json(program, "x"), "x").rules.keys() == program.rules.keys()
