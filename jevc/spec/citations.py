"""The `source` of each entry: the quotes as written, and the citations that they resolve to."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from jevc.files.document import Document, Key, Plain
from jevc.files.source import relative, resolve
from jevc.findings.catalog.spec import TRUNCATED_TEXT, UNSOURCED_RULE
from jevc.program.model import Citation, Program
from jevc.prose.prompts import Prose
from jevc.prose.quotes import Quote, Resolution
from jevc.spec.collector import Collector
from jevc.spec.syntax import SECTIONS, SpecShape

_QUOTE_IT = "put the text in quotes"


def written_quotes(shape: SpecShape, prose: Prose, collector: Collector) -> list[Quote]:
    quotes = []
    for section in SECTIONS:
        for id, entry in getattr(shape, section).items():
            for index, source in enumerate(entry.source):
                keys = (section, id, "source", index, "quote")
                at = collector.document.locate(*keys)
                cut = f"{' '.join(source.quote.split())} #"
                if _comment_after(collector.document, keys) and any(
                    cut in statement.text for statement in prose.statements
                ):
                    collector.add(TRUNCATED_TEXT, keys, "YAML ends this quote at ` #`", _QUOTE_IT)
                    continue
                with collector.catching():
                    file = resolve(source.file, at) if source.file else None
                    quotes.append(Quote(id, source.quote, file, source.under, at))
    return quotes


def check_cut_wording(collector: Collector) -> None:
    """`Does it close issue #12?` loses its end. A comment that is meant has a space after `#`."""
    for keys in _unquoted_wording(collector.document):
        if re.match(r" #\S", _comment_after(collector.document, keys)):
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

    def sources(id: str) -> tuple[Citation, ...]:
        return tuple(own.get(id) or inherited.get(id, ()))

    return replace(
        program,
        patterns={id: replace(it, sources=sources(id)) for id, it in program.patterns.items()},
        decisions={id: replace(it, sources=sources(id)) for id, it in program.decisions.items()},
        rules={id: replace(it, sources=sources(id)) for id, it in program.rules.items()},
    )


def check_rules_have_sources(
    shape: SpecShape, program: Program, sections: Mapping[str, str], collector: Collector
) -> None:
    sourced = {id for id, decision in program.decisions.items() if decision.mapped}
    sourced.update(id for name in SECTIONS for id, it in getattr(shape, name).items() if it.source)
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


def _unquoted_wording(document: Document) -> Iterator[tuple[Key, ...]]:
    def walk(value: object, keys: tuple[Key, ...]) -> Iterator[tuple[Key, ...]]:
        if isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from walk(item, (*keys, key))
        elif isinstance(value, Plain) and keys[2:3] in (
            ("instructions",),
            ("criteria",),
            ("reason",),
            ("regex",),
        ):
            yield keys

    for section in SECTIONS:
        yield from walk(document.data.get(section), (section,))
