"""The offline gate on recorded answers."""

import json
import re
import subprocess
from functools import partial
from xml.etree import ElementTree

import pytest

from tests.support import measured
from tests.support.machine import program
from tests.support.measured import RECORDING, SPEC

C1 = "state: {text: note 1}"


def drop_lines(project, keep):
    project.write(RECORDING, "".join(project.read(RECORDING).splitlines(True)[:keep]))


@pytest.mark.parametrize(
    ("edit", "asked"),
    [
        (lambda it: it.replace(SPEC, "risky?", "safe?"), [["risky"]] * 12),
        (
            lambda it: it.replace(
                SPEC,
                "web: The site., other: Anything else.",
                "other: Anything else., web: The site.",
            ),
            [["team"]] * 12,
        ),
        (lambda it: it.replace("cases.yaml", "note 3", "memo 3"), [["risky", "team"]]),
        (lambda it: it.replace(SPEC, "1.14.0", "1.13.0"), [["risky", "team"]] * 12),
        (lambda it: drop_lines(it, -1), [["team"]]),
        (lambda it: drop_lines(it, 1), [["risky", "team"]] * 12),
        (lambda it: (it.root / RECORDING).unlink(), [["risky", "team"]] * 12),
    ],
    ids=["reworded", "reordered", "state", "model", "one-line", "all-lines", "no-file"],
)
def test_change_fails_check_and_eval_asks_only_for_it(recorded, stub, edit, asked):
    edit(recorded)
    recorded.ok("compile")
    assert set(recorded.errors()) == {"unrecorded-case"} and not stub.requests
    recorded.ok("eval")
    assert stub.asked == asked and recorded.findings() == []
    pinned = re.search(r"model: (\S+)", recorded.read(SPEC))[1]
    assert recorded.read(RECORDING).count(f'"model": "{pinned}"') == 24


def test_moved_threshold_needs_no_recording_and_lists_what_flips(recorded):
    recorded.replace(SPEC, "then: deny", "fires: {gte: 0.95}\n    then: deny")
    recorded.ok("compile")
    told = [
        it["message"].partition("\n")[0] for it in recorded.findings() if it["severity"] == "error"
    ]
    assert told == [f"`c{n}` gets `ask`, expected `deny`" for n in range(1, 12, 2)]


@pytest.mark.parametrize(
    ("expect", "holds"),
    [
        ("risky: {noul_gte: 0.9, noul_lte: 0.9}", True),
        ("risky: {noul_gte: 0.91}", False),
        ("risky: {noul_lte: 0.89}", False),
        ("team: {choice: other, choice_in: [web, other], confidence_gte: 1}", True),
        ("team: {choice: web}", False),
        ("team: {choice_in: [web]}", False),
        ("team: {confidence_lte: 0.99}", False),
        ("team: {prob_gte: {other: 1}, prob_lte: {web: 0}}", True),
        ("team: {prob_gte: {web: 0.01}}", False),
        ("team: {prob_lte: {other: 0.99}}", False),
    ],
)
def test_bands_are_inclusive(recorded, expect, holds):
    recorded.replace("cases.yaml", C1, f"{C1}\n    expect: {{{expect}}}")
    assert recorded.errors() == ([] if holds else ["failing-case"])
    recorded.replace("cases.yaml", C1, f"{C1}\n    known_failure: It is hard.")
    assert recorded.errors() == (["unexpected-pass"] if holds else [])


@pytest.mark.parametrize(
    "expect", ["risky: {}", "risky: {choice: web}", "team: {choice: app}", "gone: {noul_gte: 0.5}"]
)
def test_band_that_cannot_apply_is_an_error(recorded, expect):
    recorded.replace("cases.yaml", C1, f"{C1}\n    expect: {{{expect}}}")
    assert recorded.errors() == ["broken-case"]


@pytest.mark.parametrize(
    ("bars", "holds"),
    [
        ("decisions: {risky: {min_accuracy: 0.91, max_brier: 0.077, max_ece: 0.167}}", True),
        ("decisions: {risky: {min_accuracy: 0.92}}", False),
        ("decisions: {risky: {max_brier: 0.076}}", False),
        ("decisions: {risky: {max_ece: 0.166}}", False),
        ("decisions: {risky: {min_cases: 12, min_accuracy: 0.5}}", True),
        ("decisions: {risky: {min_cases: 13, min_accuracy: 0.5}}", False),
        ("decisions: {team: {min_accuracy: 0.1}}", False),
        ("verdict: {min_accuracy: 0.91}", True),
        ("verdict: {min_accuracy: 0.92}", False),
    ],
)
def test_bars_count_known_failures(recorded, bars, holds):
    """11 of 12 are right at p = 0.9: Brier (11 * 0.01 + 0.81) / 12, ECE (1.1 + 0.9) / 12."""
    right = f"{C1}\n    verdict: deny\n    labels: {{risky: true}}"
    wrong = right.replace("deny", "allow").replace("true", "false")
    recorded.replace("cases.yaml", right, f"{wrong}\n    known_failure: It is hard.")
    recorded.write(SPEC, f"{measured.TEXT}calibration: {{{bars}}}\n")
    assert recorded.errors() == ([] if holds else ["broken-bar"])


def test_bar_on_one_class_fails(recorded):
    recorded.replace("cases.yaml", "    labels: {risky: false}\n", "")
    bars = "calibration: {decisions: {risky: {min_accuracy: 0.5, min_cases: 2}}}\n"
    recorded.write(SPEC, measured.TEXT + bars)
    assert recorded.errors() == ["broken-bar"]


@pytest.mark.parametrize(("noul", "is_fragile"), [(0.66, True), (0.68, False)])
def test_verdict_within_the_drift_is_fragile(project, stub, noul, is_fragile):
    stub.answers = partial(measured.answers, risky=noul)
    measured.write(project, count=2)
    project.ok("eval")
    assert [it["rule"] for it in project.findings()] == ["fragile-verdict"] * is_fragile


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ('"model": "jev-1.14.0"', '"model": "jev-1.13.0"', "wrong-model"),
        ('"noul": 0.9', '"noul": 1.7', "bad-recording"),
        ('"choice": "web"', '"choice": "app"', "bad-recording"),
        ('"key"', '"kee"', "bad-recording"),
        ('"format": 1', '"format": 3', "newer-format"),
        ('{"case": "c3"', '<<<<<<< ours\n{"case": "c3"', "merge-conflict"),
    ],
)
def test_damaged_recording_fails(recorded, old, new, rule):
    recorded.replace(RECORDING, old, new)
    assert rule in recorded.errors()


def test_union_merge_of_recordings_is_safe(recorded):
    before = recorded.read(RECORDING)
    recorded.write(RECORDING, before + "".join(reversed(before.splitlines(True))))
    assert recorded.findings() == []
    recorded.ok("eval")
    assert recorded.read(RECORDING) == before
    recorded.write(RECORDING, before + before.replace('"noul": 0.9', '"noul": 0.1'))
    one_order = recorded.errors()
    recorded.write(RECORDING, before.replace('"noul": 0.9', '"noul": 0.1') + before)
    assert recorded.errors() == one_order


def test_without_a_recording_decisions_are_unmeasured_and_a_bar_is_an_error(recorded):
    recorded.replace(SPEC, f"recording: {RECORDING}\n", "")
    assert {(it["rule"], it["severity"]) for it in recorded.findings()} == {
        ("unmeasured-decision", "warning")
    }
    recorded.write(SPEC, recorded.read(SPEC) + "calibration: {verdict: {min_accuracy: 0.5}}\n")
    assert recorded.errors() == ["missing-recording"]


def test_junit_has_a_case_for_each_and_fails_with_the_gate(recorded):
    def report():
        root = ElementTree.fromstring(recorded.jevc("check", "--format", "junit").out)
        return {it.get("name"): [child.tag for child in it] for it in root.iter("testcase")}

    assert report() == {f"c{n}": [] for n in range(12)}
    recorded.replace("cases.yaml", "verdict: ask", "verdict: deny")
    recorded.replace(
        "cases.yaml", f"{C1}\n    verdict: deny", f"{C1}\n    verdict: ask\n    known_failure: <&>"
    )
    recorded.write("m/reducer.py", "Generated by jevc")
    cases = report()
    assert (cases["c0"], cases["c1"]) == (["failure"], ["skipped"])
    assert any("stale-artifact" in name and tags for name, tags in cases.items())


@pytest.mark.slow
def test_real_diff_cover_fails_a_rule_with_no_case(guarded, tmp_path):
    guarded.commit()
    guarded.git("checkout", "--quiet", "-b", "more")
    rule = "  rebase:\n    command: git rebase\n    then: ask\n    source: Write short messages.\n"
    guarded.replace("prompts/guard.jevc.yaml", "patterns:\n", f"patterns:\n{rule}")

    def diff_cover():
        guarded.jevc("check", "--coverage-xml", str(tmp_path / "rules.xml"))
        command = [
            program("diff-cover"),
            tmp_path / "rules.xml",
            "--compare-branch=main",
            "--fail-under=100",
        ]
        return subprocess.run(command, cwd=guarded.root, capture_output=True).returncode

    assert diff_cover() == 1 and "unfired-rule" in guarded.jevc("check").out
    case = {"id": "rebase", "state": {"tool": "Bash", "command": "git rebase"}, "verdict": "ask"}
    guarded.replace("prompts/guard.cases.yaml", "cases:\n", f"cases:\n  - {json.dumps(case)}\n")
    assert diff_cover() == 0
