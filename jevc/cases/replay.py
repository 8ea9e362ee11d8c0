"""A spec's cases, each with the result that the recorded answers give it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from jevc.cases.answers import recorded_answers
from jevc.cases.loader import Case, LeftOut
from jevc.cases.recording import Entry, Recording, read_recording
from jevc.cases.rows import all_cases
from jevc.cases.scenarios import ONE_STATE, scenario_plans
from jevc.errors import StateError
from jevc.files.source import Source
from jevc.findings.catalog.cases import INVALID_STATE
from jevc.findings.catalog.spec import BROKEN_CASE
from jevc.findings.model import Finding, InvalidInput
from jevc.program.checkpoints import is_plain
from jevc.program.evaluation import unanswerable
from jevc.program.logic import Matches, any_of, rule_truths, strictest, verdict_of
from jevc.program.model import Program, Truth
from jevc.program.plan import Plan
from jevc.runtime.plan import check_askable, plans
from jevc.spec.model import Spec
from jevc.wire.answers import Answer

_MOST_BROKEN_ROWS = 10  # to report; one cause may break a whole dataset


class Subject(NamedTuple):
    """One thing that the rules are judged on: a state, or one file of a change."""

    state: Any
    matches: Matches
    asked: tuple[str, ...]  # the decisions that `evaluate` would ask
    keys: Mapping[str, str]  # in the recording: of those, and of what `expect` and `labels` name
    answers: Mapping[str, Answer]  # as far as there are any, and checked
    scope: Program | None = None  # the rules that are judged on it, if not all

    @property
    def is_settled(self) -> bool:
        return all(id in self.answers for id in self.asked)

    @property
    def asked_answers(self) -> dict[str, Answer]:
        return {id: self.answers[id] for id in self.asked if id in self.answers}

    def truths(self, program: Program) -> dict[str, Truth]:
        return rule_truths(self.scope or program, self.matches, self.asked_answers)

    def verdict(self, program: Program) -> str | None:
        return verdict_of(self.scope or program, self.truths(program))


class Replayed(NamedTuple):
    """A case. `matches`, `asked`, `keys` and `answers` are its first subject's: the strictest."""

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
        """A rule holds for the case if it holds for one of its subjects."""
        if self.subjects[0].scope is None:
            return self.subjects[0].truths(program)
        by_subject = [subject.truths(program) for subject in self.subjects]
        return {id: any_of(truths.get(id, False) for truths in by_subject) for id in program.rules}

    def matched(self, id: str) -> Truth:
        return any_of(subject.matches.get(id, False) for subject in self.subjects)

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
    loaded = all_cases(source, spec)
    recording = read_recording(source, spec.recording)
    cases = []
    left_out = list(loaded.left_out)
    findings = list(loaded.findings)
    unusable: dict[str, Finding] = {}  # one line stands for all that have the same fault
    for case in loaded.sound:
        try:
            replayed, unusable_here = replay_case(spec, case, recording.entries)
        except InvalidInput as error:
            if not case.is_row or len(left_out) < _MOST_BROKEN_ROWS:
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
    subjects = []
    findings = []
    try:
        for plan in _plans(program, case):
            asked = (*plan.asked, *plan.for_advice)
            needed = _needed(program, case, plan)
            found = recorded_answers(program, plan.state, needed, entries, spec.recording)
            scope = None if plan.program is program else plan.program
            subjects.append(
                Subject(plan.state, plan.matches, asked, found.keys, found.answers, scope)
            )
            findings += found.findings
    except StateError as error:
        message = f"`{case.id}` cannot run: {error.cause}"
        at = case.locate("earlier" if case.state is None else "state")
        raise InvalidInput(
            INVALID_STATE.at(at, message, error.help or "correct the state")
        ) from None
    if len(subjects) > 1:
        subjects.sort(
            key=lambda subject: program.rank(subject.verdict(program) or program.otherwise)
        )
    return Replayed(case, tuple(subjects)), findings


def _plans(program: Program, case: Case) -> list[Plan]:
    if is_plain(program) and case.scenario == ONE_STATE:
        return plans(program, case.state)
    return scenario_plans(program, case.state, case.scenario)


def _needed(program: Program, case: Case, plan: Plan) -> list[str]:
    """The decisions that the verdict needs, and those that the case says something of."""
    named = {*case.expect, *case.labels}
    if not named.issubset(plan.asked):
        never_asked = list(_never_asked(program, case, unanswerable(program, plan.state)))
        if never_asked:
            raise InvalidInput(*never_asked)
        check_askable(program, plan.state, [id for id in program.decisions if id in named])
    named.update(plan.asked, plan.for_advice)
    return [id for id in program.decisions if id in named]


def _never_asked(program: Program, case: Case, skipped: set[str]) -> Iterator[Finding]:
    for key, named in (("expect", case.expect), ("labels", case.labels)):
        for id in named:
            if id not in skipped:
                continue
            fields = " or ".join(f"`{path}`" for path in program.decisions[id].needs)
            message = f"`{id}` is never asked about `{case.id}`, whose state has no {fields}"
            help = f"add the field to the state, or remove `{id}` from `{key}`"
            yield BROKEN_CASE.at(case.locate(key, id), message, help)
