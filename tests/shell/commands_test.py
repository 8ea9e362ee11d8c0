import random

import pytest

from jevc.limits import SHELL_LINE_CHARACTERS
from jevc.shell.commands import simple_commands
from jevc.shell.model import COMPUTED, DEEP, NUMBER, WILD
from tests.support.machine import program
from tests.support.shell_lines import ours, random_line, shfmts


def split(line):
    """Each command's words, with `?` for computed text and `*` for a shell glob."""
    commands = (" ".join(command.words) for command in simple_commands(line) if command.words)
    shown = str.maketrans({COMPUTED: "?", NUMBER: "?", DEEP: "?", WILD: "*"})
    return [command.translate(shown) for command in commands]


def test_random_lines_split_as_shfmt_splits_them():
    rng = random.Random(7)
    lines = [line for line in (random_line(rng) for _ in range(400)) if len(line) < 400]
    pairs = list(zip(lines, shfmts(program("shfmt"), lines), strict=True))
    read = [(line, found, wanted) for line, wanted in pairs if (found := ours(line)) is not None]
    assert [line for line, found, wanted in read if found != wanted] == []
    assert len(read) > 0.97 * len(lines) > 200


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("a | b | c\nd > x", ["a", "b", "c", "d"]),
        ("a | b | c # note\nd > x", ["a", "b", "c", "d"]),
        ("a\n\\b c", ["a", "b c"]),
        ("a `b` `c`", ["b", "c", "a ? ?"]),
        ("a `b \\`c\\``", ["c", "b ?", "a ?"]),
        ("a ${x:-`b`}", ["b", "a ?"]),
        ("a $x/$y.z", ["a ?/?.z"]),
        ('a "x"\\y', ["a xy"]),
        ("a [ b ] { } ==", ["a [ b ] { } =="]),
        ("a >o b 2>&1 c <>d", ["a b c"]),
        ("x && a >o b", ["x", "a b"]),
        ("time { a; }; time (b); ! c", ["a", "b", "c"]),
        ("a <<E\n`b`\n  $(c ')')\n\\$(d) ${x:-$(e) f}\nE", ["b", "c )", "e", "a"]),
        ("a <<'E'\n`b` $(c)\nE", ["a"]),
        ("a <<E\nError\n  E\nb\nE\nc", ["a", "c"]),
        ("a <<A <<-B; b\nx\nA\n\ty\n\tB\nc", ["a", "b", "c"]),
        ('a "$(b <<E\nc\nE)"', ["b", "a ?"]),
        ('!"a" b', ["!a b"]),
        ("a '<<E'\nb\nE", ["a <<E", "b", "E"]),
        ("a 'x << y' <<'E'\nb\nE", ["a x << y"]),
        ("a $((1 << x))\nb\nx", ["a ?", "b", "x"]),
    ],
)
def test_what_the_grammar_alone_misreads(line, commands):
    assert split(line) == commands


@pytest.mark.parametrize(
    ("word", "arguments"),
    [
        ("pu\\\nsh \\\n -f", "push -f"),
        (r"$'\x2d\146\u00e9\cA\q\'' $'a\0b'", "-fé*\\q' a"),
        (r'"a\$b\c\"" "$" "a$\'" $"x"', "a$b\\c\" $ a$\\' x"),
        ("{a,b}/{1..2} '{c,d}' {} @{u}", "a/1 a/2 b/1 b/2 {c,d} {} @{u}"),
        ("{1..99999}", "?"),
        ("a?[bc] ~/x '~'/x ~you/x **/x", "a** ~/x ./~/x ?/x ?/x"),
    ],
)
def test_words_are_unquoted_and_expanded(word, arguments):
    assert split(f"a {word}") == [f"a {arguments}"]


@pytest.mark.parametrize(
    "line",
    [
        "a 'b",
        "a &&",
        "if a; then b",
        "a; fi",
        "a <<E\nb",
        "a <<E\n$(b\nE",
        "a <<E\n`b\nE",
        "a \0",
        "a " + "b" * SHELL_LINE_CHARACTERS,
        "$(" * 100 + "a" + ")" * 100,
        "sudo " * 100 + "a",
        "a | " * 50_000,
        "a;" * 100_000,
        "a" + " {1..999}" * 100,
    ],
    ids=lambda line: repr(line[:12]),
)
def test_a_broken_or_oversized_line_is_not_read(line):
    assert simple_commands(line) is None


def test_long_honest_lines_are_read():
    assert len(split(" && ".join(["a b"] * 1000))) == 1000
    assert split("cat <<'E' >x\n" + "| (a | 'b |\n" * 15_000 + "E") == ["cat"]


def test_a_bom_and_crlf_change_nothing():
    assert split("\ufeffa <<E\r\nx\r\nE\r\nb -f\r\n") == ["a", "b -f"]
