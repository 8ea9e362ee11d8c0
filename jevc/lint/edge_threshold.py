"""A test that holds only at the very end of a score's range."""

from collections.abc import Iterator

from jevc.findings.model import Finding
from jevc.lint.rule import LintRule, Page, warning
from jevc.spec.model import Spec

CHECK = warning(
    "edge-threshold", "A test holds only if a score is exactly its lowest or highest level."
)


def find(spec: Spec) -> Iterator[Finding]:
    for rule in spec.program.rules.values():
        for test in dict.fromkeys(rule.conditions):
            decision = spec.program.decisions.get(test.id)
            if decision is None or decision.kind != "score":
                continue
            inward = {("gte", len(decision.criteria) - 1): -0.5, ("lte", 0): 0.5}
            if step := inward.get((test.op, test.value)):
                written = test.value + decision.offset
                message = (
                    f"`{test.id}` is a mean, so `{test.op}: {written:g}` fails on the least doubt"
                )
                help = f"to mean that level, write `{test.op}: {written + step:g}`"
                yield CHECK.at(spec.locate(rule.id), message, help, rule.id)


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="A score is the mean of its levels, weighted by their probabilities. With 99% on the "
        "last of three levels it is 1.99, which fails `gte: 2`.",
        misfires="If the rule is meant for full certainty alone, `ignore` this.",
        bad="""\
decisions:
  harm: {kind: score, instructions: "What is lost?", criteria: [Nothing, Time, Data]}
rules:
  data_loss: {when: {harm: {gte: 2}}, then: deny}
""",
        good="""\
decisions:
  harm: {kind: score, instructions: "What is lost?", criteria: [Nothing, Time, Data]}
rules:
  data_loss: {when: {harm: {gte: 1.5}}, then: deny}
""",
    ),
)
