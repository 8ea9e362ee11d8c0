"""Applies a spec's `lint` levels and its entries' `ignore`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from jevc.diagnostics.model import Diagnostic
from jevc.diagnostics.wording import nearest
from jevc.files.document import Key
from jevc.project.catalog import all_checks
from jevc.project.checks import UNKNOWN_LINT_RULE, UNUSED_IGNORE
from jevc.spec.model import Spec


def adjusted(spec: Spec, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    waived = {(id, name) for id, name, _ in _ignores(spec)}
    kept = []
    for diagnostic in diagnostics:
        level = spec.shape.lint.get(diagnostic.rule, diagnostic.severity)
        is_waived = (diagnostic.entry, diagnostic.rule) in waived
        if (level == diagnostic.severity and not is_waived) or not _is_adjustable(diagnostic.rule):
            kept.append(diagnostic)
        elif level != "off" and not is_waived:
            kept.append(replace(diagnostic, severity=level))
    return kept


def setting_findings(spec: Spec) -> Iterator[Diagnostic]:
    settings: list[tuple[str, tuple[Key, ...]]] = [(n, ("lint", n)) for n in spec.shape.lint]
    for name, keys in (*settings, *((name, keys) for _, name, keys in _ignores(spec))):
        at = spec.document.locate_key(*keys)
        if name not in all_checks():
            match = nearest(name, filter(_is_adjustable, all_checks()))
            help = f"did you mean `{match}`?" if match else "`jevc explain --rules` lists them"
            yield UNKNOWN_LINT_RULE.at(at, f"`{name}` is no lint rule", help)
        elif not _is_adjustable(name):
            message = f"`{name}` cannot be lowered or turned off"
            yield UNKNOWN_LINT_RULE.at(at, message, "remove this line, and repair what it finds")


def unused_ignores(spec: Spec, found: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """`found` is all that every pass found, before any was waived."""
    used = {(diagnostic.entry, diagnostic.rule) for diagnostic in found}
    for id, name, keys in _ignores(spec):
        if (id, name) not in used and _is_adjustable(name):
            message = f"`{id}` has no `{name}` finding to ignore"
            yield UNUSED_IGNORE.at(spec.document.locate_key(*keys), message, "remove this line")


def _ignores(spec: Spec) -> Iterator[tuple[str, str, tuple[Key, ...]]]:
    for id, entry in spec.entries.items():
        for name in entry.ignore:
            yield id, name, (spec.section(id) or "", id, "ignore", name)


def _is_adjustable(name: str) -> bool:
    return name in all_checks() and all_checks()[name].adjustable
