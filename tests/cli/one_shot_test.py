"""`compile --emit`, `--residual` and `--lift`, and Programs of the original jevc."""

import json
import random

import pytest

import jevc
from jevc.program.model import DEFAULT_BAND
from tests.emit.code import support
from tests.support.programs import CUTS, random_answers

NOUL = {"id": "deletes", "kind": "noul", "instructions": "Does `command` delete data?"}
PROGRAM = {
    "decisions": [NOUL | {"source": {"file": "AGENTS.md", "line": 3, "quote": "Never delete."}}],
    "reduce": {
        "kind": "rules",
        "rules": [
            {"when": [{"id": "deletes", "op": "uncertain"}], "then": "ask"},
            {"when": [{"id": "deletes", "op": "gte", "value": 0.5}], "then": "deny"},
        ],
        "otherwise": "allow",
    },
    "residual": "Be brief.",
    "dropped": [{"reason": "style", "quote": "Be kind."}],
}
DECISIONS = [
    NOUL,
    {"id": "404", "kind": "noul", "instructions": "Is it late?", "uncertain": {"band": [0.2, 0.8]}},
    {
        "id": "team",
        "kind": "choice",
        "instructions": "Who?",
        "criteria": {"no": "A.", "other": "B."},
    },
    {
        "id": "size",
        "kind": "score",
        "instructions": "How large?",
        "criteria": ["1", "2"],
        "uncertain": {"belowConfidence": 0.8},
    },
]


def first_match(reducer, answers):
    def holds(test):
        decision, answer = (
            next(decision for decision in DECISIONS if decision["id"] == test["id"]),
            answers[test["id"]],
        )
        limits = decision.get("uncertain", {})
        if test["op"] == "is":
            return answer["choice"] == test["value"]
        if test["op"] != "uncertain":
            number = answer.get("noul", answer.get("score", answer.get("confidence")))
            return number >= test["value"] if test["op"] == "gte" else number <= test["value"]
        if "noul" in answer:
            low, high = limits.get("band", DEFAULT_BAND)
            return low < answer["noul"] < high
        return answer["confidence"] < limits.get("belowConfidence", 0.5)

    matching = (rule["then"] for rule in reducer["rules"] if all(map(holds, rule["when"])))
    return next(matching, reducer["otherwise"])


def random_test(rng):
    id = rng.choice(DECISIONS)["id"]
    op = rng.choice(["gte", "lte", "uncertain", *["is"] * 3 * (id == "team")])
    return {"id": id, "op": op, "value": rng.choice(["no", "other"] if op == "is" else CUTS[1:-1])}


@pytest.mark.parametrize("seed", range(40))
def test_original_program_keeps_its_first_match_meaning(project, seed):
    rng = random.Random(seed)
    verdicts = rng.choice([["deny", "ask", "allow"], ["block", "ask", "no"]])
    rules = [
        {"when": [random_test(rng) for _ in range(rng.randint(1, 3))], "then": rng.choice(verdicts)}
        for _ in range(rng.randint(1, 5))
    ]
    reducer = {"kind": "rules", "rules": rules, "otherwise": rng.choice(verdicts)}
    text = json.dumps({"decisions": DECISIONS, "reduce": reducer})
    project.ok("compile", "-", "--emit", "python", "-o", "out.py", stdin=text)
    program = support.imported(project.root / "out.py").PROGRAM
    for _ in range(40):
        answers = random_answers(rng, program)
        result = jevc.evaluate(program, {"command": "ls"}, answers=answers)
        assert result.verdict == first_match(reducer, answers)


def test_original_program_gives_a_policy_and_its_residual(project):
    project.write("p.json", json.dumps(PROGRAM))
    policy = project.ok("emit-policy", "--for", "bouncer", "p.json").out
    assert "AGENTS.md: Never delete." in policy and '{p: ">=0.65"}}, then: "deny"' in policy
    assert "deny: 0.65," in project.ok("emit-policy", "--for", "toolgate", "p.json").out
    assert project.ok("compile", "p.json", "--residual").out == "Be brief."


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"gte"', '"above"', "expected 'gte'"),
        ("0.5", '"0.5"', "needs a number"),
        ("0.5", "1.5", "threshold-range"),
        ('"gte"', '"is"', "needs a choice"),
        (
            '"instructions"',
            '"uncertain": {"belowConfidence": 0.5}, "instructions"',
            "no confidence",
        ),
        ('"noul"', '"choice"', "criteria"),
        ("Does `command` delete data?", "Should we allow or deny it?", "verdict-question"),
    ],
)
def test_fault_in_an_original_program_is_shown_in_that_file(project, old, new, told):
    project.write("p.json", json.dumps(PROGRAM, indent=2).replace(old, new))
    project.write("out.ts", "kept")
    run = project.jevc("compile", "p.json", "--emit", "sdk", "-o", "out.ts")
    assert run.code == 1 and told in run.err and run.err.startswith("p.json:")
    assert ".jevc.yaml" not in run.err and project.read("out.ts") == "kept"


def test_spec_in_one_shot_writes_nothing_and_stands_alone(project, tmp_path):
    project.write("guard.jevc.yaml", support.GUARD)
    before = project.snapshot()
    text = project.ok("compile", "guard.jevc.yaml", "--emit", "python").out
    assert project.snapshot() == before
    piped = project.ok("compile", "-", "--emit", "json", stdin=support.GUARD).out
    assert list(json.loads(piped)["questions"]) == ["adds_secret"]
    (tmp_path / "alone.py").write_text(text)
    wiring = support.imported(tmp_path / "alone.py")
    assert wiring.run({"tool": "Bash", "command": "shipit prod"}, pytest.fail).verdict == "deny"


def test_lift_request_for_a_bare_prompt_fits_the_spec_that_init_writes(project):
    project.write("AGENTS.md", "Never force push.\n")
    request = project.ok("compile", "AGENTS.md", "--lift").out
    project.ok("init")
    assert request.rpartition("```\n")[0] == project.ok("lift").out.rpartition("```\n")[0]
    assert "Be brief." in project.ok("compile", "-", "--lift", stdin="Be brief.").out


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("p.json --emit sdk --residual", "give one of"),
        ("p.json p.json --residual", "one FILE"),
        ("p.json --emit sdkk", "did you mean `sdk`"),
        ("p.json --emit sdk -o p.json", "would replace"),
        ("gone.json --residual", "does not exist"),
        ("a.md --residual", "no spec lists"),
        ("a.md --lift", "no statement"),
        ("p.json", "add `--emit TARGET`"),
    ],
)
def test_one_shot_that_cannot_run(project, arguments, told):
    project.write("p.json", json.dumps(PROGRAM))
    project.write("a.md", "\n")
    run = project.jevc("compile", *arguments.split())
    assert run.code == 2 and told in run.err


def test_original_program_with_no_rules_keeps_its_verdict(project):
    reducer = {"kind": "rules", "rules": [], "otherwise": "deny"}
    text = json.dumps({"decisions": DECISIONS, "reduce": reducer})
    project.ok("compile", "-", "--emit", "python", "-o", "out.py", stdin=text)
    program = support.imported(project.root / "out.py").PROGRAM
    result = jevc.evaluate(program, "x", answers=random_answers(random.Random(0), program))
    assert result.verdict == "deny" and all(asked.answer for asked in result.decisions.values())
