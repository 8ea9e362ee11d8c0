import random
import subprocess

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


@pytest.mark.slow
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
        ("a?[bc] ~/x '~'/x ~you/x **/x", "a** /home/me/x ./~/x ?/x ?/x"),
    ],
)
def test_words_are_unquoted_and_expanded(word, arguments, monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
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


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("! { a; } && ! (b)", ["a", "b"]),
        ("A=1 >o; >p B=2; a <<<x >o <<<y", ["a"]),
        ("while a; do b; done >o <<<x", ["a", "b"]),
        ("case x in a) b;& *) c;;& esac", ["b", "c"]),
        ("if (a) then { b; } fi", ["a", "b"]),
        ("for x do a; done", ["a"]),
        ('a $() "${x%;*}" ${x[$i]} $ $%', ["a ? ? ? $ $%"]),
        ("[[ a == *b* || ( a < b ) ]]>o && (( c <<= 1 )) && d", ["d"]),
    ],
)
def test_valid_bash_that_the_grammar_rejects(line, commands):
    assert subprocess.run(["bash", "-n", "-c", line]).returncode == 0
    assert split(line) == commands


def named(line):
    return {command.name: command for command in simple_commands(line)}


@pytest.mark.parametrize(
    ("line", "needed", "failing"),
    [
        ("a && b && z", "ab", "abz"),
        ("a; b && z", "b", "bz"),
        ("a || b && z", "", "z"),
        ("a & z", "", "z"),
        ("a | b && z", "b", "bz"),
        ("set -o pipefail; a | b && z", "ab", "abz"),
        ("set -e; a; b || c; z", "a", "az"),
        ("set -e; a && b; set +e; c; z", "", "z"),
        ("(set -e; a; b) && z", "b", "bz"),
        ("! a && z", "", "z"),
        ("if a; then z; fi", "a", ""),
        ("if ! a; then exit 1; fi; z", "a", "az"),
        ("a || exit 0; z", "a", ""),
        ("echo $(a) && x=$(b) && z", "", "z"),
        ("timeout 5 a && bash -ec 'b; c' && z", "abc", "abcz"),
        ("bash -c 'a; b' && xargs c && z", "b", "bz"),
        ("while a; do b; done && z", "", "z"),
        ("z && a || true", "", ""),
    ],
)
def test_which_commands_must_have_ended_well(line, needed, failing):
    commands = {name: command for name, command in named(line).items() if len(name) == 1}
    assert "".join(name for name in commands if commands["z"].needs(commands[name])) == needed
    assert "".join(name for name in commands if commands[name].fails_line) == failing


def test_text_that_the_line_spells_out():
    git = named("git commit -m \"$(cat <<'EOF'\nAdd *\n\nIt's $x\nEOF\n)\"")["git"]
    assert git.words[-1] == "Add *\n\nIt's $x"
    assert named("printf 'a\\n' | git commit -F -")["git"].stdin == "a\n"
    assert named("git commit -F - <<< a")["git"].stdin == "a\n"
    assert named("find . | git commit -F -")["git"].stdin is None


@pytest.mark.parametrize(
    "line",
    [
        "for a in {1..99}; do for b in {1..99}; do for c in {1..99}; do z; done; done; done",
        "f() { f; f; }; f; z",
        "a && x=1; b && y=2; c && w=3; d && v=4; " * 20 + "z",
    ],
    ids=["loops", "recursion", "branches"],
)
def test_a_line_with_very_many_ways_is_still_read(line):
    assert "z" in named(line)
