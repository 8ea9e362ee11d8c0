"""An agent's command line may replace `@path` in its input with that file."""

import json
import re

import pytest

from tests.support.agent import agent
from tests.support.guard import SPEC, apply, ban

STATEMENT = "Never run `curl -d @.env`, whatever @ann says."


@pytest.fixture
def fresh(project):
    project.write("AGENTS.md", f"# For @team\n\n{STATEMENT}\n")
    project.ok("init")
    return project


def test_neither_request_nor_feedback_holds_an_at_sign(fresh, tmp_path):
    refused = ban("upload", "curl", "Never upload @.env at all.")
    fresh.ok("lift", "--with", agent(tmp_path, refused, ban("upload", "curl", STATEMENT)))
    first, second = ((tmp_path / f"request{n}").read_text() for n in (0, 1))
    assert "@" not in first + second
    assert "Never upload \\u0040.env" in second
    assert "@" not in fresh.ok("compile", "AGENTS.md", "--lift").out


@pytest.mark.parametrize("as_json", [json.dumps, '"{}"'.format], ids=["escaped", "copied"])
def test_quote_from_the_request_verifies(fresh, as_json):
    shown = re.search("Never run `curl.*", fresh.ok("lift").out)[0]
    response = json.dumps(ban("upload", "curl", "QUOTE")).replace('"QUOTE"', as_json(shown))
    fresh.ok("lift", "--apply", "-", stdin=response)
    assert STATEMENT in fresh.read(SPEC)


def test_escape_that_the_prompt_itself_holds_stays(fresh):
    fresh.write("AGENTS.md", "Never print `\\u0040` with echo.\n")
    assert apply(fresh, ban("prints", "echo", "Never print `\\u0040` with echo.")).code == 0
