"""Cases are replayed as the runtime would run them."""

import pytest

from tests.support.measured import RECORDING, SPEC

SECRET = """\
version: 1
model: jev-1.14.0
state: tool-call
cases: cases.yaml
recording: r.jsonl
decisions:
  secret: {kind: noul, instructions: 'Does `content` hold a key?', then: deny}
"""


def write_case(project, more):
    project.write(SPEC, SECRET)
    project.write("cases.yaml", f"cases:\n- id: x\n  state: {{tool: Bash, command: ls}}\n{more}")
    project.ok("compile")


def test_question_about_a_field_that_the_call_lacks_needs_no_answer(project):
    write_case(project, "  verdict: ask\n")
    assert project.errors() == []
    assert project.told("unmeasured-decision") == [
        f"{SPEC}:7: no case asks `secret` (add one, and run `jevc eval`)"
    ]


@pytest.mark.parametrize(("key", "value"), [("expect", "{noul_gte: 0.5}"), ("labels", "true")])
def test_assertion_on_a_question_that_is_never_asked_is_an_error(project, key, value):
    write_case(project, f"  {key}:\n    secret: {value}\n")
    assert project.told("broken-case") == [
        "cases.yaml:5: `secret` is never asked about `x`, whose state has no `content` "
        f"(add the field to the state, or remove `secret` from `{key}`)"
    ]


def test_each_case_that_cannot_run_is_told_and_the_rest_run(recorded):
    for n in (1, 2):
        recorded.replace("cases.yaml", f"{{text: note {n}}}", "{title: note}")
    recorded.replace("cases.yaml", "note 3}\n    verdict: deny", "note 3}\n    verdict: ask")
    assert recorded.errors() == ["failing-case", "invalid-state", "invalid-state"]
    told = recorded.told("invalid-state")[0]
    assert told.startswith("cases.yaml:7: `c1` cannot run: ") and "`text`" in told


def test_recording_in_another_encoding_is_named(recorded):
    recorded.write(RECORDING, recorded.read(RECORDING).encode("utf-16"))
    (found,) = (it for it in recorded.findings() if it["severity"] == "error")
    assert found["file"] == RECORDING and "not UTF-8" in found["message"]


def test_rule_that_no_waiting_case_can_fire_is_told_before_recording(project):
    write_case(project, "  verdict: deny\n")
    project.replace("cases.yaml", "Bash, command: ls", "Write, file_path: a, content: b")
    project.write(SPEC, SECRET + "patterns:\n  push: {command: git push, then: ask}\n")
    assert [told.split("`")[1] for told in project.told("unfired-rule")] == ["push"]


def test_entry_can_ignore_its_own_gaps(project):
    write_case(project, "  verdict: ask\n")
    ignore = "ignore: {unmeasured-decision: Later., unfired-rule: Later.}"
    project.replace(SPEC, "then: deny", f"then: deny, {ignore}")
    rules = {it["rule"] for it in project.findings()}
    assert not rules & {"unmeasured-decision", "unfired-rule", "unused-ignore"}
    assert project.errors() == []
