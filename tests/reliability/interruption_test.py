"""A kill, a full disk or a second run: no torn file, no lost work, and the next run repairs."""

import itertools
import json
import resource
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from jevc.files.naming import undo_path
from tests.support import measured
from tests.support.guard import SPEC, apply, ban
from tests.support.machine import BIN
from tests.support.stub import Fault

pytestmark = pytest.mark.slow  # each starts jevc many times

FAULTS = Path(__file__).with_name("faults.py")
REBASE = ban("rebase", "git rebase", "Never rebase main.")
LIFT = ("lift", "--apply", "-")


def visible(project):
    return {path: data for path, data in project.snapshot().items() if ".jevc-" not in path}


def each_fault(project, kind, *arguments, stdin=None):
    """Starts from the same files each time, and yields after a fault at each step in turn."""
    start = project.snapshot()
    for step in itertools.count(1):
        command = [sys.executable, FAULTS, kind, str(step), *arguments]
        done = subprocess.run(
            command, cwd=project.root, input=stdin, capture_output=True, text=True
        )
        if done.returncode == 0:
            assert step > 2
            return
        if kind == "kill":
            assert done.returncode == -signal.SIGKILL
        else:
            assert "No space left" in done.stderr
        assert "Traceback" not in done.stderr
        yield done
        for path in project.snapshot():
            (project.root / path).unlink()
        for path, data in start.items():
            project.write(path, data)


def start(project, *arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([BIN / "jevc", *arguments], cwd=project.root, text=True, **pipes)


def status_of(process):
    process.communicate()
    return process.returncode


@pytest.mark.parametrize("kind", ["kill", "full"])
@pytest.mark.parametrize("is_first", [True, False])
def test_compile(guarded, kind, is_first):
    guarded.replace(SPEC, "- claude-hook", "- claude: {to: ../.claude/settings.json}")
    guarded.write(".claude/settings.json", '{"model": "opus"}')
    for file in (guarded.root / "prompts/guard").iterdir() if is_first else ():
        file.unlink()
    before = visible(guarded)
    for _ in each_fault(guarded, kind, "compile"):
        interrupted, passed = visible(guarded), guarded.errors() == []
        guarded.ok("compile")
        after = guarded.snapshot()
        assert guarded.findings() == [] and after == visible(guarded)
        assert passed == (interrupted == after)
        if kind == "full":
            assert interrupted == before
        assert all(
            data in (before.get(path), after.get(path)) for path, data in interrupted.items()
        )
        assert json.loads(after[".claude/settings.json"])["model"] == "opus"


def test_kill_leaves_no_permission_that_outlives_its_rule(guarded):
    guarded.replace(SPEC, "- claude-hook", "- claude: {to: ../.claude/settings.json}")
    guarded.ok("compile")
    spec, settings = guarded.read(SPEC), guarded.read(".claude/settings.json")
    guarded.replace(SPEC, "shipit prod\n", "shipit live\n")
    for _ in each_fault(guarded, "kill", "compile"):
        guarded.write(SPEC, spec.encode())
        guarded.ok("compile")
        assert guarded.read(".claude/settings.json") == settings


@pytest.mark.parametrize("kind", ["kill", "full"])
def test_lift(guarded, kind):
    guarded.replace("AGENTS.md", "- Write", "- Never rebase main.\n- Write")
    before, results = visible(guarded), []
    for _ in each_fault(guarded, kind, *LIFT, stdin=json.dumps(REBASE)):
        interrupted = visible(guarded)
        is_unfinished = interrupted.pop(undo_path(SPEC), None) is not None
        guarded.jevc("compile")
        passed = guarded.errors() == []
        assert not (is_unfinished and passed)
        assert apply(guarded, REBASE).code == 0
        after = visible(guarded)
        assert all(data in (before[path], after[path]) for path, data in interrupted.items())
        assert kind == "kill" or interrupted == before
        assert not passed or "git rebase" in interrupted[SPEC].decode()
        guarded.ok("compile")
        results.append(guarded.snapshot())
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize("kind", ["kill", "full"])
def test_eval_pays_for_nothing_twice(project, stub, kind):
    measured.write(project, count=3)
    for done in each_fault(project, kind, "eval", "--jobs", "1"):
        project.ok("eval")
        assert project.findings() == [] and project.snapshot() == visible(project)
        assert len(stub.requests) == 3, done.stderr
        stub.requests.clear()


def test_real_limit_on_file_size_tears_nothing(guarded):
    guarded.replace(SPEC, "- claude-hook", "- sdk")
    before = guarded.snapshot()
    run = guarded.spawn(
        "compile", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert run.code == 2 and "File too large" in run.err and guarded.snapshot() == before


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL])
def test_eval_stopped_during_a_call_resumes(project, stub, sign):
    measured.write(project)
    reached, stopped = threading.Event(), threading.Event()

    def hold_the_fifth(request):
        if len(stub.requests) == 5:
            reached.set()
            stopped.wait(60)
            return Fault(400, {})
        return None

    stub.intercept = hold_the_fifth
    with start(project, "eval", "--jobs", "1") as process:
        assert reached.wait(60)
        process.send_signal(sign)
        stopped.set()
        assert "Traceback" not in process.communicate()[1]
    project.ok("eval")
    assert len(stub.requests) == 13 and project.findings() == []


def test_two_evals_at_once_ask_once(project, stub):
    measured.write(project)
    runs = [start(project, "eval") for _ in range(2)]
    assert [status_of(run) for run in runs] == [0, 0]
    assert len(stub.requests) == 12 and project.findings() == []


def test_lifts_and_compiles_at_once_lose_no_edit(guarded, tmp_path):
    words = ("rebase", "stash", "clean")
    guarded.replace(
        "AGENTS.md", "- Write", "".join(f"- Never run git {word}.\n" for word in words) + "- Write"
    )
    for word in words:
        (tmp_path / word).write_text(json.dumps(ban(word, f"git {word}", f"Never run git {word}.")))
    runs = [start(guarded, "lift", "--apply", tmp_path / word) for word in words]
    runs += [start(guarded, "compile") for _ in range(2)]
    assert [status_of(run) for run in runs] == [0] * 5
    guarded.ok("compile")
    assert guarded.findings() == [] and "5 rules" in guarded.ok("check").out
