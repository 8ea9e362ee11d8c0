"""Third-party recordings of Jev, as a spec with cases and a stub that gives their answers."""

import csv
import json

import yaml

from tests.support.machine import shared_data
from tests.support.stub import Stub


def write_pack(project, *folder, as_csv=False, **more):
    """Writes pack.jevc.yaml, with `more` keys, and its cases. Returns the stub, not started."""
    pack = shared_data("recordings", *folder)
    questions = yaml.safe_load((pack / "pack.yaml").read_text())["questions"]
    cases = _json_lines(pack / "cases.jsonl")
    calls = _json_lines(pack / "predictions.jsonl")
    write_cases = _write_csv if as_csv else _write_yaml
    spec = {
        "version": 1,
        "model": calls[0]["model"],
        "cases": write_cases(project, questions, cases),
        "recording": "pack.recording.jsonl",
        "decisions": {id: _decision(question) for id, question in questions.items()},
    }
    project.write("pack.jevc.yaml", yaml.safe_dump(spec | more, sort_keys=False))
    by_case = {call["case_id"]: call["answers"] for call in calls}
    by_state = {json.dumps(case["state"]): by_case[case["id"]] for case in cases}
    return Stub(lambda id, question, state: by_state[json.dumps(state)][id])


def _json_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def _write_yaml(project, questions, cases):
    labelled = []
    for case in cases:
        labels = {id: _label(questions[id], label) for id, label in case["expect"].items()}
        labelled.append({"id": case["id"], "state": case["state"], "labels": labels})
    project.write("cases.yaml", yaml.safe_dump({"cases": labelled}, sort_keys=False))
    return "cases.yaml"


def _write_csv(project, questions, cases):
    rows = [{"id": case["id"], **case["state"], **case["expect"]} for case in cases]
    with open(project.root / "cases.csv", "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    labels = {}
    for id, question in questions.items():
        levels = {name: index for index, name in enumerate(question.get("levels", ()))}
        labels[id] = {"column": id, "values": levels}
    state = {field: field for field in cases[0]["state"]}
    return [{"file": "cases.csv", "id": "id", "state": state, "labels": labels}]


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
