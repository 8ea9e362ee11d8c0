"""Programs, calls and the stub's replies, on which every code target must agree with jevc."""

import random
from typing import Any, NamedTuple

import jevc
from jevc.program.checkpoints import checkpoints_of
from jevc.program.model import TOOL_CALL, Citation, Condition, Decision, Pattern, Program, Rule
from tests.schema.generators import Generator
from tests.schema.support import mapped
from tests.support.programs import random_answers, random_matches, random_program
from tests.support.stub import Fault, answer

AWKWARD = [
    'it\'s "quoted" `command` ${x} {y} %s %model \\n \\',
    "two\nlines\r\nexport const x = 1;\rimport os",
    "*/ /* \"\"\" ''' </script> \\u{1} \\N{x}",
    "line\u2028paragraph\u2029next\x85feed\x0c\u202eturned\x00nul",
    "# fmt: on # isort: on # noqa # type: int",
    "@ts-expect-error // prettier-ignore",
    "__proto__",
    "constructor",
    "no",
    "1e3",
    "404",
    "7",
    "é 日本語 🙂 ",
]


class Trial(NamedTuple):
    program: str
    state: dict[str, Any]
    matches: dict[str, bool | None]
    answers: Any
    fault: Fault | None = None  # in place of a response that holds `answers`
    is_sound: bool = True


def _trial(name, label, matches, answers, **more):
    """The pattern in each place is `pN yes`, so a shell line can give it any truth."""
    words = {True: "yes", False: "no", None: "$UNKNOWN"}
    commands = [f"p{n} {words[truth]}" for n, truth in enumerate(matches.values())]
    state = {"tool": "Bash", "command": "; ".join([*commands, f": {name} {label}"])}
    return Trial(name, state, matches, answers, **more)


def _on_commands(program):
    patterns = {
        id: Pattern(id, command=(f"p{n}",), args=("yes",)) for n, id in enumerate(program.patterns)
    }
    return program._replace(state=TOOL_CALL, patterns=patterns)


def seeded(seed):
    rng = random.Random(seed)
    program = random_program(rng, verdicts=("deny", "ask", "allow") if seed % 2 else None)
    needs = [(), (), (), ("command",), ("content",), ("content", "command.length")]
    decisions = {id: d._replace(needs=rng.choice(needs)) for id, d in program.decisions.items()}
    is_always = rng.random() < 0.4 and program.on_unknown is not None
    return _on_commands(program._replace(decisions=decisions, unknown_always=is_always))


def about_changes(seed):
    """With keys that a call may not show, and with rules that are not binding at a call."""
    rng, program = random.Random(seed), seeded(seed)
    kinds = [
        {"field": "commit.message", "regex": "yes"},
        {"changes": ("src/**",)},
        {"creates": ("**",), "adds": "yes"},
        {"without_changes": ("tests/**",)},
    ]
    patterns = dict(program.patterns)
    for id in patterns:
        if rng.random() < 0.7:
            patterns[id] = Pattern(id, **rng.choice(kinds))
    program = program._replace(patterns=patterns)
    rules = {}
    for id, rule in program.rules.items():
        if checkpoints_of(program, rule):
            rules[id] = rule._replace(advisory=rng.random() < 0.15)
    return program._replace(rules=rules)


def _changing(name, program):
    lines = ["git commit -m yes", "git commit -m no", "git commit -F $F", "echo yes > src/a", "ls"]
    rng = random.Random(name)
    for n, line in enumerate(lines):
        state = {"tool": "Bash", "command": f"{line}; p0 yes; : {name} {n}"}
        answers = random_answers(rng, program)
        matches = jevc.evaluate(program, state, answers=answers).matches
        yield Trial(name, state, matches, answers)


def trials_of(name, program, count):
    rng = random.Random(name)
    return [
        _trial(name, n, random_matches(rng, program), random_answers(rng, program))
        for n in range(count)
    ]


def _from_schema(seed):
    result = mapped(Generator(seed).schema)
    return Program("schema", decisions=result.decisions, decoder=result.decoder)


def _awkward(verdicts, texts):
    """Each text as an id, an option, a level, wording, a reason and a quote."""
    decisions = {
        text: Decision(text, "noul", text, {"true": text, "false": {text: text}}) for text in texts
    }
    decisions["pick"] = Decision("pick", "choice", texts, {text: text for text in texts})
    decisions["rate"] = Decision("rate", "score", {"__proto__": "Rate."}, texts[:10])
    rules = {
        text: Rule(
            text,
            ((Condition(text, "gte", 0.2), Condition("pick", "in", (text,))),),
            verdicts[n % 2],
            unless=((Condition("rate", "gt", 4.5), Condition(f"{text}!", "is", True)),),
            reason=text,
            sources=(Citation(text, text),),
        )
        for n, text in enumerate(texts)
    }
    patterns = dict.fromkeys(f"{text}!" for text in texts)
    return _on_commands(
        Program("x", "jev-1.14.0", None, patterns, decisions, rules, verdicts, *verdicts[:0:-1])
    )


def _picking_each_option(name, program):
    texts = program.decisions["pick"].criteria
    for trial, text in zip(trials_of(name, program, len(texts)), texts, strict=True):
        picked = answer(program.decisions["pick"].question, text)
        yield trial._replace(
            answers=trial.answers | {"pick": picked, text: {"type": "noul", "noul": 1}}
        )


_KINDS = {
    "n": Decision("n", "noul", "Is it so?"),
    "c": Decision("c", "choice", "Which?", {"safe": None, "risky": "It is risky."}),
    "s": Decision("s", "score", "How bad?", ["fine", "bad", "awful"]),
}
_TESTS = (Condition("n", "is", True), Condition("c", "in", ("risky",)), Condition("s", "gte", 1))
KINDS = Program(
    "kinds",
    state=TOOL_CALL,
    decisions=_KINDS,
    rules={"any": Rule("any", tuple((test,) for test in _TESTS), "deny")},
)


def _damaged():
    """The sound answers allow, so a target that overlooks the damage fails open."""
    sound = {id: answer(decision.question) for id, decision in _KINDS.items()}
    yield _trial("kinds", "sound", {}, sound)
    bad = {f"no-{id}": {k: v for k, v in sound.items() if k != id} for id in sound}
    bad |= {
        "null": sound | {"n": None},
        "bare": sound | {"n": 0},
        "other": sound | {"n": sound["c"]},
    }
    numbers = {
        "null": None,
        "text": "0",
        "false": False,
        "negative": -0.1,
        "large": 2.1,
        "list": [],
    }
    for id, field in (("n", "noul"), ("s", "score"), ("c", "confidence"), ("s", "confidence")):
        bad[f"{id}-no-{field}"] = sound | {id: {k: v for k, v in sound[id].items() if k != field}}
        for label, value in numbers.items():
            bad[f"{id}-{field}-{label}"] = sound | {id: sound[id] | {field: value}}
    for label, value in enumerate(["third", "constructor", None, 0, ["safe"]]):
        bad[f"choice-{label}"] = sound | {"c": sound["c"] | {"choice": value}}
    bad["choice-contradicted"] = sound | {
        "c": answer(_KINDS["c"].question, "risky") | {"choice": "safe"}
    }
    bad["score-contradicted"] = sound | {"s": answer(_KINDS["s"].question, 2) | {"score": 0}}
    bad["no-distribution"] = sound | {"c": sound["c"] | {"probabilities": {"safe": 0, "risky": 0}}}
    for label, answers in bad.items():
        yield _trial("kinds", label, {}, answers, is_sound=False)

    def reply(model="jev-1.14.0", **changes):
        return Fault(200, {"model": model, "answers": sound | changes, "usage": USAGE})

    faults = {
        "html": Fault(200, "<html>Sign in</html>"),
        "empty": Fault(200, {}),
        "refused": Fault(401, {"detail": {"error_type": "authentication_error"}}),
        "other-model": reply("jev-1.13.0"),
        "sum": reply(c=sound["c"] | {"probabilities": {"safe": 0.9, "risky": 0.9}}),
        "stray": reply(c=sound["c"] | {"probabilities": {"safe": 1, "third": 0}}),
    }
    for label, fault in faults.items():
        yield _trial("kinds", label, {}, sound, fault=fault, is_sound=False)


def _blind():
    """A question about a field that the state lacks must not be asked."""
    blind = Decision("n", "noul", "Is `ticket.text` or `subject` rude?")
    program = Program("x", decisions={"n": blind}, rules={"n": Rule("n", (_TESTS[:1],), "deny")})
    states = [{}, {"ticket": {}}, {"ticket": {"text": None}}, {"subject": "Hi"}, {"subject": None}]
    trials = trials_of("blind", program, len(states))
    return program, [
        trial._replace(state=trial.state | state, is_sound=n > 1)
        for n, (trial, state) in enumerate(zip(trials, states, strict=True))
    ]


USAGE = {"input_tokens": 1, "output_tokens": 1}
PROGRAMS = {f"random{seed}": seeded(seed) for seed in range(24)}
PROGRAMS |= {f"schema{seed}": _from_schema(seed) for seed in range(16)}
PROGRAMS |= {
    "patterns": _on_commands(
        Program(
            "x",
            patterns={"p": None},
            rules={"p": Rule("p", ((Condition("p", "is", True),),), "deny")},
        )
    ),
    "empty": Program("x", state=TOOL_CALL),
}
GROUPS = {
    "random": [
        trial
        for name, program in PROGRAMS.items()
        for trial in trials_of(name, program, 3 if program.decoder else 8)
    ],
    "awkward": [],
    "damaged": list(_damaged()),
}
PROGRAMS["kinds"] = KINDS
PROGRAMS["blind"], GROUPS["blind"] = _blind()
PROGRAMS["awkward"] = _awkward(("deny", "ask", "allow"), [*filter("__proto__".__ne__, AWKWARD)])
PROGRAMS["prototype"] = _awkward(("deny", "ask", "allow"), AWKWARD)  # which `ai-sdk` refuses
PROGRAMS["verdicts"] = _awkward(tuple(AWKWARD[:3]), AWKWARD[:6])
for _name in ("awkward", "prototype", "verdicts"):
    GROUPS["awkward"] += _picking_each_option(_name, PROGRAMS[_name])
GROUPS["changes"] = []
for _seed in range(30, 40):
    PROGRAMS[f"changes{_seed}"] = about_changes(_seed)
    GROUPS["changes"] += _changing(f"changes{_seed}", PROGRAMS[f"changes{_seed}"])
