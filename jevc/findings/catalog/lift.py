"""Findings about a lift response."""

from jevc.findings.model import Topic

TOPIC = Topic("Lift")

BROKEN_RESPONSE = TOPIC.add(
    "broken-response", "A lift response is outdated, or names what is not there."
)
UNEDITABLE_FILE = TOPIC.add(
    "uneditable-file", "`lift` cannot edit a file without changing more of it."
)
