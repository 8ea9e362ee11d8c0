"""Whether a schema is well formed.

Generators mix drafts and often declare none, so one metaschema takes the spellings of them all.
"""

from typing import Any

from jsonschema import Draft7Validator, ValidationError
from jsonschema.exceptions import best_match

from jevc.files.document import Document
from jevc.findings.catalog.schema import INVALID_SCHEMA
from jevc.findings.model import Finding, InvalidInput
from jevc.findings.wording import suggest
from jevc.schema.find_schema import TYPES, Keys, pointer, value_at

_DRAFT7: Any = Draft7Validator.META_SCHEMA
_SCHEMA = {"$ref": "#"}
_VALIDATOR = Draft7Validator(
    {
        "type": _DRAFT7["type"],
        "definitions": _DRAFT7["definitions"],
        "properties": _DRAFT7["properties"]
        | dict.fromkeys(("$defs", "dependentSchemas"), _DRAFT7["properties"]["properties"])
        | dict.fromkeys(("unevaluatedItems", "unevaluatedProperties"), _SCHEMA)
        | {
            "prefixItems": _DRAFT7["properties"]["allOf"],
            "dependentRequired": {
                "type": "object",
                "additionalProperties": _DRAFT7["properties"]["required"],
            },
            "deprecated": {"type": "boolean"},
            "exclusiveMinimum": {"type": ["number", "boolean"]},
            "exclusiveMaximum": {"type": ["number", "boolean"]},
            "nullable": {"type": "boolean"},
            "$anchor": {"type": "string"},
            "$dynamicRef": {"type": "string"},
            "$recursiveRef": {"type": "string"},
            "minContains": _DRAFT7["properties"]["minItems"],
            "maxContains": _DRAFT7["properties"]["minItems"],
            "examples": True,
        },
    }
)


def validate(document: Document, keys: Keys) -> None:
    errors = _VALIDATOR.iter_errors(value_at(document.data, keys))
    if findings := [_finding(document, keys, error) for error in errors]:
        raise InvalidInput(*sorted(findings, key=lambda finding: finding.location))


def _finding(document: Document, keys: Keys, error: ValidationError) -> Finding:
    error = best_match([error])
    keys = (*keys, *error.absolute_path)
    why = error.message if len(error.message) < 200 else f"it breaks `{error.validator}`"
    help = "correct it, or the code that generates this file"
    if error.validator == "type":
        wanted = error.validator_value
        why = f"its type must be {' or '.join(wanted) if isinstance(wanted, list) else wanted}"
    if "type" in keys[-2:] and error.validator in ("enum", "anyOf"):
        why, help = f"`{error.instance}` is not a type", suggest(str(error.instance), TYPES)
        if error.instance is None:
            why, help = "a bare null is not a type", 'write "null", in quotes'
    elif keys[-1:] == ("required",) and isinstance(error.instance, bool):
        help = "list the field's name in the `required` of the object that holds it"
    message = f"`{pointer(keys)}` is not valid JSON Schema: {why}"
    return INVALID_SCHEMA.at(document.locate(*keys), message, help)
