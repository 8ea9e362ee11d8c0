"""The spec's cases on which a policy's host would match a pattern otherwise than jevc."""

from collections.abc import Iterator, Sequence

from jevc.diagnostics.model import Diagnostic
from jevc.emit.checks import HOST_DIFFERS
from jevc.emit.policy.host import Host
from jevc.emit.policy.parts import pattern_rules
from jevc.program.model import Program
from jevc.runtime.patterns import match
from jevc.spec.cases import Case

_TOLD = {
    (True, False): "misses `{case}`, which `{pattern}` matches",
    (None, False): "passes `{case}`, where jevc cannot tell whether `{pattern}` matches",
    (False, True): "fires on `{case}`, which `{pattern}` does not match",
}


def differences(
    name: str, host: Host, program: Program, cases: Sequence[Case]
) -> Iterator[Diagnostic]:
    for id in dict.fromkeys(id for rule in pattern_rules(program) for id in rule.evidence):
        pattern = program.patterns[id]
        for case in (each for each in cases if isinstance(each.state, dict)):
            truths = match(pattern, case.state), host.matches(pattern, case.state)
            if told := _TOLD.get(truths):
                message = f"the `{name}` policy {told.format(case=case.id, pattern=id)}"
                help = f"emit `claude-hook`, which matches as jevc does, or `ignore` it on `{id}`"
                yield HOST_DIFFERS.at(case.locate("state"), message, help, id)
