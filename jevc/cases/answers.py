"""Finds the recorded answers to a program's questions about one state."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from jevc.cases.recording import Entry, answer_key
from jevc.errors import AnswerError
from jevc.findings.catalog.cases import BAD_RECORDING, WRONG_MODEL
from jevc.findings.model import Finding, Location
from jevc.program.model import Program
from jevc.wire.answers import Answer, live_answer
from jevc.wire.models import same_model


class Recorded(NamedTuple):
    keys: dict[str, str]  # by decision id, whether or not it is recorded
    answers: dict[str, Answer]  # those that are recorded and sound
    findings: list[Finding]  # for those that are recorded and of no use


def recorded_answers(
    program: Program, state: Any, ids: Iterable[str], entries: Mapping[str, Entry], path: str | None
) -> Recorded:
    """`entries` are those of the recording at `path`."""
    found = Recorded({}, {}, [])
    for id in ids:
        key = answer_key(program.model, state, program.decisions[id].question)
        found.keys[id] = key
        entry = entries.get(key)
        if entry is None:
            continue
        finding = _why_unusable(program, id, entry, path or "")
        if finding:
            found.findings.append(finding)
        else:
            found.answers[id] = entry.answer
    return found


def _why_unusable(program: Program, id: str, entry: Entry, path: str) -> Finding | None:
    advice = " to record it again"
    if entry.model != program.model and not same_model(program.model, entry.model):
        message = f"`{entry.model}` gave this answer; the spec pins `{program.model}`"
        return WRONG_MODEL.repaired_by("jevc eval", Location(path, entry.line), message, advice)
    try:
        live_answer(id, program.decisions[id].question, {id: entry.answer})
    except AnswerError as error:
        return BAD_RECORDING.repaired_by(
            "jevc eval", Location(path, entry.line), str(error), advice
        )
    return None
