"""The cases whose verdict differs between two versions of a spec."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from jevc.analysis.compare import Direction, direction_of
from jevc.cases.loader import Case, Cases
from jevc.cases.recording import Entry, read_recording
from jevc.cases.replay import replay_case
from jevc.errors import AnswerError
from jevc.files.source import Source
from jevc.findings.model import InvalidInput
from jevc.spec.model import Spec


@dataclass(frozen=True)
class Flip:
    id: str
    direction: Direction
    was: str | None
    now: str | None


class Side(NamedTuple):
    source: Source
    spec: Spec
    cases: Cases


def flipped_cases(old: Side, new: Side) -> tuple[list[Flip], list[str]]:
    """The flips, looser ones first, and the ids of the cases that a side cannot replay.

    Both sides get the cases of both, so deleting a case hides nothing. They also get the same
    answers, so a flip comes from the spec and not from a refreshed recording.
    """
    cases: dict[str, Case] = {}
    entries: dict[str, Entry] = {}
    for side in (old, new):
        cases |= {json.dumps(case.state) + repr(case.scenario): case for case in side.cases.sound}
        entries |= read_recording(side.source, side.spec.recording).entries
    flips, left_out = [], [case.id for case in new.cases.left_out if case.id]
    before, after = old.spec.program, new.spec.program
    for case in cases.values():
        try:
            was, now = _verdict(old.spec, case, entries), _verdict(new.spec, case, entries)
        except (AnswerError, InvalidInput):
            left_out.append(case.id)
            continue
        if direction := direction_of(before, after, was, now):
            flips.append(Flip(case.id, direction, was, now))
    flips.sort(key=lambda flip: (flip.direction == "stricter", flip.id))
    return flips, sorted(set(left_out))


def _verdict(spec: Spec, case: Case, entries: Mapping[str, Entry]) -> str | None:
    if not spec.program.rules:
        return None
    replayed, _ = replay_case(spec, replace(case, expect={}, labels={}), entries)
    if not replayed.is_settled:
        raise AnswerError(f"`{case.id}` lacks a recorded answer")
    return replayed.verdict(spec.program)
