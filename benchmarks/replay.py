"""Replaying many cases. The answers are made up, and live only in a temporary folder."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks import timing
from benchmarks.timing import Figure, against, cold_check
from jevc.cases.recording import HEADER, Entry, Usage, answer_key, render_recording

MODEL = "made-up"
QUESTIONS = {f"q{n}": f"Does `text` mention topic {n}?" for n in range(5)}
TEAMS = {"web": "The site.", "app": "The app.", "billing": "Money.", "other": "Anything else."}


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


def dataset(count: int) -> Path:
    """Rows as a migration has them: a noul, a choice, a verdict, a baseline, and usage."""
    root, rng = timing.repository(), random.Random(count)
    entry = {"file": "rows.csv", "id": "id", "state": {"text": "body"}, "verdict": "outcome"}
    entry |= {"labels": {"urgent": "urgent", "team": "team"}, "baseline": {"team": "llm"}}
    questions = {
        "urgent": {"type": "noul", "instructions": "Is `text` urgent?"},
        "team": {"type": "choice", "instructions": "Who owns `text`?", "criteria": TEAMS},
    }
    spec = {
        "version": 1,
        "model": MODEL,
        "cases": [entry],
        "recording": "recording.jsonl",
        "decisions": {
            "urgent": {"kind": "noul", "instructions": "Is `text` urgent?", "then": "deny"},
            "team": {"kind": "choice", "instructions": "Who owns `text`?", "criteria": TEAMS},
        },
        "rules": {"for_web": {"when": {"team": "web"}, "then": "ask"}},
        "calibration": {
            "decisions": {"team": {"min_settled_accuracy": 0.9, "max_below_baseline": 0.02}},
            "verdict": {"min_accuracy": 0.5},
        },
    }
    (root / "rows.jevc.yaml").write_text(json.dumps(spec))
    # Line by line: a child's peak memory counts that of the process that starts it.
    with open(root / "rows.csv", "w") as rows, open(root / "recording.jsonl", "w") as recording:
        rows.write("id,body,urgent,team,llm,outcome\n")
        recording.write(HEADER)
        for number in range(count):
            text = f"Message {number}, which is as long as a short ticket would be."
            urgent, team = rng.random() < 0.2, rng.choice(list(TEAMS))
            outcome = "deny" if urgent else "allow"
            rows.write(f'r{number},"{text}",{urgent},{team},{team},{outcome}\n')
            usage = Usage(round(rng.random(), 3), 2, rng.randrange(400, 600), 40)
            for id, answer in _answers(rng, urgent, team).items():
                key = answer_key(MODEL, {"text": text}, questions[id])
                recording.write(Entry(f"r{number}", id, key, MODEL, answer, usage=usage).render())
    timing.jevc(root, "compile")
    return root


def _answers(rng: random.Random, urgent: bool, team: str) -> dict[str, dict[str, object]]:
    noul = rng.randrange(75, 100) if urgent else rng.randrange(25)
    doubt = rng.randrange(15) / 100
    spread = dict.fromkeys(TEAMS, doubt) | {team: round(1 - 3 * doubt, 2)}
    choice = {"choice": team, "probabilities": spread, "confidence": round(1 - 4 * doubt, 2)}
    return {"urgent": {"type": "noul", "noul": noul / 100}, "team": {"type": "choice", **choice}}


def measure() -> Iterator[Figure]:
    few, many = project(1000), project(10_000)
    ratio = against(lambda: cold_check(many), lambda: cold_check(few), 5)
    yield Figure("replay: 10,000 cases of 5 questions against 1,000", ratio, 11)
    yield Figure("replay of 10,000 cases: MB", timing.megabytes(many, "check", "--no-cache"), 300)
    few, many = dataset(10_000), dataset(100_000)
    ratio = against(lambda: cold_check(many), lambda: cold_check(few), 3)
    yield Figure("replay: 100,000 CSV rows of 2 questions against 10,000", ratio, 11)
    yield Figure("replay of 100,000 rows: MB", timing.megabytes(many, "check", "--no-cache"), 500)
