"""The shape of `NAME.jevc.yaml`. The published JSON Schema is generated from these models."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple

from jevc.changes.code import LANGUAGES
from jevc.files.document import typed
from jevc.files.shapes import Before, Limits, Published, Shape, declare
from jevc.program.model import DEFAULT_VERDICTS
from jevc.spec.calibration_syntax import CalibrationShape, CaseFiles
from jevc.spec.scalars import (
    ITEMS,
    SECTION,
    Criteria,
    Flag,
    Free,
    Number,
    Paths,
    Text,
    Wording,
    Words,
    as_list,
)
from jevc.wire.questions import DEFAULT_MODEL

VERSION = 1


class QuoteShape(Shape):
    quote: Text = declare(description="Words of exactly one statement, verbatim.")
    file: Text | None = declare(None, "The prompt that holds it, to tell twins apart.")
    under: Text | None = declare(None, "A heading above it, to tell twins apart.")


class TestShape(Shape):
    is_: Annotated[Text, Published({"type": ["string", "number", "boolean"]})] | None = declare(
        None, alias="is"
    )
    in_: Words | None = declare(None, alias="in")
    not_in: Words | None = None
    gte: Number | None = None
    gt: Number | None = None
    lte: Number | None = None
    lt: Number | None = None
    confidence_gte: Number | None = None
    confidence_gt: Number | None = None
    confidence_lte: Number | None = None
    confidence_lt: Number | None = None


def _quotes(value: Any) -> Any:
    return [{"quote": item} if isinstance(item, str) else item for item in as_list(value)]


def _test(value: Any) -> Any:
    return {"is": value} if isinstance(value, str) else value


def _emit(value: Any) -> Any:
    return {value: {}} if isinstance(value, str) else value


Quotes = Annotated[
    list[QuoteShape],
    Before(_quotes, takes=str | QuoteShape | list[str | QuoteShape]),
]
Test = Annotated[TestShape, Before(_test, takes=bool | str | TestShape)]
Clause = dict[str, Test]
Clauses = Annotated[list[Clause], Before(as_list, takes=Clause | list[Clause])]
Checkpoint = Literal["call", "stop", "commit", "merge"]
Checkpoints = Annotated[
    list[Checkpoint],
    Limits(min_length=1),
    Before(as_list, takes=Checkpoint | list[Checkpoint]),
]
CodeQuery = Annotated[Wording, Published({"type": ["string", "object"]})]


class EntryShape(Shape):
    reason: Text | None = declare(None, "Shown with the verdict: what to do instead.")
    source: Quotes = declare([], "The words in the prompt that this enforces.")
    ignore: dict[str, Text] = declare({}, "Lint rules to waive here, each with a reason.")
    at: Checkpoints = declare([], "Check the rule only at these checkpoints.")
    advisory: Flag = declare(False, "Report the rule, and let it fail nothing.")


class StepShape(Shape):
    step: Text = declare(description="The id of a pattern that matches the step's call.")
    after_changes_to: Words = declare([], "It is due again when these files change.")


class PatternShape(EntryShape):
    """A test in code. All keys must hold, for one simple command and for one file."""

    tool: Words = declare([], "The tool's name matches.")
    cwd: Words = declare([], "The working folder matches.")
    command: Words = declare([], "It starts with these words, or one of a list.")
    flags: Words = declare([], "It has one of these flags.")
    all_flags: Words = declare([], "It has all of these flags.")
    without_flags: Words = declare([], "It has none of these flags.")
    args: Words = declare([], "One of its operands matches.")
    except_args: Words = declare([], "Exempt when all of its operands match.")
    writes: Words = declare([], "It edits, moves or removes a matching path.")
    reads: Words = declare([], "It reads a matching path.")
    regex: Text | None = declare(None, "Found in the command's text, or in `field`.")
    field: Text | None = declare(None, "A path into the state, such as `a.b[0]`.")
    not_regex: Text | None = declare(None, "Not found in `field`.")
    changes: Words = declare([], "This file matches, and is changed in any way.")
    creates: Words = declare([], "This file matches, and is new.")
    deletes: Words = declare([], "This file matches, and goes.")
    without_changes: Words = declare([], "No file of the whole change matches.")
    adds: Text | None = declare(None, "The file has more matches of this regex.")
    removes: Text | None = declare(None, "The file has fewer matches of this regex.")
    adds_code: CodeQuery = declare(None, "As `adds`, for an ast-grep pattern or rule.")
    language: Annotated[Text, Published({"enum": list(LANGUAGES)})] | None = declare(
        None, "The language of `adds_code`."
    )
    missing_step: StepShape | None = declare(None, "A required step has not been taken.")
    is_: Free = declare(None, alias="is")
    in_: list[Free] = declare([], alias="in")
    not_in: list[Free] = declare([])
    gte: Number | None = None
    gt: Number | None = None
    lte: Number | None = None
    lt: Number | None = None
    then: Text | None = declare(None, "Shorthand for a rule of the same id.")


class UncertainShape(Shape):
    band: list[Number] | None = declare(None, "For a noul: unknown between these two.")
    below_confidence: Number | None = declare(None, "For a choice or a score.")


class DecisionShape(EntryShape):
    """A narrow question about evidence, for the model."""

    kind: Literal["noul", "choice", "score"] | None = None
    instructions: Wording = declare(None, "The question. Name fields in backticks.")
    criteria: Criteria = declare(
        None, "noul: `true` and `false`. choice: a map. score: a list of levels."
    )
    uncertain: UncertainShape | None = None
    fires: Test | None = declare(None, "The test of the shorthand rule.")
    then: Text | None = declare(None, "Shorthand for a rule of the same id.")


class RuleShape(EntryShape):
    """A verdict that follows from patterns and decisions."""

    when: Clauses = declare(description="Tests that must all hold, or a list of such alternatives.")
    unless: Clauses = declare([], "Exempts; the same form as `when`.")
    then: Text


class EmitShape(Shape):
    only: Words | None = declare(None, "The rules to carry.")
    to: Text | None = declare(None, "Where the host reads the policy.")
    protect: Flag = declare(True, "Whether a hook asks before its own files are edited.")
    if_missing: Literal["ask", "warn"] = declare(
        "ask", "What a hook does where jevc is not installed."
    )


class AlwaysShape(Shape):
    always: Text = declare(description="The verdict whenever more than one is possible.")


class Unknown(NamedTuple):
    verdict: str
    is_always: bool


def _unknown(value: Any) -> Unknown:
    is_always = isinstance(value, dict) and value.keys() == {"always"}
    verdict = value["always"] if is_always else value
    if not isinstance(verdict, str) or not verdict.strip():
        raise ValueError("expected a verdict, or `{always: VERDICT}`")
    return Unknown(str(verdict), is_always)


OnUnknown = Annotated[Any, Before(_unknown, takes=str | AlwaysShape)]
_Targets = dict[str, Annotated[EmitShape, SECTION]]
_Emit = Annotated[_Targets, Before(_emit, takes=str | _Targets)]


class SpecShape(Shape):
    """One jevc program: its inputs, its rules and its outputs. Paths are relative to this file."""

    version: Annotated[Literal[1], Before(typed)]
    model: Text = declare(DEFAULT_MODEL, "The pinned model.")
    prompts: Paths = declare([], "Instruction files. Globs and `!` work.")
    schema_: Text | None = declare(None, alias="schema", description="FILE, or FILE#name.")
    schema_descriptions: Literal["all", "fields"] | None = declare(
        None,
        "Whether questions carry the descriptions of the schema's objects, and the "
        "labels of its members, besides those of its fields.",
    )
    state: Text | None = declare(None, "`tool-call`, or a JSON Schema file.")
    cases: CaseFiles = declare([], "Case files.")
    recording: Text | None = declare(None, "Where `jevc eval` keeps answers.")
    out: Text | None = declare(None, "The folder for artifacts.")
    residual: Flag = declare(True, "Whether to write residual.md.")
    emit: Annotated[list[_Emit], ITEMS] = declare([], "Code and policy targets.")
    patterns: Annotated[dict[str, PatternShape], SECTION] = declare({})
    decisions: Annotated[dict[str, DecisionShape], SECTION] = declare({})
    rules: Annotated[dict[str, RuleShape], SECTION] = declare({})
    verdicts: Words = declare(list(DEFAULT_VERDICTS), "Earlier outranks later.")
    otherwise: Text | None = declare(None, "The verdict when no rule holds.")
    on_unknown: OnUnknown | None = declare(None, "The verdict when a rule cannot be settled.")
    wrappers: Words = declare([], "Commands that run the command after them.")
    review: Literal["rules", "all", "none"] | None = declare(
        None, "Which new statements fail `check` until they are reviewed."
    )
    lint: Annotated[dict[str, Literal["error", "warning", "off"]], SECTION] = declare({})
    calibration: CalibrationShape | None = None

    @property
    def unknown_verdict(self) -> str | None:
        return self.on_unknown.verdict if self.on_unknown else None

    def entries(self) -> Iterator[tuple[str, str, EntryShape]]:
        """Each pattern, decision and rule, after its section and its id."""
        for section in SECTIONS:
            for id, entry in getattr(self, section).items():
                yield section, id, entry


SECTIONS = ("patterns", "decisions", "rules")
