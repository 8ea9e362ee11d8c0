"""What the rules on wording share: a question's sentences, without the text that it quotes."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from jevc.findings.model import Check, Finding
from jevc.program.model import Decision
from jevc.spec.model import Spec
from jevc.wire.questions import BACKGROUND

AUXILIARY = "(?:is|are|was|were|does|do|did|has|have|had|can|could|will|would|should|must)"
CODE = "`_`"  # stands for a code span or a quotation

QUOTED = (
    r"`[^`]*`|\"[^\"]*\"|\u201c[^\u201c\u201d]*\u201d"
    r"|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,200}'(?!\w)"
)
_SENTENCE_END = r"(?<=[.?!])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)\s+|\n\s*\n"
_SCHEMA_ASKS = r"^(?:whether|(?:set to )?true (?:if|when))\b|\?$"
_SCHEMA_HELP = "; edit the schema, or override `instructions` under this id in the spec"


class Question(NamedTuple):
    decision: Decision
    text: str  # the instructions as written
    sentences: tuple[str, ...]  # in lower case, with CODE for all that is quoted
    asks: tuple[str, ...]  # the sentences that put the question; the others explain it
    is_from_schema: bool


class Objection(NamedTuple):
    """What a rule has against a question. `reported` gives it a place."""

    message: str  # follows the decision's id
    help: str
    key: str = "instructions"


def questions(spec: Spec) -> Iterator[Question]:
    for id, decision in spec.program.decisions.items():
        entry = spec.shape.decisions.get(id)
        is_from_schema = entry is None or "instructions" not in entry.written()
        text = "\n\n".join(wording(decision.instructions))
        if is_from_schema:
            text = text.partition(BACKGROUND)[0]
        yield Question(decision, text, *_read(text, is_from_schema), is_from_schema)


def each_question(
    check: Check, objection: Callable[[Question], Objection | None]
) -> Callable[[Spec], Iterator[Finding]]:
    """The `find` of a rule that needs to see only one question at a time."""

    def find(spec: Spec) -> Iterator[Finding]:
        seen = set()  # a list of labels is many decisions with one description
        for question in questions(spec):
            if found := objection(question):
                finding = reported(check, spec, question, found)
                if (finding.location, found) not in seen or not question.is_from_schema:
                    seen.add((finding.location, found))
                    yield finding

    return find


def reported(check: Check, spec: Spec, question: Question, objection: Objection) -> Finding:
    id = question.decision.id
    is_theirs = question.is_from_schema and objection.key == "instructions"
    help = objection.help + _SCHEMA_HELP if is_theirs else objection.help
    return check.at(spec.locate(id, objection.key), f"`{id}` {objection.message}", help, id)


def first_match(expression: str, sentences: tuple[str, ...]) -> str | None:
    for sentence in sentences:
        if match := re.search(expression, sentence):
            return match[0].strip(" ,;(").replace(CODE, "...")
    return None


def words(text: str) -> list[str]:
    """Of a sentence or an id, in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).replace("\u2019", "'")
    return re.findall(r"[^\W_]+(?:'t)?", spaced.lower())


def wording(value: object) -> Iterator[str]:
    """The strings of instructions or criteria, less examples: those are other people's words."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        for key, item in value.items():
            if "example" not in str(key).lower():
                yield from wording(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from wording(item)


@lru_cache(maxsize=4096)  # every rule reads every question
def _read(text: str, is_from_schema: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    plain = re.sub(QUOTED, CODE, text).lower().replace("\u2019", "'").replace("*", "")
    # The mapper puts the names of the objects around a field before a colon.
    ends = rf"{_SENTENCE_END}|: |\n" if is_from_schema else _SENTENCE_END
    sentences = tuple(filter(None, (" ".join(part.split()) for part in re.split(ends, plain))))
    if is_from_schema:  # the rest of a description is documentation, and asks nothing
        asks = tuple(sentence for sentence in sentences if re.search(_SCHEMA_ASKS, sentence))
        return asks, asks
    asks = tuple(sentence for sentence in sentences if sentence.endswith("?"))
    return sentences, asks or sentences[:1]
