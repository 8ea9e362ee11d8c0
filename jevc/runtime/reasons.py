"""The reason that an agent is given, where a rule's own would not tell it what to do."""

from jevc.changes.steps import STEP_COUNTS, steps_in
from jevc.matching.call import Call
from jevc.matching.doubts import why_unknown
from jevc.matching.patterns import match_call
from jevc.program.checkpoints import call_part
from jevc.program.evaluation import Conclusion
from jevc.program.model import Pattern, Rule
from jevc.program.plan import Plan


def with_guidance(conclusion: Conclusion, plan: Plan) -> Conclusion:
    rules = [plan.program.rules[id] for id in conclusion.rules]
    if any(conclusion.truths[id] for id in conclusion.rules):
        if any(steps_in(plan.program, rule) for rule in rules):
            return conclusion._replace(reason=f"{conclusion.reason}\n{STEP_COUNTS}")
        return conclusion
    doubts = _doubts(rules, plan)
    if not doubts:  # it is the model that cannot tell
        return conclusion
    return conclusion._replace(reason=f"Cannot tell whether a rule applies: {' '.join(doubts)}")


def _doubts(rules: list[Rule], plan: Plan) -> list[str]:
    """One sentence for each part of the call that is at fault, however many rules it troubles."""
    call = Call.of(plan.program, plan.state)
    doubts = []
    for rule in rules:
        for id in rule.evidence:
            if id in plan.matches and plan.matches[id] is None:
                doubts.append(doubt_about(plan.program.patterns[id], call))
    return list(dict.fromkeys(filter(None, doubts)))


def doubt_about(pattern: Pattern, call: Call) -> str | None:
    """Why a pattern is unknown; None if that is only because the call does not show a change."""
    part = call_part(pattern)
    if part.tests() and match_call(part, call) is None:
        return why_unknown(part, call)
    if pattern.missing_step:
        step = pattern.missing_step.step.id
        return f"There is no record of the session to show whether `{step}` has run."
    return None
