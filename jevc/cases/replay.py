"""A spec's cases, each with the result that the recorded answers give it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from jevc.cases.loader import Case, LeftOut, load_cases
from jevc.cases.recording import Entry, Recording, answer_key, read_recording
from jevc.errors import AnswerError, StateError
from jevc.files.source import Source
from jevc.findings.catalog.cases import BAD_RECORDING, INVALID_STATE, WRONG_MODEL
from jevc.findings.catalog.spec import BROKEN_CASE
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.program.evaluation import to_ask, unanswerable
from jevc.program.logic import Matches, rule_truths, verdict_of
from jevc.program.model import Program, Truth
from jevc.runtime.evaluate import check_askable, check_state
from jevc.spec.model import Spec
from jevc.wire.answers import Answer, live_answer
from jevc.wire.models import same_model


@dataclass(frozen=True, slots=True)
class Replayed:
    case: Case
    matches: Matches
    asked: tuple[str, ...]  # the decisions that `evaluate` would ask
    keys: Mapping[str, str]  # in the recording: of those, and of what `expect` and `labels` name
    answers: Mapping[str, Answer]  # as far as there are any, and checked

    @property
    def missing(self) -> tuple[str, ...]:
        return tuple(id for id in self.keys if id not in self.answers)

    @property
    def is_settled(self) -> bool:
        """Whether every answer that the verdict needs is here."""
        return all(id in self.answers for id in self.asked)

    def truths(self, program: Program) -> dict[str, Truth]:
        answers = {id: self.answers[id] for id in self.asked if id in self.answers}
        return rule_truths(program, self.matches, answers)

    def verdict(self, program: Program) -> str | None:
        """None while an answer is missing, and for a program with no rules."""
        return verdict_of(program, self.truths(program)) if self.is_settled else None


class Replay(NamedTuple):
    cases: tuple[Replayed, ...]
    left_out: tuple[LeftOut, ...]  # the cases that cannot run as they are written
    recording: Recording
    case_findings: tuple[Finding, ...]  # with any, the set of needed answers is not known
    answer_findings: tuple[Finding, ...]  # needed answers that are recorded and of no use


def replay(spec: Spec, source: Source) -> Replay:
    """Never raises InvalidInput: what cannot be read is among the problems."""
    loaded = load_cases(source, spec)
    recording = read_recording(source, spec.recording)
    cases, left_out, problems = [], list(loaded.left_out), list(loaded.findings)
    unusable: dict[str, Finding] = {}  # one line stands for all that have the same fault
    for case in loaded.sound:
        try:
            planned = _planned(spec.program, case)
        except InvalidInput as error:
            problems += error.findings
            left_out.append(LeftOut(case.id, case.locate(), error.findings[0]))
            continue
        answers = {}
        for id, key in planned.keys.items():
            if entry := recording.entries.get(key):
                if problem := why_unusable(spec, id, entry):
                    unusable.setdefault(problem.message, problem)
                else:
                    answers[id] = entry.answer
        cases.append(replace(planned, answers=answers))
    return Replay(
        tuple(cases), tuple(left_out), recording, tuple(problems), tuple(unusable.values())
    )


def _planned(program: Program, case: Case) -> Replayed:
    """Raises InvalidInput for a case that the runtime would refuse."""
    matches: Matches = {}
    try:
        state = check_state(program, case.state)
        if program.patterns:
            from jevc.matching.patterns import match_all

            matches = match_all(program, state)
        skipped = unanswerable(program, state)
        if never := list(_never_asked(program, case, skipped)):
            raise InvalidInput(*never)
        asked = tuple(to_ask(program, matches, skipped))
        wanted = {*asked, *case.expect, *case.labels}
        needed = [id for id in program.decisions if id in wanted]
        check_askable(program, state, needed)
    except StateError as error:
        message = f"`{case.id}` cannot run: {error.cause}"
        help = error.help or "correct the state"
        raise InvalidInput(INVALID_STATE.at(case.locate("state"), message, help)) from None
    keys = {id: answer_key(program.model, state, program.decisions[id].question) for id in needed}
    return Replayed(case, matches, asked, keys, {})


def _never_asked(program: Program, case: Case, skipped: set[str]) -> Iterator[Finding]:
    for key, named in (("expect", case.expect), ("labels", case.labels)):
        for id in filter(skipped.__contains__, named):
            fields = " or ".join(f"`{path}`" for path in program.decisions[id].needs)
            message = f"`{id}` is never asked about `{case.id}`, whose state has no {fields}"
            help = f"add the field to the state, or remove `{id}` from `{key}`"
            yield BROKEN_CASE.at(case.locate(key, id), message, help)


def why_unusable(spec: Spec, id: str, entry: Entry) -> Finding | None:
    pinned = spec.program.model
    if entry.model != pinned and not same_model(pinned, entry.model):
        check, message = WRONG_MODEL, f"`{entry.model}` gave this answer; the spec pins `{pinned}`"
    else:
        try:
            live_answer(id, spec.program.decisions[id].question, {id: entry.answer})
            return None
        except AnswerError as error:
            check, message = BAD_RECORDING, str(error)
    at = Location(spec.recording or "", entry.line)
    return check.at(at, message, "run `jevc eval` to record it again")
