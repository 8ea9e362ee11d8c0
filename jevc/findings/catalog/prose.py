"""Findings about prompts, the quotes that cite them, and the lock."""

from jevc.findings.model import Check

SOURCE_CHANGED = Check("source-changed", "A cited statement changed or went since its review.")
SOURCE_NOT_FOUND = Check("source-not-found", "A quote occurs in no statement of the prompts.")
SOURCE_AMBIGUOUS = Check("source-ambiguous", "A quote occurs in more than one statement.")
SOURCE_TOO_SHORT = Check("source-too-short", "A quote is too short to stand for its statement.")
UNREVIEWED_RULE = Check("unreviewed-rule", "A new or changed statement has not been reviewed.")
RULE_REMOVED = Check("rule-removed", "Nothing cites an enforced statement any more.")
BAD_LOCK = Check("bad-lock", "A line of the lock is not one that `jevc lift` writes.")
UNLOCKED_SOURCE = Check(
    "unlocked-source",
    "The lock does not hold a cited statement, so an edit around the quote would go unseen.",
    "warning",
    adjustable=True,
)
OUTSIDE_IMPORT = Check(
    "outside-import",
    "A prompt imports a Markdown file from outside the root, whose rules are not read.",
    "warning",
    adjustable=True,
)
