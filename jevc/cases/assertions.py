"""One replayed case against what it asserts."""

from collections.abc import Iterator
from itertools import product

from jevc.cases.expect import band_misses
from jevc.cases.loader import Case
from jevc.cases.outcomes import CaseOutcome
from jevc.cases.replay import Replayed
from jevc.findings.catalog.cases import FAILING_CASE, UNEXPECTED_PASS
from jevc.findings.model import Finding
from jevc.findings.wording import listed
from jevc.program.answers import answer_text, prediction
from jevc.program.checkpoints import checkpoints_of
from jevc.program.logic import open_rules, strictest, true_rules
from jevc.program.model import Program
from jevc.program.possible_verdicts import possible_verdicts

_OR_MARK = "if the model is wrong and that is acceptable, add `known_failure: REASON`"


def judge(
    program: Program, replayed: Replayed, why_missing: str
) -> tuple[CaseOutcome, list[Finding]]:
    """`why_missing` names the check that reports the answers that the case lacks."""
    case, at = replayed.case, replayed.case.locate()
    failures = [
        *_wrong_verdict(program, replayed),
        *_wrong_advice(program, replayed),
        *_broken_bands(replayed),
    ]
    asserts = case.verdict is not None or case.advises is not None or bool(case.expect)
    only_labels = case.is_row or not asserts
    if failures and case.known_failure is None:
        message = "\n".join(failure.message for failure in failures)
        return CaseOutcome(case.id, at, "failed", message, FAILING_CASE.name), failures
    if replayed.missing:
        message = f"no recorded answer to {listed(replayed.missing)}"
        return CaseOutcome(case.id, at, "not run", message, why_missing), []
    if case.known_failure is None:
        return CaseOutcome(case.id, at, "passed", only_labels=only_labels), []
    if failures or (only_labels and _misses_a_label(program, replayed)):
        return CaseOutcome(case.id, at, "known failure", case.known_failure), []
    message = f"`{case.id}` is marked as a known failure, and it passes"
    finding = UNEXPECTED_PASS.at(case.locate("known_failure"), message, "remove `known_failure`")
    return CaseOutcome(case.id, at, "failed", message, UNEXPECTED_PASS.name), [finding]


def _wrong_verdict(program: Program, replayed: Replayed) -> Iterator[Finding]:
    case = replayed.case
    if case.verdict is None or case.is_row:
        return
    if replayed.is_settled:
        verdict = replayed.verdict(program)
        if verdict == case.verdict:
            return
        headline = f"`{case.id}` gets `{verdict}`, expected `{case.verdict}`"
    elif case.verdict in _possible(program, replayed):
        return
    else:
        headline = f"`{case.id}` cannot get `{case.verdict}`, whatever the model answers"
    help = "correct the rule or the case"
    if replayed.asked and replayed.is_settled:
        help = f"correct the threshold, the question or the case; {_OR_MARK}"
    message = "\n".join([headline, *_evidence(program, replayed)])
    yield FAILING_CASE.at(case.locate("verdict"), message, help)


def _possible(program: Program, replayed: Replayed) -> set[str | None]:
    """No verdict outside these can follow, once the missing answers are in."""
    possible: set[str | None] = {None}
    for subject in replayed.subjects:
        answers = subject.asked_answers
        missing = set(subject.asked) - set(answers)
        own = possible_verdicts(subject.scope or program, subject.matches, answers, missing)
        possible = {strictest(program, pair) for pair in product(possible, own)}
    return possible


def _evidence(program: Program, replayed: Replayed) -> Iterator[str]:
    truths = replayed.truths(program)
    fired = [rule.id for rule in true_rules(program, truths)]
    yield f"fired: {listed(fired)}" if fired else "no rule fired"
    unknown = open_rules(program, truths)
    if unknown:
        yield f"unknown: {listed(rule.id for rule in unknown)}"
    advice = _advice(program, replayed)
    if advice:
        yield f"advisory, so outside the verdict: {listed(advice)}; `advises` asserts that"
    yield from _checked_elsewhere(program, replayed.case)
    for id in replayed.asked:
        if id in replayed.answers:
            yield f"`{id}` is {answer_text(program.decisions[id], replayed.answers[id])}"


def _checked_elsewhere(program: Program, case: Case) -> Iterator[str]:
    here = case.scenario.at
    ids = []
    for id, rule in program.rules.items():
        if rule.then == case.verdict and here not in checkpoints_of(program, rule):
            ids.append(id)
    if ids:
        yield f"not checked at `{here}`: {listed(ids, most=5)}"


def _advice(program: Program, replayed: Replayed) -> list[str]:
    truths = replayed.truths(program)
    return [id for id, rule in program.rules.items() if rule.advisory and truths[id]]


def _wrong_advice(program: Program, replayed: Replayed) -> Iterator[Finding]:
    case = replayed.case
    if case.advises is None or not replayed.is_settled:
        return
    advice = _advice(program, replayed)
    if set(advice) != set(case.advises):
        got, wanted = listed(advice) or "nothing", listed(case.advises) or "nothing"
        message = f"`{case.id}` is advised {got}, expected {wanted}"
        yield FAILING_CASE.at(case.locate("advises"), message, "correct the rule or the case")


def _broken_bands(replayed: Replayed) -> Iterator[Finding]:
    case = replayed.case
    for id, band in case.expect.items():
        if id in replayed.answers:
            for key, miss in band_misses(id, band, replayed.answers[id]):
                help = f"correct the question or the band; {_OR_MARK}"
                yield FAILING_CASE.at(case.locate("expect", id, key), f"`{case.id}`: {miss}", help)


def _misses_a_label(program: Program, replayed: Replayed) -> bool:
    return any(
        prediction(program.decisions[id], replayed.answers[id])[0] != label
        for id, label in replayed.case.labels.items()
    )
