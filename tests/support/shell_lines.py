"""Seeded random shell lines, and the commands that shfmt finds in them."""

import json
import re
import subprocess
from collections import Counter

from jevc.shell.model import Unparsed, is_plain
from jevc.shell.parsing import written_commands

NAMES = ("aa", "bb", "cc", "dd", "./ee", "'ff'", "\\gg", 'h"h"')
WORDS = (
    *("x", "-f", "--a=b", "a/b.c", "1", "-1", "é", "a#b", "{}", "\\;", "a\\ b", "a@b:c", "=", "=="),
    *("'a; aa'", '"a && bb"', "''", '"it\'s"', "'`cc`'", "'$(cc)'", '"\\$(cc)"', '"x"\\y', "done"),
    *("'a\nb'", '"a\n# b"', "'a << b'", "'\\'", "a\\\nb", "[", "]", "$'a\\'b'", "!", "a=b", "%s"),
    *("$x", '"$x"', "${x}", "$x/$y.z", "${x:-a b}", "${x%.*}", "$((1 + $x))", "$((1 << 2))", "$?"),
    *("*.py", "[ab]", '"$@"', '"a$"', '"${x[@]}"'),
)
REDIRECTS = (">o", "> o", ">>o", "2>&1", "2>/dev/null", "<i", "&>o", "<<< x", ">|o", ">&2")
BODY_LINES = ("aa x", "it's", '"', "EOFError", "  EOF", "\\$(aa)", "a << b", "# c", ")", "", "$x")


def random_line(rng, depth=0):
    """Valid bash, unless nested backticks spoil it."""
    line = ""
    for _ in range(rng.choice([1, 1, 2, 3] if depth else [1, 2, 3, 4])):
        line += _chain(rng, depth)
        if rng.random() < 0.12:
            line += f"{rng.choice([' | ', ' && '])}{_heredoc(rng, depth)}\n"
        else:
            line += rng.choice(["; ", "\n", "\n", " & ", " # aa 'x\n", "\n\n  "])
    return line


def _chain(rng, depth):
    chain = _command(rng, depth)
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2, 3] if depth < 2 else [0])):
        chain += rng.choice([" && ", " || ", " | ", " | ", "|", " &&\n", " \\\n | "])
        chain += _command(rng, depth)
    return chain


def _command(rng, depth):
    if depth >= 2 or rng.random() < 0.85:
        return _simple(rng, depth)
    shape = rng.choice(
        [
            "( @ )",
            "{ @ }",
            "{ @ } >o",
            "if @ then @ fi",
            "if @ then @ else @ fi",
            "for x in a $(aa) `bb`; do @ done",
            "while @ do @ done <i",
            "case $x in a|b) @ ;; *) @ ;; esac",
            "[[ -f $(aa) && $x == a* ]]",
            "for ((i=0; i<3; i++)); do @ done",
        ]
    )
    return re.sub("@", lambda _: random_line(rng, depth + 1), shape)


def _simple(rng, depth):
    parts = [_word(rng, depth) for _ in range(rng.randint(0, 3))]
    if rng.random() < 0.3:
        parts.insert(rng.randint(0, len(parts)), rng.choice(REDIRECTS))
    prefix = rng.choice([*[""] * 8, "A=1 ", "A=$(aa) ", ">o "])
    return prefix + rng.choice([" ", " ", " ", "\t", " \\\n "]).join([rng.choice(NAMES), *parts])


def _word(rng, depth):
    if depth >= 2 or rng.random() < 0.88:
        return rng.choice(WORDS)
    shape = rng.choice(["$( @)", '"a $( @)"', "<( @)", "${x:-$( @)}", "`aa x`", '"`bb`"'])
    return shape.replace("@", random_line(rng, depth + 1))


def _heredoc(rng, depth):
    lines = rng.choices([*BODY_LINES, "`bb x`", "  $(cc x)", '$(dd ")")'], k=rng.randint(0, 3))
    opener = rng.choice(["<<EOF", "<<'EOF'", '<< "EOF"', "<<-EOF", "<<\\EOF"])
    rest = rng.choice(["", "", " >o", " x", " | aa", " && bb", "; cc"])
    return "\n".join([f"{rng.choice(NAMES)} {opener}{rest}", *lines, "EOF"])


def ours(line):
    """Each command's words, with None for one that is computed. None if the line is unknown."""
    try:
        commands = written_commands(line)
    except Unparsed:
        return None
    return Counter(tuple(map(_if_known, words)) for words in commands if words)


def _if_known(word):
    return word if is_plain(word) and "/dev/fd/" not in word else None


def shfmts(shfmt, lines):
    """The same from shfmt, for each line. One process reads them all, if all are valid."""
    script = "".join(f"line() {{\n{line}\n}}\n" for line in lines)
    run = subprocess.run([shfmt, "--to-json"], input=script.encode(), capture_output=True)
    if run.returncode == 0:
        return [Counter(_calls(statement)) for statement in json.loads(run.stdout)["Stmts"]]
    return [None] if len(lines) == 1 else [shfmts(shfmt, [line])[0] for line in lines]


def _calls(node):
    if isinstance(node, dict) and node.get("Type") == "CallExpr" and node.get("Args"):
        yield tuple(_text(word["Parts"]) for word in node["Args"])
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _calls(child)


def _text(parts, quoted=False):
    texts = []
    for part in parts:
        value = part.get("Value", "")
        if part["Type"] == "DblQuoted":
            texts.append(_text(part.get("Parts", []), quoted=True))
        elif part["Type"] == "SglQuoted":
            texts.append(value.replace("\\'", "'") if part.get("Dollar") else value)
        elif part["Type"] == "Lit" and (quoted or not re.search(r"\*|\[.+\]", value)):
            texts.append(re.sub(r'\\([$`"\\])' if quoted else r"\\(.)", r"\1", value))
        else:
            texts.append(None)
    return None if None in texts else "".join(texts)
