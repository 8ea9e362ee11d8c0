"""jevc beside other Python tools, on the questions, cases and answers of fixtures/intent."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from benchmarks import timing
from benchmarks.timing import Figure, against_python
from jevc.cases.replay import replay
from jevc.program.answers import prediction
from jevc.program.model import Decision
from jevc.sources.disk import Disk
from jevc.spec.loader import load_spec

PEERS = ("jevkit-lint==0.1.1", "jevlint==1.3.0", "jevassert==0.2.1")
COMMANDS = {
    "jevkit-lint: lints the questions": "jevkit-lint request.json",
    "jevlint: lints the questions": "jevlint check request.json --static-only",
    "jevassert: replays the answers": "jevassert check pack -p predictions.jsonl",
}


def write_inputs(root: Path, folder: Path) -> None:
    """The same material, in the peers' formats."""
    disk = Disk(str(root))
    spec = load_spec(disk, "intent.jevc.yaml")
    program, cases = spec.program, [it for it in replay(spec, disk).cases if len(it.answers) == 3]
    questions = {id: it.question for id, it in program.decisions.items()}
    request = {"model": "jev-1.14.0", "state": cases[0].case.state, "questions": questions}
    (folder / "pack").mkdir(parents=True)
    (folder / "request.json").write_text(json.dumps(request))
    pack = {
        "spec": 0,
        "id": "pack",
        "version": "1.0.0",
        "license": "MIT",
        "tested": None,  # jevassert takes only the name of a Jev model here
        "description": "The intent fixture.",
        "state": {"description": "A message.", "fields": list(cases[0].case.state)},
        "questions": {id: _pack_question(it) for id, it in program.decisions.items()},
    }
    (folder / "pack/pack.yaml").write_text(yaml.safe_dump(pack, sort_keys=False))
    labelled, answered = [], []
    for each in cases:
        # jevassert needs a label for every question; which one makes no difference to its time.
        said = {id: prediction(program.decisions[id], it)[0] for id, it in each.answers.items()}
        labels = (said | dict(each.case.labels)).items()
        expect = {id: f"level{it}" if type(it) is int else it for id, it in labels}
        labelled.append({"id": each.case.id, "state": each.case.state, "expect": expect})
        answered.append({"case_id": each.case.id, "model": program.model, "answers": each.answers})
    for name, lines in (("pack/cases.jsonl", labelled), ("predictions.jsonl", answered)):
        (folder / name).write_text("".join(f"{json.dumps(line)}\n" for line in lines))


def _pack_question(decision: Decision) -> dict[str, Any]:
    question = {"type": decision.kind, "instructions": decision.instructions}
    if decision.kind == "choice":
        return question | {"options": decision.criteria | {"unknown": "Cannot tell."}}
    if decision.kind == "score":
        return question | {
            "levels": [*(f"level{n}" for n in range(len(decision.criteria))), "unknown"]
        }
    return question


def measure() -> Iterator[Figure]:
    root, folder = timing.repository(timing.REPOSITORY / "fixtures/intent"), timing.scratch()
    write_inputs(root, folder)
    peers = timing.installed(*PEERS)
    for label, line in COMMANDS.items():
        name, *arguments = line.split()
        job = partial(timing.run, [peers / name, *arguments], folder, codes=(0, 1))
        if not job().output:
            raise RuntimeError(f"{name} did no work")
        yield Figure(label, against_python(job, peers), None)
    yield Figure("jevc: all of check, cold", against_python(lambda: timing.cold_check(root)), None)
    yield Figure("jevc: nothing changed", against_python(lambda: timing.jevc(root, "check")), None)
