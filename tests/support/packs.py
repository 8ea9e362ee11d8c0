"""Third-party recordings of Jev, as a spec with cases and a stub that gives their answers."""

import json

import yaml

from tests.support.machine import shared_data
from tests.support.stub import Stub


def write_pack(project, *folder, **more):
    """Writes pack.jevc.yaml, with `more` keys, and its cases. Returns the stub, not started."""
    pack = shared_data("recordings", *folder)
    questions = yaml.safe_load((pack / "pack.yaml").read_text())["questions"]
    cases, calls = (
        [json.loads(line) for line in (pack / name).read_text().splitlines()]
        for name in ("cases.jsonl", "predictions.jsonl")
    )
    spec = {
        "version": 1,
        "model": calls[0]["model"],
        "cases": "cases.yaml",
        "recording": "pack.recording.jsonl",
        "decisions": {id: _decision(question) for id, question in questions.items()},
    }
    project.write("pack.jevc.yaml", yaml.safe_dump(spec | more, sort_keys=False))
    labelled = [
        {
            "id": case["id"],
            "state": case["state"],
            "labels": {id: _label(questions[id], it) for id, it in case["expect"].items()},
        }
        for case in cases
    ]
    project.write("cases.yaml", yaml.safe_dump({"cases": labelled}, sort_keys=False))
    by_case = {call["case_id"]: call["answers"] for call in calls}
    by_state = {json.dumps(case["state"]): by_case[case["id"]] for case in cases}
    return Stub(lambda id, question, state: by_state[json.dumps(state)][id])


def _decision(question):
    decision = {"kind": question["type"], "instructions": question["instructions"]}
    if question["type"] == "choice":
        decision["criteria"] = question["options"]
    elif question["type"] == "score":
        texts = question.get("level_descriptions", {})
        decision["criteria"] = [texts.get(level, level) for level in question["levels"]]
    return decision


def _label(question, label):
    return question["levels"].index(label) if question["type"] == "score" else label
