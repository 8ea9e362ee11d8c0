"""Whether a prompt recommends the code that it shows. In doubt, it does not."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from jevc.prose.bans import WARNING, plain, reads_as_ban
from jevc.prose.english.requirements import is_order
from jevc.prose.english.words import CODE_SPAN
from jevc.prose.statements import Statement, fence_language, without_markers

_MARK = "\0"  # stands for a code span
_ADVERBS = r"(?:(?:always|just|simply|then|instead|please|first|but|so),? )*"
_VERB = r"(?:(?:re-?)?run|use|prefer|execute|call|invoke|(?:re)?generated?|rebuild|update|install)"
_REMEDY = rf"{_ADVERBS}{_VERB}\b"
_CLAUSE_END = rf"(?<!e\.g)[.!?;](?= |$)| \| |(?:[,:]| [-\u2013]+|\u2014|\() ?(?={_REMEDY})"
_ORDER = rf"(?:^|^(?:before|after) \w+ ){_REMEDY}"
# Not "a script can run", "it is easy to run" or "people panic and run", which only describe.
_DUTY = (
    r"\b(?:(?:you|we|agents?) (?:\w+ )?(?:must|should)|(?:you|we) can|^must|^should|^always"
    rf"|(?:sure|remember|needs?|ha(?:ve|s)) to|(?:you|we) always) {_REMEDY}"
)
_NEXT_STEP = rf"\b(?:and|then) {_REMEDY}"
_RISK = (
    r"\b(?:los(?:e|es|t|s|ing)|overwr[io]t\w*|wip(?:e|es|ed|ing)|eras\w+|discard\w*|clobber\w*"
    r"|corrupt\w*|leak\w*|damag\w+|harm\w*|accident\w*|risks?|hazard\w*|careful\w*|caution|beware"
    r"|warning|irreversibl\w+|unrecoverabl\w+|permanently|tempt\w+|outages?|incidents?|regret\w*"
    r"|rewrites? (?:\w+ )?history|throws? away|(?:is|are) gone|bypass\w*"
    r"|deletes|drops|peril|with care|common errors?|refuses|rejects?)\b"
)
# In "use of `X` is audited" and "run `X` and the team suffers", a second clause describes.
_DESCRIPTION = r" (?:is|are|was|were|will) |,? and (?:the|your?|we|they|it) "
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
    is_under_ban = any(map(_warns, above)) or any(map(reads_as_ban, statement.headings))
    if statement.kind == "code":
        lead = before.text if before and before.kind != "code" else ""
        if not (is_under_ban or is_cited or _warns(lead)):
            yield from filter(wanted, _good_lines(statement.raw))
    elif statement.kind not in ("heading", "html") and len(statement.text) <= _LONGEST:
        for span, left, right in _spans(statement.text):
            if wanted(span) and _is_advised(left, right, is_under_ban, is_cited):
                yield span


def _spans(text: str) -> Iterator[tuple[str, str, str]]:
    """Each code span, with the words before it and after it."""
    marked = _marked(text)
    for span, mark in zip(re.findall(CODE_SPAN, text), re.finditer(_MARK, marked), strict=True):
        yield span, marked[: mark.start()], marked[mark.end() :]


def _is_advised(before: str, after: str, is_under_ban: bool, is_cited: bool) -> bool:
    *earlier, clause = (part.strip() for part in re.split(_CLAUSE_END, before))
    rest = re.split(r"[.!?;](?= |$)", after)[0]
    if re.search(_REQUIRED, before) and not is_under_ban:  # "never skip `make lint`"
        return True
    if re.search(WARNING, clause) or _is_disowned(rest):
        return False
    sentence = re.split(r"[.!?;] ", before)[-1]
    if _describes_a_risk(sentence, rest):
        return False
    if not _tells_to_run(clause):
        return not (is_under_ban or is_cited) and _is_list_entry(before, after)
    if re.search(WARNING, sentence) or is_under_ban:
        return bool(earlier) and _ends_the_ban(earlier[-1], before, rest, is_under_ban)
    return not re.match(r"(?:if|when|whenever) ", clause)


def _tells_to_run(clause: str) -> bool:
    if re.search(_ORDER, clause) or re.search(_DUTY, clause):
        return True
    return bool(re.search(_NEXT_STEP, clause)) and is_order(clause)


def _describes_a_risk(before: str, rest: str) -> bool:
    """As in "run `X` and you lose work". A purpose, "run `X` to discard it", is still advice."""
    if re.match(_DESCRIPTION, rest):
        return True
    if re.search(_ORDER, before) and not re.match(r",? (?:and|but|at|with) ", rest):
        return False
    if re.search(r"(?:^|[,:] )(?:to|so) ", before):
        return False
    return bool(re.search(_RISK, before + rest))


def _is_list_entry(before: str, after: str) -> bool:
    """As in "`make test`: unit tests", or "Build: `make`"."""
    is_listed = re.fullmatch(r"(?:[\w /-]{1,40}(?::| [-\u2013\u2014|]) ?)?", before)
    is_alone = re.match(r"$| ?[-\u2013\u2014:|(#]", after)
    return bool(is_listed and is_alone) and not _warns(before + after)


def _ends_the_ban(ban: str, before: str, rest: str, is_under_ban: bool) -> bool:
    """Tells "never edit it, run X" from "never: run X" and "never commit, run X or push"."""
    if "instead" in rest or re.search(r"\binstead,? \w+ $", before):
        return True
    is_a_label = len(ban.split()) < 3 or ban.endswith(("this", "these", "following"))
    is_a_list = re.match(r",? (?:or|nor|and) |, \w+.*\bor\b", rest)
    has_a_break = re.search(r"[.;\u2013\u2014(]| - ", before)
    is_hypothetical = re.search(r"\b(?:ask|asks|asked|unless|approv\w+|permission)\b", ban)
    if is_a_label or is_a_list or is_hypothetical:
        return False
    return bool(has_a_break) or not is_under_ban


def _is_disowned(rest: str) -> bool:
    """Whether the words after a span turn on it, and not on something else: "X, not Y"."""
    contrast = (
        r"(?:[,(\u2013\u2014-]|\band|\bbut) ?(?:not|never|do not|don't)\b|instead of|rather than"
    )
    return bool(re.search(WARNING, re.split(contrast, rest)[0]))


def _good_lines(block: str) -> Iterator[str]:
    is_bad = False
    for line in _shell_lines(block):
        code, _, comment = f" {line}".partition(" #")
        code = code.strip().removeprefix("$ ")
        if not code and comment:
            is_bad = _warns(comment)
        if not code or is_bad or _is_negative(code[0]):
            continue
        # In `rm -rf dir  # NOT: rm -r dir`, the comment holds the bad form.
        contrast = rf"(?i) *(?:not|never|instead of):? +`?{re.escape(code.split()[0])} "
        if re.match(contrast, comment) or not _warns(comment):
            yield code


def _shell_lines(block: str) -> list[str]:
    """Up to the first heredoc. None, if the block is in another language."""
    lines = [without_markers(line) for line in block.split("\n")]
    language = fence_language(block)
    if language is not None:
        lines = lines[1:-1] if language in _SHELLS else []
    text = "\n".join(lines).replace("\\\n", " ")
    return re.split(r"<<-?['\"]?[A-Z]", text)[0].split("\n")


def _warns(text: str) -> bool:
    return _is_negative(text) or bool(re.search(_RISK, _marked(text)))


@lru_cache(maxsize=256)  # one heading stands over many statements
def _is_negative(text: str) -> bool:
    """Text in another script counts, since the cues are English."""
    text = _marked(text)
    return bool(re.search(WARNING, text)) or any(c.isalpha() and c > "\u024f" for c in text)


def _marked(text: str) -> str:
    return plain(re.sub(CODE_SPAN, _MARK, text))
