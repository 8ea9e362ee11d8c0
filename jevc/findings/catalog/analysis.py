"""Findings from reasoning over a program's rules."""

from jevc.findings.model import Topic

TOPIC = Topic("Analysis of the rules")

UNREACHABLE_RULE = TOPIC.add(
    "unreachable-rule",
    "A rule can never hold, or holds only when a rule that outranks it holds too.",
    adjustable=True,
)
REDUNDANT_RULE = TOPIC.add(
    "redundant-rule",
    "Other rules cover all that a rule covers, so removing it changes no verdict.",
    "warning",
    adjustable=True,
)
UNREACHABLE_VERDICT = TOPIC.add(
    "unreachable-verdict",
    "No input gives a verdict that the spec counts on.",
    "warning",
    adjustable=True,
)
UNUSED_EVIDENCE = TOPIC.add(
    "unused-evidence",
    "No rule depends on a pattern or a decision.",
    "warning",
    adjustable=True,
)
NON_MONOTONIC_VERDICT = TOPIC.add(
    "non-monotonic-verdict",
    "The verdict loosens and tightens again as one noul rises.",
    "warning",
    adjustable=True,
)
ANALYSIS_UNDECIDED = TOPIC.add(
    "analysis-undecided",
    "The rules are too entangled to analyse within the budget of steps.",
    "warning",
    adjustable=True,
)
LOOSER_RULES = TOPIC.add(
    "looser-rules", "`jevc enforce` found that the change may loosen the rules that judge it."
)
