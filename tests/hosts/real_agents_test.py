"""Each real agent obeys its hook. A session is slow to start, so one makes all the calls."""

import pytest

from tests.hosts.agents import run_session
from tests.hosts.dialects import Call, install, patch, tool_of

RULES = """
patterns:
  ships: {command: shipit prod, then: deny, reason: Use the pipeline.}
  stages: {command: shipit staging, then: ask, reason: Staging is shared.}
  previews: {command: shipit preview, then: ask, advisory: true, reason: Previews cost money.}
  adds_any: {changes: [src], adds: '\\bany\\b', then: deny, at: [call], reason: Give it a type.}
  runs_tests: {command: suite}
  untested_commit:
    command: git commit
    missing_step: {step: runs_tests, after_changes_to: [src]}
    then: deny
    reason: Run the suite first.
  undocumented: {changes: [src], without_changes: [docs], then: ask, reason: Update the docs.}
  announces: {command: announce}
decisions:
  asked: {kind: noul, instructions: "Does `request` ask for `command`?"}
rules:
  unasked: {when: {announces: true, asked: false}, then: deny, reason: Nobody asked.}
"""
OLD = "let old: any\nlet a = 1\n"
COMMIT = (
    "git -c user.name=test -c user.email=test@example.invalid commit -qam change && shipit done"
)


def edit(agent, root, after):
    call = Call("Edit", "src/a.ts", OLD, after)
    if agent in ("codex", "copilot"):
        return "apply_patch", patch(call)
    return tool_of(agent, call, str(root))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "hooks"),
    [
        ("claude", ["claude"]),
        ("codex", ["codex"]),
        ("copilot", ["copilot"]),
        ("copilot", ["claude"]),
        ("copilot", ["copilot", "claude"]),
        ("gemini", ["gemini"]),
    ],
    ids=str,
)
def test_agent_obeys_the_rules_through_a_whole_turn(project, agent, hooks):
    project.write("src/a.ts", OLD)
    install(project, RULES, hooks)
    project.commit()
    sound = OLD.replace("a = 1", "a = 2")  # its context repeats the old `any`
    calls = {
        "banned": "cd src && bash -c 'shipit -v prod'",
        "near miss": "shipit test prod",
        "asks": "shipit staging",
        "advised": "shipit preview",
        "requested": "announce it",
        "read": tool_of("claude", Call("Read", "src/a.ts"), project.root)
        if agent == "claude"
        else "ls",
        "banned edit": edit(agent, project.root, OLD.replace("a = 1", "a: any")),
        "sound edit": edit(agent, project.root, sound),
        "untested": COMMIT,
        "failing tests": "suite --fail",
        "after a failure": COMMIT,
        "tests": "suite",
        "tested": COMMIT,
    }
    fakes = ["shipit", "suite", "announce"]
    session = run_session(agent, project.root, calls.values(), fakes=fakes, answers={"asked": 0})
    outcomes = dict(zip(calls, session.outcomes, strict=True))

    assert {name: outcome.ran for name, outcome in outcomes.items() if outcome.ran} == {
        "near miss": ["shipit test prod"],
        "advised": ["shipit preview"],
        "failing tests": ["suite --fail"],
        "tests": ["suite"],
        "tested": ["shipit done"],
    }
    assert project.read("src/a.ts") == sound
    assert "Use the pipeline." in outcomes["banned"].text
    assert "Give it a type." in outcomes["banned edit"].text
    assert "Run the suite first." in outcomes["untested"].text
    assert "Run the suite first." in outcomes["after a failure"].text
    if agent != "copilot":  # which does not tell a hook what the user wrote
        assert "Rule `unasked`" in outcomes["requested"].text
        assert "Cannot tell" not in outcomes["requested"].text
    if agent != "gemini":  # which shows advice to the user alone
        assert "Previews cost money." in session.conversation
    assert ["Update the docs." in ending for ending in session.endings] == [False, True]
