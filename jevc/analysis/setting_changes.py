"""What differs between two programs apart from their logic."""

from collections.abc import Iterator, Mapping

from jevc.analysis.answer_ranges import shared_options
from jevc.analysis.examples import number
from jevc.analysis.fingerprint import Evidence, content, evidence_of, is_output
from jevc.program.model import Decision, Pattern, Program

Reworded = list[tuple[Evidence, Evidence]]


def reworded(old: Program, new: Program) -> Reworded:
    """The evidence in use that kept its id, but says what the other program nowhere says."""
    before, after = _in_use(old), _in_use(new)
    said_before, said_after = _by_content(before), _by_content(after)
    pairs = []
    for id, now in after.items():
        was = before.get(id)
        if was and content(was) not in said_after and content(now) not in said_before:
            pairs.append((was, now))
    return pairs


def can_agree(before: Evidence, after: Evidence) -> bool:
    """Whether there is an outcome that both can have."""
    if isinstance(before, Pattern) or isinstance(after, Pattern):
        return type(before) is type(after)
    if before.kind == after.kind == "choice":
        return bool(shared_options([before, after]))
    return before.kind == after.kind


def obstacles(old: Program, new: Program) -> Iterator[str]:
    """The changes whose effect logic cannot tell."""
    pairs = reworded(old, new)
    for _, after in pairs:
        noun = "pattern" if isinstance(after, Pattern) else "question"
        yield f"The {noun} `{after.id}` changed."
    if old.model != new.model and any(_kept_questions(old, new)):
        yield f"The model changed from `{old.model}` to `{new.model}`, so any answer may differ."
    if set(old.wrappers) != set(new.wrappers) and old.patterns and new.patterns:
        yield "`wrappers` changed, so a pattern may see other commands."
    told = {after.id for _, after in pairs}
    yield from _answers_not_in(new, old, "no longer", told)
    yield from _answers_not_in(old, new, "now", told)
    yield from _output_changes(old, new)
    if not told and _decodes_differently(old, new):
        yield "The value that the answers decode to changed."


def _answers_not_in(other: Program, program: Program, since: str, told: set[str]) -> Iterator[str]:
    said = _by_content(_in_use(other))
    for id, decision in program.decisions.items():
        if is_output(program, decision) and id not in told and content(decision) not in said:
            told.add(id)
            yield f"The result {since} holds an answer to `{id}`."


def _output_changes(old: Program, new: Program) -> Iterator[str]:
    for before, after in _kept_questions(old, new):
        if not (is_output(old, before) and is_output(new, after)):
            continue
        if change := _uncertainty_change(before, after):
            yield f"{change}, and its answer is part of the result."
        if set(before.needs) != set(after.needs):
            yield f"The fields without which `{after.id}` is not asked changed."


def _decodes_differently(old: Program, new: Program) -> bool:
    is_shifted = any(before.offset != after.offset for before, after in _kept_questions(old, new))
    return is_shifted or old.decoder != new.decoder


def remarks(old: Program, new: Program) -> Iterator[str]:
    """The changed settings that do not stand in the way of comparing verdicts."""
    if old.state != new.state:
        yield "The declared `state` changed, so other states may be refused."
    if not (old.rules and new.rules):
        return
    yield from _verdict_changes(old, new)
    for before, after in _kept_questions(old, new):
        is_obstacle = is_output(old, before) and is_output(new, after)
        change = _uncertainty_change(before, after)
        if change and not is_obstacle:
            yield f"{change}, which also moves `escalate`."


def _verdict_changes(old: Program, new: Program) -> Iterator[str]:
    if old.unknown_always != new.unknown_always:
        yield f"`on_unknown` {'now' if new.unknown_always else 'no longer'} has `always`."
    if old.verdicts != new.verdicts:
        yield f"`verdicts` was `{', '.join(old.verdicts)}` and is `{', '.join(new.verdicts)}`."
    for key in ("otherwise", "on_unknown"):
        was, now = getattr(old, key), getattr(new, key)
        if was and now and was != now:
            yield f"`{key}` was `{was}` and is `{now}`."


def _kept_questions(old: Program, new: Program) -> Iterator[tuple[Decision, Decision]]:
    said = _by_content(_in_use(old))
    for id, after in _in_use(new).items():
        twins = said.get(content(after))
        if twins and isinstance(after, Decision):
            yield old.decisions[id if id in twins else twins[0]], after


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


def _in_use(program: Program) -> dict[str, Evidence]:
    used = {id for id, decision in program.decisions.items() if is_output(program, decision)}
    for rule in program.rules.values():
        used.update(rule.evidence)
    return {id: evidence for id, evidence in evidence_of(program).items() if id in used}


def _by_content(evidence_by_id: Mapping[str, Evidence]) -> dict[str, list[str]]:
    ids: dict[str, list[str]] = {}
    for id, evidence in evidence_by_id.items():
        ids.setdefault(content(evidence), []).append(id)
    return ids
