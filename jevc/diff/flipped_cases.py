"""The cases whose verdict differs between two versions of a spec."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jevc.analysis.compare import Direction, direction_of
from jevc.cases.loader import Case, load_cases
from jevc.cases.recording import Entry, answer_key, read_recording
from jevc.errors import AnswerError, StateError
from jevc.files.source import Source
from jevc.program.model import Program
from jevc.runtime.evaluate import check_state, evaluate
from jevc.spec.model import Spec
from jevc.wire.models import same_model


@dataclass(frozen=True)
class Flip:
    id: str
    direction: Direction
    was: str | None
    now: str | None


def flipped_cases(
    old: tuple[Source, Spec], new: tuple[Source, Spec]
) -> tuple[list[Flip], list[str]]:
    """The flips, looser ones first, and the ids of the cases that a side cannot replay.

    Both sides get the cases of both, so deleting a case hides nothing. They also get the same
    answers, so a flip comes from the spec and not from a refreshed recording.
    """
    cases: dict[str, Case] = {}
    entries: dict[str, Entry] = {}
    for source, spec in (old, new):
        loaded = load_cases(source, spec)
        cases |= {json.dumps(case.state): case for case in loaded.sound}
        entries |= read_recording(source, spec.recording).entries
    flips, left_out = [], [case.id for case in loaded.left_out if case.id]
    before, after = old[1].program, new[1].program
    for case in cases.values():
        try:
            was, now = (_verdict(program, case.state, entries) for program in (before, after))
        except (AnswerError, StateError):
            left_out.append(case.id)
            continue
        if direction := direction_of(before, after, was, now):
            flips.append(Flip(case.id, direction, was, now))
    flips.sort(key=lambda flip: (flip.direction == "stricter", flip.id))
    return flips, sorted(set(left_out))


def _verdict(program: Program, state: Any, entries: Mapping[str, Entry]) -> str | None:
    if not program.rules:
        return None
    state = check_state(program, state)
    answers = {
        id: entry.answer
        for id, decision in program.decisions.items()
        if (entry := entries.get(answer_key(program.model, state, decision.question)))
        and same_model(program.model, entry.model)
    }
    return evaluate(program, state, answers=answers).verdict
