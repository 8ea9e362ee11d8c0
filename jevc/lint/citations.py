"""The statements behind each pattern, decision and rule."""

from jevc.prose.quotes import Quote
from jevc.prose.statements import Statement
from jevc.spec.model import Spec

Cited = dict[Quote, Statement]


def citations(spec: Spec) -> dict[str, Cited]:
    """By id. A rule with no quote takes its evidence's, and evidence with none its rules'."""
    own: dict[str, Cited] = {}
    for quote, statement in spec.resolution.cited.items():
        own.setdefault(quote.entry, {})[quote] = statement
    inherited: dict[str, Cited] = {}
    for rule in spec.program.rules.values():
        for id in rule.evidence:
            inherited.setdefault(rule.id, {}).update(own.get(id, {}))
            inherited.setdefault(id, {}).update(own.get(rule.id, {}))
    return inherited | own
