"""`check --live`. It adds to the offline gate, so it never passes what that fails."""

from collections.abc import Sequence
from dataclasses import replace

from jevc.cases.replay import replay
from jevc.compiler.pipeline import Report
from jevc.compiler.project import ProjectReport
from jevc.errors import JevcError
from jevc.eval.calls import Call, Progress, ask_all, calls_for, estimate
from jevc.eval.drift import drift
from jevc.findings.model import Finding
from jevc.findings.printers import printable
from jevc.findings.wording import listed
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk
from jevc.spec.loader import load_spec
from jevc.wire.answers import Answer
from jevc.wire.response import Reply


def with_drift(
    disk: Disk, offline: ProjectReport, progress: Progress, *, model: str | None
) -> ProjectReport:
    reports = [_with_drift(disk, report, progress, model) for report in offline.reports]
    return gathered(reports, offline.findings)


def _with_drift(disk: Disk, report: Report, progress: Progress, model: str | None) -> Report:
    if report.cases is None:  # the spec did not load
        return report
    spec = load_spec(disk, report.path)
    cases = replay(spec, disk).cases
    calls = calls_for(spec.program, cases, model or spec.program.model)
    if not calls:
        return extended(report, [], ["live: no case needs the model"])
    name = shown(disk, report.path)
    answers, served = ask(list(calls), name, progress)
    by_key = {}
    for call, keys in calls.items():
        by_key.update({key: answers[call][id] for id, key in keys.items()})
    found = drift(spec, cases, by_key)
    lines = [f"live, from {listed(served)}:", *(f"  {line}" for line in found.lines())]
    record = {"name": spec.program.name, "file": name, "models": served, **found.as_record()}
    return replace(extended(report, found.findings, lines), drift=record)


def ask(
    calls: Sequence[Call], name: str, progress: Progress
) -> tuple[dict[Call, dict[str, Answer]], list[str]]:
    """The answers of each call, and the models that gave them."""
    answers: dict[Call, dict[str, Answer]] = {call: {} for call in calls}
    served: set[str] = set()

    def keep(call: Call, reply: Reply) -> None:
        answers[call].update(reply.answers)
        served.add(reply.model)

    try:
        progress.say(f"{name}: {estimate(calls)}")
        ask_all(calls, keep, progress)
    except JevcError as error:
        raise JevcError(printable(f"{name}: {error}")) from None
    return answers, sorted(served)


def extended(report: Report, found: Sequence[Finding], lines: Sequence[str]) -> Report:
    return replace(report, findings=(*report.findings, *found), summary=(*report.summary, *lines))


def gathered(reports: list[Report], others: Sequence[Finding] = ()) -> ProjectReport:
    findings = list(others)
    for report in reports:
        findings += report.findings
    return ProjectReport(reports, list(dict.fromkeys(findings)), [])
