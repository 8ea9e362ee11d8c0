"""Findings about cases, recordings and bars."""

from jevc.findings.model import Topic

TOPIC = Topic("Cases and recordings")

FAILING_CASE = TOPIC.add(
    "failing-case", "A case gets another verdict, or an answer outside its band."
)
UNEXPECTED_PASS = TOPIC.add(
    "unexpected-pass", "A case marked `known_failure` passes, so the mark would hide a relapse."
)
INVALID_STATE = TOPIC.add("invalid-state", "A case has a state that `jevc.evaluate` would refuse.")
BAD_DATASET = TOPIC.add(
    "bad-dataset",
    "A file of labelled rows cannot be read for certain, or its columns do not fit the program.",
)
BROKEN_BAR = TOPIC.add(
    "broken-bar", "A decision or the verdict misses a bar, or has too little data to meet it."
)
MISSING_RECORDING = TOPIC.add(
    "missing-recording", "A spec has `expect` or `calibration`, and declares no `recording`."
)
BAD_RECORDING = TOPIC.add("bad-recording", "A line of a recording is not a sound answer.")
WRONG_MODEL = TOPIC.add(
    "wrong-model", "A recorded answer came from another model than the pinned one."
)
UNRECORDED_CASE = TOPIC.add(
    "unrecorded-case",
    "A case needs an answer that the recording lacks. An answer holds for one model, one state "
    "and one exact question.",
    adjustable=True,
)
UNMEASURED_DECISION = TOPIC.add(
    "unmeasured-decision",
    "No recorded case asks a question, so nothing shows that the model can answer it.",
    "warning",
    adjustable=True,
)
UNFIRED_RULE = TOPIC.add(
    "unfired-rule",
    "No case fires a rule, so nothing shows that it catches what it is meant to.",
    "warning",
    adjustable=True,
)
FRAGILE_VERDICT = TOPIC.add(
    "fragile-verdict",
    "A case's verdict changes within the model's drift between identical calls.",
    "warning",
    adjustable=True,
)
FLIPPED_VERDICT = TOPIC.add("flipped-verdict", "With `--live`, a case gets another verdict.")
DRIFTED_ANSWER = TOPIC.add("drifted-answer", "With `--live`, an answer leaves its `expect` band.")
UNFIRED_CODE = TOPIC.add(
    "unfired-code",
    "No case matches an `adds_code`. A wrong ast-grep pattern silently matches nothing.",
)
