"""Which rule is enforced where."""

from collections.abc import Iterator

from jevc.emit.registry import TARGETS
from jevc.findings.wording import counted, listed
from jevc.spec.model import EmitRequest, Spec


def carried_rules(spec: Spec, target: str | None = None, installed: bool = False) -> set[str]:
    """The rules that this target enforces, or any target. With `installed`, only through `to`."""
    carried: set[str] = set()
    for request in spec.emit:
        if target not in (None, request.target) or (installed and not request.to):
            continue
        if request.target not in TARGETS or TARGETS[request.target].enforces:
            carried.update(request.only or spec.program.rules)
    return carried


def described(spec: Spec, request: EmitRequest, path: str) -> Iterator[str]:
    if not spec.program.rules:
        return
    name, target = request.target, TARGETS[request.target]
    rules = counted(len(carried_rules(spec, name)), "rule")
    if not target.enforces:
        yield f"{name}: enforces no rule; {path} holds the questions alone"
    elif request.to is not None:
        yield f"{name}: enforces {rules} through {request.to}"
    elif target.usual_place:
        yield f"{name}: enforces {rules} once you install {path}, or set `to`"
    else:
        yield f"{name}: enforces {rules} where your code calls {path}"


def carried_nowhere(spec: Spec) -> Iterator[str]:
    carried = carried_rules(spec)
    others = [id for id in spec.program.rules if id not in carried]
    if others and spec.emit:
        yield f"enforced only where you call `jevc.evaluate`: {listed(others)}"
