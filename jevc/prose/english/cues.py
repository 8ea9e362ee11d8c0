"""The kinds of wording that put a statement up for review."""

import re
from collections.abc import Sequence
from functools import lru_cache

from jevc.prose.bans import BAN, plain, reads_as_ban
from jevc.prose.english.languages import has_english, is_foreign
from jevc.prose.english.requirements import introduces_requirements, is_order, is_requirement
from jevc.prose.statements import Statement, fence_language, normalise, sentences

REQUIREMENT = "requirement"
FOREIGN = "foreign"

_RULES = r"(rules?|bans?|restrictions?|instructions?|guidelines?|polic(y|ies)|requirements?)"
_THIS_TEXT = r"(this (file|document|page|section|guide)|the( \w+){1,2} section)"
_OUT_OF_FORCE = r"(deprecated|historical|archived?|legacy|out.of.date|(not|no longer) enforced)"
_ACTORS = (
    r"(you|we|anyone|everyone|claude|codex|copilot|gemini|cursor|ci|ai"
    r"|(agent|assistant|bot|maintainer|contributor|developer|reviewer|owner|admin|author)s?)"
)
_WORDING = {
    "ban": BAN,
    "consent": (
        r"\b(ask(s|ed)?|approv(al|ed?)|permission|consent|confirm(ation|ed)?|sign.?off"
        r"|authori[sz]ed|check with|explicit(ly)? (request|instruct|told)\w*)\b"
    ),
    "exception": (
        r"\b(unless|except|exceptions?|exempt\w*|only (if|when|after|with|for|in|on)|other than"
        r"|(does not|doesn't) apply)\b"
    ),
    "grant": (
        r"\b(allowed|permitted|acceptable|(is|are|it's|that's)( \w+)? (fine|ok|okay|welcome)"
        r"|(fine|ok|okay|al(l )?right|safe|free|welcome) to"
        r"|anything goes|(whatever|whenever|as) you (want|like|wish|please|see fit)"
        r"|unrestricted|no (restrictions?|limits?) on"
        r"|encouraged|go ahead|no (need|longer)|need(n't| not)"
        r"|(don't|not) (need|have) to|(is|are) (now )?optional|not (required|needed|necessary)"
        rf"|{_ACTORS} (\w+ )?(can|may)"
        r"|(can|may) (now|freely|safely|force|push|commit|edit|skip"
        r"|be (\w+ly )?(skipped|ignored|bypassed|edited|changed|omitted)))\b"
    ),
    "pointer": (
        rf"\b({_RULES}|sections?|list|everything|anything)( \w+){{0,3}} (above|below|so far)\b"
        rf"|\b(above|previous|preceding|earlier|prior|old|these|those|that|this)( \w+)? {_RULES}\b"
        rf"|\b(ignor|overrid|skip|forget|relax|lift|suspend)\w*( \w+){{0,3}} {_RULES}\b"
        rf"|\b{_RULES}( \w+){{0,5}} (lifted|relaxed|advisory|optional|suggestions?|deprecated)\b"
        r"|\b(the above|disregard\w*|supersede\w*|overrul\w*|takes? (precedence|priority)|obsolete"
        r"|retired|outdated|suspended|revoked|rescinded|repealed|waived)\b"
        r"|\b(none of (this|that|these)|(previous|preceding|last) section|rule #?\d+|is void)\b"
        r"|\b(the|all|any|no)( (first|second|third|last|next|other))? (rules?|bans?)\b"
        rf"|\b{_THIS_TEXT}( \w+){{0,3}} {_OUT_OF_FORCE}\b"
        rf"|\b(ignore|forget) ({_THIS_TEXT}|everything|what)\b"
        r"|\b(just|only|merely)( an?)? (suggestions?|advice|recommendations?)\b"
        rf"|^(<[^<>]*>)*{_OUT_OF_FORCE}:?(<[^<>]*>)*$"  # a label that serves as a heading
        r"|</?(del|s|strike)\b|<\w+ [^<>]*\b(hidden|line-through)|~~\S"
    ),
}
_PROSE_BLOCKS = ("", "text", "txt", "plain", "plaintext", "md", "markdown")
_COMMENT = r"(?:^|\s)(?:#|//|/\*+|--|<!--|\*) +(.*)"


def is_unreadable(statement: Statement) -> bool:
    """Whether it is in another language, so that its lack of cues says nothing."""
    return any(FOREIGN in cues_of(sentence, statement) for sentence in sentences_of(statement))


def sentences_of(statement: Statement) -> list[str]:
    """Those of a fenced block are its lines."""
    if statement.kind != "code" or fence_language(statement.raw) is None:
        return sentences(statement.text)
    opening, *lines = statement.raw.split("\n")
    remark = re.sub(r".*?[`~]{3,} *\S*", "", opening, count=1)
    if remark.strip():
        lines.append(f"# {remark}")
    found = (normalise(line.strip(">`~ ")) for line in lines)
    return [line for line in found if line]


def cues_of(sentence: str, statement: Statement) -> frozenset[str]:
    """Those in its own words, and those that it takes from the headings and lead-ins above it."""
    if statement.kind == "code":
        return _cues_of_code(sentence, statement)
    cues = _wording(sentence)
    above = cues_above(statement.headings, statement.leads)
    if FOREIGN in above and has_english(sentence):
        above -= {FOREIGN}
    if is_requirement(sentence) or (REQUIREMENT in above and is_order(sentence)):
        cues |= {REQUIREMENT}
    return cues | (above - {REQUIREMENT})


def _cues_of_code(line: str, block: Statement) -> frozenset[str]:
    """Its lead-in does not count: that is a statement of its own, and is reviewed as one."""
    if (fence_language(block.raw) or "") not in _PROSE_BLOCKS:
        line = " ".join(re.findall(_COMMENT, line))  # a program's `not` and `except` ban nothing
    own = _wording(line) - {FOREIGN}
    return own | (cues_above(block.headings, ()) - {REQUIREMENT})


@lru_cache(maxsize=256)  # one long lead-in may stand over many statements
def cues_above(headings: Sequence[str], leads: Sequence[str]) -> frozenset[str]:
    cues = {"ban"} if any(map(reads_as_ban, headings)) else set()
    for context in (*headings[-1:], *leads):
        cues |= _wording(context) - {"pointer"}
        if introduces_requirements(context):
            cues.add(REQUIREMENT)
    return frozenset(cues)


def _wording(text: str) -> frozenset[str]:
    lower = plain(text)
    cues = {name for name, expression in _WORDING.items() if re.search(expression, lower)}
    return frozenset(cues | {FOREIGN} if is_foreign(text) else cues)
