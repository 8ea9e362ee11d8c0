"""The examples in the request run, and it shows the pages that its statements can use."""

import json
import re
from pathlib import Path

import pytest
import yaml

from jevc.files.shapes import members
from jevc.lift.lessons import page
from jevc.lift.response import ResponseShape
from jevc.spec.syntax import DecisionShape, PatternShape, RuleShape
from tests.support.guard import apply
from tests.support.machine import REPOSITORY

PAGES = sorted(file.stem for file in REPOSITORY.glob("jevc/lift/pages/*.md"))
EXAMPLES = {name: re.findall(r"```json\n(.*?)```", page(name), re.S) for name in PAGES}
MORE_CASES = yaml.safe_load(Path(__file__).with_name("lesson_cases.yaml").read_text())
# No recording can be made here.
UNMEASURED = {"unmeasured-decision"}


def quotes_of(response):
    quotes = []
    for section in ("patterns", "decisions", "rules"):
        for entry in response.get(section, {}).values():
            source = entry.get("source", [])
            quotes += [source] if isinstance(source, str) else source
    return dict.fromkeys(quotes)


@pytest.mark.parametrize("name", [name for name in PAGES if EXAMPLES[name]])
def test_example_is_accepted_and_each_of_its_rules_fires(project, name):
    [response] = map(json.loads, EXAMPLES[name])
    for number, case in enumerate(MORE_CASES.get(name, [])):
        response.setdefault("cases", []).append({"id": f"more-{number}", **case})
    prompt = "triage.txt" if name == "application_task" else "AGENTS.md"
    project.write(prompt, "\n\n".join(quotes_of(response)))
    project.ok("init", prompt)
    run = apply(project, response)
    assert run.code == 0, run.text
    project.ok("compile")
    assert [found for found in project.findings() if found["rule"] not in UNMEASURED] == []


@pytest.mark.parametrize("shape", [PatternShape, DecisionShape, RuleShape, ResponseShape])
def test_every_key_is_taught(shape):
    """The request has no schema, so a key that no page names would never be used."""
    taught = set(re.findall(r'[`"](\w+)(?=[`"])', " ".join(map(page, PAGES))))
    keys = set(members(shape))
    assert keys - taught <= {"fires"}  # a rule says the same


@pytest.mark.parametrize(
    ("statement", "key"),
    [
        ("No `any`.", "adds_code"),
        ("Never write `except Exception:`.", "adds_code"),
        ("Each feature needs tests.", "without_changes"),
        ("Branches start with `fix-`.", "commit.message"),
        ("Lint before you are done.", "missing_step"),
        ("Leave the migrations alone: they are files of record.", "creates"),
        ("Ne jamais pousser de force sur la branche principale.", "missing_step"),
        ("每次修改完后需要格式化.", "adds_code"),
    ],
)
def test_page_is_shown_for_a_statement_that_may_need_it(project, statement, key):
    assert f"`{key}`" in request_for(project, statement)


def test_ban_on_a_command_gets_no_page_on_changes(project):
    request = request_for(project, "Never force push.")
    assert "`without_flags`" in request
    assert not re.search("adds_code|without_changes|missing_step|pull_request", request)


def request_for(project, statement):
    project.write("AGENTS.md", statement)
    return project.ok("compile", "AGENTS.md", "--lift").out
