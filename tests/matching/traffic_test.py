"""Real calls of coding agents. They are only matched, and never run."""

import json
import shutil

import pytest

import jevc
from jevc.explain.layout import View
from jevc.explain.trace import trace
from jevc.sources.disk import Disk
from jevc.spec.loader import load_spec
from tests.support.machine import shared_data


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spec", "most_unknown", "stopped"),
    [("agents", 4, 98), ("generated", 4, 0), ("secrets", 19, 6)],
)
def test_few_calls_ask_and_explain_agrees(spec, most_unknown, stopped, project, monkeypatch):
    traffic = shared_data("traffic")
    shutil.copy(traffic / f"{spec}.jevc.yaml", project.root)
    project.ok("compile")
    program = jevc.load(project.root / spec / "decisions.json")._replace(root="/home/user/repo")
    disk = Disk(str(project.root))
    view = View(load_spec(disk, f"{spec}.jevc.yaml"), str)
    monkeypatch.setenv("HOME", "/home/user")
    unknown, certain = [], []
    for file in sorted(traffic.glob("*.jsonl")):
        for row in file.read_text(encoding="utf-8").splitlines():
            state = json.loads(row)
            result = jevc.evaluate(program, state)
            assert trace(view, disk, state, program.root).startswith(result.verdict), state
            if any(result.matches.values()):
                certain.append(state["command"])
            elif result.verdict != "allow":
                unknown.append(state["command"])
                assert "; " in result.reason  # the part at fault, and what to do about it
    assert len(unknown) <= most_unknown
    assert len(certain) == stopped
