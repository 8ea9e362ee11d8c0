"""Whether a prompt recommends the code that it shows. In doubt, it does not."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from jevc.prose.statements import Statement, reads_as_ban, without_markers

_SPAN = r"`+([^`]+)`+"
_MARK = "\0"  # stands for a code span
_NEGATIVE = (
    r"\b(?:never|not|no|nor|cannot|dont|avoid\w*|refrain|stop|forbid\w*|prohibit\w*|bann?(?:ed|s)?"
    r"|disallow\w*|deny|denied|blocked|bad|wrong|incorrect|danger\w*|destr(?:uct|oy)\w*"
    r"|unsafe|risky|deprecated|obsolete|legacy|mistakes?|pitfalls?|discouraged|off.limits"
    r"|breaks?|broken|instead of|rather than|unless|only (?:if|when|after|with)"
    r"|ask(?:s|ed|ing)?|approv\w+|permission|consent|confirm\w*)\b"
    r"|n't\b|[❌✗✘🚫⛔⚠]"
)
_ADVERBS = r"(?:(?:always|just|simply|then|instead|please|first|but|so),? )*"
_VERB = r"(?:(?:re-?)?run|use|prefer|execute|call|invoke|(?:re)?generated?|rebuild|update|install)"
_REMEDY = rf"{_ADVERBS}{_VERB}\b"
_CLAUSE_END = rf"(?<!e\.g)[.!?;](?= |$)| \| |(?:[,:]| [-\u2013]+|\u2014|\() ?(?={_REMEDY})"
_ORDER = rf"(?:^|\b(?:must|should|can|always|to|and|then) |^(?:before|after) \w+ ){_REMEDY}"
_REQUIRED = (
    r"(?:never|not|n't) (?:ever )?(?:skip|omit|forget|(?:\w+ ){1,3}(?:without|until)|stop before)"
    r"(?: to run| running| first running| the)? $"
)
_SHELLS = ("", "sh", "bash", "zsh", "shell", "console")
_LONGEST = 2000  # of a statement whose sentences are read


def recommended(
    statement: Statement, before: Statement | None, is_cited: bool, wanted: Callable[[str], bool]
) -> Iterator[str]:
    """The `wanted` commands that it tells the agent to run. `before` is the statement above it."""
    above = (*statement.headings, *statement.leads)
    is_under_ban = any(map(_is_negative, above))
    is_under_ban |= any(map(reads_as_ban, statement.headings))
    if statement.kind == "code":
        lead = before.text if before and before.kind != "code" else ""
        if not (is_under_ban or is_cited or _is_negative(lead)):
            yield from filter(wanted, _good_lines(statement.raw))
    elif statement.kind not in ("heading", "html") and len(statement.text) <= _LONGEST:
        spans = re.findall(_SPAN, statement.text)
        plain = _plain(re.sub(_SPAN, _MARK, statement.text))
        marks = (found.start() for found in re.finditer(_MARK, plain))
        for span, at in zip(spans, marks, strict=True):
            if wanted(span) and _is_advised(plain[:at], plain[at + 1 :], is_under_ban, is_cited):
                yield span


def _is_advised(before: str, after: str, is_under_ban: bool, is_cited: bool) -> bool:
    *earlier, clause = (part.strip() for part in re.split(_CLAUSE_END, before))
    rest = re.split(r"[.!?;](?= |$)", after)[0]
    if re.search(_REQUIRED, before) and not is_under_ban:  # "never skip `make lint`"
        return True
    if re.search(_NEGATIVE, clause) or _is_disowned(rest):
        return False
    if re.search(_ORDER, clause):
        sentence = re.split(r"[.!?;] ", before)[-1]
        if re.search(_NEGATIVE, sentence) or is_under_ban:
            return bool(earlier) and _ends_the_ban(earlier[-1], before, rest, is_under_ban)
        return not re.match(r"(?:if|when|whenever) ", clause)
    # An entry in a list of commands: "`make test`: unit tests", or "Build: `make`".
    is_listed = re.fullmatch(r"(?:[\w /-]{1,40}(?::| [-\u2013\u2014|]) ?)?", before)
    is_alone = re.match(r"$| ?[-\u2013\u2014:|(#]", after)
    is_neutral = not (is_under_ban or is_cited or _is_negative(before + after))
    return bool(is_listed and is_alone and is_neutral)


def _ends_the_ban(ban: str, before: str, rest: str, is_under_ban: bool) -> bool:
    """Tells "never edit it, run X" from "never: run X" and "never commit, run X or push"."""
    if "instead" in rest or re.search(r"\binstead,? \w+ $", before):
        return True
    is_a_label = len(ban.split()) < 3 or ban.endswith(("this", "these", "following"))
    is_a_list = re.match(r",? (?:or|nor|and) |, \w+.*\bor\b", rest)
    has_a_break = re.search(r"[.;\u2013\u2014(]| - ", before)
    is_hypothetical = re.search(r"\b(?:ask|asks|asked|unless|approv\w+|permission)\b", ban)
    return not (is_a_label or is_a_list or is_hypothetical) and bool(
        has_a_break or not is_under_ban
    )


def _is_disowned(rest: str) -> bool:
    """Whether the words after a span turn on it, and not on something else: "X, not Y"."""
    contrast = (
        r"(?:[,(\u2013\u2014-]|\band|\bbut) ?(?:not|never|do not|don't)\b|instead of|rather than"
    )
    return bool(re.search(_NEGATIVE, re.split(contrast, rest)[0]))


def _good_lines(block: str) -> Iterator[str]:
    lines = [without_markers(line) for line in block.split("\n")]
    if lines[0].startswith(("```", "~~~")):
        language = lines[0].lstrip("`~ ").lower()
        lines = lines[1:-1] if language in _SHELLS else []
    text = "\n".join(lines).replace("\\\n", " ")
    is_bad = False
    for line in re.split(r"<<-?['\"]?[A-Z]", text)[0].split("\n"):
        code, _, comment = f" {line}".partition(" #")
        code = code.strip().removeprefix("$ ")
        if not code:
            is_bad = _is_negative(comment) if comment else is_bad
            continue
        # In `rm -rf dir  # NOT: rm -r dir`, the comment holds the bad form.
        is_contrast = re.match(
            rf"(?i) *(?:not|never|instead of):? +`?{re.escape(code.split()[0])} ", comment
        )
        if not is_bad and not _is_negative(code[:1]) and (is_contrast or not _is_negative(comment)):
            yield code


@lru_cache(maxsize=256)  # one heading stands over many statements
def _is_negative(text: str) -> bool:
    """Text in another script counts, since the cues are English."""
    plain = _plain(re.sub(_SPAN, _MARK, text))
    return bool(re.search(_NEGATIVE, plain)) or any(c.isalpha() and c > "\u024f" for c in plain)


def _plain(text: str) -> str:
    return text.lower().replace("\u2019", "'").replace("*", "").replace("_", "")
