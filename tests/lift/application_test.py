"""Lifting the prompt of an application."""

import json
import re

import pytest
import yaml

from tests.support.guard import apply

SPEC = "prompts/triage.jevc.yaml"
SOURCE = '''
TRIAGE_PROMPT = """You sort tickets.

Say billing if it is about money, and other if it is not.

Ticket: {ticket}
"""
'''
QUOTE = "Say billing if it is about money, and other if it is not."
MONEY = {
    "kind": "noul",
    "instructions": "Is `ticket` about money?",
    "then": "billing",
    "source": QUOTE,
}
SETTINGS = {
    "verdicts": ["human", "billing", "other"],
    "otherwise": "other",
    "on_unknown": {"always": "human"},
}
CASE = {"id": "refund", "state": {"ticket": "Refund me."}, "labels": {"money": True}}
RESPONSE = SETTINGS | {"decisions": {"money": MONEY}, "cases": [CASE]}


@pytest.fixture
def fresh(project):
    project.write("app.py", SOURCE)
    project.ok("init", "app.py#TRIAGE_PROMPT")
    return project


def test_request_is_about_classifying_and_offers_the_variables(fresh):
    request = fresh.ok("lift").out
    assert "variables as fields: `ticket`" in request
    assert not re.search(r"\bbans?\b|tool call", request)
    one_shot = fresh.ok("compile", "app.py#TRIAGE_PROMPT", "--lift").out
    assert one_shot.rpartition("```\n")[0] == request.rpartition("```\n")[0]
    assert "jevc init 'app.py#TRIAGE_PROMPT'" in one_shot


def test_request_shows_what_a_schema_already_maps(fresh):
    team = {"enum": ["billing", "other"], "description": "Which team should get it?"}
    fresh.write("prompts/out.json", json.dumps({"type": "object", "properties": {"team": team}}))
    fresh.replace(SPEC, "prompts:", "schema: out.json\nprompts:")
    assert re.search(r'^\{"team": .*Which team.*"billing"', fresh.ok("lift").out, re.M)
    assert apply(fresh, {"decisions": {"team": {"source": QUOTE}}}).code == 0


def test_wholly_replaced_prompt_has_its_verdicts_and_no_residual(fresh):
    role, _, variable = re.findall(r"^(\w{12}) !", fresh.ok("lift").out, re.M)
    run = apply(fresh, RESPONSE | {"replaced": [role], "prose": [variable]})
    assert run.code == 0 and "1 replaced" in run.out, run.text
    assert yaml.safe_load(fresh.read(SPEC)).items() >= SETTINGS.items()
    fresh.ok("compile")
    assert not fresh.snapshot().get("prompts/triage/residual.md")


@pytest.mark.parametrize("wrong", [{"otherwise": "spam"}, {"on_unknown": {"often": "human"}}])
def test_wrong_setting_is_shown_in_the_response(fresh, wrong):
    before = fresh.snapshot()
    text = json.dumps(RESPONSE | wrong, indent=2)
    run = fresh.jevc("lift", "--apply", "-", stdin=text)
    assert run.code == 1 and run.out.startswith("<stdin>:"), run.text
    assert fresh.snapshot() == before


@pytest.mark.parametrize("key", [{"otherwise": "ask"}, {"verdicts": ["allow", "ask", "deny"]}])
def test_response_cannot_change_the_verdicts_of_a_guard(guarded, key):
    run = apply(guarded, key)
    assert run.code == 1 and "broken-response" in run.out


@pytest.mark.parametrize("name", ["rows.csv", "rows.tsv", "rows.jsonl"])
def test_dataset_is_neither_read_nor_written(fresh, name):
    """It may name a decision that only this lift creates."""
    fresh.write(f"prompts/{name}", b"\xff not even text")
    dataset = {"file": name, "state": {"ticket": "body"}, "labels": {"money": "is_money"}}
    fresh.replace(SPEC, "prompts:", f"cases:\n  - {json.dumps(dataset)}  # ours\nprompts:")
    fresh.ok("lift")
    run = apply(fresh, RESPONSE)
    assert run.code == 0, run.text
    assert "no case" not in run.out  # a row may fire the rule
    assert fresh.snapshot()[f"prompts/{name}"] == b"\xff not even text"
    assert yaml.safe_load(fresh.read(SPEC))["cases"] == [dataset, "triage.cases.yaml"]
    assert f"{json.dumps(dataset)}  # ours" in fresh.read(SPEC)
    assert "refund" in fresh.read("prompts/triage.cases.yaml")
