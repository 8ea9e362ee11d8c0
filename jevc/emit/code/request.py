"""`json`: the body of a request, to which the caller adds `state`."""

import json
from collections.abc import Iterator

from jevc.emit.target import Job, Refusal
from jevc.program.checkpoints import call_program
from jevc.wire.questions import Question


def refusals(job: Job) -> Iterator[Refusal]:
    if not _questions(job):
        reason = "`json` is a request to the model, and there is no question to ask"
        yield Refusal(None, reason, "remove `json`; decisions.json holds the patterns and rules")


def caveats(job: Job) -> list[str]:
    return []


def render(job: Job) -> str:
    # No placeholder for the state: the API would answer about it, where it now refuses.
    body = {"model": job.program.model, "questions": _questions(job)}
    return json.dumps(body, indent=2, ensure_ascii=False) + "\n"


def _questions(job: Job) -> dict[str, Question]:
    return {id: decision.question for id, decision in call_program(job.program).decisions.items()}
