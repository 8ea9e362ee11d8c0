"""The shape of `NAME.jevc.yaml`. The published JSON Schema is generated from these models."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, WithJsonSchema, WrapValidator
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from jevc.changes.code import LANGUAGES
from jevc.files.document import typed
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
    Shape,
    Text,
    Wording,
    Words,
    as_list,
)
from jevc.wire.questions import DEFAULT_MODEL

VERSION = 1


class QuoteShape(Shape):
    quote: Text = Field(description="Words of exactly one statement, verbatim.")
    file: Text | None = Field(None, description="The prompt that holds it, to tell twins apart.")
    under: Text | None = Field(None, description="A heading above it, to tell twins apart.")


class TestShape(Shape):
    is_: Annotated[Text, WithJsonSchema({"type": ["string", "number", "boolean"]})] | None = Field(
        None, alias="is"
    )
    in_: Words | None = Field(None, alias="in")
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
    BeforeValidator(_quotes, json_schema_input_type=str | QuoteShape | list[str | QuoteShape]),
]
Test = Annotated[TestShape, BeforeValidator(_test, json_schema_input_type=bool | str | TestShape)]
Clause = dict[str, Test]
Clauses = Annotated[
    list[Clause], BeforeValidator(as_list, json_schema_input_type=Clause | list[Clause])
]
Checkpoint = Literal["call", "stop", "commit", "merge"]
Checkpoints = Annotated[
    list[Checkpoint],
    Field(min_length=1),
    BeforeValidator(as_list, json_schema_input_type=Checkpoint | list[Checkpoint]),
]
CodeQuery = Annotated[Wording, WithJsonSchema({"type": ["string", "object"]})]


class EntryShape(Shape):
    reason: Text | None = Field(None, description="Shown with the verdict: what to do instead.")
    source: Quotes = Field([], description="The words in the prompt that this enforces.")
    ignore: dict[str, Text] = Field({}, description="Lint rules to waive here, each with a reason.")
    at: Checkpoints = Field([], description="Check the rule only at these checkpoints.")
    advisory: Flag = Field(False, description="Report the rule, and let it fail nothing.")


class StepShape(Shape):
    step: Text = Field(description="The id of a pattern that matches the step's call.")
    after_changes_to: Words = Field([], description="It is due again when these files change.")


class PatternShape(EntryShape):
    """A test in code. All keys must hold, for one simple command and for one file."""

    tool: Words = Field([], description="The tool's name matches.")
    cwd: Words = Field([], description="The working folder matches.")
    command: Words = Field([], description="It starts with these words, or one of a list.")
    flags: Words = Field([], description="It has one of these flags.")
    all_flags: Words = Field([], description="It has all of these flags.")
    without_flags: Words = Field([], description="It has none of these flags.")
    args: Words = Field([], description="One of its operands matches.")
    except_args: Words = Field([], description="Exempt when all of its operands match.")
    writes: Words = Field([], description="It edits, moves or removes a matching path.")
    reads: Words = Field([], description="It reads a matching path.")
    regex: Text | None = Field(None, description="Found in the command's text, or in `field`.")
    field: Text | None = Field(None, description="A path into the state, such as `a.b[0]`.")
    not_regex: Text | None = Field(None, description="Not found in `field`.")
    changes: Words = Field([], description="This file matches, and is changed in any way.")
    creates: Words = Field([], description="This file matches, and is new.")
    deletes: Words = Field([], description="This file matches, and goes.")
    without_changes: Words = Field([], description="No file of the whole change matches.")
    adds: Text | None = Field(None, description="The file has more matches of this regex.")
    removes: Text | None = Field(None, description="The file has fewer matches of this regex.")
    adds_code: CodeQuery = Field(None, description="As `adds`, for an ast-grep pattern or rule.")
    language: Annotated[Text, WithJsonSchema({"enum": list(LANGUAGES)})] | None = Field(
        None, description="The language of `adds_code`."
    )
    missing_step: StepShape | None = Field(None, description="A required step has not been taken.")
    is_: Free = Field(None, alias="is")
    in_: list[Free] = Field([], alias="in")
    not_in: list[Free] = []
    gte: Number | None = None
    gt: Number | None = None
    lte: Number | None = None
    lt: Number | None = None
    then: Text | None = Field(None, description="Shorthand for a rule of the same id.")


class UncertainShape(Shape):
    band: list[Number] | None = Field(None, description="For a noul: unknown between these two.")
    below_confidence: Number | None = Field(None, description="For a choice or a score.")


class DecisionShape(EntryShape):
    """A narrow question about evidence, for the model."""

    kind: Literal["noul", "choice", "score"] | None = None
    instructions: Wording = Field(None, description="The question. Name fields in backticks.")
    criteria: Criteria = Field(
        None, description="noul: `true` and `false`. choice: a map. score: a list of levels."
    )
    uncertain: UncertainShape | None = None
    fires: Test | None = Field(None, description="The test of the shorthand rule.")
    then: Text | None = Field(None, description="Shorthand for a rule of the same id.")


class RuleShape(EntryShape):
    """A verdict that follows from patterns and decisions."""

    when: Clauses = Field(description="Tests that must all hold, or a list of such alternatives.")
    unless: Clauses = Field([], description="Exempts; the same form as `when`.")
    then: Text


class EmitShape(Shape):
    only: Words | None = Field(None, description="The rules to carry.")
    to: Text | None = Field(None, description="Where the host reads the policy.")
    protect: Flag = Field(True, description="Whether a hook asks before its own files are edited.")
    if_missing: Literal["ask", "warn"] = Field(
        "ask", description="What a hook does where jevc is not installed."
    )


class AlwaysShape(Shape):
    always: Text = Field(description="The verdict whenever more than one is possible.")


def _plain_or_always(value: Any, handler: Any) -> Any:
    """In place of a union, whose errors would name both of its arms."""
    if not isinstance(value, dict):
        return handler(value)
    if value.keys() != {"always"}:
        raise ValueError("expected a verdict, or `{always: VERDICT}`")
    return AlwaysShape.model_validate(value)


OnUnknown = Annotated[
    Text, WrapValidator(_plain_or_always, json_schema_input_type=str | AlwaysShape)
]


_Targets = dict[str, Annotated[EmitShape, SECTION]]
_Emit = Annotated[_Targets, BeforeValidator(_emit, json_schema_input_type=str | _Targets)]


class SpecShape(Shape):
    """One jevc program: its inputs, its rules and its outputs. Paths are relative to this file."""

    version: Annotated[Literal[1], BeforeValidator(typed)]
    model: Text = Field(DEFAULT_MODEL, description="The pinned model.")
    prompts: Paths = Field([], description="Instruction files. Globs and `!` work.")
    schema_: Text | None = Field(None, alias="schema", description="FILE, or FILE#name.")
    schema_descriptions: Literal["all", "fields"] | None = Field(
        None,
        description="Whether questions carry the descriptions of the schema's objects, and the "
        "labels of its members, besides those of its fields.",
    )
    state: Text | None = Field(None, description="`tool-call`, or a JSON Schema file.")
    cases: CaseFiles = Field([], description="Case files.")
    recording: Text | None = Field(None, description="Where `jevc eval` keeps answers.")
    out: Text | None = Field(None, description="The folder for artifacts.")
    residual: Flag = Field(True, description="Whether to write residual.md.")
    emit: Annotated[list[_Emit], ITEMS] = Field([], description="Code and policy targets.")
    patterns: Annotated[dict[str, PatternShape], SECTION] = {}
    decisions: Annotated[dict[str, DecisionShape], SECTION] = {}
    rules: Annotated[dict[str, RuleShape], SECTION] = {}
    verdicts: Words = Field(list(DEFAULT_VERDICTS), description="Earlier outranks later.")
    otherwise: Text | None = Field(None, description="The verdict when no rule holds.")
    on_unknown: OnUnknown | None = Field(
        None, description="The verdict when a rule cannot be settled."
    )
    wrappers: Words = Field([], description="Commands that run the command after them.")
    review: Literal["rules", "all", "none"] | None = Field(
        None, description="Which new statements fail `check` until they are reviewed."
    )
    lint: Annotated[dict[str, Literal["error", "warning", "off"]], SECTION] = {}
    calibration: CalibrationShape | None = None

    @property
    def unknown_verdict(self) -> str | None:
        written: object = self.on_unknown
        return written.always if isinstance(written, AlwaysShape) else self.on_unknown

    def entries(self) -> Iterator[tuple[str, str, EntryShape]]:
        """Each pattern, decision and rule, after its section and its id."""
        for section in SECTIONS:
            for id, entry in getattr(self, section).items():
                yield section, id, entry


SECTIONS = ("patterns", "decisions", "rules")


class _TidySchema(GenerateJsonSchema):
    """Without titles, and without null where a key is merely optional."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if schema.get("default") in (None, [], {}):
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)


def json_schema(model: type[BaseModel]) -> dict[str, Any]:
    """The JSON Schema of one of our formats, for editors and for the lift request."""
    schema = model.model_json_schema(schema_generator=_TidySchema)
    for definition in (schema, *schema["$defs"].values()):
        del definition["title"]
    return {"$schema": _TidySchema.schema_dialect} | schema
