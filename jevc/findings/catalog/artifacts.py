"""Findings about a project's artifacts and settings."""

from jevc.findings.model import Topic

TOPIC = Topic("Artifacts and settings")

STALE_ARTIFACT = TOPIC.add(
    "stale-artifact",
    "An artifact differs from what its spec compiles to: it is old, or was edited.",
)
MISSING_ARTIFACT = TOPIC.add(
    "missing-artifact", "An artifact that the spec compiles to is not there."
)
ORPHAN_ARTIFACT = TOPIC.add(
    "orphan-artifact", "An artifact is no longer emitted, or its spec is gone."
)
FOREIGN_OUTPUT = TOPIC.add("foreign-output", "The output folder holds files, and is not jevc's.")
SHARED_OUTPUT = TOPIC.add("shared-output", "Two specs write to the same folder or file.")
UNTRACKED_FILE = TOPIC.add(
    "untracked-file", "In a hook: git does not track an input or artifact, so the commit lacks it."
)
IGNORED_FILE = TOPIC.add(
    "ignored-file", "git ignores an input or an artifact, so a clone lacks it.", adjustable=True
)
UNKNOWN_LINT_RULE = TOPIC.add(
    "unknown-lint-rule", "`lint` or `ignore` names no rule, or one that cannot be turned off."
)
UNUSED_IGNORE = TOPIC.add(
    "unused-ignore", "An `ignore` waives nothing, and would hide a later fault.", "warning", True
)
