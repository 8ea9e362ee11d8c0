"""examples/migration, run as its application would run it, on its own recorded answers."""

import csv
import json
import runpy
import sys

from tests.support.machine import REPOSITORY

EXAMPLE = REPOSITORY / "examples/migration"


def test_llm_gets_exactly_the_messages_that_the_report_counts_as_escalated(
    project, stub, monkeypatch
):
    with open(EXAMPLE / "tickets.csv", newline="") as file:
        ids = {row["body"]: row["ticket"] for row in csv.DictReader(file)}
    answers = {}
    for line in (EXAMPLE / "router.recording.jsonl").read_text().splitlines()[1:]:
        entry = json.loads(line)
        answers[entry["case"], entry["decision"]] = entry["answer"]
    stub.answers = lambda id, question, state: answers[ids[state], id]
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    route = runpy.run_path(str(EXAMPLE / "app.py"))["route"]

    routes = [route(message, lambda system, user: "the LLM's") for message in ids]

    run = project.ok("eval", "--format", "json", "--root", ".", cwd=EXAMPLE)
    verdict = json.loads(run.out)["specs"][0]["verdict"]
    assert routes.count("the LLM's") == round(40 * verdict["escalated"]) == 11
    assert routes[0] == "refunds"
    assert "unsure" not in routes
