"""What `jevc lift` does to a project: pick the spec, ask the agent, and write under the lock."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from jevc.errors import JevcError
from jevc.findings.model import InvalidInput
from jevc.findings.wording import counted
from jevc.lift import agent, history
from jevc.lift.applying import Pending, accepted, applied, sound_cases
from jevc.lift.request import has_work, lift_request, owed, refuse_outdated, statement_ids
from jevc.lift.response import Refused, parse_response
from jevc.lift.undo import undo_unfinished, write_together
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk
from jevc.sources.writing import exclusive
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec


class Review(NamedTuple):
    """One spec's pending files, once they are on the disk."""

    pending: Pending
    written: Sequence[str]
    backtest: Sequence[str]  # lines on how the new rules would have fared


def undo_killed_lifts(disk: Disk, paths: Sequence[str], say: Callable[[str], None]) -> None:
    with exclusive(disk):
        for path in paths:
            if undo_unfinished(disk, path):
                say(f"Undid the unfinished lift of {shown(disk, path)}.")


def spec_to_lift(disk: Disk, paths: Sequence[str]) -> Spec:
    """The only spec with prompts, or else the only one with something to review."""
    specs = _specs_with_prompts(disk, paths)
    if not specs:
        raise JevcError("there is nothing to lift: no spec here lists `prompts`")
    failing = [spec for spec in specs if owed(spec) or spec.resolution.findings]
    candidates = failing or list(filter(has_work, specs)) or specs
    if len(candidates) > 1:
        names = ", ".join(shown(disk, spec.path) for spec in candidates)
        raise JevcError(f"name the spec to lift, as in `jevc lift PATH`: {names}")
    return candidates[0]


def printed_request(disk: Disk, spec: Spec) -> str:
    apply_line = f"jevc lift {shlex.quote(shown(disk, spec.path))} --apply FILE"
    delivery = (
        f"Write the JSON object to a file outside the project, and run `{apply_line}`. If that "
        "reports errors, correct the file and run it again. Then run `jevc compile`. If you "
        "cannot run commands, reply with the JSON object and nothing else."
    )
    return lift_request(spec, sound_cases(disk, spec).sound, delivery)


def accept(disk: Disk, paths: Sequence[str], ids: Sequence[str]) -> list[Review]:
    with exclusive(disk):
        specs = _specs_with_prompts(disk, paths)
        known = {"all"}.union(*map(statement_ids, specs))
        for id in ids:
            if id not in known:
                raise JevcError(f"no statement has the id `{id}`; `jevc check` prints the ids")
        pendings = [accepted(disk, spec, ids) for spec in specs]
        return [_write(disk, pending) for pending in pendings]


def apply_response(
    disk: Disk, asked: Spec, text: str, name: str, refuses_noise: bool = False
) -> Review:
    """`asked` is the spec as the request showed it: a prompt may change while the agent works.

    A rule that would have stopped many commits is only reported, unless it `refuses_noise`.
    """
    try:
        response = parse_response(text, name, [said.text for said in asked.prose.statements])
        refuse_outdated(response, asked)
        with exclusive(disk):
            spec = load_spec(disk, asked.path)
            unshown = statement_ids(spec) - statement_ids(asked)
            pending = applied(disk, spec, response, unshown)
            tested = history.tried(disk.root, spec.program, pending.spec)
            noisy = list(history.noisy_rules(tested, response))
            if noisy and refuses_noise:
                raise InvalidInput(*noisy)
            return _write(disk, pending, history.report(tested))
    except InvalidInput as error:
        raise Refused(text, name, error.findings) from None


def converse(disk: Disk, path: str, command: str, say: Callable[[str], None]) -> Iterator[Review]:
    """Asks again while that settles more, within the rounds. Raises the last round's refusal."""
    feedback = ""
    for number in range(1, agent.ROUNDS + 1):
        spec = load_spec(disk, path)
        request = lift_request(spec, sound_cases(disk, spec).sound, agent.DELIVERY + feedback)
        say(f"Asking `{command}` (round {number} of {agent.ROUNDS})")
        text = agent.ask_agent(command, request)
        try:
            review = apply_response(disk, spec, text, agent.RESPONSE_NAME, refuses_noise=True)
        except Refused as refusal:
            if number == agent.ROUNDS:
                refusal.keep()
                raise
            say(f"Refused: {counted(len(refusal.findings), 'error')}.")
            feedback = agent.feedback(refusal)
            continue
        yield review
        left = len(owed(review.pending.spec))
        if not 0 < left < len(owed(spec)):  # the same request would only cost the same again
            return
        feedback = ""


def _specs_with_prompts(disk: Disk, paths: Sequence[str]) -> list[Spec]:
    specs = [load_spec(disk, path) for path in paths]
    return [spec for spec in specs if spec.shape.prompts]


def _write(disk: Disk, pending: Pending, notes: Sequence[str] = ()) -> Review:
    return Review(pending, write_together(disk, pending.spec.path, pending.files), notes)
