"""A random prompt, written into a random place of a source file in each language."""

import json
import re
import textwrap

from tests.prose.random_prompts import document
from tests.prose.support import load

DAMAGE = (*"\"'`\\{}()[]$#:+=,\n\t\f ", '"""', "${", "\\u", "\\ud800", "\\0", "f", "é", "😀", "*a")


def python_block(text):
    body = textwrap.indent(text, "        ")
    return "a.py", "#A.P", f'class A:\n    P = dedent("""\\\n{body}    """).strip()\n'


def python_lines(text):
    lines = [f"    f{line!r}  # Statement is here\n" for line in text.splitlines(keepends=True)]
    return "a.py", "#P", f"é = '😀'; P = (\n{''.join(lines)})\n"


def script_template(text):
    body = text.replace("`", "\\`")
    return "a.ts", "#P", f"// 😀\nexport const P: string = `\n{body}`.trim();\n"


def script_array(text):
    lines = ",\n".join(map(json.dumps, text.split("\n")))
    return "a.js", "#P", f'const P = [\n{lines}\n].join("\\n");\n'


def yaml_block(text):
    return "a.yaml", "#/a/0", f"é: 1\na:\n  - |2 # Statement\n{textwrap.indent(text, '    ')}"


def json_string(text):
    return "a.json", "#/a~1b", json.dumps({"é": 1, "a/b": text}, indent=2)


WRITERS = (python_block, python_lines, script_template, script_array, yaml_block, json_string)


def prompt(rng):
    return document(rng).replace(" is here", rng.choice([" is here", " is café", " is 😀"]))


def check_embedding(text, rng):
    """The statements are those of the same text in a file, and each points at its own words."""
    path, fragment, source = rng.choice(WRITERS)(text)
    prose = load({path: source}, path + fragment)
    assert not prose.findings, source
    assert [found.id for found in prose.statements] == [found.id for found in load(text).statements]
    lines = source.split("\n")
    for statement in prose.statements:
        where = statement.location
        rest = "\n".join(lines[where.line - 1 :])[where.column - 1 :]
        assert re.search(r"w\d+x", rest)[0] == re.search(r"w\d+x", statement.text)[0], source
        if statement.kind in ("paragraph", "item"):
            assert rest.startswith("Statement w"), source


def check_damaged_source(text, rng):
    """Whatever is done to the file, the result is statements inside it, or a finding."""
    path, fragment, source = rng.choice(WRITERS)(text)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(source))
        source = source[:start] + rng.choice(DAMAGE) + source[start + rng.randint(0, 3) :]
    prose = load({path: source}, path + rng.choice([fragment, fragment, ""]))
    assert bool(prose.files) != bool(prose.findings), source
    lines = source.split("\n")
    for statement in prose.statements:
        assert statement.location.column <= len(lines[statement.location.line - 1]) + 1, source
