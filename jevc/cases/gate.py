"""Moved."""

from jevc.cases.outcomes import CaseRun
from jevc.compiler.case_gate import check_cases, check_replay

__all__ = ["CaseRun", "check_cases", "check_replay"]
