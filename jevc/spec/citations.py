"""The `source` of each entry: the quotes as written, and the citations that they resolve to."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from jevc.files.document import Document, Key, Plain
from jevc.files.source import relative, resolve
from jevc.findings.catalog.spec import TRUNCATED_TEXT, UNSOURCED_RULE
from jevc.program.model import Citation, Program
from jevc.prose.prompts import Prose
from jevc.prose.quotes import Quote, Resolution
from jevc.spec.collector import Collector
from jevc.spec.syntax import SECTIONS, SpecShape

_QUOTE_IT = "put the text in quotes"
_WORDING_KEYS = (
    "instructions",
    "criteria",
    "reason",
    "regex",
    "not_regex",
    "adds",
    "removes",
    "adds_code",
)


def written_quotes(shape: SpecShape, prose: Prose, collector: Collector) -> list[Quote]:
    quotes = []
    for section, id, entry in shape.entries():
        for index, source in enumerate(entry.source):
            keys = (section, id, "source", index, "quote")
            if _comment_after(collector.document, keys) and _goes_on_with_hash(source.quote, prose):
                collector.add(TRUNCATED_TEXT, keys, "YAML ends this quote at ` #`", _QUOTE_IT)
                continue
            at = collector.document.locate(*keys)
            with collector.catching():
                file = resolve(source.file, at) if source.file else None
                quotes.append(Quote(id, source.quote, file, source.under, at))
    return quotes


def _goes_on_with_hash(quote: str, prose: Prose) -> bool:
    continued = " ".join([*quote.split(), "#"])
    return any(continued in statement.text for statement in prose.statements)


def check_cut_wording(collector: Collector) -> None:
    """`Does it close issue #12?` loses its end. A comment that is meant has a space after `#`."""
    document = collector.document
    for section in SECTIONS:
        for keys in _unquoted_wording(document.data.get(section), (section,)):
            if re.match(r" #\S", _comment_after(document, keys)):
                collector.add(TRUNCATED_TEXT, keys, "YAML ends this text at ` #`", _QUOTE_IT)


def with_citations(program: Program, resolution: Resolution, spec_path: str) -> Program:
    """A rule with no source takes its evidence's, and evidence with none takes its rules'."""
    own: dict[str, dict[Citation, None]] = {
        id: dict.fromkeys(decision.sources) for id, decision in program.decisions.items()
    }
    for quote, statement in resolution.cited.items():
        file = relative(statement.location.file, posixpath.dirname(spec_path))
        own.setdefault(quote.entry, {})[Citation(file, " ".join(quote.text.split()))] = None
    inherited: dict[str, dict[Citation, None]] = {}
    for rule in program.rules.values():
        for id in rule.evidence:
            inherited.setdefault(rule.id, {}).update(own.get(id, {}))
            inherited.setdefault(id, {}).update(own.get(rule.id, {}))

    def cited(entries: Mapping[str, Any]) -> dict[str, Any]:
        return {
            id: entry._replace(sources=tuple(own.get(id) or inherited.get(id, ())))
            for id, entry in entries.items()
        }

    patterns, decisions, rules = map(cited, (program.patterns, program.decisions, program.rules))
    return program._replace(patterns=patterns, decisions=decisions, rules=rules)


def check_rules_have_sources(shape: SpecShape, program: Program, collector: Collector) -> None:
    sections = {id: section for section, id, _ in shape.entries()}
    sourced = {id for id, decision in program.decisions.items() if decision.mapped}
    sourced |= {id for _, id, entry in shape.entries() if entry.source}
    for id, rule in program.rules.items():
        if rule.evidence and sourced.isdisjoint((id, *rule.evidence)):
            help = "add `source:` with the words of the prompt that it enforces"
            collector.add(UNSOURCED_RULE, (sections[id], id), f"`{id}` has no `source`", help)


def _comment_after(document: Document, keys: tuple[Key, ...]) -> str:
    """The comment that ends an unquoted scalar, with the space before it."""
    node = document.node(*keys)
    line = "".join(document.lines[node.end_line : node.end_line + 1])
    rest = line[node.end_column :]
    is_quoted = line[node.end_column - 1 : node.end_column] in ("'", '"') and (
        document.lines[node.line][node.column] in "'\""
    )
    return rest if not is_quoted and re.match(r"\s+#", rest) else ""


def _unquoted_wording(value: object, keys: tuple[Key, ...]) -> Iterator[tuple[Key, ...]]:
    if isinstance(value, dict | list):
        children = value.items() if isinstance(value, dict) else enumerate(value)
        for key, child in children:
            yield from _unquoted_wording(child, (*keys, key))
    elif isinstance(value, Plain) and len(keys) > 2 and keys[2] in _WORDING_KEYS:
        yield keys
