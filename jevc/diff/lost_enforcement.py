"""Changes to `emit`. They change no verdict, but they say where verdicts take effect."""

from collections.abc import Iterator
from typing import NamedTuple

from jevc.emit.registry import TARGETS, Target
from jevc.findings.wording import listed
from jevc.spec.model import EmitRequest, Spec

_UNKNOWN_TARGET = Target("", "")  # `check` reports it
_POLICY_HOST = "claude"  # the agent whose calls every policy target guards


class EmitChange(NamedTuple):
    note: str
    is_loss: bool  # False if another entry does as much


def emit_changes(before: Spec, after: Spec) -> Iterator[EmitChange]:
    for was in before.emit:
        heirs = [now for now in after.emit if _is_as_strong(now, was) and _is_as_read(now, was)]
        lost = _no_longer_carried(was, heirs, before, after)
        note = _note(was, after, lost)
        if note:
            yield EmitChange(note, bool(lost))
        for now in heirs:
            yield from _weaker_options(was, now)


def _note(was: EmitRequest, after: Spec, lost: list[str]) -> str | None:
    places = [now.to for now in after.emit if now.target == was.target]
    if not places:
        return f"It no longer emits `{was.target}`."
    if was.to and was.to not in places:
        return f"It no longer writes `{was.target}` to `{was.to}`."
    if lost:
        return f"`{was.target}` no longer carries {listed(lost)}."
    return None


def _no_longer_carried(
    was: EmitRequest, heirs: list[EmitRequest], before: Spec, after: Spec
) -> list[str]:
    if not _target(was).enforces:
        return []
    left_out = list(after.program.rules)
    for now in heirs:
        left_out = [id for id in left_out if now.only and id not in now.only]
    carried = set(was.only or before.program.rules)
    if not carried.issubset(after.program.rules):
        # A rule that was carried may be among the new ones, under another name.
        carried |= after.program.rules.keys() - before.program.rules.keys()
    return [id for id in left_out if id in carried]


def _is_as_strong(now: EmitRequest, was: EmitRequest) -> bool:
    """A policy's host matches less than jevc does, and a hook guards its own agent alone."""
    old, new = _target(was), _target(now)
    if now.target == was.target:
        return True
    if old.is_policy:  # it holds without jevc, so a hook that then lets calls pass is weaker
        return new.host == _POLICY_HOST and now.if_missing != "warn"
    return old.host is None and new.host is None and new.enforces and not new.is_policy


def _is_as_read(now: EmitRequest, was: EmitRequest) -> bool:
    """Only the usual place is read by the host, for the whole team, with no further set-up."""
    if was.to in (None, now.to):
        return True
    return now.to is not None and now.to == _target(now).usual_place


def _weaker_options(was: EmitRequest, now: EmitRequest) -> Iterator[EmitChange]:
    if _target(was).host is None:
        return
    if was.protect and not now.protect:
        yield EmitChange(f"`{now.target}` no longer protects its own files.", True)
    if now.if_missing == "warn" and was.if_missing != "warn":
        yield EmitChange(f"`{now.target}` now lets calls pass where jevc is not installed.", True)


def _target(request: EmitRequest) -> Target:
    return TARGETS.get(request.target, _UNKNOWN_TARGET)
