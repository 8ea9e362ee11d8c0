"""The English of a ban, in three strengths: for a heading, for a rule, and for a warning."""

import re
from functools import lru_cache

_SIGNS = "❌🚫⛔"
_SURE = "never|avoid|forbidden|prohibited|banned|disallowed|off.limits|ask|approval|permission"

# Headings that match are part of a statement's id, so a change to this is a new lock format.
_HEADING = re.compile(
    rf"(?<![a-z])({_SURE}|not|no|don['\u2019]?ts?|restrict(ed|ions)|anti.?patterns?)(?![a-z])"
    rf"|禁止|严禁|不要|不得|금지|запрещ|verboten|interdit|prohibido|proibido|[{_SIGNS}]"
)

# These two are searched for in `plain` text.
BAN = (
    rf"\b({_SURE}|do not|don'?ts?|(must|shall|should|may|can|ought) ?not|(must|should|ca)n't"
    r"|avoid\w*|refrain\w*|forbid\w*|prohibit\w*|disallow\w*|bans?|read.only"
    r"|(not|n't|no longer)( be| to be)? (allowed|permitted|acceptable|accepted|ok|okay)"
    r"|under no|at no (time|point)|no ?(one|body)|not to|keep\b.{1,80}\b(out of|away from|off)"
    r"|(stay|keep) (out|away)|leave\b.{1,80}\b(alone|untouched)|hands off|refuse|reject"
    r"|use only|(only|always|must) (use|run)|only (edit|ever)|use\b.{1,40}\binstead of|immutable)\b"
    r"|(^|[.:;,(!\u2013\u2014-] ?)(no|not|only|stop) "  # "No force pushes", "use X, not Y"
    rf"|[{_SIGNS}]"
)
WARNING = (
    rf"\b(?:{_SURE}|not|no|nor|cannot|dont|avoid\w*|refrain|stop|forbid\w*|prohibit\w*"
    r"|bann?(?:ed|s)?|disallow\w*|deny|denied|blocked|bad|wrong|incorrect|danger\w*"
    r"|destr(?:uct|oy)\w*|unsafe|risky|deprecated|obsolete|legacy|mistakes?|pitfalls?|discouraged"
    r"|breaks?|broken|instead of|rather than|unless|only (?:if|when|after|with)"
    r"|ask(?:s|ed|ing)|approv\w+|consent|confirm\w*)\b"
    rf"|n't\b|[{_SIGNS}✗✘⚠]"
)

_PLAIN = str.maketrans({"*": "", "_": "", "\u2019": "'"})


def plain(text: str) -> str:
    """In lower case, without emphasis or curly apostrophes."""
    return text.lower().translate(_PLAIN)


@lru_cache(maxsize=256)  # one long heading or lead-in may stand over many statements
def reads_as_ban(heading: str) -> bool:
    return bool(_HEADING.search(heading.lower()))
