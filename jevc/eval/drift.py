"""`check --live`: today's answers against the recorded ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from jevc.calibration.bars import bar_findings
from jevc.cases.expect import band_misses, tidy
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


class Movement(NamedTuple):
    """Of one decision's answers."""

    mean_drift: float
    max_drift: float
    max_case: str | None  # None if nothing moved
    recorded_accuracy: float | None  # None with no labels
    live_accuracy: float | None

    def __str__(self) -> str:
        text = "no drift"
        if self.max_case:
            mean, most = number_text(self.mean_drift), number_text(self.max_drift)
            text = f"mean drift {mean}, most {most} in `{self.max_case}`"
        if self.live_accuracy is None:
            return text
        return (
            f"{text}; accuracy {self.recorded_accuracy:.3f} recorded, {self.live_accuracy:.3f} live"
        )


class Drift(NamedTuple):
    findings: list[Finding]
    flipped: list[str] | None  # the cases with another verdict; None for a program with no rules
    movements: dict[str, Movement]

    def lines(self) -> list[str]:
        lines = []
        if self.flipped:
            lines.append(f"{counted(len(self.flipped), 'verdict')} flipped: {listed(self.flipped)}")
        elif self.flipped is not None:
            lines.append("no verdict flipped")
        return lines + [f"`{id}`: {movement}" for id, movement in self.movements.items()]

    def as_record(self) -> dict[str, object]:
        decisions = {id: movement._asdict() for id, movement in self.movements.items()}
        return {"flipped": self.flipped or [], "decisions": decisions}


def drift(spec: Spec, cases: Sequence[Replayed], live: Mapping[str, Answer]) -> Drift:
    """`live` holds every key that the cases need."""
    program = spec.program
    pairs = [(was, was.with_answers(live)) for was in cases]
    flipped = []
    findings: list[Finding] = []
    for was, now in pairs:
        flip = _flip(program, was, now)
        if flip:
            flipped.append(was.case.id)
            if not was.case.is_row:  # a row asserts nothing; the bars judge it
                findings.append(flip)
        findings += _left_bands(program, was, now)
    findings += _broken_bars(spec, pairs)
    movements = {}
    for id, decision in program.decisions.items():
        movement = _movement(decision, pairs)
        if movement:
            movements[id] = movement
    return Drift(findings, flipped if program.rules else None, movements)


def _broken_bars(spec: Spec, pairs: Sequence[Pair]) -> Iterator[Finding]:
    reported = set(bar_findings(spec, [was for was, _ in pairs], pending_ok=False))
    for finding in bar_findings(spec, [now for _, now in pairs], pending_ok=False):
        if finding not in reported:
            yield replace(finding, message=f"live, {finding.message}", advice=_HELP, repair=None)


def _flip(program: Program, was: Replayed, now: Replayed) -> Finding | None:
    case, verdict = was.case, now.verdict(program)
    before, basis = was.verdict(program), "recorded"
    if before is None and case.known_failure is None and not case.is_row:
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


def _movement(decision: Decision, pairs: Sequence[Pair]) -> Movement | None:
    id = decision.id
    moves = []
    before, after = [], []
    for was, now in pairs:
        for old, new in zip(was.subjects, now.subjects, strict=True):
            if id in old.answers:
                moves.append((_distance(decision, old.answers[id], new.answers[id]), was.case.id))
        if id in was.case.labels and id in was.answers:
            before.append(prediction(decision, was.answers[id])[0] == was.case.labels[id])
            after.append(prediction(decision, now.answers[id])[0] == was.case.labels[id])
    if not moves:
        return None
    most, case = max(moves, key=lambda move: move[0])
    mean = fmean(distance for distance, _ in moves)
    accuracies = (fmean(before), fmean(after)) if before else (None, None)
    return Movement(tidy(mean), tidy(most), case if most else None, *accuracies)


def _distance(decision: Decision, old: Answer, new: Answer) -> float:
    if decision.kind == "choice":
        return float(max(abs(new["probabilities"][k] - p) for k, p in old["probabilities"].items()))
    return float(abs(new[decision.kind] - old[decision.kind]))
