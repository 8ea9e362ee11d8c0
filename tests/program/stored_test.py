import json
import random

import pytest

from jevc.errors import ProgramError
from jevc.program.model import Citation, Condition, Decision, Dropped, Pattern, Program, Rule
from jevc.program.stored import from_json, to_json
from tests.support.programs import random_program

QUOTES = (Citation("../AGENTS.md", "Never force push."), Citation("b.md", "Größe"))
PROGRAM = Program(
    "guard",
    model="org/open-model",
    state="tool-call",
    patterns={
        "push": Pattern("push", command=("git push",), flags=("-f",), regex="x", sources=QUOTES),
        "many": Pattern("many", field="a.length", comparisons=(("in", [0, 9]), ("gt", 0))),
    },
    decisions={
        "n": Decision("n", "noul", "So?", band=(0.2, 0.8), needs=("command",), sources=QUOTES[:1]),
        "c": Decision("c", "choice", {"ask": "Which?"}, {"z": None, "a": "A"}, below_confidence=0),
        "s": Decision("s", "score", "How?", ["low", "high"], mapped=True, offset=-1),
    },
    rules={
        "r": Rule(
            "r",
            when=((Condition("push", "is", True), Condition("c", "in", ("z",))),),
            then="deny",
            unless=((Condition("s", "gte", 0.5),),),
            reason="No.",
        )
    },
    prompts=("../AGENTS.md",),
    dropped=(Dropped(QUOTES[1], "too vague"),),
)


def stored(program=PROGRAM):
    return json.loads(json.dumps(to_json(program, "../guard.jevc.yaml")))


def test_round_trip_keeps_every_field_and_the_order_of_options():
    loaded = from_json(stored(), "decisions.json")
    assert loaded == PROGRAM
    assert list(loaded.decisions["c"].criteria) == ["z", "a"]


def test_round_trip_of_random_programs():
    rng = random.Random(0)
    for _ in range(300):
        program = random_program(rng)
        assert from_json(stored(program), "decisions.json") == program


@pytest.mark.parametrize("data", [None, [], {}, {"format": "1"}, {"format": True}])
def test_some_other_json_file(data):
    with pytest.raises(ProgramError, match="is not a program"):
        from_json(data, "decisions.json")


def test_newer_format():
    with pytest.raises(ProgramError, match="needs a newer jevc"):
        from_json(stored() | {"format": 3}, "decisions.json")


GONE = object()


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("rules", GONE),
        ("rules", []),
        ("otherwise", "pass"),
        ("on_unknown", "pass"),
        ("patterns/push", GONE),
        ("patterns/push/command", "git push"),
        ("patterns/push/flag", ["-f"]),
        ("decisions/n/band", [0.5]),
        ("decisions/c/question/criteria", GONE),
        ("rules/r/then", "block"),
        ("rules/r/when", []),
        ("rules/r/unless", [[]]),
        ("rules/r/when/0/0/op", "gte"),
        ("rules/r/when/0/0/value", "false"),
        ("rules/r/when/0/1/value", "z"),
        ("rules/r/unless/0/0/value", None),
        ("state", "tool_call"),
        ("on_unknown", "allow"),
        ("patterns/push", {}),
        ("patterns/push/flags", [1]),
        ("patterns/many/gt", "0"),
        ("decisions/n/band", [0.8, 0.2]),
        ("decisions/n/band", [0.2, 8]),
        ("decisions/n/needs", "command"),
        ("decisions/n/question/type", "box"),
        ("decisions/c/below_confidence", "0.5"),
        ("decisions/s/question/criteria", None),
        ("rules/r/when/0/1/value", ["no-such-option"]),
        ("rules/r/unless/0/0/value", float("nan")),
        ("rules/r/unles", []),
    ],
)
def test_damage_is_refused(path, value):
    data = holder = stored()
    *steps, last = path.split("/")
    for step in steps:
        holder = holder[int(step) if step.isdigit() else step]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    with pytest.raises(ProgramError, match=r"decisions.json is damaged .* run `jevc compile`"):
        from_json(data, "decisions.json")
