"""`check --live` and `check --fixtures`."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import replace

from jevc.cases.replay import replay
from jevc.cli import output
from jevc.cli.commands.eval import progress_bar, say
from jevc.compat.fixtures import Fixture, live_findings, load_fixtures, replay_fixtures
from jevc.compiler.pipeline import Report
from jevc.compiler.project import ProjectReport, check_project
from jevc.errors import JevcError
from jevc.eval.calls import Call, ask_all, calls_for, estimate
from jevc.eval.drift import drift
from jevc.findings.model import Finding
from jevc.findings.printers import printable
from jevc.findings.wording import listed
from jevc.sources.discovery import in_root, scopes_of, shown
from jevc.sources.disk import Disk
from jevc.spec.loader import load_spec
from jevc.wire.answers import Answer
from jevc.wire.request import check_questions, plain_state
from jevc.wire.response import Reply


def run(
    disk: Disk, paths: Sequence[str], *, fixtures: str | None, live: bool, model: str | None
) -> ProjectReport:
    """`--live` adds to the offline gate, so it never passes what that fails."""
    if fixtures:
        reports = _fixture_reports(disk, fixtures, live, model)
        findings = []
    else:
        offline = check_project(disk, scopes_of(disk, paths), progress=output.progress)
        reports = [_with_drift(disk, report, model) for report in offline.reports]
        findings = offline.findings
    found = (each for report in reports for each in report.findings)
    return ProjectReport(reports, list(dict.fromkeys([*findings, *found])), [])


def _with_drift(disk: Disk, report: Report, model: str | None) -> Report:
    if report.cases is None:  # the spec did not load
        return report
    spec = load_spec(disk, report.path)
    cases = replay(spec, disk).cases
    calls = calls_for(spec.program, cases, model or spec.program.model, lambda *_: True)
    if not calls:
        return _extended(report, [], ["live: no case needs the model"])
    answers, served = _ask(list(calls), shown(disk, report.path))
    by_key = {key: answers[call][id] for call, keys in calls.items() for id, key in keys.items()}
    found, lines = drift(spec, cases, by_key)
    return _extended(report, found, [f"live, from {served}:", *(f"  {line}" for line in lines)])


def _fixture_reports(disk: Disk, argument: str, live: bool, model: str | None) -> list[Report]:
    folder = in_root(disk, argument)
    paths = [posixpath.join(folder, name) for name in disk.names(folder) if name.endswith(".json")]
    files = [load_fixtures(disk, path) for path in paths]
    if not any(file.findings or any(it.case.expect for it in file.sound) for file in files):
        raise JevcError(
            f"found no fixture to replay in {argument}: it needs *.json files with a `fixtures` "
            "list, and bands under `expect`"
        )
    reports = []
    for file in files:
        cases = replay_fixtures(file)
        summary = (cases.summary or "no fixtures",)
        report = Report(file.path, cases.findings, summary=summary, cases=cases)
        name = shown(disk, file.path)
        banded = [fixture for fixture in file.sound if live and fixture.case.expect]
        if calls := {_call(fixture, model, name): fixture for fixture in banded}:
            answers, served = _ask(list(calls), name)
            found = [it for call in calls for it in live_findings(calls[call], answers[call])]
            report = _extended(report, found, [f"live, from {served}"])
        reports.append(report)
    return reports


def _call(fixture: Fixture, model: str | None, name: str) -> Call:
    case = fixture.case
    questions = {id: fixture.questions[id] for id in case.expect}
    try:
        if not (model := model or fixture.model):
            raise JevcError("it names no model; pass --model")
        check_questions(questions)
        return Call(case.id, model, plain_state(case.state), questions)
    except JevcError as error:
        raise JevcError(printable(f"{name}: `{case.id}` cannot be asked: {error}")) from None


def _ask(calls: Sequence[Call], name: str) -> tuple[Mapping[Call, Mapping[str, Answer]], str]:
    """The answers of each call, and the models that gave them."""
    answers: dict[Call, dict[str, Answer]] = {call: {} for call in calls}
    served: set[str] = set()

    def keep(call: Call, reply: Reply) -> None:
        answers[call].update(reply.answers)
        served.add(reply.model)

    try:
        say(f"{name}: {estimate(calls)}")
        with progress_bar(len(calls)) as advance:
            ask_all(calls, keep, advance)
    except JevcError as error:
        raise JevcError(printable(f"{name}: {error}")) from None
    return answers, listed(sorted(served))


def _extended(report: Report, found: Sequence[Finding], lines: Sequence[str]) -> Report:
    findings, summary = (*report.findings, *found), (*report.summary, *lines)
    return replace(report, findings=findings, summary=summary)
