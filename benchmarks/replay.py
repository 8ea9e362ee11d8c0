"""Replaying many cases. The answers are made up, and live only in a temporary folder."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks import timing
from benchmarks.timing import Figure, against, cold_check
from jevc.cases.recording import Entry, answer_key, render_recording

MODEL = "made-up"
QUESTIONS = {f"q{n}": f"Does `text` mention topic {n}?" for n in range(5)}


def project(count: int) -> Path:
    root, rng = timing.repository(), random.Random(count)
    spec = {
        "version": 1,
        "model": MODEL,
        "cases": "cases.yaml",
        "recording": "recording.jsonl",
        "decisions": {
            id: {"kind": "noul", "instructions": text, "then": "deny"}
            for id, text in QUESTIONS.items()
        },
        "calibration": {"decisions": {id: {"min_accuracy": 0.9} for id in QUESTIONS}},
    }
    cases, entries = ["cases:"], []
    for number in range(count):
        state = {"text": f"Message {number}, which is as long as a short ticket would be."}
        labels = {id: rng.random() < 0.2 for id in QUESTIONS}
        verdict = "deny" if any(labels.values()) else "allow"
        cases.append(f"  - id: c{number}\n    state: {json.dumps(state)}")
        cases.append(f"    verdict: {verdict}\n    labels: {json.dumps(labels)}")
        for id, text in QUESTIONS.items():
            key = answer_key(MODEL, state, {"type": "noul", "instructions": text})
            answer = {"type": "noul", "noul": round(0.75 * labels[id] + rng.random() / 4, 2)}
            entries.append(Entry(f"c{number}", id, key, MODEL, answer))
    (root / "many.jevc.yaml").write_text(json.dumps(spec))
    (root / "cases.yaml").write_text("\n".join(cases))
    (root / "recording.jsonl").write_text(render_recording(entries))
    timing.jevc(root, "compile")
    return root


def measure() -> Iterator[Figure]:
    few, many = project(1000), project(10_000)
    ratio = against(lambda: cold_check(many), lambda: cold_check(few), 5)
    yield Figure("replay: 10,000 cases of 5 questions against 1,000", ratio, 11)
    yield Figure("replay of 10,000 cases: MB", cold_check(many).megabytes, 300)
