"""`eval` over a working tree: record each spec's answers, and measure them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from jevc.calibration.comparison import comparison
from jevc.calibration.report import Calibration, calibration
from jevc.cases.replay import Replay
from jevc.compiler.case_gate import check_replay
from jevc.compiler.severity import adjusted
from jevc.errors import JevcError
from jevc.eval.recorder import RecordingOptions, record
from jevc.findings.catalog.schema import UNSENT_DESCRIPTION
from jevc.findings.model import Finding, InvalidInput, has_errors
from jevc.findings.printers import ordered, printable
from jevc.lint import template_variable
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec


class Evaluation(NamedTuple):
    reports: list[Calibration]
    findings: list[Finding]
    failure: JevcError | None = None  # why it stopped early


def evaluate_specs(
    disk: Disk,
    paths: Sequence[str],
    options: RecordingOptions,
    *,
    model: str | None = None,
    max_error: float | None = None,
) -> Evaluation:
    """With `model`, that one is recorded too, and compared with the pinned one."""
    found: list[Finding] = []
    reports = []
    for path in paths:
        name = shown(disk, path)
        try:
            spec = load_spec(disk, path)
            found += _about_questions(spec)
            run, rival = _recorded(disk, spec, options, model)
        except InvalidInput as error:
            found += error.findings
            continue
        except JevcError as error:
            return Evaluation([], found, JevcError(printable(f"{name}: {error}")))
        cases = check_replay(spec, run, disk)
        found += adjusted(spec, cases.findings)
        report = calibration(spec, run, cases.summary, name, max_error)
        if model and rival:
            report = replace(report, comparison=comparison(spec.program, run, model, rival))
        reports.append(report)
    return Evaluation(reports, ordered(found))


def _about_questions(spec: Spec) -> list[Finding]:
    """What to know before paying for answers. Raises InvalidInput if they would be worthless."""
    unsent = [finding for finding in spec.findings if finding.check == UNSENT_DESCRIPTION.name]
    unfilled = adjusted(spec, template_variable.find(spec))
    if has_errors(unfilled):
        raise InvalidInput(*unfilled)
    return unfilled + adjusted(spec, unsent)


def _recorded(
    disk: Disk, spec: Spec, options: RecordingOptions, model: str | None
) -> tuple[Replay, Replay | None]:
    """The cases under the pinned model, and under `model`. A refresh is for the latter alone."""
    if model is None:
        return record(disk, spec, options), None
    if model == spec.program.model or not spec.recording:
        why = f"it pins `{model}` already" if spec.recording else "it has no `recording`"
        options.progress.say(f"{shown(disk, spec.path)}: nothing to compare, since {why}")
        return record(disk, spec, options), None
    run = record(disk, spec, options._replace(refresh=False))
    guest = replace(spec, program=spec.program._replace(model=model))
    return run, record(disk, guest, options, is_pinned=False)
