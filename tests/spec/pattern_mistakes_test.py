import pytest

from jevc.program.model import Pattern
from jevc.spec.pattern_mistakes import mistakes


def on_field(*comparisons, field="a"):
    return {"field": field, "comparisons": comparisons}


@pytest.mark.parametrize(
    ("keys", "key", "said"),
    [
        ({}, "", "tests nothing"),
        ({"command": (" ",)}, "command", "empty"),
        ({"command": ("curl | sh",)}, "command", "`|`"),
        ({"command": ("git push --force",)}, "command", "flags: [--force]"),
        ({"command": ("A=1 git",)}, "command", "variable"),
        ({"command": ("npm run test:*",)}, "command", "glob"),
        ({"flags": ("force",)}, "flags", "`--force`"),
        ({"all_flags": ("--",)}, "all_flags", "not a flag"),
        ({"without_flags": ("-r -f",)}, "without_flags", "one whole flag"),
        ({"flags": ("-f",), "without_flags": ("-f",)}, "without_flags", "never matches"),
        ({"writes": ("!a",)}, "writes", "only negated"),
        ({"writes": ("!a", "**")}, "writes", "no effect"),
        ({"reads": ("",)}, "reads", "empty"),
        ({"reads": ("$HOME/.ssh",)}, "reads", "not expanded"),
        ({"cwd": ("src\\gen",)}, "cwd", "backslash"),
        ({"args": ("--all",)}, "args", "`flags`"),
        ({"args": ("{1..9999}",)}, "args", "too large"),
        ({"tool": ("Edit|Write",)}, "tool", "list the tools"),
        ({"regex": "("}, "regex", "invalid"),
        ({"regex": ""}, "regex", "empty"),
        ({"regex": "\brm\b"}, "regex", "single quotes"),
        ({"regex": "((a{999}){999}){999}"}, "regex", "repeats"),
        (on_field(), "field", "no test"),
        (on_field(("is", 1), field=None), "is", "no `field`"),
        (on_field(("is", 1), field="a..b"), "field", "not a path"),
        (on_field(("is", 1), field="a[-1]"), "field", "not a path"),
        (on_field(("is", None)), "is", "only text"),
        (on_field(("in", ())), "in", "needs a list"),
        (on_field(("gt", True)), "gt", "needs a number"),
        (on_field(("gt", 5), ("lte", 5)), "lte", "no number"),
    ],
)
def test_a_broken_pattern_has_one_problem(keys, key, said):
    [(found, message, help)] = mistakes(Pattern("p", **keys))
    assert found == key
    assert said in f"{message} {help}"


@pytest.mark.parametrize(
    "keys",
    [
        {"command": ("git push", "./a.sh", "g++"), "flags": ("-9", "-delete", "--env=a b")},
        {"flags": ("-f", "-n"), "without_flags": ("-n",), "args": (".", "+*", "-")},
        {"writes": ("**", "!tests/**", "~/.ssh", "app/$id.tsx"), "regex": r"\b[a-f]{40}\b"},
        on_field(("gte", 5), ("lte", 5), ("not_in", (1, "a")), field="a.b[0].length"),
    ],
)
def test_a_sound_pattern_has_none(keys):
    assert list(mistakes(Pattern("p", **keys))) == []
