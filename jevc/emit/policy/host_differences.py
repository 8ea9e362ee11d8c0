"""The spec's cases on which a policy's host would match a pattern otherwise than jevc."""

from collections.abc import Iterator, Sequence
from itertools import chain, product

from jevc.cases.loader import Case
from jevc.emit.policy.backend import PolicyBackend
from jevc.emit.policy.pattern_rules import pattern_rules
from jevc.findings.catalog.targets import HOST_DIFFERS
from jevc.findings.model import Finding
from jevc.matching.patterns import match_all
from jevc.program.model import Program

_TOLD = {
    (True, False): "misses `{case}`, which `{pattern}` matches",
    (None, False): "passes `{case}`, where jevc cannot tell whether `{pattern}` matches",
    (False, True): "fires on `{case}`, which `{pattern}` does not match",
}


def differences(
    name: str, host: PolicyBackend, program: Program, cases: Sequence[Case]
) -> Iterator[Finding]:
    ids = dict.fromkeys(chain(*(rule.evidence for rule in pattern_rules(program))))
    for id, case in product(ids, cases):
        if not isinstance(case.state, dict):
            continue
        pattern = program.patterns[id]
        ours = match_all(program._replace(patterns={id: pattern}), case.state)[id]
        told = _TOLD.get((ours, host.matches(pattern, case.state)))
        if told:
            message = f"the `{name}` policy {told.format(case=case.id, pattern=id)}"
            help = f"emit `claude-hook`, which matches as jevc does, or `ignore` it on `{id}`"
            yield HOST_DIFFERS.at(case.locate("state"), message, help, id)
