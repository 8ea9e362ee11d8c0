"""A spec with a schema, through the command line."""

import json
import shutil
import subprocess
import sys

import pytest

import jevc
from tests.schema.support import BOOLEAN, STRING, having
from tests.support.machine import REPOSITORY, shared_data
from tests.support.stub import Stub

EXAMPLE = REPOSITORY / "examples" / "tickets"
SPEC = "version: 1\nmodel: jev-1.14.0\nschema: s.json\n"
TICKET = having(
    team={"enum": ["billing", "other"], "description": "Who owns it?"},
    stars={"type": "integer", "minimum": 1, "maximum": 3},
    insured={"enum": ["yes", "no"]},
    summary=STRING,
)
OVERRIDES = """\
decisions:
  team: {instructions: "Whose subject is it?", criteria: {other: Anything else.}}
  stars: {criteria: [Cross, Calm, Glad]}
  insured: {kind: noul}
rules:
  cross: {when: {stars: {lt: 1.5}}, then: deny}
"""


def write(project, schema, more=""):
    project.write("s.json", json.dumps(schema, indent=2))
    project.write("s.jevc.yaml", SPEC + more)


@pytest.fixture
def tickets(project):
    shutil.copytree(EXAMPLE, project.root, dirs_exist_ok=True)
    return project


def write_schema(project):
    subprocess.run([sys.executable, "-B", "write_schema.py"], cwd=project.root, check=True)


def test_overrides_survive_a_change_to_the_schema(project):
    write(project, TICKET, OVERRIDES)
    project.ok("compile")
    project.replace("s.json", '"billing",', '"billing", "legal",')
    assert "stale-artifact" in project.errors()
    assert "placeholder-levels" not in project.ok("compile").text
    assert json.loads(project.read("s/decisions.json"))["decisions"]["team"]["question"] == {
        "type": "choice",
        "instructions": "Whose subject is it?",
        "criteria": {"billing": None, "legal": None, "other": "Anything else."},
    }
    assert "`summary`" in project.read("s/residual.md")


@pytest.mark.parametrize("loaded", ["s/decisions.json", "s.jevc.yaml"])
@pytest.mark.parametrize("level, verdict", [(0, "deny"), (1, "allow")])
def test_value_and_rules_use_the_numbers_of_the_schema(project, loaded, level, verdict):
    write(project, TICKET, OVERRIDES)
    project.ok("compile")
    answers = {
        "team": {"choice": "other", "confidence": 1},
        "stars": {"score": level, "confidence": 1},
        "insured": {"noul": 0.9},
    }
    result = jevc.evaluate(jevc.load(project.root / loaded), "Hello.", answers=answers)
    assert result.value == {"team": "other", "stars": level + 1, "insured": "yes"}
    assert result.verdict == verdict


@pytest.mark.parametrize(
    "old, new",
    [
        ('"team"', '"owner"'),
        ('"other"', '"rest"'),
        ('"maximum": 3', '"maximum": 4'),
        ('"no"', '"maybe"'),
    ],
)
def test_override_that_no_longer_fits_is_an_error(project, old, new):
    write(project, TICKET, OVERRIDES)
    project.replace("s.json", old, new)
    assert project.errors() == ["broken-override"]


def test_rule_whose_field_has_gone_is_an_error(project):
    write(project, having(a=BOOLEAN), "rules:\n  stop: {when: {urgent: true}, then: deny}\n")
    run = project.jevc("compile")
    assert run.code == 1 and "`urgent`" in run.text


def test_bare_levels_are_a_warning_that_shows_the_override(project):
    write(project, TICKET)
    text = project.ok("compile").text
    assert "placeholder-levels" in text and "criteria" in text


def test_no_decisions_is_a_valid_result(project):
    write(project, having(summary=STRING))
    assert "no decisions" in project.ok("compile").text
    assert project.errors() == []


def test_explain_points_at_the_property(project):
    write(project, TICKET)
    line = project.read("s.json").split("\n").index('    "stars": {') + 1
    assert f"s.json:{line}" in project.ok("explain", "stars").out


def test_one_shot_prints_the_request_or_the_residual(project):
    project.write("t.json", json.dumps([{"name": n, "input_schema": TICKET} for n in "ab"]))
    request = json.loads(project.ok("compile", "t.json#b", "--emit", "json").out)
    assert list(request["questions"]) == ["team", "stars", "insured"]
    assert "`summary`" in project.ok("compile", "-", "--residual", stdin=json.dumps(TICKET)).out
    run = project.jevc("compile", "t.json", "--emit", "json")
    assert run.code == 1 and "`#a`, `#b`" in run.text


def test_every_real_file_compiles_or_says_what_to_do(project):
    for file in shared_data("schemas").iterdir():
        if file.suffix != ".md":
            project.write(file.name, file.read_bytes())
            run = project.jevc("compile", file.name, "--emit", "json")
            is_explained = "[ambiguous-schema]" in run.text or "[id-collision]" in run.text
            assert run.code == is_explained, run.text


def test_example_is_current_from_model_to_artifacts(tickets):
    before = json.loads(tickets.read("ticket.schema.json"))
    write_schema(tickets)
    assert json.loads(tickets.read("ticket.schema.json")) == before
    assert tickets.findings() == []


def test_new_enum_member_makes_the_example_stale(tickets):
    tickets.replace("ticket.py", "    OTHER =", '    LEGAL = "legal"\n    OTHER =')
    write_schema(tickets)
    assert set(tickets.errors()) == {"stale-artifact"}
    tickets.ok("compile")
    assert tickets.errors() == [] and "legal" in tickets.read("triage/reducer.py")


def test_description_voids_no_recorded_answer_until_the_spec_asks_for_it(project, monkeypatch):
    schema = having(late=BOOLEAN | {"description": "Is the parcel late?"})
    write(project, schema, "cases: cases.yaml\nrecording: answers.jsonl\n")
    project.write("cases.yaml", "cases: [{id: a, state: It is late., labels: {late: true}}]")
    with Stub({"late": 0.95}) as stub:
        stub.use(monkeypatch)
        project.ok("eval")
    write(project, schema | {"description": "Summarise the mail, and count its words."})
    project.write("s.jevc.yaml", SPEC + "cases: cases.yaml\nrecording: answers.jsonl\n")
    assert "unsent-description" in project.ok("compile").text
    assert project.errors() == []
    project.replace("s.jevc.yaml", "cases:", "schema_descriptions: all\ncases:")
    project.ok("compile")
    assert "Background: Summarise" in project.read("s/decisions.json")
    run = project.jevc("check")
    assert run.code == 1 and "jevc eval" in run.text
