import json
import random
import re

import pytest

from tests.backtest.damaged_transcripts import check_transcript, damaged
from tests.support.transcripts import (
    CLAUDE_ROWS,
    CODEX_ROWS,
    SPEC,
    as_lines,
    claude_call,
    codex_call,
    codex_custom,
    codex_start,
)


@pytest.fixture
def logged(project):
    project.write("guard.jevc.yaml", SPEC)
    return project


def backtest(project, *folder):
    data = json.loads(project.ok("backtest", "--format", "json", "--sessions", *folder).out)
    [spec] = data["specs"]
    fired = {id: rule["fired"] for id, rule in spec["rules"].items() if rule["fired"]}
    return spec, fired, data["transcripts"]


def test_claude_codes_calls(logged):
    logged.write("logs/one.jsonl", as_lines(CLAUDE_ROWS))
    logged.write("logs/one/subagents/resumed.jsonl", as_lines(CLAUDE_ROWS[:4]))
    before = logged.snapshot()
    spec, fired, transcripts = backtest(logged, "logs")
    assert fired == {"force_push": 1, "edits_gen": 1, "on_main": 1, "bare_except": 1}
    assert (spec["judged"], spec["stopped"], spec["rules"]["edits_gen"]["unknown"]) == (7, 5, 1)
    assert list(spec["not_judged"]) == ["untested", "leaks"]
    assert (transcripts["files"], transcripts["skipped"]) == (2, 0)
    assert logged.snapshot() == before
    assert (
        "    logs/one.jsonl:2: git push --force\n" in logged.ok("backtest", "--sessions=logs").out
    )


def test_codexs_calls(logged):
    logged.write("logs/rollout.jsonl", as_lines(CODEX_ROWS))
    spec, fired, transcripts = backtest(logged, "logs")
    assert fired == {"force_push": 1, "edits_gen": 4, "on_main": 1, "bare_except": 1}
    assert (spec["judged"], transcripts["skipped"]) == (7, 0)


def test_with_no_folder_only_this_projects_sessions_count(logged, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "Found no transcript" in logged.ok("backtest", "--sessions").out
    root = str(logged.root.resolve())
    for number, cwd in enumerate((root, f"{root}/src", f"{root}-other")):
        folder = re.sub(r"[^A-Za-z0-9]", "-", cwd)
        claude = [claude_call("Write", cwd, file_path=f"{root}/gen/a", content="")]
        codex = [codex_start(cwd), codex_call("exec_command", cmd="git push --force")]
        logged.write(f"../.claude/projects/{folder}/a.jsonl", as_lines(claude))
        logged.write(f"../.codex/sessions/2026/01/02/rollout-{number}.jsonl", as_lines(codex))
    _, fired, transcripts = backtest(logged)
    assert (fired, transcripts["files"]) == ({"force_push": 2, "edits_gen": 2}, 4)


def test_rows_that_are_not_understood_are_skipped_and_counted(logged):
    strange = [
        '{"type": "assistant", "mess',
        "[]",
        {"type": "tool.execution_start", "data": {}},
        claude_call("Bash", command=1),
        codex_custom("exec", 'tools.exec_command({cmd: "git push " + flag})'),
        {"type": "response_item", "payload": {"type": "newer_call", "call_id": "a"}},
    ]
    logged.write("logs/a.jsonl", as_lines(strange))
    assert logged.ok("backtest", "--sessions", "logs").out.startswith("Understood none of the 6 ")
    rows = as_lines([CLAUDE_ROWS[1], "", *strange]).replace(b"\n", b"\r\n")
    logged.write("logs/a.jsonl", b"\xef\xbb\xbf" + rows + b"\xff\n")
    spec, fired, transcripts = backtest(logged, "logs")
    assert (spec["judged"], fired, transcripts["skipped"]) == (1, {"force_push": 1}, 7)
    assert "skipped 7 rows" in logged.ok("backtest", "--sessions", "logs").out


def test_a_calls_text_cannot_steer_the_terminal(logged):
    logged.write(
        "logs/a.jsonl", as_lines([claude_call("Bash", command="git push --force \x1b[2J")])
    )
    out = logged.ok("backtest", "--sessions", "logs").out
    assert "git push --force \N{REPLACEMENT CHARACTER}[2J" in out


def test_a_missing_folder_is_an_error(logged):
    run = logged.jevc("backtest", "--sessions", "nowhere")
    assert run.code == 2 and "nowhere does not exist" in run.err


def test_damaged_transcripts(tmp_path):
    for seed in range(60):
        check_transcript(damaged(random.Random(seed)), tmp_path)


def test_a_rule_about_new_files_is_not_judged_without_the_files(project):
    spec = "version: 1\nstate: tool-call\npatterns: {new: {creates: [src], then: deny}}\n"
    project.write("guard.jevc.yaml", spec)
    project.write("logs/one.jsonl", as_lines(CLAUDE_ROWS))
    assert list(backtest(project, "logs")[0]["not_judged"]) == ["new"]
