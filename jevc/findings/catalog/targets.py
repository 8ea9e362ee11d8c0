"""Findings about targets."""

from jevc.findings.model import Topic

TOPIC = Topic("Targets")

BROKEN_EMIT = TOPIC.add(
    "broken-emit", "An `emit` entry repeats, or names a target, rule or file that will not do."
)
REFUSED_TARGET = TOPIC.add("refused-target", "A target cannot carry a rule exactly.")
HOST_DIFFERS = TOPIC.add(
    "host-differs",
    "On one of the spec's cases, a policy's host would match a pattern otherwise than jevc does.",
    "warning",
    True,
)
UNREAD_COPY = TOPIC.add(
    "unread-copy", "`to` names a file that its host does not read by itself.", "warning", True
)
