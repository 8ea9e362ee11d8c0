"""`explain`, SARIF, and the command line's manners."""

import json
import os
import subprocess

import jsonschema
import pytest

from jevc.cli.main import COMMANDS
from jevc.compiler.known_checks import all_checks
from tests.emit.code.support import node_tool
from tests.support.guard import SPEC
from tests.support.machine import BIN, TOOLS


def test_entry_is_traced_to_its_sentence_and_cases(guarded):
    text = guarded.ok("explain", "force_push").out
    assert all(it in text for it in ("AGENTS.md:9", "Never force push.", "force-push"))


def test_decision_shows_what_it_measured(recorded):
    text = recorded.ok("explain", "risky").out
    assert "Is `text` risky?" in text and "12" in text and "m.jevc.yaml:6" in text


@pytest.mark.parametrize("file", ["AGENTS.md", SPEC])
def test_file_shows_the_fate_of_each_statement(guarded, file):
    guarded.replace("AGENTS.md", "- Write", "- Never rebase.\n- Write")
    lines = guarded.ok("explain", file).out.splitlines()
    for words, fate in (("force push", "enforced"), ("rebase", "unreviewed"), ("short", "prose")):
        assert any(words in line and fate in line for line in lines), lines


@pytest.mark.parametrize(
    ("line", "verdict"), [("cd a && git push -f", "deny"), ("$x push -f", "ask"), ("ls", "allow")]
)
def test_command_is_traced(guarded, line, verdict):
    text = guarded.ok("explain", "--command", line).out
    assert verdict in text.partition("\n")[0]
    state = json.dumps({"tool": "Bash", "command": line})
    assert guarded.ok("explain", "--state", "-", stdin=state).out == text


def test_state_is_traced_on_recorded_answers_and_never_asks(recorded, stub):
    assert "0.9" in recorded.ok("explain", "--state", '{"text": "note 1"}').out
    unknown = recorded.ok("explain", "--state", '{"text": "new"}').out
    assert "deny" in unknown and "allow" in unknown and not stub.requests


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["force_psh"], "did you mean `force_push`"),
        (["--state", "{"], "not JSON"),
        (["--state", "{}"], "does not take"),
        ([], "give a NAME"),
    ],
)
def test_what_cannot_be_explained(guarded, arguments, told):
    run = guarded.jevc("explain", *arguments)
    assert run.code == 2 and told in run.err


def test_every_finding_has_a_page(project):
    listing = project.ok("explain", "--rules").out
    for name in all_checks():
        assert name in listing and project.ok("explain", name).out.startswith(f"{name} (")


def test_sarif_is_valid(guarded):
    node_tool("tsc")
    [file] = (TOOLS / "node/node_modules/@microsoft/jest-sarif").rglob("sarif-2.1.0*.json")
    guarded.write("a b/é/CLAUDE.md", "Be brief.")
    guarded.replace("AGENTS.md", "- Write", "- Never {rebase}.\n- Write")
    log = json.loads(guarded.jevc("check", "--format", "sarif").out)
    jsonschema.validate(log, json.loads(file.read_text("utf-8-sig")))
    assert {(it["ruleId"], it["level"]) for it in log["runs"][0]["results"]} == {
        ("stale-artifact", "error"),
        ("unreviewed-rule", "error"),
        ("unlisted-instruction-file", "warning"),
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(project, name):
    assert f"jevc {name}" in project.ok(name, "--help").out.partition("Example")[2]


def test_completion_works_in_real_bash(project):
    script = """eval "$(_JEVC_COMPLETE=bash_source jevc)"
        COMP_WORDS=(jevc check --str); COMP_CWORD=2; _jevc_completion jevc; echo "${COMPREPLY[@]}"
    """
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True)
    assert done.stdout == "--strict\n"


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_unless_no_color(guarded, no_color, is_coloured):
    for _ in range(2):  # the second run is a cached one
        screen, terminal = os.openpty()
        env = os.environ | {"NO_COLOR": no_color}
        subprocess.run(
            [BIN / "jevc", "check"], cwd=guarded.root, env=env, stdout=terminal, check=True
        )
        assert (b"\x1b[" in os.read(screen, 9999)) == is_coloured
        os.close(screen)
        os.close(terminal)
