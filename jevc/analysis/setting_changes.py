"""What differs between two programs apart from their logic."""

from collections.abc import Iterator, Mapping

from jevc.analysis.answer_ranges import shared_options
from jevc.analysis.examples import number
from jevc.analysis.fingerprint import Evidence, content, evidence_of
from jevc.program.model import Decision, Pattern, Program


def reworded(old: Program, new: Program) -> list[tuple[Evidence, Evidence]]:
    """The evidence in use that kept its id, but says what the other program nowhere says."""
    before, after = _in_use(old), _in_use(new)
    said_before, said_after = _by_content(before), _by_content(after)
    return [
        (before[id], after[id])
        for id in after
        if id in before
        and content(before[id]) not in said_after
        and content(after[id]) not in said_before
    ]


def can_agree(before: Evidence, after: Evidence) -> bool:
    """Whether there is an outcome that both can have."""
    if isinstance(before, Pattern) or isinstance(after, Pattern):
        return type(before) is type(after)
    return before.kind == after.kind and (
        after.kind != "choice" or bool(shared_options([before, after]))
    )


def obstacles(old: Program, new: Program) -> Iterator[str]:
    """The changes whose effect logic cannot tell."""
    pairs = reworded(old, new)
    for _, after in pairs:
        noun = "pattern" if isinstance(after, Pattern) else "question"
        yield f"The {noun} `{after.id}` changed."
    kept = list(_kept_questions(old, new))
    if old.model != new.model and kept:
        yield f"The model changed from `{old.model}` to `{new.model}`, so any answer may differ."
    told = {after.id for _, after in pairs}
    for program, other, since in ((old, new, "no longer"), (new, old, "now")):
        said = _by_content(_in_use(other))
        for id, decision in program.decisions.items():
            if _is_output(program, decision) and id not in told and content(decision) not in said:
                told.add(id)
                yield f"The result {since} holds an answer to `{id}`."
    for before, after in kept:
        if _is_output(old, before) and _is_output(new, after):
            if change := _uncertainty_change(before, after):
                yield f"{change}, and its answer is part of the result."
            if set(before.needs) != set(after.needs):
                yield f"The fields without which `{after.id}` is not asked changed."
    is_shifted = any(before.offset != after.offset for before, after in kept)
    if not told and (is_shifted or old.decoder != new.decoder):
        yield "The value that the answers decode to changed."


def remarks(old: Program, new: Program) -> Iterator[str]:
    """The changed settings that do not stand in the way of comparing verdicts."""
    if old.state != new.state:
        yield "The declared `state` changed, so other states may be refused."
    if not (old.rules and new.rules):
        return
    if old.verdicts != new.verdicts:
        yield f"`verdicts` was `{', '.join(old.verdicts)}` and is `{', '.join(new.verdicts)}`."
    for key in ("otherwise", "on_unknown"):
        was, now = getattr(old, key), getattr(new, key)
        if was and now and was != now:
            yield f"`{key}` was `{was}` and is `{now}`."
    for before, after in _kept_questions(old, new):
        is_obstacle = _is_output(old, before) and _is_output(new, after)
        if not is_obstacle and (change := _uncertainty_change(before, after)):
            yield f"{change}, which also moves `escalate`."


def _kept_questions(old: Program, new: Program) -> Iterator[tuple[Decision, Decision]]:
    before = _in_use(old)
    said = _by_content(before)
    for id, after in _in_use(new).items():
        if isinstance(after, Decision) and (twins := said.get(content(after))):
            twin = before[id if id in twins else twins[0]]
            if isinstance(twin, Decision):
                yield twin, after


def _uncertainty_change(before: Decision, after: Decision) -> str | None:
    def shown(decision: Decision) -> str:
        if decision.kind == "noul":
            return " to ".join(map(number, decision.band))
        floor = decision.below_confidence
        return "unset" if floor is None else number(floor)

    if shown(before) == shown(after):
        return None
    setting = "band" if after.kind == "noul" else "confidence floor"
    return f"The {setting} of `{after.id}` was {shown(before)} and is {shown(after)}"


def _is_output(program: Program, decision: Decision) -> bool:
    return decision.mapped or not program.rules


def _in_use(program: Program) -> dict[str, Evidence]:
    used = {id for rule in program.rules.values() for id in rule.evidence}
    used |= {id for id, decision in program.decisions.items() if _is_output(program, decision)}
    return {id: evidence for id, evidence in evidence_of(program).items() if id in used}


def _by_content(evidence: Mapping[str, Evidence]) -> dict[str, list[str]]:
    ids: dict[str, list[str]] = {}
    for id, each in evidence.items():
        ids.setdefault(content(each), []).append(id)
    return ids
