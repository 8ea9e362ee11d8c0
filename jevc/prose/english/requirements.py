"""Whether a sentence demands something that a check could see.

"Run `make gen` after changing the schema" does. "Be brief" does not.
"""

import re

from jevc.prose.bans import plain
from jevc.prose.english.languages import is_foreign
from jevc.prose.english.words import CODE, FUNCTION_WORDS, NOUN_VERBS, VERBS, masked

_MODAL = (
    r"\b(must|shall|should|ought to|ha(s|ve) to|needs?|requires?|required|mandatory"
    r"|(is|are) (expected|supposed) to|(make|be) sure|ensure|remember to|always(?! be ))\b"
)
_WORK = (
    r"(branch(es)?|(commit|message|subject|title|description|pr|pull request|test|name|file|change"
    r"|feature|migration|import|line|function)s?|fix(es)?|code)"
)
# A rule that is put as a fact: "Branches start with ...", "Every endpoint has a test".
_CONVENTION = (
    r"(^|: )(all|each|every|any new|new) (\S+ ){1,4}?(ha(s|ve)|gets?|uses?|go(es)?|comes? with"
    r"|ships? with|includes?|carr(y|ies)|pass(es)?|(is|are) \w+ed|lives? in|\w+s an?)\b"
    rf"|\b{_WORK} ((start|begin|end|come|ship|go|goe)s? with|follows?|uses?|mirrors?|match(es)?"
    r"|conforms?|includes? an?|(go(es)?|belongs?) (in|into|under|through|next to|beside)"
    r"|stays? (under|below|within)|\w+ before \w+ing|(format|convention|style|length)(:| is)"
    r"|(is|are) (named|prefixed|written|formatted|signed|squashed|limited|at most|under \d"
    r"|in english|\w+.?case|append.only))(?!\w)"
    r"|(^|: )we (use|prefer|follow|write|keep)\b|^one (\w+ ){1,2}per\b"
    r"|\b(max(imum)?|at most|at least)( \w+){0,2}:? \d"
)
# What a change shows. An order about one of these can be checked, unless it is a matter of taste.
_IN_A_CHANGE = (
    r"\b(branch(es)?|dependenc(y|ies)|docs|documentation|tabs|spaces|quotes|semicolons"
    r"|(commit|pr|pull request|test|changelog|changeset|lockfile|migration|import|export|docstring"
    r"|type hint|annotation|header|label)s?|\w+\.[a-z]{2,4})\b"
)
_TASTE = r"\b(short|small|clear|simple|good|concise|brief|focused|meaningful|descriptive|tidy)\b"
_OCCASION = r"(before|after|when|whenever|once|if|prior to|for (each|every|all|any|new))"
_CHECKABLE = rf"[{CODE}\"\d]|\b({_OCCASION}|all|each|every|any|first|only|over|instead|new|per)\b"
# These say how to do a thing, and not that it must be done: "`make`: build", "Run `make` to build".
_HOW_TO = (
    rf"^\W*{CODE} ?[-:|\u2013\u2014]|^\w+( \w+)?: {CODE}\W*$|^run {CODE} to "
    rf"|^(run|install|start|build)( \w+){{1,3}} (with|using) {CODE}\W*$"
)
_PROPER_NAME = r"[a-z,] [A-Z]\w"
_CLAUSE_START = r"[:;,] | [-\u2013\u2014] |\u2014|\("
_ADVERBS = r"^\W*((also|always|first|then|please|just|only|and|\w+ly),? )*(re-)?"
_OBJECTS = ("the", "a", "an", "all", "each", "every", "any", "your", "it", "them", CODE)
_PREPOSITIONS = ("with", "to", "in", "from", "before", "after", "using", "only", "within", "across")


def is_requirement(sentence: str) -> bool:
    text = masked(sentence)
    lower = plain(text)
    if re.search(_MODAL, lower) or re.search(_CONVENTION, lower):
        return True
    if re.search(_HOW_TO, lower) and not re.search(rf"\b{_OCCASION}\b", lower):
        return False
    return _is_checkable(text, lower) and is_order(sentence)


def _is_checkable(text: str, lower: str) -> bool:
    if re.search(_CHECKABLE, lower) or re.search(_PROPER_NAME, text):
        return True
    return bool(re.search(_IN_A_CHANGE, lower)) and not re.search(_TASTE, lower)


def is_order(sentence: str) -> bool:
    """Whether one of its clauses starts with a verb in the imperative."""
    return any(map(_starts_with_verb, re.split(_CLAUSE_START, plain(masked(sentence)))))


def is_instruction(heading: str) -> bool:
    """Tells "Answer in French" and "No emoji" from the titles "Git", "Never" and "Ask first"."""
    text = plain(masked(heading))
    if re.match(r"\W*(be|no|never|don't|do not|avoid|only|always|you) (?!do\b)\S", text):
        return True
    if len(text.split()) < 3:
        return text.partition(" ")[0] in VERBS - {"ask"} and " " in text
    is_sentence = text.endswith((".", "!")) or re.search(_MODAL, text)
    return bool(is_sentence) or is_order(heading) or is_foreign(heading)


def is_label(words: str) -> bool:
    """Tells "Ticket:" from "Translate:" and "Summarize this ticket:"."""
    text = " ".join(re.findall(r"\w+", words.lower()))
    return text not in VERBS - {"answer", "reply"} and not is_instruction(text)


def introduces_requirements(context: str) -> bool:
    """Whether a heading or a lead-in makes a duty of the orders under it: "Before you commit"."""
    text = plain(masked(context))
    duties = r"\b(requirements|conventions|checklist|preferences|standards)\b"
    return bool(re.search(rf"^\W*{_OCCASION}\b|{duties}|{_MODAL}", text))


def _starts_with_verb(clause: str) -> bool:
    words = re.findall(rf"[\w'-]+|{CODE}", re.sub(_ADVERBS, _keep_code, clause))
    if len(words) < 2:
        return False
    first, second = words[:2]
    if first in VERBS:
        return second not in ("of", "is", "are")
    if first in NOUN_VERBS:
        return second in _OBJECTS + _PREPOSITIONS or not _has_own_verb(words)
    is_inflected = first.endswith(("s", "ing", "ed")) or first in FUNCTION_WORDS
    return first.isalpha() and not is_inflected and first != "see" and second in _OBJECTS[:-1]


def _keep_code(start: re.Match[str]) -> str:
    return f"{CODE} " if CODE in start[0] else ""


def _has_own_verb(words: list[str]) -> bool:
    """Tells "Test files are in `tests/`" and the label "Test files" from "Pin actions to a SHA"."""
    return len(words) < 4 or not {"is", "are", "live", "lives"}.isdisjoint(words[:5])
