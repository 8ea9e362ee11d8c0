"""The IR: what a spec resolves to, and all that evaluation and the emitters see.

These are named tuples, since importing dataclasses would add a quarter to a hook's time.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from jevc.wire.questions import DEFAULT_MODEL, Kind

Truth = bool | None  # None is unknown

TOOL_CALL = "tool-call"
TOOL_CALL_FIELDS = ("tool", "command", "path", "content", "cwd", "request")
DEFAULT_BAND = (0.35, 0.65)
DEFAULT_CONFIDENCE_FLOOR = 0.5
DEFAULT_VERDICTS = ("deny", "ask", "allow")


class Citation(NamedTuple):
    file: str  # relative to the spec
    quote: str  # prose with its white space normalised, or a JSON pointer into a schema


class Step(NamedTuple):
    """The value of `missing_step`."""

    step: "Pattern"
    after_changes_to: tuple[str, ...] = ()


class Pattern(NamedTuple):
    """A test in code. Every key that is set must hold, for one simple command and for one file."""

    id: str
    tool: tuple[str, ...] = ()
    cwd: tuple[str, ...] = ()
    command: tuple[str, ...] = ()  # alternatives, each of one or more words
    flags: tuple[str, ...] = ()
    all_flags: tuple[str, ...] = ()
    without_flags: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    except_args: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    field: str | None = None
    regex: str | None = None  # searched in the value of `field` if that is set
    not_regex: str | None = None
    changes: tuple[str, ...] = ()
    creates: tuple[str, ...] = ()
    deletes: tuple[str, ...] = ()
    without_changes: tuple[str, ...] = ()
    adds: str | None = None
    removes: str | None = None
    adds_code: str | Mapping[str, Any] | None = None  # an ast-grep pattern or rule
    language: str | None = None
    missing_step: Step | None = None
    comparisons: tuple[tuple[str, Any], ...] = ()  # on `field`: is, in, not_in, gt, gte, lt, lte
    sources: tuple[Citation, ...] = ()

    def tests(self) -> dict[str, Any]:
        """Each key that is set, as a spec names it. All that compares or carries one reads this."""
        tests = {}
        for key in PATTERN_KEYS:
            value = getattr(self, key)
            if value not in (None, ()):
                tests[key] = value
        return tests | dict(self.comparisons)


_NOT_KEYS = ("id", "comparisons", "sources")
PATTERN_KEYS = tuple(key for key in Pattern._fields if key not in _NOT_KEYS)
# The keys that hold words or globs.
PATTERN_LISTS = tuple(key for key in PATTERN_KEYS if Pattern._field_defaults[key] == ())


class Decision(NamedTuple):
    """A question for the model."""

    id: str
    kind: Kind
    instructions: Any
    criteria: Any = None  # noul: None or {"true", "false"}; choice: a map; score: a list
    band: tuple[float, float] = DEFAULT_BAND  # noul only
    below_confidence: float | None = None  # choice and score, when the spec declares it
    needs: tuple[str, ...] = ()  # state paths; with none of them present it is not asked
    mapped: bool = False  # from a schema, so always asked
    offset: int = 0  # a mapped score's lowest integer; tests here are already level indexes
    sources: tuple[Citation, ...] = ()

    @property
    def question(self) -> dict[str, Any]:
        question = {"type": self.kind, "instructions": self.instructions}
        return question if self.criteria is None else question | {"criteria": self.criteria}


class Condition(NamedTuple):
    """One test on one pattern or decision.

    | op                                | value      | on                      |
    | is                                | bool       | a pattern, a noul's band |
    | gte, gt, lte, lt                  | number     | a raw noul, a score     |
    | in, not_in                        | option ids | a choice                |
    | confidence_gte, _gt, _lte, _lt    | number     | a choice, a score       |
    | surely, maybe                     | bool       | a pattern               |

    The last two are never unknown: an unknown match makes `surely` false and `maybe` true. No spec
    has them; `checkpoints.at_checkpoint` puts them in for what a call may not show.
    """

    id: str
    op: str
    value: Any


Clauses = tuple[tuple[Condition, ...], ...]  # one clause must hold, in all its conditions


class Rule(NamedTuple):
    id: str
    when: Clauses
    then: str
    unless: Clauses = ()
    reason: str | None = None
    sources: tuple[Citation, ...] = ()
    at: tuple[str, ...] = ()  # as written; `checkpoints.checkpoints_of` says where it is checked
    advisory: bool = False  # reported, and no part of any verdict

    @property
    def explanation(self) -> str:
        """What is shown with its verdict."""
        return self.reason or (self.sources[0].quote if self.sources else self.id)

    @property
    def source_lines(self) -> list[str]:
        """For an agent: the rule, and the sentences that it enforces."""
        lines = []
        for source in self.sources:
            # The path starts from the spec. For an agent in the root, `../` would mislead.
            file = source.file.rpartition("../")[2]
            lines.append(f"Rule `{self.id}`, from {file}: {source.quote}")
        return lines or [f"Rule `{self.id}`."]

    @property
    def conditions(self) -> list[Condition]:
        return [condition for clause in (*self.when, *self.unless) for condition in clause]

    @property
    def evidence(self) -> list[str]:
        """The ids of the patterns and decisions that it names."""
        return list(dict.fromkeys(condition.id for condition in self.conditions))


class Dropped(NamedTuple):
    """Input that is deliberately not compiled."""

    source: Citation
    reason: str


_EMPTY: Mapping[str, Any] = {}


class _ProgramFields(NamedTuple):
    name: str
    model: str = DEFAULT_MODEL
    state: str | Mapping[str, Any] | None = None  # TOOL_CALL, a JSON Schema, or unchecked
    patterns: Mapping[str, Pattern] = _EMPTY
    decisions: Mapping[str, Decision] = _EMPTY
    rules: Mapping[str, Rule] = _EMPTY
    verdicts: tuple[str, ...] = DEFAULT_VERDICTS  # earlier outranks later
    otherwise: str = "allow"
    on_unknown: str | None = "ask"  # None only when no test can be unknown
    decoder: Any = None  # JSON: the plan that turns answers into a schema's instance
    prompts: tuple[str, ...] = ()  # every prompt file read, relative to the spec
    dropped: tuple[Dropped, ...] = ()
    root: str | None = None  # absolute; known at run time only
    checkouts: Any = None  # a hook's look at the disk, for matching
    unknown_always: bool = False  # `on_unknown: {always: ...}`
    wrappers: tuple[str, ...] = ()  # commands that run the command after them


class Program(_ProgramFields):
    """A compiled spec. Get one from `jevc.load`; its attributes are not a stable API."""

    def __eq__(self, other: object) -> bool:
        """Where it runs is no part of what it is."""
        if not isinstance(other, Program):
            return NotImplemented
        placed_alike = other._replace(root=self.root, checkouts=self.checkouts)
        return tuple(self) == tuple(placed_alike)

    def __ne__(self, other: object) -> bool:
        return not self == other

    @cached_property
    def memo(self) -> dict[str, Any]:
        """What follows from the program alone, so that each call need not derive it again."""
        return {}

    def rank(self, verdict: str) -> int:
        """0 for the verdict that outranks all others."""
        return self.verdicts.index(verdict)
