"""The pages that teach an agent to write entries, and which of them a request needs.

A key that is not shown is never used, so a page is left out only where no word hints at it.
"""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from jevc.changes.code import LANGUAGES
from jevc.prose.english.cues import is_unreadable
from jevc.prose.statements import Statement

# Each is found at the start of a word, in any case.
_CODE = (
    r"code|source|import|export|requir|function|method|class|variable|constant|type|any\b|call"
    r"|exception|except\b|catch|throw|rais|log|print|async|await|loop|statement|syntax|test"
    r"|api\b|librar|module|hook|component|enum|argument|parameter|annotat|use\b|using|prefer"
    r"|avoid|instead|\w*[(.]\w|no\b"
)
_FILES = (
    r"file|folder|director|path|add|creat|edit|modif|chang|touch|writ|delet|remov|renam|nam"
    r"|comment|doc|line|header|dependen|version|config|workflow|pin|secret|credential|key|token"
    r"|includ|contain|keep|put|plac|hard.?cod|start|end|must|always|\w*/"
)
_COMPANIONS = (
    r"updat|regenerat|generat|sync|test|doc|change|lock|snapshot|need|together|also|along|when"
    r"|each|every|new|add|cover|mirror|regist|accompan|correspond|bump|with\b"
)
_MESSAGES = r"commit|message|subject|pull|prs?\b|mrs?\b|merge|branch|title|label|sign|author|gh\b"
_STEPS = (
    r"before|after|first|prior|then|when|once|until|finish|done|complet|run|rerun|execut|read"
    r"|pass|skip|ensure|sure|verif|validat|format|lint|check|regenerat|consult|follow"
    r"|see\b|refer|conform|review"
)
_CUES = {
    "changes": "|".join((_FILES, _CODE, _COMPANIONS, _MESSAGES, _STEPS)),  # the others build on it
    "syntax": _CODE,
    "companions": _COMPANIONS,
    "messages": _MESSAGES,
    "steps": _STEPS,
}


def guard_pages(statements: Sequence[Statement]) -> Iterator[str]:
    """With no statements, as when only a quote needs repair, there is no telling what is needed."""
    words = " ".join(" ".join((*said.headings, *said.leads, said.text)) for said in statements)
    shows_all = not statements or any(map(is_unreadable, statements))
    yield from map(page, ("guard_task", "commands"))
    for name, cues in _CUES.items():
        if shows_all or re.search(rf"\b(?:{cues})", words, re.IGNORECASE):
            yield page(name)
    yield from map(page, ("decisions", "judgment", "rules", "response"))


def application_pages() -> Iterator[str]:
    return map(page, ("application_task", "decisions", "rules", "response"))


def page(name: str) -> str:
    text = files(__package__).joinpath("pages", f"{name}.md").read_text(encoding="utf-8")
    return text.replace("$languages", ", ".join(LANGUAGES))
