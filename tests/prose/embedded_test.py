"""Prompts inside Python, JavaScript, TypeScript, YAML and JSON."""

import random

import pytest

from jevc.files.source import Overlay
from jevc.prose.addresses import split_address
from jevc.prose.prompts import read_prompts
from jevc.prose.variables import template_variables
from tests.prose.random_sources import check_damaged_source, check_embedding, prompt
from tests.prose.support import load, quote, rest


def read(address, source):
    return load({split_address(address)[0]: source}, address)


@pytest.mark.parametrize(
    ("address", "source", "text"),
    [
        ("a.py#P", 'P: str = ("Be "\n  "kind.")', "Be kind."),
        ("a.py#P", 'P = textwrap.dedent("""\\\n    a\n      b\n""").strip("\\n")', "a\n  b"),
        ("a.py#P", 'class A:\n    P = """a\n\n    b"""', "a\n\nb"),
        ("a.py#P", 'P = f"{user.name!r} paid {total:.2f} {{}}"', "{user.name} paid {total} {}"),
        ("a.py#P", 'R = "Be kind."\nP = f"{R} Go." + " " + R', "Be kind. Go. Be kind."),
        ("a.py#f", 't = "x"\ndef f(t):\n    return "Read " + t + f" {t}"', "Read {t} {t}"),
        ("a.py#P", 'P = "a"\nP += " b"', "a b"),
        ("a.py#P", 'P = "\\n".join(["a", "b"])', "a\nb"),
        ("a.py#P", 'P = "Read {t}".format(t=t)', "Read {t}"),
        ("a.py#P", 'R = "Go."\nP = "{r} {t} {{r}}".format(r=R, t=t)', "Go. {t} {{r}}"),
        ("a.py#P", 'N = 5\nP = "{} over {:d}".format(t, N)', "{} over 5"),
        ("a.py#P", 'R = "Go."\nP = "%s 1%% %s" % (t, R)', "%s 1%% Go."),
        ("a.py#P", 'R = "Go."\nP = "%(t)s %(r)s" % {"r": R, "t": t}', "%(t)s Go."),
        ("a.py#P", 'N = 500\nP = f"Over {N} in {t[:N]}"', "Over 500 in {t[:N]}"),
        ("a.py#P", 'N = 0.25\nW = "no"\nP = f"Over {N:.0%}: {W!r}"', "Over 25%: 'no'"),
        ("a.py#P", 'N = 5000\nP = "Over {:,}".format(N) + " or %.1f" % N', "Over 5,000 or 5000.0"),
        ("a.py#P", 'N = 1\nP = f"{N:{w}} {N:999999999} {N:s}"', "{N} {N} {N}"),
        ("a.yml#/p", "key: !ENV KEY\nmore: !include {a: b}\np: Be kind.", "Be kind."),
        ("a.ts#P", "const N = 500, P = `Over ${N}`", "Over 500"),
        ("a.py#P", 'R = ["a", "b"]\nP = "Use " + ", ".join(R)', "Use a, b"),
        ("a.ts#P", "const R = ['a', 'b'] as const, P = `Use ${R.join(', ')}`", "Use a, b"),
        (
            "a.py#f",
            'class A:\n R = "Go."\n plan: str = "free"\n n: int = 0\n'
            ' def f(self):\n  return f"{self.R} {self.plan} {self.n}"',
            "Go. {self.plan} {self.n}",
        ),
        ("a.py#P", 'P = PromptTemplate.from_template(r"Find \\d in {t}")', "Find \\d in {t}"),
        ("a.py#B.P", 'class A:\n    P = "a"\nclass B:\n    P = "b"', "b"),
        ("a.py#P", 'import os\nos._exit(1)\nP = "a"', "a"),
        ("a.js#P", "const P = 'caf\\u00e9 ' + \"\\ud83d\\ude00\\\n!\"", "café 😀!"),
        ("a.ts#P", "export const P = dedent`\n  a ${t.body}\n  \\`b\\``;", "\na ${t.body}\n`b`"),
        ("a.ts#P", "const R = 'a' as const, P = (`${R} b` satisfies string)", "a b"),
        ("a.ts#f", "const t = 'x'; const f = (t: string) => `Read ${t}`", "Read ${t}"),
        ("a.tsx#A.P", "class A { static P = ['a', 'b'].join('\\n') }; <p/>", "a\nb"),
        ("a.mjs#P", "const P = String.raw`Find \\d\\n`", "Find \\d\\n"),
        ("a.ts#system", "function f() { return ask({system: 'Be kind.'}) }", "Be kind."),
        ("a.cjs#P", "module.exports.P = 'a'", "a"),
        ("a.yml#/p/1/text", "p:\n- x\n- text: >\n    a\n    b\n", "a b\n"),
        ("a.json#/a~0~1", '{"a~/": "a\\r\\nb"}', "a\nb"),
    ],
)
def test_text_of_a_constant(address, source, text):
    prose = read(address, source)
    assert not prose.findings
    assert prose.files[0].text == text


@pytest.mark.parametrize(
    ("address", "source", "check", "words"),
    [
        ("a.py", 'N = "x"\nP = "You sort tickets."', "unnamed-prompt", "are `a.py#P`"),
        ("a.ts", "const P = `You sort tickets.`", "unnamed-prompt", "are `a.ts#P`"),
        ("a.yaml", "n: 1\np: You sort tickets.", "unnamed-prompt", "are `a.yaml#/p`"),
        ("a.py", "import os", "unnamed-prompt", "no constant string"),
        ("a.py#PROMT", 'PROMPT = "You sort tickets."', "prompt-not-found", "`a.py#PROMPT`"),
        ("a.yaml#p", "p: You sort tickets.", "prompt-not-found", "`a.yaml#/p`"),
        ("a.yaml#/p", "p: 3", "prompt-not-found", "not a string"),
        ("a.yaml#/p", "p: !include prompt.md", "prompt-not-found", "not a string"),
        ("a.py#P", 'P = open("p.txt").read()', "prompt-not-found", "not a constant"),
        ("a.py#P", 'P = "a b".replace("a", "c")', "prompt-not-found", "not a constant"),
        ("a.py#P", 'P = imported.format("a")', "prompt-not-found", "not a constant"),
        ("a.js#P", "const P = imported.format('a')", "prompt-not-found", "not a constant"),
        ("a.py#P", "P = Q\nQ = P", "prompt-not-found", "not a constant"),
        ("a.py#P", 'P = "a"\nif x:\n    P = "b"', "prompt-not-found", "more than one place"),
        ("a.py#P", 'P = "a"\nif x:\n    P += "b"', "prompt-not-found", "when the program runs"),
        ("a.js#P", "let P = 'a'; if (x) P += 'b'", "prompt-not-found", "when the program runs"),
        ("a.js#P", "let P = 'a'; x && (P += 'b')", "prompt-not-found", "when the program runs"),
        ("a.js#P", "let P = 'a'; f(() => { P = 'b' })", "prompt-not-found", "the program runs"),
        ("a.py#P", 'P = "a"\ndef f():\n global P', "prompt-not-found", "when the program runs"),
        ("a.py#P", 'L = ["a"]\nL.append(b)\nP = "".join(L)', "prompt-not-found", "not a constant"),
        ("a.js#P", "L = ['a']; L.push(b); P = L.join('')", "prompt-not-found", "not a constant"),
        ("app/a.py", 'P = "You sort tickets."', "unnamed-prompt", "are `app/a.py#P`"),
        ("a.py#P", 'def f():\n P = "a"\ndef g():\n P = "b"', "prompt-not-found", "`f.P` or `g.P`"),
        ("a.py#P", 'P = "a\\0"', "prompt-not-found", "no text"),
        ("a.js#P", "const P = 'a' 'b';", "prompt-not-found", "syntax error"),
        ("a.py#P", 'P = "a"\ndef (', "bad-syntax", "invalid Python"),
        ("a.py#P", "P = " + "'a' + " * 5000 + "'a'", "over-limit", "too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_no_prompt(address, source, check, words):
    (finding,) = read(address, source).findings
    assert finding.check == check
    assert words in f"{finding.message} {finding.help}"


def test_argument_that_fills_two_slots_is_evaluated_once():
    nested = '"{a}{a:s}".format(a=' * 40 + '""' + ")" * 40
    assert read("a.py#P", f'P = "Go." + {nested}').files[0].text == "Go."


def test_constant_that_doubles_is_bounded():
    doubling = "".join(f"A{n + 1} = A{n} + A{n}\n" for n in range(40))
    (finding,) = read("a.py#A40", f"A0 = '{' ' * 100}'\n{doubling}").findings
    assert "longer than" in finding.message


@pytest.mark.parametrize(
    "value", ['f"""Hello.\n\n{RULES}\n\nBye."""', ' """Hello.\n\n{r}\n\nBye.""".format(r=RULES)']
)
def test_statement_from_another_constant_points_there(value):
    source = f'RULES = "Never lie."\n\nP = {value}\n'
    places = [str(found.location) for found in read("a.py#P", source).statements]
    assert places == ["a.py:3:9", "a.py:1:10", "a.py:7:1"]


def test_string_has_no_imports_and_no_front_matter():
    prose = load({"a.py": 'P = "---\\nname: x\\n---\\n@b.md"', "b.md": "b"}, "a.py#P")
    assert prose.paths == ("a.py",)
    assert [found.text for found in prose.statements] == ["name: x", "@b.md"]


def test_two_prompts_in_one_file():
    files = {"a.py": 'A = "Never lie to a customer.\\n\\nBe kind."; B = "Be brief."'}
    rule = quote("Never lie to a customer.", file="a.py#A")
    assert rest(files, rule, addresses=("a.py#A", "a.py#B")) == "Be kind.\n\nBe brief.\n"


@pytest.mark.parametrize("path", ["a.yaml", "a.py", "a.ts"])
def test_source_that_was_reviewed_whole_is_still_read_whole(path):
    prose = read_prompts(Overlay({path: b"p: Never lie."}), [path], {path})
    assert [found.text for found in prose.statements] == ["p: Never lie."]


def test_hash_in_a_plain_path_is_no_fragment():
    assert split_address("c#/AGENTS.md") == ("c#/AGENTS.md", "")
    assert split_address("c#/a.json#/a#b") == ("c#/a.json", "#/a#b")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("{a} {{ b }} ${c} {{{d}}} {a}", ["a", "b", "c", "d"]),
        ("{user.plan} {{ body | trim }} ${order?.id}", ["user.plan", "body", "order.id"]),
        ("{json.dumps(order)} {text.strip()} {n:.2f} {rows[0]}", ["order", "text", "n", "rows"]),
        ('{"queue": "billing"} {{"a": 1}} {} {0} {a, b} { x } {% if x %}', []),
    ],
)
def test_template_variables(text, names):
    assert template_variables(load({"p.txt": text})) == names
    assert template_variables(load({"AGENTS.md": text})) == []


@pytest.mark.parametrize("check", [check_embedding, check_damaged_source])
def test_random_sources(check):
    for seed in range(90):
        rng = random.Random(seed)
        check(prompt(rng), rng)
