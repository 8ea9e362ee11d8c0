"""Findings about a lift response."""

from jevc.findings.model import Topic

TOPIC = Topic("Lift")

BROKEN_RESPONSE = TOPIC.add(
    "broken-response", "A lift response is outdated, or names what is not there."
)
UNEDITABLE_FILE = TOPIC.add(
    "uneditable-file", "`lift` cannot edit a file without changing more of it."
)
UNFINISHED_LIFT = TOPIC.add(
    "unfinished-lift", "A `jevc lift` was stopped before it had written all of its files."
)
NOISY_RULE = TOPIC.add(
    "noisy-rule", "A rule from `lift --with` would have stopped over 5% of recent commits."
)
