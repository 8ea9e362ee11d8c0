"""TypeScript matches `field` patterns as jevc does."""

import json
import random

import pytest
import regex

import jevc
from jevc.emit.code.javascript_regex import translated
from jevc.program.model import Condition, Pattern, Program, Rule
from tests.emit.code import support
from tests.support.machine import program

TESTS = [
    *({"comparisons": (("is", value),)} for value in ("gold", 1, True)),
    *({"comparisons": ((op, ["gold", 2]),)} for op in ("in", "not_in")),
    *({"comparisons": ((op, 2),)} for op in ("gt", "gte", "lt", "lte")),
    {"comparisons": (("gt", 1), ("lt", 3))},
    {"regex": r"(?i)^\w+$"},
    {"not_regex": "old"},
    {"regex": "o", "not_regex": "g"},
]
PATHS = ["x", "x.length", "x[0]", "x.constructor"]
VALUES = [
    None,
    "",
    "gold",
    "Zoë",
    "🙂🙂",
    "1",
    1,
    2.0,
    2.5,
    True,
    False,
    {},
    {"0": 2},
    {"length": 2},
]
VALUES += [[], ["gold"], ["new", "old"], ["old", 1], [1, "a b"], [None]]
MATCH = """
import { readFileSync } from "node:fs";
const { evaluate, matchFields } = await import("./fields/sdk.js");
const results = [];
for (const state of JSON.parse(readFileSync(0, "utf8"))) {
  results.push([matchFields(state), (await evaluate(state)).verdict]);
}
console.log(JSON.stringify(results));
"""
SEARCH = """
const [regexes, texts] = JSON.parse(require("fs").readFileSync(0, "utf8"));
JSON.stringify(regexes.map((regex) => texts.map((text) => new RegExp(...regex).test(text))));
"""
PIECES = r"""
a b É é 🙂 - _ . ^ $ | ( ) (?: (?= (?<! (?P<n> * + ? *? ++ {2} {1,} { } ]
\w \W \d \D \s \S \b \B \A \Z \n \. \- \/ \x41 \u00e9 \1
[ab] [^a] [a-c] [\w-] [\w-.] [^\d\s] [+--] []a] [\]\\] [[:alpha:]] [\W]
"""
TEXTS = ["", "a", "ab", "A b", "É", "aé", "٣", "a\n", "a\nb", "a\rb", "\u2028", "\ufeff", "\x1c"]
TEXTS += ["🙂", "a-b", "a.b", "_", "]", "\\", "{", "}", "aa/", "e\u0301", "\x85", ","]


def node(*arguments, cwd, data):
    done = support.run(program("node"), *arguments, cwd=cwd, stdin=json.dumps(data))
    return json.loads(done.stdout)


def test_field_patterns_agree_with_evaluate(tmp_path):
    patterns, rules = {}, {}
    for path in PATHS:
        for tests in TESTS:
            id = f"{path} {tests}"
            patterns[id] = Pattern(id, field=path, **tests)
            rules[id] = Rule(id, ((Condition(id, "is", True),),), "deny")
    compiled = Program("x", patterns=patterns, rules=rules)
    support.write_artifacts(tmp_path / "fields", compiled)
    support.tsc(tmp_path, "fields/sdk.ts")
    states = [{"x": value} for value in VALUES]
    results = node("--input-type=module", "--eval", MATCH, cwd=tmp_path, data=states)
    for state, (matches, verdict) in zip(states, results, strict=True):
        result = jevc.evaluate(compiled, state)
        assert (matches, verdict) == (result.matches, result.verdict), state


def random_regexes(count):
    rng = random.Random(0)
    for _ in range(count):
        flags = rng.choice(["", "", "(?i)", "(?m)", "(?s)", "(?x)"])
        text = flags + "".join(rng.choices(PIECES.split(), k=rng.randint(1, 4)))
        try:
            yield regex.compile(text)
        except regex.error:
            continue


def test_translated_regex_matches_the_same_texts(tmp_path):
    regexes = [found for found in random_regexes(1200) if translated(found.pattern)]
    assert len(regexes) > 300
    sources = [translated(found.pattern) for found in regexes]
    results = node("--print", SEARCH, cwd=tmp_path, data=[sources, TEXTS])
    for compiled, in_node in zip(regexes, results, strict=True):
        in_python = [bool(compiled.search(text)) for text in TEXTS]
        assert dict(zip(TEXTS, in_node, strict=True)) == dict(zip(TEXTS, in_python, strict=True)), (
            compiled.pattern
        )


@pytest.mark.parametrize(
    "text", ["a++", "(?>a)", r"(a)\1", "(?x)a b", "a(?i)b", r"\p{Greek}", "^*"]
)
def test_regex_with_pythons_own_syntax_is_left_to_the_caller(text):
    assert translated(text) is None
