"""A glob or a regular expression inside a question."""

import re

from jevc.lint.questions import Objection, Question, each_question, wording
from jevc.lint.rule import LintRule, Page, warning

CHECK = warning("embedded-pattern", "A question has the model match a glob or a regex.")

# A code span with a space in it is a command or a comment, and is passed over whole.
_TOKEN = r"`[^`]*`|[^\s`]+"
_GLOB = r"\*\*/\S|\w/\*|(?:^|[/\w])\*\.[\w{*]|^\*[_-]\w+\.\w|\w\.\*$"
_REGEX = r"^/?\^\S{2,}|\\[dws][+*{]|\[[\w-]*\w-\w[\w-]*\][+*{]"
_EXAMPLE = r"(?i)\b(?:such as|like|e\.g|for (?:example|instance)|as in|including)\b"
_AS_TEXT = r"(?i)\b(?:contains?|holds?|adds?|uses?|pass(?:es)?|mentions?)(?: the| a)?(?: \w+)? $"
_HELP = "test it in a pattern (`writes`, `changes`, `adds`, `regex`), and ask only for meaning"
_SENTENCE_END = r"(?<=[.?!])(?<!e\.g\.)\s+(?=[A-Z])"


def objection(question: Question) -> Objection | None:
    if question.is_from_schema:  # there a glob shows what a value looks like
        return None
    criteria = None if question.decision.mapped else question.decision.criteria
    for key, text in (("instructions", question.text), ("criteria", "\n".join(wording(criteria)))):
        for sentence in re.split(rf"{_SENTENCE_END}|\n\n", text):
            if found := _pattern_in(re.split(_EXAMPLE, sentence)[0]):
                help = _HELP
                return Objection(f"has the model match `{found}`", help, key)
    return None


def _pattern_in(sentence: str) -> str | None:
    for match in re.finditer(_TOKEN, sentence):
        token = match[0].strip("`\"'(),;:?!").removesuffix(".")
        if not match[0].startswith("`") and re.fullmatch(r"\*\*[^/].*\*\*", token):
            token = token[2:-2]  # bold
        if (
            " " not in token
            and not token.startswith("/*")
            and re.search(f"{_GLOB}|{_REGEX}", token)
            and not re.search(_AS_TEXT, sentence[max(0, match.start() - 40) : match.start()])
        ):
            return token
    return None


RULE = LintRule(
    CHECK,
    each_question(CHECK, objection),
    Page(
        why="Code matches a pattern exactly and for nothing; the model does it badly. On three "
        "inputs that matched, jev-1.13 answered 0.25, 0.10 and 0.14 when given the patterns, and "
        "0.96, 0.87 and 0.85 when asked for their meaning (doronp/jevc).",
        misfires='A glob after "such as" or "for example" is not reported, nor one that the '
        "question looks for as text, nor a comment's `/*`, nor bold markup.",
        bad="""\
decisions:
  edits_generated:
    kind: noul
    instructions: Does `path` match `gen/**/*.ts`?
    then: deny
""",
        good="""\
patterns:
  edits_generated:
    writes: ["gen/**/*.ts"]
    then: deny
""",
    ),
)
