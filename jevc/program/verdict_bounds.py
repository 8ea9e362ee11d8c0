"""Bounds on the verdict while some answers are still to come."""

from collections.abc import Collection
from dataclasses import replace

from jevc.program.logic import Answers, Matches, rule_truth, rule_truths, verdict_of
from jevc.program.model import Clauses, Program, Rule


def verdict_bounds(
    program: Program, matches: Matches, answers: Answers, missing: Collection[str]
) -> tuple[str, str]:
    """The mildest and the strictest. Each rule is taken alone, so they may not both be reached."""
    now = rule_truths(program, matches, answers)
    least, most = (
        {
            id: rule_truth(program, _assuming(rule, missing, holds), matches, answers)
            for id, rule in program.rules.items()
        }
        for holds in (False, True)
    )
    # Rules with the same verdict and the same prospects have the same effect.
    kinds = {(rule.then, least[id], most[id]): id for id, rule in program.rules.items()}
    futures = [now, least, *(least | {id: most[id]} for id in kinds.values())]
    verdicts = [verdict_of(program, truths) or program.otherwise for truths in futures]
    return max(verdicts, key=program.rank), min(verdicts, key=program.rank)


def _assuming(rule: Rule, missing: Collection[str], holds: bool) -> Rule:
    """The rule when every missing answer is for it, or when every one is against it."""

    def settled(clauses: Clauses, passes: bool) -> Clauses:
        if passes:
            return tuple(tuple(it for it in clause if it.id not in missing) for clause in clauses)
        return tuple(clause for clause in clauses if all(it.id not in missing for it in clause))

    return replace(rule, when=settled(rule.when, holds), unless=settled(rule.unless, not holds))
