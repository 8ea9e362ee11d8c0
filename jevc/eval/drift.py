"""`check --live`: today's answers against the recorded ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from jevc.calibration.bars import bar_findings
from jevc.cases.expect import band_misses
from jevc.cases.replay import Replayed
from jevc.findings.catalog.cases import DRIFTED_ANSWER, FLIPPED_VERDICT
from jevc.findings.model import Finding
from jevc.findings.wording import counted, listed
from jevc.program.answers import answer_text, number_text, prediction
from jevc.program.model import Decision, Program
from jevc.spec.model import Spec
from jevc.wire.answers import Answer

Pair = tuple[Replayed, Replayed]  # one case, as recorded and live

_HELP = "keep the model that was recorded, or run `jevc eval --refresh` and repair what fails"


def drift(
    spec: Spec, cases: Sequence[Replayed], live: Mapping[str, Answer]
) -> tuple[list[Finding], list[str]]:
    """The findings, and lines for the summary. `live` holds every key that the cases need."""
    program = spec.program
    pairs = []
    flips = {}
    bands: list[Finding] = []
    for was in cases:
        now = was.with_answers(live)
        pairs.append((was, now))
        bands += _left_bands(program, was, now)
        flip = _flip(program, was, now)
        if flip:
            flips[was.case.id] = flip
    lines = []
    if flips:
        lines.append(f"{counted(len(flips), 'verdict')} flipped: {listed(flips)}")
    elif program.rules:
        lines.append("no verdict flipped")
    for decision in program.decisions.values():
        recorded = [(was, now) for was, now in pairs if decision.id in was.answers]
        if recorded:
            lines.append(_movement(decision, recorded) + _accuracies(decision, recorded))
    return [*flips.values(), *bands, *_broken_bars(spec, pairs)], lines


def _broken_bars(spec: Spec, pairs: Sequence[Pair]) -> Iterator[Finding]:
    reported = set(bar_findings(spec, [was for was, _ in pairs], pending_ok=False))
    for finding in bar_findings(spec, [now for _, now in pairs], pending_ok=False):
        if finding not in reported:
            yield replace(finding, message=f"live, {finding.message}", advice=_HELP)


def _flip(program: Program, was: Replayed, now: Replayed) -> Finding | None:
    case, verdict = was.case, now.verdict(program)
    before, basis = was.verdict(program), "recorded"
    if before is None and case.known_failure is None:
        before, basis = case.verdict, "expected"
    if before in (None, verdict):
        return None
    lines = [f"`{case.id}` gets `{verdict}` live, and `{before}` is {basis}"]
    for id in now.asked:
        lines.append(f"`{id}` is {answer_text(program.decisions[id], now.answers[id])}")
        if id in was.answers:
            lines[-1] += f", recorded {answer_text(program.decisions[id], was.answers[id])}"
    return replace(FLIPPED_VERDICT.at(case.locate(), "\n".join(lines), _HELP), leads=True)


def _left_bands(program: Program, was: Replayed, now: Replayed) -> Iterator[Finding]:
    case = was.case
    for id, band in case.expect.items():
        excused = set(band) if case.known_failure else set()
        recorded = ""
        if id in was.answers:  # a known failure excuses only what already fails
            excused &= {key for key, _ in band_misses(id, band, was.answers[id])}
            recorded = f"\nrecorded: {answer_text(program.decisions[id], was.answers[id])}"
        for key, miss in band_misses(id, band, now.answers[id]):
            if key not in excused:
                message = f"`{case.id}`: live, {miss}{recorded}"
                yield DRIFTED_ANSWER.at(case.locate("expect", id, key), message, _HELP)


def _movement(decision: Decision, pairs: Sequence[Pair]) -> str:
    id = decision.id
    moves = [_distance(decision, was.answers[id], now.answers[id]) for was, now in pairs]
    most = max(moves)
    if not most:
        return f"`{id}`: no drift"
    where = pairs[moves.index(most)][0].case.id
    return f"`{id}`: mean drift {number_text(fmean(moves))}, most {number_text(most)} in `{where}`"


def _accuracies(decision: Decision, pairs: Sequence[Pair]) -> str:
    id = decision.id
    before, after = [], []
    for was, now in pairs:
        if id in was.case.labels:
            before.append(prediction(decision, was.answers[id])[0] == was.case.labels[id])
            after.append(prediction(decision, now.answers[id])[0] == was.case.labels[id])
    return f"; accuracy {fmean(before):.3f} recorded, {fmean(after):.3f} live" if before else ""


def _distance(decision: Decision, old: Answer, new: Answer) -> float:
    if decision.kind == "choice":
        return float(max(abs(new["probabilities"][k] - p) for k, p in old["probabilities"].items()))
    return float(abs(new[decision.kind] - old[decision.kind]))
