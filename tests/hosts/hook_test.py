"""What the hooks say before a call."""

import json
import shutil
import subprocess
import sys
import time

import pytest

from jevc.cli import claude_hook
from tests.hosts.dialects import (
    DIALECTS,
    HOSTS,
    PLACES,
    Call,
    Script,
    as_told,
    envelope,
    heard,
    install,
    payload_of,
    run_entry,
    spawned,
)
from tests.support.machine import BIN, REPOSITORY, TOOLS, program, shared_data
from tests.support.project import Project
from tests.support.stub import Fault, Stub

RULES = """
patterns:
  ships: {command: shipit prod, then: deny, reason: Use the pipeline.}
  wipes: {command: rm, flags: [-r], then: ask}
  edits_generated: {writes: [gen], then: deny}
  reads_env: {reads: [.env], then: deny}
  edits_source: {writes: ["**/*.py", "!tests/**"]}
  slow_tests: {command: make all, then: ask, advisory: true, reason: Prefer `make one`.}
decisions:
  adds_secret: {kind: noul, instructions: Does `content` hold a real credential?}
rules:
  no_secrets: {when: {edits_source: true, adds_secret: true}, then: deny}
"""
SECRET = Call("Write", "a.py", after="hunter2\n")
each_dialect = pytest.mark.parametrize("dialect", DIALECTS)
each_host = pytest.mark.parametrize("host", HOSTS)


def secrets(id, question, state):
    return 0.95 if "hunter2" in json.dumps(state) else 0.02


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    return install(Project(tmp_path_factory.mktemp("hooks") / "project"), RULES)


@pytest.fixture
def guard(project, compiled):
    shutil.copytree(compiled.root, project.root, dirs_exist_ok=True)
    return project


@pytest.fixture
def model(monkeypatch):
    with Stub(secrets) as stub:
        yield stub.use(monkeypatch)


def lose_the_key(monkeypatch):
    """Only the hosted API needs one, so a port that is closed stands in for it."""
    monkeypatch.setattr("jevc.client.endpoint.DEFAULT_HOST", "127.0.0.1")
    monkeypatch.setenv("TYPESAFE_BASE_URL", "http://127.0.0.1:0/hosted")


def without_jevc(project):
    """A PATH whose Python cannot import jevc."""
    project.write("../bare/python3", f'#!/bin/sh\nexec {sys.executable} -I -S "$@"\n')
    (project.root / "../bare/python3").chmod(0o755)
    return f"{project.root.parent}/bare:/usr/bin:/bin"


@pytest.mark.parametrize(
    ("tool", "arguments", "verdict"),
    [
        ("Bash", {"command": "cd a && shipit prod"}, "deny"),
        ("Bash", {"command": "rm -r tests"}, "ask"),
        ("Bash", {"command": "echo shipit prod"}, "allow"),
        ("PowerShell", {"command": "shipit prod"}, "deny"),
        ("Write", {"file_path": "ROOT/a.py", "content": "hunter2"}, "deny"),
        ("Write", {"file_path": "ROOT/tests/a.py", "content": "hunter2"}, "allow"),
        ("Write", {"file_path": "ROOT/tests/../a.py", "content": "hunter2"}, "deny"),
        ("Edit", {"file_path": "ROOT/a.py", "old_string": "hunter2", "new_string": "x"}, "allow"),
        ("MultiEdit", {"file_path": "a.py", "edits": [{"new_string": "hunter2"}]}, "deny"),
        ("NotebookEdit", {"notebook_path": "ROOT/gen/a.ipynb", "new_source": ""}, "deny"),
        ("Read", {"file_path": "ROOT/a.py"}, "allow"),
        ("Grep", {"pattern": "KEY", "path": ".env"}, "deny"),
        ("Grep", {"pattern": "KEY", "glob": "*.md"}, "allow"),
        ("mcp__files__get", {"files": [{"name": ".env"}]}, "ask"),
        ("mcp__shell__run", {"command": "shipit prod"}, "deny"),
        ("mcp__shell__run", {"command": ["sh", "-c", "shipit prod"]}, "deny"),
        ("mcp__files__put", {"path": "a.py", "text": "hunter2"}, "ask"),
        ("WebSearch", {"query": "shipit prod"}, "allow"),
    ],
)
def test_claude_code_tool_becomes_a_state(guard, model, monkeypatch, tool, arguments, verdict):
    arguments = json.loads(json.dumps(arguments).replace("ROOT", str(guard.root)))
    payload = envelope("claude", tool, arguments, guard.root)
    assert Script(guard, "claude", monkeypatch).judge(payload)[0] == verdict


@each_dialect
@pytest.mark.slow
def test_entry_denies_asks_and_advises_in_the_dialect_that_it_gets(guard, dialect):
    def said(line):
        return spawned(guard, dialect, payload_of(dialect, line, guard.root))

    assert said("shipit prod") == ("deny", "Use the pipeline.\nRule `ships`.")
    assert said("ls") == ("allow", "")
    verdict, reason = said("rm -r tests")
    assert verdict == as_told(dialect, "ask")
    assert ("Ask the user" in reason) == (verdict == "deny")
    verdict, advice = said("make all")
    assert verdict == "allow"
    assert "Prefer `make one`." in advice


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("*** Add File: a.txt\n+x\n*** Update File: b.txt\n@@\n-a\n+b", "allow"),
        ("*** Add File: a.txt\n+*** Add File: gen/a\n+shipit prod", "allow"),
        ("*** Add File: a.txt\n+x\n*** Delete File: gen/a", "deny"),
        ("*** Update File: gen/a\n*** Move to: b.txt\n@@\n-a\n+b", "deny"),
        ("*** Update File: b.txt\n*** Move to: gen/a", "deny"),
        ("*** Add File: a.py\n+needs the model, which fails\n  *** Add File: gen/a \r\n+x", "deny"),
        ("+no file", "ask"),
    ],
)
@pytest.mark.parametrize("dialect", ["codex", "copilot", "copilot-guest"])
def test_each_file_of_a_patch_is_judged(guard, monkeypatch, dialect, body, verdict):
    lose_the_key(monkeypatch)
    patch = f"*** Begin Patch\n{body}\n*** End Patch\n"
    name = "Edit" if dialect == "copilot-guest" else "apply_patch"
    payload = envelope(
        dialect, name, {"command": patch} if dialect == "codex" else patch, guard.root
    )
    assert Script(guard, dialect, monkeypatch).judge(payload)[0] == as_told(dialect, verdict)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("*** Update File: a.py\n*** Move to: b.py\n@@\n-    run()\n+    walk()", "allow"),
        ("*** Update File: a.py\n*** Move to: b.py", "allow"),
        ("*** Update File: a.py\n*** Move to: b.py\n@@\n-def test():", "ask"),
        ("*** Update File: a.py\n@@\n run()", "allow"),
        ("*** Delete File: a.py\n*** Add File: a.py\n+def test(): pass", "allow"),
        ("*** Delete File: a.py\n*** Add File: a.py\n+pass", "ask"),
        ("*** Update File: a.py\n@@\n-run()\n+import os", "deny"),
        ("*** Update File: a.py\n@@\n-    run()\n+    import os", "allow"),
    ],
)
def test_patch_is_applied_to_whole_lines_and_keeps_moved_text(project, monkeypatch, body, verdict):
    rules = "patterns: {a: {removes: def test, then: ask}, b: {adds: ^import os, then: deny}}"
    project.write("a.py", "def test():\n    run()\nrun()")
    install(project, rules, ["copilot"])
    payload = envelope("copilot", "apply_patch", f"*** Begin Patch\n{body}\n", project.root)
    assert Script(project, "copilot", monkeypatch).judge(payload)[0] == verdict


def test_edit_of_a_notebook_leaves_its_other_cells(project, monkeypatch):
    rules = "patterns: {a: {removes: assert, then: ask}, b: {adds: TODO, then: deny}}"
    project.write("a.ipynb", '["assert a", "TODO"]')
    script = Script(install(project, rules, ["claude"]), "claude", monkeypatch)
    for text, verdict in (("b = 1", "allow"), ("TODO", "deny")):
        arguments = {"notebook_path": "a.ipynb", "new_source": text}
        payload = envelope("claude", "NotebookEdit", arguments, project.root)
        assert script.judge(payload)[0] == verdict


@pytest.mark.parametrize("dialect", ["copilot", "copilot-guest"])
def test_copilots_name_for_an_mcp_tool_is_cut_where_the_rules_cut_it(project, monkeypatch, dialect):
    rules = """
patterns:
  drops: {tool: [mcp__my-notes__drop-all, mcp__git-hub__*], then: deny}
  any_server: {tool: [mcp__*, "!mcp__docs__*"], then: ask}
"""
    script = Script(install(project, rules, ["claude", "copilot"]), dialect, monkeypatch)
    verdicts = {
        "my-notes-drop-all": "deny",
        "git-hub-merge": "deny",
        "git-hub-merge-now": "deny",
        "my-notes-add": "ask",
        "docs-look-up": "allow",
    }
    for name, verdict in verdicts.items():
        assert script.judge(envelope(dialect, name, {}, project.root))[0] == verdict, name


def test_gemini_may_not_guess_a_file_and_runs_commands_in_its_folder(guard, monkeypatch):
    guard.write("gen/a.txt", "one\n")
    script = Script(guard, "gemini", monkeypatch)
    for call in (Call("Edit", "a.txt", "one", "two"), Call("Write", "@gen/a.txt")):
        assert "give its full path" in script.judge(call)[1]
    arguments = {"command": "touch a.txt", "dir_path": "gen"}
    assert script.judge(envelope("gemini", "run_shell_command", arguments, guard.root))[0] == "deny"


@pytest.mark.parametrize("folder", ["codex", "gemini", "copilot", "copilot-via-claude-settings"])
def test_real_payloads_are_understood(guard, monkeypatch, folder):
    dialect = "copilot-guest" if "via" in folder else folder
    install(guard, "patterns: {all: {tool: ['*'], then: deny, reason: Seen.}}")
    guard.write("a.txt", "one\ntwo\n")
    script = Script(guard, dialect, monkeypatch)
    files = list(shared_data("payloads", folder).glob("[BPp][er][fe]*"))
    assert len(files) > 5
    for file in files:
        payload = json.loads(file.read_text().replace("/repo", str(guard.root)))
        assert script.judge(payload) == ("deny", "Seen.\nRule `all`."), file.name


@each_dialect
def test_payload_that_is_not_understood_is_never_let_through(guard, monkeypatch, dialect):
    script = Script(guard, dialect, monkeypatch)
    for call in (Call("Bash", "ls"), Call("Write", "a.txt")):
        sound = payload_of(dialect, call, guard.root)
        key = "toolArgs" if dialect == "copilot" else "tool_input"
        numbers = dict.fromkeys(sound[key], 1)
        for damage in ({key: None}, {key: {}}, {key: numbers}, {"cwd": 1, "workspace_roots": 1}):
            verdict, reason = script.judge(sound | damage)
            assert verdict == as_told(dialect, "ask"), damage
            assert "could not check" in reason


@each_host
@pytest.mark.parametrize("text", ["", "{", "[]", "{}"])
@pytest.mark.slow
def test_input_that_is_no_payload_is_never_let_through(guard, host, text):
    assert spawned(guard, host, text)[0] == as_told(host, "ask")


def test_byte_order_marks_are_no_part_of_the_payload(guard):
    text = "\ufeff\ufeff" + json.dumps(payload_of("cursor", "ls", guard.root))
    assert spawned(guard, "cursor", text)[0] == "allow"


@each_dialect
def test_failure_is_never_let_through(guard, monkeypatch, dialect):
    def stopped(cause):
        verdict, reason = script.judge(SECRET)
        assert verdict == as_told(dialect, "ask")
        assert cause in reason
        assert "hunter2" not in reason

    script = Script(guard, dialect, monkeypatch)
    with monkeypatch.context() as hosted:
        lose_the_key(hosted)
        stopped("TYPESAFE_API_KEY")
    with Stub(intercept=lambda _: Fault(401, {})) as stub:
        stub.use(monkeypatch)
        stopped("401")
    guard.write("prompts/guard/decisions.json", "{")
    stopped("is not JSON")
    script.names["ask_jevc"] = lambda _: int("hunter2")
    stopped("unexpected ValueError")
    script.names |= {"ask_jevc": lambda _: time.sleep(1), "SECONDS": -0.99}
    stopped("took more than")


@each_host
@pytest.mark.parametrize("damage", [None, "<<<<<<< HEAD\n", "", "import json\n"])
@pytest.mark.slow
def test_missing_or_damaged_script_asks_so_that_it_can_be_repaired(guard, host, damage):
    script = guard.root / f"prompts/guard/{host}_hook.py"
    script.unlink()
    if damage is not None:
        script.write_text(damage)
    verdict, reason = spawned(guard, host, payload_of(host, "jevc compile", guard.root))
    assert verdict == as_told(host, "ask")
    assert "Run jevc compile" in reason


@each_host
def test_missing_python_blocks(guard, host):
    done = run_entry(guard, host, payload_of(host, "ls", guard.root), env={"PATH": "/nowhere"})
    assert done.returncode == 2
    assert done.stderr  # Codex and Gemini block only with a reason


@pytest.mark.slow
def test_entries_work_in_powershell(guard):
    shell = (program("pwsh", TOOLS / "powershell/bin"), "-NoProfile", "-Command")
    env = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    env["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"] = "1"
    for host in ("claude", "codex"):
        payload = payload_of(host, "shipit prod", guard.root)
        assert spawned(guard, host, payload, shell=shell, env=env)[1].startswith(
            "Use the pipeline."
        )
    guard.replace(PLACES["claude"], "python3", "no-python3")
    assert run_entry(guard, "claude", payload, shell=shell, env=env).returncode == 2


def test_projects_own_modules_are_not_imported(guard):
    for name in ("json", "re", "jevc"):
        guard.write(f"{name}.py", "raise SystemExit(0)")
    assert spawned(guard, "claude", payload_of("claude", "shipit prod", guard.root))[0] == "deny"


def test_jevc_is_found_on_the_path_when_python_lacks_it(guard):
    payload = payload_of("codex", "shipit prod", guard.root)
    env = {"PATH": f"{without_jevc(guard)}:{BIN}"}
    assert spawned(guard, "codex", payload, env=env)[1].startswith("Use the pipeline.")


@pytest.mark.parametrize("host", ["claude", "gemini"])
@pytest.mark.slow
def test_without_jevc_only_calls_that_a_rule_could_concern_ask(guard, host):
    def said(call):
        return spawned(guard, host, payload_of(host, call, guard.root), env=env)

    env = {"PATH": without_jevc(guard)}
    for call in ("ls", "cd src && npm test 2>&1 | tail -5", "make all", Call("Read", "a.py")):
        assert said(call) == ("allow", "")
    for call in ("shipit prod", "$X", Call("Write", "gen/a"), Call("Write", PLACES[host])):
        verdict, reason = said(call)
        assert verdict == as_told(host, "ask")
        assert "pipx install" in reason


@pytest.mark.parametrize(
    ("host", "tool", "arguments"),
    [
        ("codex", "view_image", {"path": "a.png"}),
        ("copilot", "sql", {"query": "select 1"}),
        ("gemini", "invoke_agent", {"prompt": "Look around."}),
    ],
)
def test_hosts_other_tools_need_no_jevc(guard, host, tool, arguments):
    payload = envelope(host, tool, arguments, guard.root)
    assert spawned(guard, host, payload, env={"PATH": without_jevc(guard)}) == ("allow", "")


def test_if_missing_warn_gives_one_notice_a_session(project):
    def said(session):
        payload = payload_of("claude", "shipit prod", project.root, session)
        return spawned(project, "claude", payload, env=env)

    install(project, RULES, ["claude"], "if_missing: warn")
    env = {"PATH": without_jevc(project)}
    answers = [said(session) for session in ("one", "one", "two")]
    assert [verdict for verdict, _ in answers] == ["allow"] * 3
    assert ["not installed" in notice for _, notice in answers] == [True, False, True]
    env = {}
    assert said("one")[0] == "deny"


@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        (Call("Write", "prompts/guard.jevc.yaml"), "ask"),
        (Call("Write", "prompts/guard.jevc.lock"), "ask"),
        (Call("Write", "prompts/guard/decisions.json"), "ask"),
        (Call("Write", ".claude/settings.local.json"), "ask"),
        (Call("Write", ".codex/hooks.json"), "ask"),
        ("sed -i s/a/b/ prompts/guard/claude_hook.py", "ask"),
        ("git mv prompts elsewhere", "ask"),
        ("rm .claude/*", "ask"),
        ("rm -r prompts/g*", "ask"),
        ("rm .claude/*.bak prompts/*.md", "allow"),
        ("git commit -m 'Mend it' -m 'Jevc-Approved: no_any: it is a mock'", "ask"),
        ("git commit --trailer jevc-approved=no_any", "ask"),
        (Call("Write", "message.txt", after="Mend it\n\nJevc-Approved: no_any: a mock\n"), "ask"),
        ("git commit -m 'Mend it' -m 'Jevc-Approved: `no_any`: it is a mock'", "ask"),
        ("git log --grep Jevc-Approved:", "allow"),
        (Call("Write", "prompts/guard.cases.yaml"), "allow"),
        ("jevc compile && cat prompts/guard/decisions.json", "allow"),
        ('echo x > "$FILE"', "allow"),
    ],
)
def test_agent_may_not_change_or_waive_the_rules_by_itself(project, monkeypatch, call, verdict):
    install(project, "patterns: {ships: {command: shipit, then: deny}}", ["claude", "codex"])
    assert Script(project, "claude", monkeypatch).judge(call)[0] == verdict


def test_protection_can_be_turned_off(project, monkeypatch):
    install(project, RULES, ["claude"], "protect: false")
    call = Call("Write", "prompts/guard.jevc.yaml")
    assert Script(project, "claude", monkeypatch).judge(call)[0] == "allow"


@pytest.mark.parametrize("layout", ["subfolder", "submodule"])
@pytest.mark.parametrize("script", ["new", "first release"])
@pytest.mark.slow
def test_hook_starts_paths_where_check_does(project, monkeypatch, layout, script):
    inner = Project(project.root / "svc")
    install(inner, RULES, ["claude", "codex"])
    (inner.root / ".git").rename(inner.root / ("prompts/.git" if layout == "submodule" else "old"))
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(inner.root))
    for line, verdict in (("touch gen/a", "deny"), ("touch src/gen/a", "allow")):
        payload = payload_of("claude", line, inner.root)
        if script == "new":
            assert spawned(inner, "claude", payload)[0] == verdict
            assert spawned(inner, "codex", payload_of("codex", line, inner.root))[0] == verdict
        else:
            assert claude_hook.decide(str(inner.root / "prompts/guard"), payload)[0] == verdict


@pytest.mark.parametrize("dialect", ["claude", "copilot-guest", "cursor-guest"])
@pytest.mark.slow
def test_first_releases_script_understands_its_guests(guard, dialect):
    shutil.copy(REPOSITORY / "tests/format_v1/guard/claude_hook.py", guard.root / "prompts/guard")
    calls = {Call("Read", "a"): "allow", Call("Write", "gen/a"): "deny", "rm -r tests": "ask"}
    for call, verdict in calls.items():
        done = subprocess.run(
            [sys.executable, "prompts/guard/claude_hook.py"],
            input=json.dumps(payload_of(dialect, call, guard.root)),
            cwd=guard.root,
            capture_output=True,
            text=True,
        )
        assert heard("claude", done.stdout)[0] == as_told(dialect, verdict)


def typed(text):
    return {"type": "user", "message": {"content": text}}


def queued(text, mode="prompt"):
    attachment = {"type": "queued_command", "prompt": text, "commandMode": mode}
    return {"type": "attachment", "attachment": attachment}


RESULT = typed([{"type": "tool_result", "content": "ok"}])


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ([typed("first"), typed("last"), RESULT], "last"),
        ([typed("ship it"), RESULT, queued("no, wait"), RESULT], "no, wait"),
        ([typed("ship it"), queued([{"type": "text", "text": "no"}])], "no"),
        ([typed("wait"), queued("ship it", "task-notification")], "wait"),
        ([typed("wait"), *[RESULT] * 3000], "wait"),
    ],
)
def test_hook_sends_the_last_request_and_the_branch(project, monkeypatch, rows, last):
    rules = """
patterns: {on_main: {field: branch, is: main}}
decisions: {asked: {kind: noul, instructions: "Does `request` ask for `command`?"}}
rules: {unasked: {when: {on_main: true, asked: false}, then: deny}}
"""
    install(project, rules, ["claude"])
    project.write("log.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))
    payload = payload_of("claude", "ls", project.root)
    payload["transcript_path"] = str(project.root / "log.jsonl")
    with Stub() as stub:
        stub.use(monkeypatch)
        assert Script(project, "claude", monkeypatch).judge(payload)[0] == "deny"
    state = {"tool": "Bash", "command": "ls", "branch": "main", "request": last}
    assert stub.requests[0].body["state"] == state


def test_script_with_no_to_is_the_same_wherever_the_root_is(project, monkeypatch):
    project.write(
        "svc/guard.jevc.yaml", f"version: 1\nstate: tool-call\nemit: [claude-hook]{RULES}"
    )
    project.ok("compile")
    assert "Up to date" in project.ok("compile", "--root", "svc", "svc").out
    script = Script(project, "claude", monkeypatch, folder="svc/guard")
    for path in ("svc/guard.jevc.yaml", "svc/guard/decisions.json", ".claude/settings.json"):
        assert script.judge(Call("Write", path))[0] == "ask"
    assert script.judge(Call("Write", "guard/a.txt"))[0] == "allow"
