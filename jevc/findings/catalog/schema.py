"""Findings about a JSON Schema."""

from jevc.findings.model import Topic

TOPIC = Topic("Schemas")

INVALID_SCHEMA = TOPIC.add(
    "invalid-schema", "A file holds no JSON Schema, or one that is not valid."
)
AMBIGUOUS_SCHEMA = TOPIC.add(
    "ambiguous-schema", "A file holds several schemas, and none is chosen."
)
UNKNOWN_SCHEMA = TOPIC.add("unknown-schema", "What follows `#` names no schema in the file.")
BROKEN_REF = TOPIC.add("broken-ref", "A `$ref` leads nowhere, or to a URL.")
ID_COLLISION = TOPIC.add("id-collision", "Two fields or members of a schema claim one id.")
UNMAPPED_FIELD = TOPIC.add(
    "unmapped-field",
    "A field that is not free text is left to the LLM, because of a cycle or a limit.",
    "warning",
    adjustable=True,
)
UNKEPT_CONSTRAINT = TOPIC.add(
    "unkept-constraint",
    "A schema has a constraint that the decoded value may break.",
    "warning",
    adjustable=True,
)
SCHEMA_IN_CODE = TOPIC.add(
    "schema-in-code", "A Pydantic or Zod file is named in place of the JSON Schema that it exports."
)
UNSENT_DESCRIPTION = TOPIC.add(
    "unsent-description",
    "A schema has a description or a label that no question carries.",
    "warning",
    adjustable=True,
)
