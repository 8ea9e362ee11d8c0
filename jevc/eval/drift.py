"""`check --live`: today's answers against the recorded ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from jevc.calibration.bars import bar_findings
from jevc.calibration.statistics import prediction
from jevc.cases.assertions import described
from jevc.cases.expect import band_misses, shown
from jevc.cases.replay import Replayed
from jevc.findings.catalog.cases import DRIFTED_ANSWER, FLIPPED_VERDICT
from jevc.findings.model import Finding
from jevc.findings.wording import counted, listed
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
    pairs = [
        (was, replace(was, answers={id: live[key] for id, key in was.keys.items()}))
        for was in cases
    ]
    flips = {was.case.id: it for was, now in pairs if (it := _flip(program, was, now))}
    bands = [finding for was, now in pairs for finding in _left_bands(was, now)]
    reported = set(bar_findings(spec, cases, pending_ok=False))
    bars = [
        replace(each, message=f"live, {each.message}", advice=_HELP)
        for each in bar_findings(spec, [now for _, now in pairs], pending_ok=False)
        if each not in reported
    ]
    lines = [f"{counted(len(flips), 'verdict')} flipped: {listed(flips)}"] if flips else []
    if program.rules and not flips:
        lines.append("no verdict flipped")
    lines += filter(None, (_movement(each, pairs) for each in program.decisions.values()))
    return [*flips.values(), *bands, *bars], lines


def _flip(program: Program, was: Replayed, now: Replayed) -> Finding | None:
    case, verdict = was.case, now.verdict(program)
    before, basis = was.verdict(program), "recorded"
    if before is None and case.known_failure is None:
        before, basis = case.verdict, "expected"
    if before in (None, verdict):
        return None
    lines = [f"`{case.id}` gets `{verdict}` live, and `{before}` is {basis}"]
    for id in now.asked:
        old = f", recorded {described(was.answers[id])}" if id in was.answers else ""
        lines.append(f"`{id}` is {described(now.answers[id])}{old}")
    return replace(FLIPPED_VERDICT.at(case.locate(), "\n".join(lines), _HELP), leads=True)


def _left_bands(was: Replayed, now: Replayed) -> Iterator[Finding]:
    case = was.case
    for id, band in case.expect.items():
        old = was.answers.get(id)
        excused = set(band) if case.known_failure else set()
        if old:  # a known failure excuses only what already fails
            excused &= {key for key, _ in band_misses(id, band, old)}
        for key, miss in band_misses(id, band, now.answers[id]):
            if key not in excused:
                message = f"`{case.id}`: live, {miss}"
                message += f"\nrecorded: {described(old)}" if old else ""
                yield DRIFTED_ANSWER.at(case.locate("expect", id, key), message, _HELP)


def _movement(decision: Decision, pairs: Sequence[Pair]) -> str | None:
    id = decision.id
    both = [(was.case, was.answers[id], now.answers[id]) for was, now in pairs if id in was.answers]
    if not both:
        return None
    moves = [(_distance(decision, old, new), case.id) for case, old, new in both]
    most, where = max(moves, key=lambda move: move[0])
    text = f"`{id}`: no drift"
    if most:
        mean = fmean(move for move, _ in moves)
        text = f"`{id}`: mean drift {shown(mean)}, most {shown(most)} in `{where}`"
    rights = [
        [prediction(decision, answer)[0] == case.labels[id] for answer in answers]
        for case, *answers in both
        if id in case.labels
    ]
    if rights:
        before, after = map(fmean, zip(*rights, strict=True))
        text += f"; accuracy {before:.3f} recorded, {after:.3f} live"
    return text


def _distance(decision: Decision, old: Answer, new: Answer) -> float:
    if decision.kind == "choice":
        return float(max(abs(new["probabilities"][k] - p) for k, p in old["probabilities"].items()))
    return float(abs(new[decision.kind] - old[decision.kind]))
