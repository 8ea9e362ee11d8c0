"""Findings about a JSON Schema."""

from jevc.findings.model import Check

INVALID_SCHEMA = Check("invalid-schema", "A file holds no JSON Schema, or one that is not valid.")
AMBIGUOUS_SCHEMA = Check("ambiguous-schema", "A file holds several schemas, and none is chosen.")
UNKNOWN_SCHEMA = Check("unknown-schema", "What follows `#` names no schema in the file.")
BROKEN_REF = Check("broken-ref", "A `$ref` leads nowhere, or to a URL.")
ID_COLLISION = Check("id-collision", "Two fields or members of a schema claim one id.")
UNMAPPED_FIELD = Check(
    "unmapped-field",
    "A field that is not free text is left to the LLM, because of a cycle or a limit.",
    "warning",
    adjustable=True,
)
UNKEPT_CONSTRAINT = Check(
    "unkept-constraint",
    "A schema has a constraint that the decoded value may break.",
    "warning",
    adjustable=True,
)
