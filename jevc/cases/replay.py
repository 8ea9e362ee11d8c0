"""A spec's cases, each with the result that the recorded answers give it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from jevc.cases.answers import recorded_answers
from jevc.cases.loader import Case, LeftOut, load_cases
from jevc.cases.recording import Entry, Recording, read_recording
from jevc.errors import StateError
from jevc.files.source import Source
from jevc.findings.catalog.cases import INVALID_STATE
from jevc.findings.catalog.spec import BROKEN_CASE
from jevc.findings.model import Finding, InvalidInput
from jevc.program.logic import Matches, rule_truths, strictest, verdict_of
from jevc.program.model import Program, Truth
from jevc.runtime.plan import check_askable, plan
from jevc.spec.model import Spec
from jevc.wire.answers import Answer


class Subject(NamedTuple):
    """One thing that the rules are judged on: a state, or one file of a change."""

    state: Any
    matches: Matches
    asked: tuple[str, ...]  # the decisions that `evaluate` would ask
    keys: Mapping[str, str]  # in the recording: of those, and of what `expect` and `labels` name
    answers: Mapping[str, Answer]  # as far as there are any, and checked

    @property
    def is_settled(self) -> bool:
        return all(id in self.answers for id in self.asked)

    @property
    def asked_answers(self) -> dict[str, Answer]:
        return {id: self.answers[id] for id in self.asked if id in self.answers}

    def truths(self, program: Program) -> dict[str, Truth]:
        return rule_truths(program, self.matches, self.asked_answers)

    def verdict(self, program: Program) -> str | None:
        return verdict_of(program, self.truths(program))


class Replayed(NamedTuple):
    """A case. `matches`, `asked`, `keys` and `answers` are those of its first subject."""

    case: Case
    subjects: tuple[Subject, ...]

    @property
    def matches(self) -> Matches:
        return self.subjects[0].matches

    @property
    def asked(self) -> tuple[str, ...]:
        return self.subjects[0].asked

    @property
    def keys(self) -> Mapping[str, str]:
        return self.subjects[0].keys

    @property
    def answers(self) -> Mapping[str, Answer]:
        return self.subjects[0].answers

    @property
    def missing(self) -> dict[str, str]:
        """The key of an answer that it lacks, by decision id."""
        missing = {}
        for subject in self.subjects:
            for id, key in subject.keys.items():
                if id not in subject.answers:
                    missing[id] = key
        return missing

    @property
    def is_settled(self) -> bool:
        """Whether every answer that the verdict needs is here."""
        return all(subject.is_settled for subject in self.subjects)

    def truths(self, program: Program) -> dict[str, Truth]:
        return self.subjects[0].truths(program)

    def verdict(self, program: Program) -> str | None:
        """None while an answer is missing, and for a program with no rules."""
        if not self.is_settled:
            return None
        return strictest(program, (subject.verdict(program) for subject in self.subjects))

    def with_answers(self, by_key: Mapping[str, Answer]) -> "Replayed":
        """The case as these answers would have it. They take the place of the recorded ones."""
        subjects = []
        for subject in self.subjects:
            answers = {id: by_key[key] for id, key in subject.keys.items() if key in by_key}
            subjects.append(subject._replace(answers={**subject.answers, **answers}))
        return Replayed(self.case, tuple(subjects))


class Replay(NamedTuple):
    cases: tuple[Replayed, ...]
    left_out: tuple[LeftOut, ...]  # the cases that cannot run as they are written
    recording: Recording
    case_findings: tuple[Finding, ...]  # with any, the set of needed answers is not known
    answer_findings: tuple[Finding, ...]  # needed answers that are recorded and of no use


def replay(spec: Spec, source: Source) -> Replay:
    """Never raises InvalidInput: what cannot be read is among the findings."""
    loaded = load_cases(source, spec)
    recording = read_recording(source, spec.recording)
    cases = []
    left_out = list(loaded.left_out)
    findings = list(loaded.findings)
    unusable: dict[str, Finding] = {}  # one line stands for all that have the same fault
    for case in loaded.sound:
        try:
            replayed, unusable_here = replay_case(spec, case, recording.entries)
        except InvalidInput as error:
            findings += error.findings
            left_out.append(LeftOut(case.id, case.locate(), error.findings[0]))
            continue
        cases.append(replayed)
        for finding in unusable_here:
            unusable.setdefault(finding.message, finding)
    return Replay(
        tuple(cases), tuple(left_out), recording, tuple(findings), tuple(unusable.values())
    )


def replay_case(
    spec: Spec, case: Case, entries: Mapping[str, Entry]
) -> tuple[Replayed, list[Finding]]:
    """With the findings on its recorded answers. Raises InvalidInput if the case cannot run."""
    program = spec.program
    try:
        call = plan(program, case.state)
        never_asked = list(_never_asked(program, case, call.skipped))
        if never_asked:
            raise InvalidInput(*never_asked)
        wanted = {*call.asked, *case.expect, *case.labels}
        needed = [id for id in program.decisions if id in wanted]
        if len(needed) > len(call.asked):
            check_askable(program, call.state, needed)
    except StateError as error:
        message = f"`{case.id}` cannot run: {error.cause}"
        help = error.help or "correct the state"
        raise InvalidInput(INVALID_STATE.at(case.locate("state"), message, help)) from None
    found = recorded_answers(program, call.state, needed, entries, spec.recording)
    subject = Subject(call.state, call.matches, call.asked, found.keys, found.answers)
    return Replayed(case, (subject,)), found.findings


def _never_asked(program: Program, case: Case, skipped: set[str]) -> Iterator[Finding]:
    for key, named in (("expect", case.expect), ("labels", case.labels)):
        for id in named:
            if id not in skipped:
                continue
            fields = " or ".join(f"`{path}`" for path in program.decisions[id].needs)
            message = f"`{id}` is never asked about `{case.id}`, whose state has no {fields}"
            help = f"add the field to the state, or remove `{id}` from `{key}`"
            yield BROKEN_CASE.at(case.locate(key, id), message, help)
