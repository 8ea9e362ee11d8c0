"""A malformed file gets its cause and position, never a traceback, and changes nothing."""

import json

import jsonschema
import pytest
import yaml

import jevc
from tests.spec.damage import check_damaged
from tests.support.guard import CASES, LOCK
from tests.support.machine import REPOSITORY

NOUL = "kind: noul, instructions: 'Does `command` erase data?'"
CHOICE = "kind: choice, instructions: 'Which team?'"
SCORE = "kind: score, instructions: 'How bad?', criteria: [Fine, Bad, Awful]"
MANY = ", ".join(f"option {n}" for n in range(256))


def decision(keys):
    return f"decisions: {{d: {{{keys}}}}}"


def rule(when, keys=NOUL):
    return f"rules: {{r: {{when: {when}, then: deny}}}}\n{decision(keys)}"


# Each fault is on the first line of its text, at the words given.
FAULTS = [
    ("too-few-options", decision(f"{CHOICE}, criteria: {{a: A}}"), "criteria"),
    (
        "too-few-options",
        decision("kind: score, instructions: 'How bad?', criteria: [Bad]"),
        "criteria",
    ),
    (
        "too-many-options",
        decision(f"{CHOICE}, criteria: {{{MANY.replace(',', ': x,')}: x}}"),
        "criteria",
    ),
    ("too-many-options", decision(SCORE.replace("Fine", "a, b, c, d, e, f, g, h, i")), "criteria"),
    ("criteria-shape", decision(f"{CHOICE}, criteria: [a, b]"), "criteria"),
    (
        "criteria-shape",
        decision("kind: score, instructions: 'How bad?', criteria: {a: A, b: B}"),
        "criteria",
    ),
    ("unknown-key", decision(f"{NOUL}, criterion: x"), "criterion"),
    ("unknown-key", decision(f"{NOUL}, criteria: {{ture: x}}"), "ture"),
    ("unknown-key", "promts: [a.md]", "promts"),
    ("duplicate-id", "patterns: {a: {command: x}, a: {command: y}}", "a: {command: y"),
    ("duplicate-id", decision(NOUL) + "\npatterns: {d: {command: x}}", "d: {"),
    ("unknown-state-path", decision(NOUL.replace("command", "comand")), "'Does"),
    ("empty-instructions", decision("kind: noul, instructions: d"), "d}}"),
    ("empty-instructions", decision("kind: noul"), "d: {"),
    (
        "placeholder-levels",
        decision(SCORE.replace("Fine, Bad, Awful", "risk = 0, risk = 1")),
        "criteria",
    ),
    (
        "noul-confidence",
        decision(f"{NOUL}, uncertain: {{below_confidence: 0.5}}"),
        "0.5",
    ),
    ("noul-confidence", rule("{d: {confidence_gte: 0.5}}"), "0.5"),
    ("threshold-range", rule("{d: {gte: 3}}", SCORE), "3"),
    ("threshold-range", rule("{d: {gte: 80}}"), "80"),
    ("threshold-range", decision(f"{NOUL}, uncertain: {{band: [0.7, 0.3]}}"), "band"),
    ("broken-reducer", rule("{}"), "{}"),
    ("broken-reducer", rule("{e: true}"), "e: true"),
    ("broken-reducer", rule("{d: {above: 1}}"), "above"),
    ("broken-reducer", rule("{d: {is: c}}", f"{CHOICE}, criteria: {{a: A, other: B}}"), "c}"),
    ("broken-reducer", decision(f"{NOUL}, then: block"), "block"),
    ("broken-reducer", "on_unknown: allow\n" + decision(NOUL), "allow"),
    ("broken-reducer", "verdicts: [stop, go]\n" + decision(f"{NOUL}, then: stop"), "verdicts"),
    (
        "over-budget",
        decision(f"kind: noul, instructions: {'Is it long? ' * 20000}x".replace("?", "")),
        "Is it",
    ),
    ("broken-pattern", "patterns: {a: {regex: '('}}", "'('"),
    ("bad-syntax", "patterns: {a: {command: x, reason: One, two}}", "two"),
    ("bad-syntax", "patterns: {a: {writes: *.py}}", None),
    ("bad-syntax", "patterns: !!python/object:os.system {}", "!!"),
    ("invalid-value", "residual: maybe", "maybe"),
    ("outside-root", "prompts: [../a.md]", "../a.md"),
    ("outside-root", "out: /tmp/x\n" + decision(NOUL), "/tmp"),
    ("missing-input", "prompts: ['*.txt']", "'*"),
    ("over-limit", "prompts: ['" + "{a,b}" * 11 + "']", "'{"),
    ("unknown-lint-rule", "lint: {stale-artifact: off}\n" + decision(NOUL), "stale"),
    ("merge-conflict", "<<<<<<< ours\na: 1\n=======\na: 2\n>>>>>>> theirs", "<"),
]


@pytest.mark.parametrize(("name", "text", "at"), FAULTS, ids=[row[0] for row in FAULTS])
def test_fault_is_found_where_it_stands(project, name, text, at):
    project.write("a.jevc.yaml", f"version: 1\nstate: tool-call\n{text}\n".encode())
    before = project.snapshot()
    found = [finding for finding in project.findings() if finding["rule"] == name]
    assert found and found[0]["line"] == 3 and found[0]["help"], project.jevc("check").text
    assert at is None or text[found[0]["column"] - 1 :].startswith(at)
    assert project.jevc("compile").code == 1 and project.snapshot() == before


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("", "invalid-value"),
        ("- a", "invalid-value"),
        ("version: 1", "empty-request"),
        ("version: 2\nfuture: true", "newer-format"),
        ("version: 1\n\tstate: tool-call", "bad-syntax"),
        ("version: 1\n---\nversion: 1", "bad-syntax"),
        (
            "version: 1\nprompts: [a.md]\npatterns:\n  a:\n    command: x\n"
            "    source: Close issue #1 first.",
            "truncated-text",
        ),
    ],
)
def test_file_that_is_no_spec(project, text, name):
    project.write("a.md", "Close issue #1 first.")
    project.write("a.jevc.yaml", text)
    assert name in project.errors()
    with pytest.raises(jevc.ProgramError, match=name):
        jevc.load(project.root / "a.jevc.yaml")


def test_scalars_take_the_type_that_their_key_expects(project):
    text = """
        version: 1
        patterns:
          404: {command: kill, flags: [-9], args: [no, 1e3], then: deny}
          free: {field: a, in: [no, 1e3, 0o17, true], then: ask}
        decisions:
          no: {kind: choice, instructions: "Which code?", criteria: {500: A., 404: 404, other: ~}}
    """
    project.write("a.jevc.yaml", text)
    program = jevc.load(project.root / "a.jevc.yaml")
    assert (program.patterns["404"].flags, program.patterns["404"].args) == (("-9",), ("no", "1e3"))
    assert list(program.patterns["free"].comparisons[0][1]) == ["no", 1000.0, 15, True]
    assert list(program.decisions["no"].criteria.items()) == [
        ("500", "A."),
        ("404", "404"),
        ("other", None),
    ]


def test_fires_moves_the_top_of_the_band_so_that_no_gap_allows(project):
    project.write(
        "a.jevc.yaml", "version: 1\n" + decision(f"{NOUL}, fires: {{gte: 0.8}}, then: deny")
    )
    program = jevc.load(project.root / "a.jevc.yaml")
    results = (jevc.evaluate(program, "x", answers={"d": {"noul": p}}) for p in (0.35, 0.7, 0.8))
    assert [result.verdict for result in results] == ["allow", "ask", "deny"]


@pytest.mark.parametrize(
    ("path", "old", "new", "name"),
    [
        (LOCK, '"status"', '"status" 1', "bad-syntax"),
        (LOCK, '"enforced"', '"blessed"', "bad-lock"),
        (LOCK, '"format": 1', '"format": 3', "newer-format"),
        (CASES, "verdict: allow", "verdict: [", "bad-syntax"),
        (CASES, "verdict: allow", "verdit: allow", "unknown-key"),
        (CASES, "verdict: allow", "verdict: pass", "broken-case"),
        (CASES, "    verdict: allow\n", "", "broken-case"),
        (CASES, "verdict: allow", "labels: {nothing: true}", "broken-case"),
        (CASES, "id: plain-push", "id: ship", "duplicate-id"),
        (CASES, "tool: Bash", "tol: Bash", "invalid-state"),
    ],
)
def test_damaged_lock_or_case_file(guarded, path, old, new, name):
    guarded.replace(path, old, new)
    before = guarded.snapshot()
    assert (name, path) in {(finding["rule"], finding["file"]) for finding in guarded.findings()}
    guarded.jevc("compile")
    assert guarded.jevc("lift", "--apply", "-", stdin="{}").code == 1
    assert guarded.snapshot() == before


@pytest.mark.slow
def test_published_schema_takes_our_specs_and_refuses_a_typo():
    schema = json.loads((REPOSITORY / "docs/reference/spec.schema.json").read_text())
    specs = [
        file
        for folder in ("prompts", "fixtures", "examples")
        for file in (REPOSITORY / folder).rglob("*.jevc.yaml")
    ]
    assert len(specs) > 5
    for file in specs:
        text = file.read_text().replace(": off", ': "off"')  # PyYAML reads YAML 1.1
        jsonschema.validate(json.loads(json.dumps(yaml.safe_load(text))), schema)
    assert not jsonschema.Draft202012Validator(schema).is_valid({"version": 1, "promts": []})


@pytest.mark.parametrize("first", range(0, 200, 50))
@pytest.mark.slow
def test_damaged_project_never_crashes(first):
    for seed in range(first, first + 50):
        check_damaged(seed)
