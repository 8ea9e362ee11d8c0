"""`lift --apply`, stopped between two of its writes."""

import hashlib
import itertools
import json
import os

import pytest

from tests.support.guard import CASES, PROMPT, RESPONSE, SPEC, apply, case

UNDO = "prompts/guard.jevc.undo"


class Killed(BaseException):
    pass


def killed_apply(project, monkeypatch, response, writes):
    """Whether it was stopped, before it could replace or remove one more than `writes` files."""
    left = itertools.count(writes, -1)

    def counted(real):
        def call(path, *rest):
            is_cleanup = not rest and str(path).endswith("-tmp")
            if not is_cleanup and str(project.root) in str(path) and next(left) <= 0:
                raise Killed
            real(path, *rest)

        return call

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", counted(os.replace))
        patch.setattr(os, "unlink", counted(os.unlink))
        try:
            assert apply(project, response).code == 0
        except Killed:
            return True
    return False


@pytest.mark.parametrize("writes", [1, 2, 3, 4])
@pytest.mark.parametrize("is_first", [True, False], ids=["first-lift", "removal"])
def test_check_fails_until_the_same_response_is_applied(project, monkeypatch, is_first, writes):
    project.write("AGENTS.md", PROMPT)
    project.ok("init")
    response = RESPONSE
    if not is_first:
        apply(project, RESPONSE)
        response = {"remove": ["ship"], "cases": [case("status", "git status", "allow")]}
    before = project.snapshot()
    assert apply(project, response).code == 0
    whole = project.snapshot()
    for path in whole:
        (project.root / path).unlink()
    for path, content in before.items():
        project.write(path, content)

    assert killed_apply(project, monkeypatch, response, writes)
    assert "unfinished-lift" in project.errors()
    assert apply(project, response).code == 0
    assert project.snapshot() == whole


def test_edit_made_after_the_kill_is_kept(guarded, monkeypatch):
    killed_apply(guarded, monkeypatch, {"remove": ["ship"]}, 2)
    guarded.replace(CASES, "cases:", "# Mine.\ncases:")
    assert "Undid" in guarded.ok("lift").err
    assert "# Mine." in guarded.read(CASES)
    assert "shipit" in guarded.read(SPEC)


def record(path):
    return json.dumps({path: {"old_text": "old", "new_digest": hashlib.sha256().hexdigest()}})


def test_record_creates_no_file(guarded):
    before = guarded.snapshot()
    guarded.write(UNDO, record("other.txt"))
    guarded.ok("lift")
    assert guarded.snapshot() == before


@pytest.mark.parametrize("text", ['{"a": 1}', record(".git/description")])
def test_damaged_record_is_named_and_changes_nothing(guarded, text):
    guarded.write(UNDO, text)
    before = guarded.snapshot()
    run = guarded.jevc("lift")
    assert run.code == 2 and f"{UNDO} is damaged" in run.err
    assert guarded.snapshot() == before
