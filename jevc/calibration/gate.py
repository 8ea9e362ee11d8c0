"""The offline gate: every case replayed on recorded answers, and every bar."""

from dataclasses import replace
from typing import TYPE_CHECKING

from jevc.calibration import checks, gaps
from jevc.calibration.outcomes import CaseOutcome, CaseRun
from jevc.diagnostics.model import Diagnostic
from jevc.files.source import Source
from jevc.spec.model import Spec

if TYPE_CHECKING:
    from jevc.calibration.replay import Replay

__all__ = ["CaseRun", "check_cases", "check_replay"]


def check_cases(spec: Spec, source: Source, *, pending_ok: bool = False) -> CaseRun:
    """Never raises InvalidInput. With `pending_ok`, answers not yet recorded are no error."""
    if spec.shape.cases or spec.recording or spec.shape.calibration:
        from jevc.calibration.replay import replay

        return check_replay(spec, replay(spec, source), source, pending_ok=pending_ok)
    found = _waiting(spec, list(gaps.unmeasured_decisions(spec, ())), pending_ok)
    return CaseRun((*found, *gaps.unfired_rules(spec, set())), (), gaps.coverage(spec, {}))


def check_replay(spec: Spec, run: "Replay", source: Source, *, pending_ok: bool = False) -> CaseRun:
    from jevc.calibration.bars import bar_findings
    from jevc.calibration.fragility import fragile_verdicts
    from jevc.calibration.judging import judge

    found = [*run.case_problems, *run.recording.problems, *run.answer_problems]
    outcomes = [
        CaseOutcome(each.id, each.location, "not run", each.why.message, each.why.rule)
        for each in run.left_out
    ]
    why_missing = checks.UNRECORDED_CASE if spec.recording else checks.UNMEASURED_DECISION
    passed = []
    for each in run.cases:
        outcome, failures = judge(spec.program, each, why_missing.name)
        outcomes.append(outcome)
        found += failures
        if outcome.status == "passed":
            passed.append(each)
    found += fragile_verdicts(spec.program, passed)

    waiting: list[Diagnostic] = []
    if not spec.recording:
        waiting += gaps.missing_recording(spec, run.cases)
    elif not run.recording.problems:
        waiting += gaps.unrecorded_cases(spec, run, source.missing_help)
    hits, pending = gaps.fired_rules(spec, run.cases)
    # With a case or a line unread, which is an error already, these would only cry wolf.
    if not run.case_problems:
        waiting += gaps.unmeasured_decisions(spec, run.cases)
        found += gaps.unfired_rules(spec, {*hits, *pending})
        if spec.recording and not run.recording.problems:
            found += bar_findings(spec, run.cases, pending_ok)
    found += _waiting(spec, waiting, pending_ok)
    outcomes.sort(key=lambda outcome: outcome.location)
    return CaseRun(tuple(found), tuple(outcomes), gaps.coverage(spec, hits))


def _waiting(spec: Spec, found: list[Diagnostic], pending_ok: bool) -> list[Diagnostic]:
    """The findings that only a recording can settle."""
    if not pending_ok:
        return found
    # The spec's `lint` is applied later, and would make errors of these again.
    kept = (each for each in found if spec.shape.lint.get(each.rule) != "error")
    return [replace(each, severity="warning") for each in kept]
