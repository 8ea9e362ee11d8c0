"""Findings about the structure of a spec or a case file."""

from jevc.findings.model import Check

UNKNOWN_KEY = Check("unknown-key", "A key is not part of the format, so it would be ignored.")
INVALID_VALUE = Check("invalid-value", "A value is missing or has the wrong type.")
TRUNCATED_TEXT = Check("truncated-text", "YAML reads the rest of an unquoted text as a comment.")
TOO_FEW_OPTIONS = Check(
    "too-few-options", "A choice or score has one entry, which the model picks at confidence 1.0."
)
TOO_MANY_OPTIONS = Check(
    "too-many-options", "A choice has over 255 options or a score over 10 levels."
)
CRITERIA_SHAPE = Check(
    "criteria-shape", "A choice needs a map, a score a list, and a noul a `true` and a `false`."
)
UNKNOWN_STATE_PATH = Check(
    "unknown-state-path",
    "A question or pattern names a field that the declared state lacks. The model would answer "
    "anyway. If the name is code, or a field that the caller adds, say so under `ignore`.",
    adjustable=True,
)
EMPTY_INSTRUCTIONS = Check(
    "empty-instructions", "A question is blank or only repeats its id. Ids are never sent."
)
EMPTY_REQUEST = Check("empty-request", "A state is empty, or a spec declares nothing at all.")
PLACEHOLDER_LEVELS = Check(
    "placeholder-levels",
    "A score's levels are bare numbers. The model judges each level by its description alone.",
    adjustable=True,
)
NOUL_CONFIDENCE = Check("noul-confidence", "A noul has no confidence; its uncertainty is a band.")
THRESHOLD_RANGE = Check("threshold-range", "A threshold lies outside what the answer can be.")
BROKEN_REDUCER = Check(
    "broken-reducer", "A rule is empty, or names an unknown id, option, test or verdict."
)
BROKEN_PATTERN = Check("broken-pattern", "A pattern is empty, malformed or can never match.")
OVER_BUDGET = Check("over-budget", "A question, with its state, is over the API's token budget.")
UNSOURCED_RULE = Check("unsourced-rule", "A spec has prompts, and a rule quotes none of them.")
BROKEN_OVERRIDE = Check(
    "broken-override", "An override changes a schema field's kind or options, or its field is gone."
)
BROKEN_CASE = Check("broken-case", "A case asserts nothing, or names what the program lacks.")
