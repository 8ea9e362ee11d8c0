"""Every lint rule. A new one is a module that defines `RULE`, and a line here."""

from jevc.findings.model import Finding
from jevc.lint import (
    arithmetic,
    compound_question,
    date_arithmetic,
    denied_recommendation,
    dependent_questions,
    edge_threshold,
    embedded_exception,
    embedded_pattern,
    floating_model,
    generation,
    ignored_scope,
    no_fallback_option,
    polarity_mismatch,
    sibling_reference,
    template_variable,
    two_scale_score,
    unlisted_instruction_file,
    verdict_question,
    whole_line_exemption,
)
from jevc.lint.rule import LintRule
from jevc.spec.model import Spec

RULES: tuple[LintRule, ...] = (
    verdict_question.RULE,
    dependent_questions.RULE,
    compound_question.RULE,
    embedded_exception.RULE,
    embedded_pattern.RULE,
    no_fallback_option.RULE,
    sibling_reference.RULE,
    polarity_mismatch.RULE,
    arithmetic.RULE,
    date_arithmetic.RULE,
    two_scale_score.RULE,
    generation.RULE,
    template_variable.RULE,
    edge_threshold.RULE,
    floating_model.RULE,
    whole_line_exemption.RULE,
    ignored_scope.RULE,
    denied_recommendation.RULE,
    unlisted_instruction_file.RULE,
)


def lint(spec: Spec) -> list[Finding]:
    findings: list[Finding] = []
    for rule in RULES:
        if rule.find:
            findings += rule.find(spec)
    return findings
