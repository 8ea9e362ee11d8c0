"""`check --fixtures`: the original jevc's fixture files, replayed or asked again."""

import posixpath

from jevc.compat.fixtures import Fixture, FixtureFile, live_findings, load_fixtures, replay_fixtures
from jevc.compiler.pipeline import Report
from jevc.compiler.project import ProjectReport
from jevc.errors import JevcError
from jevc.eval.calls import Call, Progress
from jevc.eval.live import ask, extended, gathered
from jevc.findings.printers import printable
from jevc.findings.wording import listed
from jevc.sources.discovery import in_root, shown
from jevc.sources.disk import Disk
from jevc.wire.request import check_questions, plain_state


def check_fixtures(
    disk: Disk, argument: str, progress: Progress, *, live: bool, model: str | None
) -> ProjectReport:
    reports = []
    for file in _files(disk, argument):
        cases = replay_fixtures(file)
        summary = (cases.summary or "no fixtures",)
        report = Report(file.path, cases.findings, summary=summary, cases=cases)
        if live and _banded(file):
            name = shown(disk, file.path)
            calls = {_call(fixture, model, name): fixture for fixture in _banded(file)}
            answers, served = ask(list(calls), name, progress)
            for call, fixture in calls.items():
                report = extended(report, list(live_findings(fixture, answers[call])), [])
            report = extended(report, [], [f"live, from {listed(served)}"])
        reports.append(report)
    return gathered(reports)


def _files(disk: Disk, argument: str) -> list[FixtureFile]:
    folder = in_root(disk, argument)
    paths = [posixpath.join(folder, name) for name in disk.names(folder) if name.endswith(".json")]
    files = [load_fixtures(disk, path) for path in paths]
    if not any(file.findings or _banded(file) for file in files):
        raise JevcError(
            f"found no fixture to replay in {argument}: it needs *.json files with a `fixtures` "
            "list, and bands under `expect`"
        )
    return files


def _banded(file: FixtureFile) -> list[Fixture]:
    return [fixture for fixture in file.sound if fixture.case.expect]


def _call(fixture: Fixture, model: str | None, name: str) -> Call:
    case = fixture.case
    questions = {id: fixture.questions[id] for id in case.expect}
    model = model or fixture.model
    try:
        if not model:
            raise JevcError("it names no model; pass --model")
        check_questions(questions)
        return Call(case.id, model, plain_state(case.state), questions)
    except JevcError as error:
        raise JevcError(printable(f"{name}: `{case.id}` cannot be asked: {error}")) from None
