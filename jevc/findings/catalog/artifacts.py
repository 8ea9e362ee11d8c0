"""Findings about a project's artifacts and settings."""

from jevc.findings.model import Check

STALE_ARTIFACT = Check(
    "stale-artifact",
    "An artifact differs from what its spec compiles to: it is old, or was edited.",
)
MISSING_ARTIFACT = Check("missing-artifact", "An artifact that the spec compiles to is not there.")
ORPHAN_ARTIFACT = Check("orphan-artifact", "An artifact is no longer emitted, or its spec is gone.")
FOREIGN_OUTPUT = Check("foreign-output", "The output folder holds files, and is not jevc's.")
SHARED_OUTPUT = Check("shared-output", "Two specs write to the same folder or file.")
UNTRACKED_FILE = Check(
    "untracked-file", "In a hook: git does not track an input or artifact, so the commit lacks it."
)
UNKNOWN_LINT_RULE = Check(
    "unknown-lint-rule", "`lint` or `ignore` names no rule, or one that cannot be turned off."
)
UNUSED_IGNORE = Check(
    "unused-ignore", "An `ignore` waives nothing, and would hide a later fault.", "warning", True
)
