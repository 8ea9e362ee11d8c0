"""`eval` over a working tree: record each spec's answers, and measure them."""

from collections.abc import Sequence
from typing import NamedTuple

from jevc.calibration.report import Calibration, calibration
from jevc.compiler.case_gate import check_replay
from jevc.compiler.severity import adjusted
from jevc.errors import JevcError
from jevc.eval.recorder import RecordingOptions, record
from jevc.findings.model import Finding, InvalidInput
from jevc.findings.printers import ordered, printable
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk
from jevc.spec.loader import load_spec


class Evaluation(NamedTuple):
    reports: list[Calibration]
    findings: list[Finding]
    failure: JevcError | None = None  # why it stopped early


def evaluate_specs(disk: Disk, paths: Sequence[str], options: RecordingOptions) -> Evaluation:
    found: list[Finding] = []
    reports = []
    for path in paths:
        name = shown(disk, path)
        try:
            spec = load_spec(disk, path)
            run = record(disk, spec, options)
        except InvalidInput as error:
            found += error.findings
            continue
        except JevcError as error:
            return Evaluation([], found, JevcError(printable(f"{name}: {error}")))
        cases = check_replay(spec, run, disk)
        found += adjusted(spec, cases.findings)
        reports.append(calibration(spec, run.cases, cases.summary, name))
    return Evaluation(reports, ordered(found))
