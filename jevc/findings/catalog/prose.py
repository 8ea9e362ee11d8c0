"""Findings about prompts, the quotes that cite them, and the lock."""

from jevc.findings.model import Topic

TOPIC = Topic("Prompts, quotes and the lock")

SOURCE_CHANGED = TOPIC.add("source-changed", "A cited statement changed or went since its review.")
SOURCE_NOT_FOUND = TOPIC.add("source-not-found", "A quote occurs in no statement of the prompts.")
SOURCE_AMBIGUOUS = TOPIC.add("source-ambiguous", "A quote occurs in more than one statement.")
SOURCE_TOO_SHORT = TOPIC.add("source-too-short", "A quote is too short to stand for its statement.")
UNREVIEWED_RULE = TOPIC.add("unreviewed-rule", "A new or changed statement has not been reviewed.")
RULE_REMOVED = TOPIC.add("rule-removed", "Nothing cites an enforced statement any more.")
UNNAMED_PROMPT = TOPIC.add("unnamed-prompt", "A file of code or data is listed without `#NAME`.")
PROMPT_NOT_FOUND = TOPIC.add("prompt-not-found", "`FILE#NAME` names no constant string.")
IGNORED_IMPORT = TOPIC.add("ignored-import", "The lock holds an import that git ignores.")
BAD_LOCK = TOPIC.add("bad-lock", "A line of the lock is not one that `jevc lift` writes.")
UNLOCKED_SOURCE = TOPIC.add(
    "unlocked-source",
    "The lock does not hold a cited statement, so an edit around the quote would go unseen.",
    "warning",
    adjustable=True,
)
UNREAD_IMPORT = TOPIC.add(
    "unread-import",
    "A prompt is a link, and imports a file beside its target, whose rules are not read.",
    "warning",
    adjustable=True,
)
OUTSIDE_IMPORT = TOPIC.add(
    "outside-import",
    "A prompt imports a Markdown file from outside the root, whose rules are not read.",
    "warning",
    adjustable=True,
)
