"""The catalog's table of contents, in the manual's order."""

from jevc.findings.catalog import (
    analysis,
    artifacts,
    cases,
    files,
    lift,
    prose,
    schema,
    spec,
    targets,
)

TOPICS = (
    analysis.TOPIC,
    files.TOPIC,
    spec.TOPIC,
    prose.TOPIC,
    schema.TOPIC,
    cases.TOPIC,
    targets.TOPIC,
    artifacts.TOPIC,
    lift.TOPIC,
)
