"""The offline gate: every case replayed on recorded answers, and every bar."""

from dataclasses import replace
from typing import TYPE_CHECKING

from jevc.cases import untested
from jevc.cases.outcomes import CaseOutcome, CaseRun
from jevc.files.source import Source
from jevc.findings.catalog import cases as checks
from jevc.findings.model import Finding
from jevc.spec.model import Spec

if TYPE_CHECKING:
    from jevc.cases.replay import Replay


def check_cases(spec: Spec, source: Source, *, pending_ok: bool = False) -> CaseRun:
    """Never raises InvalidInput. With `pending_ok`, answers not yet recorded are no error."""
    if spec.shape.cases or spec.recording or spec.shape.calibration:
        from jevc.cases.replay import replay

        return check_replay(spec, replay(spec, source), source, pending_ok=pending_ok)
    found = _waiting(spec, list(untested.unmeasured_decisions(spec, ())), pending_ok)
    found += untested.unfired_rules(spec, set())
    found += untested.unfired_code(spec, ())
    return CaseRun(tuple(found), (), untested.coverage(spec, {}))


def check_replay(spec: Spec, run: "Replay", source: Source, *, pending_ok: bool = False) -> CaseRun:
    from jevc.calibration.bars import bar_findings

    outcomes, found = _judged(spec, run)
    waiting: list[Finding] = []
    if not spec.recording:
        waiting += untested.missing_recording(spec, run.cases)
    elif not run.recording.findings:
        waiting += untested.unrecorded_cases(spec, run, source.missing_help)
    hits, pending = untested.fired_rules(spec, run.cases)
    # With a case or a line unread, which is an error already, these would only cry wolf.
    if not run.case_findings:
        waiting += untested.unmeasured_decisions(spec, run.cases)
        found += untested.unfired_rules(spec, {*hits, *pending})
        found += untested.unfired_code(spec, run.cases)
        if spec.recording and not run.recording.findings:
            found += bar_findings(spec, run.cases, pending_ok)
    found += _waiting(spec, waiting, pending_ok)
    return CaseRun(tuple(found), tuple(outcomes), untested.coverage(spec, hits))


def _judged(spec: Spec, run: "Replay") -> tuple[list[CaseOutcome], list[Finding]]:
    from jevc.cases.assertions import judge
    from jevc.cases.fragility import fragile_verdicts

    found = [*run.case_findings, *run.recording.findings, *run.answer_findings]
    outcomes = []
    for case in run.left_out:
        outcomes.append(
            CaseOutcome(case.id, case.location, "not run", case.why.message, case.why.check)
        )
    why_missing = checks.UNRECORDED_CASE if spec.recording else checks.UNMEASURED_DECISION
    passed = []
    for replayed in run.cases:
        outcome, failures = judge(spec.program, replayed, why_missing.name)
        outcomes.append(outcome)
        found += failures
        if outcome.status == "passed":
            passed.append(replayed)
    found += fragile_verdicts(spec.program, passed)
    outcomes.sort(key=lambda outcome: outcome.location)
    return outcomes, found


def _waiting(spec: Spec, found: list[Finding], pending_ok: bool) -> list[Finding]:
    """The findings that only a recording can settle."""
    if not pending_ok:
        return found
    # The spec's `lint` is applied later, and would make errors of these again.
    kept = [finding for finding in found if spec.shape.lint.get(finding.check) != "error"]
    return [replace(finding, severity="warning") for finding in kept]
