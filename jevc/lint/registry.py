"""Every lint rule. A new one is a module that defines `RULE`, and its name here."""

from importlib import import_module

from jevc.findings.model import Finding
from jevc.lint.rule import LintRule
from jevc.lint.unlisted_instruction_file import unlisted_instruction_files
from jevc.spec.model import Spec

__all__ = ["RULES", "lint", "unlisted_instruction_files"]

_MODULES = (
    "verdict_question",
    "dependent_questions",
    "compound_question",
    "embedded_exception",
    "embedded_pattern",
    "no_fallback_option",
    "sibling_reference",
    "polarity_mismatch",
    "arithmetic",
    "date_arithmetic",
    "two_scale_score",
    "generation",
    "edge_threshold",
    "floating_model",
    "whole_line_exemption",
    "ignored_scope",
    "denied_recommendation",
    "unlisted_instruction_file",
)

RULES: tuple[LintRule, ...] = tuple(import_module(f"jevc.lint.{name}").RULE for name in _MODULES)


def lint(spec: Spec) -> list[Finding]:
    return [found for rule in RULES if rule.find for found in rule.find(spec)]
