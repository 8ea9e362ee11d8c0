"""The page of each kind of finding, for the terminal. The manual is made of the same parts."""

import textwrap
from collections.abc import Iterator

from jevc.compiler.known_checks import all_checks, by_topic
from jevc.findings.model import Check
from jevc.lint.registry import RULES
from jevc.lint.rule import Page

_WIDTH = 88


def lint_page(name: str) -> Page | None:
    return next((rule.page for rule in RULES if rule.check.name == name), None)


def rule_list() -> str:
    width = max(map(len, all_checks()))
    lines = []
    for topic, checks in by_topic().items():
        lines += [topic]
        for check in checks:
            level = check.severity + ("*" if check.adjustable else "")
            lines.append(f"  {check.name:{width}}  {level:8}  {check.summary}")
        lines.append("")
    return "\n".join([*lines, "* A spec's `lint` can change it. `jevc explain NAME` says more."])


def explain_check(check: Check) -> str:
    return "\n\n".join(_paragraphs(check))


def _paragraphs(check: Check) -> Iterator[str]:
    yield f"{check.name} ({check.severity})"
    yield _filled(check.summary)
    if page := lint_page(check.name):
        yield _filled(f"Why: {page.why}")
        yield _filled(f"Limits: {page.misfires}")
        examples = {f"Given {path}": text for path, text in page.files.items()}
        for title, text in (examples | {"Bad": page.bad, "Good": page.good}).items():
            yield f"{title}:\n{textwrap.indent(text.rstrip(), '  ')}"
    if check.adjustable:
        yield (
            f"To set its level in a spec: `lint: {{{check.name}: off}}`, or `warning` or `error`.\n"
            f"To waive a finding on one entry: `ignore: {{{check.name}: REASON}}`."
        )
    else:
        yield "It cannot be lowered or turned off."


def _filled(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False, break_long_words=False)
