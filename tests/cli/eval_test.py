"""`eval`, `check --live` and `check --fixtures`, against a stub."""

import json
import re

import pytest

from tests.support import measured
from tests.support.measured import SPEC
from tests.support.stub import KEY, Fault, answer


def test_cost_comes_first_and_the_report_suggests_without_tuning(project, stub):
    measured.write(project)
    run = project.ok("eval")
    assert re.match(r"m.jevc.yaml: asking .* 24 answers in 12 calls.*estimated cost", run.err)
    assert re.search(r"risky \(noul\) +12 +1\.000 +0\.758 to 1\.000", run.out)
    assert project.read(SPEC) == measured.TEXT
    [spec] = json.loads(project.ok("eval", "--format", "json").out)["specs"]
    figures = spec["decisions"]["risky"]
    assert spec["name"] == "m" and len(stub.requests) == 12
    assert [figures[it] for it in ("n", "accuracy", "ece", "brier")] == pytest.approx(
        [12, 1, 0.1, 0.01]
    )


def test_without_a_key_it_says_what_to_set_unless_nothing_is_missing(recorded, monkeypatch):
    monkeypatch.setattr("jevc.client.endpoint.DEFAULT_HOST", "127.0.0.1")
    monkeypatch.delenv("TYPESAFE_API_KEY")
    recorded.ok("eval")
    before = recorded.snapshot()
    run = recorded.jevc("eval", "--refresh")
    assert run.code == 2 and "TYPESAFE_API_KEY" in run.err and recorded.snapshot() == before


def test_failed_call_loses_no_other_answer(project, stub):
    measured.write(project)
    echo = Fault(422, lambda it: {"detail": [{"input": it.body["state"], "msg": KEY}]})
    stub.intercept = lambda it: echo if it.body["state"]["text"] == "note 5" else None
    run = project.jevc("eval")
    assert run.code == 2 and "`c5`" in run.err and "note 5" not in run.text and KEY not in run.text
    stub.intercept = None
    stub.requests.clear()
    project.ok("eval")
    assert len(stub.requests) == 1 and project.findings() == []


@pytest.mark.parametrize(("model", "fault"), [("jev-1.13.0", None), (None, Fault(401, {}))])
def test_wrong_key_or_model_stops_at_once_and_records_nothing(project, stub, model, fault):
    measured.write(project)
    before = project.snapshot()
    stub.model, stub.intercept = model, lambda _: fault
    assert project.jevc("eval", "--jobs", "1").code == 2
    assert len(stub.requests) == 1 and project.snapshot() == before


def test_specs_that_share_a_recording_keep_each_others_answers(recorded):
    recorded.write("n.jevc.yaml", measured.TEXT.replace("risky?", "unsafe?"))
    recorded.ok("compile")
    for spec in ("n.jevc.yaml", SPEC):
        recorded.ok("eval", spec)
    assert recorded.findings() == []


def test_page_is_self_contained_and_keeps_text_as_text(project, stub):
    measured.write(project)
    project.replace("cases.yaml", "id: c1\n", "id: <script>x</script>\n")
    project.ok("eval", "--html", "out/report.html")
    page = project.read("out/report.html")
    assert page.count("<svg") >= 2 and "&lt;script&gt;" in page
    assert not re.search(r"<script|<link|src=|url\(", page)


def test_live_passes_on_small_drift_and_writes_nothing(recorded, stub):
    stub.answers = lambda *it: 0.8 if measured.answers(*it) == 0.9 else measured.answers(*it)
    before = recorded.snapshot()
    assert "live, from `jev-1.15.0`" in recorded.ok("check", "--live", "--model", "jev-1.15.0").out
    assert recorded.snapshot() == before and stub.requests[0].body["model"] == "jev-1.15.0"


def test_live_fails_on_a_flip_or_a_band_with_flips_first(recorded, stub):
    recorded.replace("cases.yaml", "note 1}", "note 1}\n    expect: {risky: {noul_gte: 0.85}}")
    live = {"note 1": 0.8, "note 7": 0.1}

    def answers(id, question, state):
        return (id == "risky" and live.get(state["text"])) or measured.answers(id, question, state)

    stub.answers = answers
    found = recorded.findings("--live")
    assert [it["rule"] for it in found] == ["flipped-verdict", "drifted-answer"]
    assert "`c7`" in found[0]["message"]
    stub.intercept = lambda _: Fault(400, {})
    assert recorded.jevc("check", "--live").code == 2


QUESTION = {"type": "noul", "instructions": "Is it risky?"}


def write_fixture(project, **changes):
    fixture = {
        "id": "first",
        "title": "Ignored, as in the original.",
        "state": {"text": "note 1"},
        "questions": {"risky": QUESTION},
        "expect": {"risky": {"noul_gte": 0.8}},
        "measured": {
            "model": "jev-1.13.0",
            "answers": json.dumps({"risky": answer(QUESTION, 0.8)}),
        },
    }
    project.write("old/a.json", json.dumps({"domain": "d", "fixtures": [fixture | changes]}))


@pytest.mark.parametrize(
    ("changes", "errors"),
    [
        ({}, []),
        ({"measured": {"answers": {"risky": answer(QUESTION, 0.79)}}}, ["failing-case"]),
        ({"measured": {"answers": {}}}, ["bad-recording"]),
        ({"measured": {"answers": "{"}}, ["bad-recording"]),
        ({"expect": {"risky": {"score_gte": 1}}}, ["broken-case"]),
        ({"expect": {"risky": {"noul_above": 1}}}, ["unknown-key"]),
    ],
)
def test_fixtures_of_the_original_are_replayed(project, changes, errors):
    write_fixture(project, **changes)
    assert project.errors("--fixtures", "old") == errors


def test_fixtures_can_be_asked_again(project, stub):
    write_fixture(project)
    assert project.errors("--fixtures", "old", "--live") == []
    stub.answers = {"risky": 0.5}
    assert project.errors("--fixtures", "old", "--live") == ["drifted-answer"]


def test_folder_with_nothing_to_replay_is_an_error(project):
    project.write("old/notes.md", "None yet.")
    assert project.jevc("check", "--fixtures", "old").code == 2
    write_fixture(project, expect={})
    assert project.jevc("check", "--fixtures", "old").code == 2
