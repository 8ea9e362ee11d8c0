"""Findings about the structure of a spec or a case file."""

from jevc.findings.model import Topic

TOPIC = Topic("The spec and its cases")

UNKNOWN_KEY = TOPIC.add("unknown-key", "A key is not part of the format, so it would be ignored.")
INVALID_VALUE = TOPIC.add("invalid-value", "A value is missing or has the wrong type.")
TRUNCATED_TEXT = TOPIC.add(
    "truncated-text", "YAML reads the rest of an unquoted text as a comment."
)
TOO_FEW_OPTIONS = TOPIC.add(
    "too-few-options", "A choice or score has one entry, which the model picks at confidence 1.0."
)
TOO_MANY_OPTIONS = TOPIC.add(
    "too-many-options", "A choice has over 255 options or a score over 10 levels."
)
CRITERIA_SHAPE = TOPIC.add(
    "criteria-shape", "A choice needs a map, a score a list, and a noul a `true` and a `false`."
)
UNKNOWN_STATE_PATH = TOPIC.add(
    "unknown-state-path",
    "A question or pattern names a field that the declared state lacks. The model would answer "
    "anyway. If the name is code, or a field that the caller adds, say so under `ignore`.",
    adjustable=True,
)
EMPTY_INSTRUCTIONS = TOPIC.add(
    "empty-instructions", "A question is blank or only repeats its id. Ids are never sent."
)
EMPTY_REQUEST = TOPIC.add("empty-request", "A state is empty, or a spec declares nothing at all.")
PLACEHOLDER_LEVELS = TOPIC.add(
    "placeholder-levels",
    "A score's levels are bare numbers. The model judges each level by its description alone.",
    adjustable=True,
)
NOUL_CONFIDENCE = TOPIC.add(
    "noul-confidence", "A noul has no confidence; its uncertainty is a band."
)
THRESHOLD_RANGE = TOPIC.add("threshold-range", "A threshold lies outside what the answer can be.")
BROKEN_REDUCER = TOPIC.add(
    "broken-reducer", "A rule is empty, or names an unknown id, option, test or verdict."
)
BROKEN_PATTERN = TOPIC.add("broken-pattern", "A pattern is empty, malformed or can never match.")
OVER_BUDGET = TOPIC.add(
    "over-budget", "A question, with its state, is over the API's token budget."
)
UNSOURCED_RULE = TOPIC.add("unsourced-rule", "A spec has prompts, and a rule quotes none of them.")
BROKEN_OVERRIDE = TOPIC.add(
    "broken-override", "An override changes a schema field's kind or options, or its field is gone."
)
BROKEN_CASE = TOPIC.add("broken-case", "A case asserts nothing, or names what the program lacks.")
NO_CHECKPOINT = TOPIC.add(
    "no-checkpoint", "No checkpoint sees all of a rule's evidence, so it would never be checked."
)
UNSEEN_CHECKPOINT = TOPIC.add(
    "unseen-checkpoint",
    "A rule names a checkpoint or a command that does not show all of its evidence.",
    "warning",
    adjustable=True,
)
