"""Every lint rule. A new one is a module that defines `RULE`, and a line here."""

from jevc.diagnostics.model import Diagnostic
from jevc.lint import floating_model, unlisted_instruction_file
from jevc.lint.unlisted_instruction_file import unlisted_instruction_files
from jevc.spec.model import Spec

__all__ = ["RULES", "lint", "unlisted_instruction_files"]

RULES = (
    floating_model.RULE,
    unlisted_instruction_file.RULE,
)


def lint(spec: Spec) -> list[Diagnostic]:
    return [found for rule in RULES if rule.find for found in rule.find(spec)]
