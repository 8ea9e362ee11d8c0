"""Which rule is enforced where."""

from collections.abc import Iterator

from jevc.emit.registry import TARGETS, Target
from jevc.findings.wording import counted, listed
from jevc.program.checkpoints import checkpoints_of, rules_at
from jevc.program.model import Program
from jevc.spec.model import EmitRequest, Spec


def carried_rules(spec: Spec, target: str | None = None, installed: bool = False) -> set[str]:
    """The rules that this target enforces, or any target. With `installed`, only through `to`."""
    carried: set[str] = set()
    for request in spec.emit:
        if target not in (None, request.target) or (installed and not request.to):
            continue
        runnable = _runnable(spec.program, TARGETS.get(request.target))
        carried |= runnable.intersection(request.only or runnable)
    return carried


def _runnable(program: Program, target: Target | None) -> set[str]:
    """`commit` and `merge` are for `jevc enforce`, which needs no target."""
    if target and not target.enforces:
        return set()
    rules = rules_at(program, "call")
    if target and target.host:
        rules += rules_at(program, "stop")
    return {rule.id for rule in rules if not rule.advisory}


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
    at_call, at_stop = [], []
    for id, rule in spec.program.rules.items():
        checkpoints = checkpoints_of(spec.program, rule)
        if id in carried or rule.advisory or "commit" in checkpoints or "merge" in checkpoints:
            continue
        if "call" in checkpoints:
            at_call.append(id)
        else:
            at_stop.append(id)
    if at_call and spec.emit:
        yield f"enforced only where you call `jevc.evaluate`: {listed(at_call)}"
    if at_stop:
        yield f"enforced nowhere, for want of an agent's hook: {listed(at_stop)}"
