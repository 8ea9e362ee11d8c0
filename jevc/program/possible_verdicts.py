"""The verdicts that can still follow while some answers are missing."""

from collections.abc import Collection

from jevc.program.logic import Answers, Matches, rule_truth, rule_truths, verdict_of
from jevc.program.model import Clauses, Program, Rule


def possible_verdicts(
    program: Program, matches: Matches, answers: Answers, missing: Collection[str]
) -> list[str]:
    """Strictest first. Each rule is taken alone, so not all of them need be reachable."""
    least = {}
    most = {}
    for id, rule in program.rules.items():
        least[id] = rule_truth(program, assuming(rule, missing, False), matches, answers)
        most[id] = rule_truth(program, assuming(rule, missing, True), matches, answers)
    futures = [rule_truths(program, matches, answers), least]
    # Rules with the same verdict and the same prospects have the same effect.
    kinds = {
        (rule.then, rule.advisory, least[id], most[id]): id for id, rule in program.rules.items()
    }
    for id in kinds.values():
        futures.append(least | {id: most[id]})
    verdicts = {verdict_of(program, truths) or program.otherwise for truths in futures}
    return sorted(verdicts, key=program.rank)


def assuming(rule: Rule, missing: Collection[str], holds: bool) -> Rule:
    """The rule when every missing answer is for it, or when every one is against it."""
    when = _settled(rule.when, missing, passes=holds)
    unless = _settled(rule.unless, missing, passes=not holds)
    return rule._replace(when=when, unless=unless)


def _settled(clauses: Clauses, missing: Collection[str], passes: bool) -> Clauses:
    kept = []
    for clause in clauses:
        known = tuple(condition for condition in clause if condition.id not in missing)
        if passes or known == clause:
            kept.append(known)
    return tuple(kept)
