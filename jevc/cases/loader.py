"""Case files: states, with what the program must make of them."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from jevc.cases.scenarios import ONE_STATE, ChangeShape, Scenario, scenario_mistakes
from jevc.datasets.labels import label_text, labels_of
from jevc.files.document import Document, Key, Plain, typed
from jevc.files.parsing import parse_yaml
from jevc.files.shapes import Shape, as_data, declare
from jevc.files.source import Source, relative
from jevc.files.text import read_text
from jevc.findings.catalog.cases import BAD_DATASET
from jevc.findings.catalog.files import DUPLICATE_ID
from jevc.findings.catalog.spec import BROKEN_CASE, EMPTY_REQUEST, INVALID_VALUE, THRESHOLD_RANGE
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.findings.wording import listed, suggest
from jevc.limits import DATA_FILE_BYTES
from jevc.program.answers import Label
from jevc.program.model import TOOL_CALL, TOOL_CALL_FIELDS, Decision, Program
from jevc.spec.collector import Collector
from jevc.spec.model import Spec
from jevc.spec.scalars import ITEMS, Fraction, Free, Number, Text, Words
from jevc.spec.selection import select
from jevc.spec.syntax import Checkpoint
from jevc.spec.validation import validate

BAND_KEYS_BY_KIND = {
    "noul": ("noul_gte", "noul_lte"),
    "choice": ("choice", "choice_in", "confidence_gte", "confidence_lte", "prob_gte", "prob_lte"),
    "score": ("score_gte", "score_lte", "confidence_gte", "confidence_lte", "prob_gte", "prob_lte"),
}


class BandShape(Shape):
    """Inclusive bounds on one answer."""

    noul_gte: Fraction | None = None
    noul_lte: Fraction | None = None
    score_gte: Number | None = None
    score_lte: Number | None = None
    confidence_gte: Fraction | None = None
    confidence_lte: Fraction | None = None
    choice: Text | None = None
    choice_in: Words | None = None
    prob_gte: dict[str, Fraction] | None = None
    prob_lte: dict[str, Fraction] | None = None


class CaseShape(Shape):
    id: Text
    state: Free = None
    change: ChangeShape | None = declare(None, "In place of `state`.")
    at: Checkpoint | None = declare(None, "Where a `change` is judged. Default: merge.")
    earlier: Annotated[list[Any], ITEMS] = declare([], "Calls that ended well, in order.")
    verdict: Text | None = None
    advises: Annotated[list[Text], ITEMS] | None = declare(
        None, "Exactly the advisory rules that hold."
    )
    expect: dict[str, BandShape] = declare({}, "Bands on recorded answers.")
    labels: dict[str, Any] = declare({}, "A boolean, an option or a level index.")
    known_failure: Text | None = declare(None, "Why this case fails today.")


class _CaseFile(Shape):
    cases: Annotated[list[Any], ITEMS]


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    state: Any
    verdict: str | None
    expect: Mapping[str, Mapping[str, Any]]  # by decision id: the band's keys that are set
    labels: Mapping[str, Label]
    known_failure: str | None
    document: Document
    index: int
    section: str = "cases"  # the key of the list that it stands in
    scenario: Scenario = ONE_STATE  # with a `change`, `state` is None
    advises: tuple[str, ...] | None = None
    row: Location | None = None  # in a dataset; then `verdict` is a label, and asserts nothing
    baseline: Mapping[str, Label] = field(default_factory=dict)  # what the replaced LLM said
    baseline_verdict: str | None = None

    @property
    def is_row(self) -> bool:
        return self.row is not None

    def locate(self, *keys: Key) -> Location:
        return self.row or self.document.locate(self.section, self.index, *(keys or ("id",)))


class LeftOut(NamedTuple):
    id: str
    location: Location
    why: Finding


class Cases(NamedTuple):
    sound: tuple[Case, ...]
    left_out: tuple[LeftOut, ...]
    paths: tuple[str, ...]
    findings: tuple[Finding, ...]  # for the files and cases that are left out


def load_cases(source: Source, spec: Spec) -> Cases:
    """Those in case files. `all_cases` adds the datasets."""
    collector = Collector(spec.document)
    paths = _case_files(source, spec, collector)
    cases: dict[str, Case] = {}
    left_out = []
    for path in paths:
        if path == spec.recording:  # a folder or a glob may take it in
            continue
        with collector.catching():
            document = _parsed(source, spec, path)
            for index, data in enumerate(validate(_CaseFile, document.data, document).cases):
                try:
                    add_case(cases, _case(data, document, index, spec.program))
                except InvalidInput as error:
                    collector.all += error.findings
                    at = document.locate("cases", index, "id")
                    left_out.append(LeftOut(_name(data, index), at, error.findings[0]))
    return Cases(tuple(cases.values()), tuple(left_out), paths, tuple(collector.all))


def _case_files(source: Source, spec: Spec, collector: Collector) -> tuple[str, ...]:
    entries = spec.shape.cases
    selected = select(source, "cases", [entry.file for entry in entries], collector).paths
    datasets = set()
    for entry in entries:
        if entry.is_dataset:
            datasets.add(posixpath.normpath(posixpath.join(spec.folder, entry.file)))
    return tuple(path for path in selected if path not in datasets)


def _parsed(source: Source, spec: Spec, path: str) -> Document:
    if path.lower().endswith((".csv", ".tsv", ".xlsx")):
        entry = f"{{file: {relative(path, spec.folder)}, state: COLUMN, labels: {{ID: COLUMN}}}}"
        message = f"the spec does not say what the columns of `{path}` hold"
        help = f"list it by its name, as `{entry}`"
        raise InvalidInput(BAD_DATASET.at(spec.document.locate("cases"), message, help))
    return parse_yaml(read_text(source, path, limit=DATA_FILE_BYTES), path)


def add_case(cases: dict[str, Case], case: Case) -> None:
    first = cases.setdefault(case.id, case)
    if first is not case:
        message = f"the case `{case.id}` is already at {first.locate()}"
        raise InvalidInput(DUPLICATE_ID.at(case.locate(), message, "rename one"))


def _name(data: Any, index: int) -> str:
    id = data.get("id") if isinstance(data, dict) else None
    return str(id) if id and isinstance(id, str) else f"case {index + 1}"


def _case(data: Any, document: Document, index: int, program: Program) -> Case:
    shape = validate(CaseShape, data, document, "cases", index)
    is_on_calls = program.state == TOOL_CALL
    earlier = tuple(_state(call, is_on_calls) for call in shape.earlier)
    scenario = Scenario(shape.at or _usual_checkpoint(data, document, index), shape.change, earlier)
    case = Case(
        shape.id,
        _state(data.get("state"), is_on_calls),
        shape.verdict,
        expect={id: as_data(band) for id, band in shape.expect.items()},
        labels={id: _label(program.decisions.get(id), label) for id, label in shape.labels.items()},
        known_failure=shape.known_failure,
        document=document,
        index=index,
        scenario=scenario,
        advises=None if shape.advises is None else tuple(shape.advises),
    )
    findings = [*_input_findings(case, program, "state" in data), *_findings(case, program)]
    if findings:
        raise InvalidInput(*findings)
    return case


def _usual_checkpoint(data: Any, document: Document, index: int) -> str:
    for key, checkpoint in (("state", "call"), ("change", "merge"), ("earlier", "stop")):
        if key in data:
            return checkpoint
    at = document.locate("cases", index)
    raise InvalidInput(INVALID_VALUE.at(at, "`state` is missing", "add `state`"))


def _state(written: Any, is_a_call: bool) -> Any:
    state = typed(written)
    if is_a_call and isinstance(state, dict):
        for key, value in written.items():
            if key in (*TOOL_CALL_FIELDS, "branch") and isinstance(value, Plain):
                state[key] = str(value)  # `command: true` and `path: 404` are text here
    return state


def _label(decision: Decision | None, value: Any) -> Any:
    is_option = decision and decision.kind == "choice" and isinstance(value, Plain)
    return str(value) if is_option else typed(value)


def _input_findings(case: Case, program: Program, has_state: bool) -> Iterator[Finding]:
    if has_state and case.state in (None, "", {}, []):
        message = f"the state of `{case.id}` is empty, and the model would answer anyway"
        yield EMPTY_REQUEST.at(case.locate("state"), message, "give it the input to judge")
    if has_state and case.scenario == ONE_STATE:
        return
    if program.state != TOOL_CALL:
        message = f"`{case.id}` is about a coding agent's work, which this spec's state is not"
        yield BROKEN_CASE.at(
            case.locate(), message, f"give it a `state`, or set `state: {TOOL_CALL}`"
        )
        return
    for keys, message, help in scenario_mistakes(case.scenario, has_state):
        yield BROKEN_CASE.at(case.locate(*keys), f"`{case.id}` {message}", help)
    if not has_state and (case.expect or case.labels):
        message = f"`{case.id}` may be asked about in several parts, so it takes no bands or labels"
        help = "measure the question on a `state` with `tool: Edit`, `path` and `content`"
        yield BROKEN_CASE.at(case.locate("expect" if case.expect else "labels"), message, help)


def _advice_findings(case: Case, program: Program) -> Iterator[Finding]:
    advisory = [id for id, rule in program.rules.items() if rule.advisory]
    for index, id in enumerate(case.advises or ()):
        if id not in advisory:
            message = f"`{id}` is no advisory rule"
            yield BROKEN_CASE.at(case.locate("advises", index), message, suggest(id, advisory))


def _findings(case: Case, program: Program) -> Iterator[Finding]:
    yield from _advice_findings(case, program)
    if case.verdict is None and case.advises is None and not case.expect and not case.labels:
        help = "add `verdict`, `expect` or `labels`"
        yield BROKEN_CASE.at(case.locate(), f"`{case.id}` asserts nothing", help)
    if case.verdict is not None and not program.rules:
        message = f"`{case.id}` expects a verdict, and a program with no rules gives none"
        yield BROKEN_CASE.at(case.locate("verdict"), message, "add a rule, or use `expect`")
    elif case.verdict is not None and case.verdict not in program.verdicts:
        message = f"`{case.verdict}` is not one of the `verdicts`"
        yield BROKEN_CASE.at(
            case.locate("verdict"), message, suggest(case.verdict, program.verdicts)
        )
    yield from expect_findings(case, program.decisions)
    for id in case.labels:
        if id in program.decisions:
            yield from _label_findings(case, program.decisions[id])
        else:
            yield _no_decision(case, "labels", id, program.decisions)


def expect_findings(case: Case, decisions: Mapping[str, Decision]) -> Iterator[Finding]:
    for id in case.expect:
        if id in decisions:
            yield from _band_findings(case, decisions[id])
        else:
            yield _no_decision(case, "expect", id, decisions)


def _no_decision(case: Case, key: str, id: str, known: Iterable[str]) -> Finding:
    at = case.document.locate_key(case.section, case.index, key, id)
    return BROKEN_CASE.at(at, f"`{id}` is no decision", suggest(id, known))


def _outcomes(decision: Decision) -> list[str]:
    return [label_text(label) for label in labels_of(decision)]


def _band_findings(case: Case, decision: Decision) -> Iterator[Finding]:
    id, allowed = decision.id, BAND_KEYS_BY_KIND[decision.kind]
    band, help = case.expect[id], f"use {listed(allowed)}"
    if not band or {} in band.values():
        yield BROKEN_CASE.at(case.locate("expect", id), f"the band on `{id}` is empty", help)
    for key, value in band.items():
        if key not in allowed:
            message = f"`{key}` is no band for a {decision.kind}"
            yield BROKEN_CASE.at(case.locate("expect", id, key), message, help)
        elif key.startswith("score_") and not 0 <= value <= len(decision.criteria) - 1:
            message = f"`{key}` is outside the levels of `{id}`, 0 to {len(decision.criteria) - 1}"
            yield THRESHOLD_RANGE.at(case.locate("expect", id, key), message, "levels count from 0")
        elif key.startswith(("choice", "prob_")):
            outcomes = _outcomes(decision)
            for name in [value] if key == "choice" else value:
                if name not in outcomes:
                    at = case.locate("expect", id, key)
                    yield BROKEN_CASE.at(at, f"`{id}` has no `{name}`", suggest(name, outcomes))


def _label_findings(case: Case, decision: Decision) -> Iterator[Finding]:
    label, outcomes = case.labels[decision.id], _outcomes(decision)
    wanted = {"noul": bool, "choice": str, "score": int}[decision.kind]
    if type(label) is not wanted or (wanted is not bool and str(label) not in outcomes):
        message = f"`{label}` is no label for the {decision.kind} `{decision.id}`"
        at = case.locate("labels", decision.id)
        yield BROKEN_CASE.at(at, message, suggest(str(label), outcomes))
