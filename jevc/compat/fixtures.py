"""Fixture files of the original jevc: each entry is one call, with bands on its answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from jevc.cases.expect import band_misses
from jevc.cases.loader import BandShape, Case, expect_findings
from jevc.cases.outcomes import CaseOutcome, CaseRun
from jevc.errors import AnswerError
from jevc.files.document import Document
from jevc.files.parsing import load_json, parse_json
from jevc.files.shapes import Shape, as_data
from jevc.files.source import Source
from jevc.files.text import read_text
from jevc.findings.catalog.cases import BAD_RECORDING, DRIFTED_ANSWER, FAILING_CASE
from jevc.findings.catalog.spec import BROKEN_CASE, CRITERIA_SHAPE
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.limits import DATA_FILE_BYTES
from jevc.program.model import Decision
from jevc.spec.scalars import Text
from jevc.spec.validation import validate
from jevc.wire.answers import Answer, checked_answer, live_answer
from jevc.wire.questions import Kind

_SECTION = "fixtures"
_RECORD_AGAIN = "record this fixture again"


class _Open(Shape):
    """The original ignores unknown keys, and its files are full of notes."""

    ignores_other_keys = True


class _Question(_Open):
    type: Kind
    instructions: Any = None
    criteria: Any = None


class _Measured(_Open):
    answers: Any
    model: Text | None = None


class _Fixture(_Open):
    id: Text
    state: Any = None
    questions: dict[str, _Question]
    expect: dict[str, BandShape]
    measured: _Measured


class _File(_Open):
    fixtures: list[Any]


@dataclass(frozen=True)
class Fixture:
    case: Case
    model: str | None
    questions: Mapping[str, Any]  # as written, which is wire form
    answers: Mapping[str, Answer]  # for what `expect` names, and checked


@dataclass(frozen=True)
class FixtureFile:
    path: str
    sound: Sequence[Fixture]
    broken: Sequence[CaseOutcome]
    findings: Sequence[Finding]


def load_fixtures(source: Source, path: str) -> FixtureFile:
    try:
        document = parse_json(read_text(source, path, limit=DATA_FILE_BYTES), path)
        entries = validate(_File, document.data, document).fixtures
    except InvalidInput as error:
        return FixtureFile(path, (), (), error.findings)
    sound, broken, findings = [], [], list[Finding]()
    for index, data in enumerate(entries):
        try:
            sound.append(_fixture(data, document, index))
        except InvalidInput as error:
            findings += error.findings
            id = data.get("id") if isinstance(data, dict) else None
            name = str(id or f"fixture {index + 1}")
            at = document.locate(_SECTION, index, "id")
            why = error.findings[0]
            broken.append(CaseOutcome(name, at, "not run", why.message, why.check))
    return FixtureFile(path, sound, broken, findings)


def replay_fixtures(file: FixtureFile) -> CaseRun:
    found, outcomes = list(file.findings), list(file.broken)
    for fixture in file.sound:
        case, at = fixture.case, fixture.case.locate()
        if not case.expect:  # the original passes it, so this fails only with `--strict`
            empty = BROKEN_CASE.at(at, f"`{case.id}` asserts nothing", "add a band to `expect`")
            found.append(replace(empty, severity="warning"))
            outcomes.append(CaseOutcome(case.id, at, "not run", empty.message, empty.check))
        elif misses := list(_misses(case, fixture.answers)):
            help = "correct the question or the band"
            for where, miss in misses:
                found.append(FAILING_CASE.at(where, f"`{case.id}`: {miss}", help))
            message = "\n".join(miss for _, miss in misses)
            outcomes.append(CaseOutcome(case.id, at, "failed", message, FAILING_CASE.name))
        else:
            outcomes.append(CaseOutcome(case.id, at, "passed"))
    return CaseRun(tuple(found), tuple(sorted(outcomes, key=lambda outcome: outcome.location)))


def live_findings(fixture: Fixture, answers: Mapping[str, Answer]) -> Iterator[Finding]:
    for at, miss in _misses(fixture.case, answers):
        help = "keep the model that was recorded, or correct the question or the band"
        yield DRIFTED_ANSWER.at(at, f"`{fixture.case.id}`: live, {miss}", help)


def _misses(case: Case, answers: Mapping[str, Answer]) -> Iterator[tuple[Location, str]]:
    for id, band in case.expect.items():
        for key, miss in band_misses(id, band, answers[id]):
            yield case.locate("expect", id, key), miss


def _fixture(data: Any, document: Document, index: int) -> Fixture:
    shape = validate(_Fixture, data, document, _SECTION, index)
    expect = {id: as_data(band) for id, band in shape.expect.items()}
    case = Case(shape.id, shape.state, None, expect, {}, None, document, index, _SECTION)
    decisions = {id: _decision(case, id, question) for id, question in shape.questions.items()}
    if findings := list(expect_findings(case, decisions)):
        raise InvalidInput(*findings)
    recorded = _recorded(case, shape.measured.answers)
    answers = {}
    for id, band in expect.items():
        check = live_answer if any(key.startswith("prob_") for key in band) else checked_answer
        try:
            answers[id] = check(id, decisions[id].question, recorded)
        except AnswerError as error:
            raise _bad_answers(case, str(error)) from None
    return Fixture(case, shape.measured.model, data["questions"], answers)


def _decision(case: Case, id: str, question: _Question) -> Decision:
    wanted = {"noul": object, "choice": dict, "score": list}[question.type]
    if not isinstance(question.criteria, wanted):
        at, help = case.locate("questions", id), "give a choice a map, and a score a list"
        raise InvalidInput(CRITERIA_SHAPE.at(at, f"`{id}` has no usable `criteria`", help))
    return Decision(id, question.type, question.instructions, question.criteria)


def _recorded(case: Case, answers: Any) -> Mapping[str, Any]:
    if isinstance(answers, str):
        try:
            answers = load_json(answers, case.document.path)
        except InvalidInput as error:
            raise _bad_answers(case, error.findings[0].message) from None
    if not isinstance(answers, dict):
        raise _bad_answers(case, "`answers` must be an object, or text that holds one")
    return answers


def _bad_answers(case: Case, cause: str) -> InvalidInput:
    at = case.locate("measured", "answers")
    return InvalidInput(BAD_RECORDING.at(at, f"`{case.id}`: {cause}", _RECORD_AGAIN))
