"""The catalog of findings, together with the lint rules."""

from functools import cache

from jevc.findings.catalog.topics import TOPICS
from jevc.findings.model import Check
from jevc.lint.registry import RULES


def by_topic() -> dict[str, list[Check]]:
    topics = {"Lint": [rule.check for rule in RULES]}
    for topic in TOPICS:
        topics[topic.title] = topic.checks
    return topics


@cache
def all_checks() -> dict[str, Check]:
    by_name = {}
    for checks in by_topic().values():
        by_name.update({check.name: check for check in checks})
    return by_name
