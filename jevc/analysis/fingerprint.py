"""What a pattern or a question says, apart from its id and its sources."""

import json

from jevc.program.model import PATTERN_LISTS, Decision, Pattern, Program, Step

Evidence = Pattern | Decision


def evidence_of(program: Program) -> dict[str, Evidence]:
    return {**program.patterns, **program.decisions}


def is_output(program: Program, decision: Decision) -> bool:
    """Whether its answer is part of the result, and not only a step towards the verdict."""
    return decision.mapped or not program.rules


def content(evidence: Evidence) -> str:
    """Equal for two patterns that match alike, and for two decisions that ask the same."""
    if isinstance(evidence, Decision):
        criteria = evidence.criteria
        if evidence.kind == "noul" and criteria:
            criteria = sorted(criteria.items())
        return json.dumps([evidence.kind, evidence.instructions, criteria])
    return json.dumps(_tests(evidence), sort_keys=True)


def _tests(pattern: Pattern) -> dict[str, object]:
    tests = pattern.tests()
    for key, value in tests.items():
        if key in PATTERN_LISTS:
            tests[key] = _as_set(value)
        elif isinstance(value, Step):
            tests[key] = [_tests(value.step), _as_set(value.after_changes_to)]
        elif key in ("in", "not_in"):
            tests[key] = sorted(set(map(json.dumps, value)))
    return tests


def _as_set(words: tuple[str, ...]) -> list[str]:
    # The last glob that matches wins, so with a negation among them their order has meaning.
    return list(words) if any(word.startswith("!") for word in words) else sorted(set(words))
