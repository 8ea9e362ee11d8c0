"""Whether a statement reads as a rule. This only decides what must be reviewed, never how."""

import re
from functools import lru_cache

from jevc.prose.bans import BAN, plain, reads_as_ban
from jevc.prose.statements import Statement

# To demand a command, flag or path bans the others. "Always be brief" bans nothing testable.
_DEMAND = re.compile(r"\b(always|must|mandatory|instead|rather than)\b")
_CONSENT = (
    r"ask(s|ed)|approved?|consent|confirm(ation|ed)?|sign.?off|authori[sz]ed"
    r"|check with|explicit(ly)? (request|instruct|told)\w*"
)
_EXCEPTION = (
    r"unless|except|exceptions?|exempt\w*|only (if|when|after|with|for|in|on)|other than"
    r"|(is|are|it's) (allowed|permitted|fine|ok|okay|acceptable)|you may|feel free"
    r"|(does not|doesn't|no longer) appl(y|ies)"
)
_CUE = re.compile(rf"{BAN}|\b({_CONSENT}|{_EXCEPTION})\b")
_CODE_SPAN = re.compile(r"`[^`]*`")


def reads_as_rule(statement: Statement) -> bool:
    """A ban, a demand for consent or an exception, in its own words or in those above it."""
    return (
        _has_cue(statement.text)
        or _is_mostly_non_ascii(statement.text)
        or any(map(_has_cue, (*statement.leads, *statement.headings[-1:])))
        or any(map(reads_as_ban, statement.headings))
    )


@lru_cache(maxsize=256)  # one long lead-in may stand over many statements
def _has_cue(text: str) -> bool:
    text = plain(text)
    return bool(_CUE.search(text) or ("`" in text and _DEMAND.search(text)))


def _is_mostly_non_ascii(text: str) -> bool:
    """The cues are English, so text in another script is always shown to a reviewer."""
    if text.isascii():
        return False
    letters = "".join(filter(str.isalpha, _CODE_SPAN.sub("", text))).encode()
    # Counted in bytes: one Chinese character says as much as several Latin letters.
    return 2 * sum(byte > 0x7F for byte in letters) > len(letters)
