"""Applies a spec's `lint` levels and its entries' `ignore`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from jevc.compiler.known_checks import all_checks
from jevc.files.document import Key
from jevc.findings.catalog.artifacts import UNKNOWN_LINT_RULE, UNUSED_IGNORE
from jevc.findings.model import Finding
from jevc.findings.wording import nearest
from jevc.spec.model import Spec


def adjusted(spec: Spec, findings: Iterable[Finding]) -> list[Finding]:
    waived = {(id, name) for id, name, _ in _ignores(spec)}
    kept = []
    for finding in findings:
        level = spec.shape.lint.get(finding.check, finding.severity)
        if not _is_adjustable(finding.check):
            kept.append(finding)
        elif level != "off" and (finding.entry, finding.check) not in waived:
            kept.append(replace(finding, severity=level))
    return kept


def setting_findings(spec: Spec) -> Iterator[Finding]:
    settings: list[tuple[str, tuple[Key, ...]]] = [
        (name, ("lint", name)) for name in spec.shape.lint
    ]
    settings += [(name, keys) for _, name, keys in _ignores(spec)]
    for name, keys in settings:
        at = spec.document.locate_key(*keys)
        if name not in all_checks():
            match = nearest(name, filter(_is_adjustable, all_checks()))
            help = f"did you mean `{match}`?" if match else "`jevc explain --rules` lists them"
            yield UNKNOWN_LINT_RULE.at(at, f"`{name}` is no lint rule", help)
        elif not _is_adjustable(name):
            message = f"`{name}` cannot be lowered or turned off"
            yield UNKNOWN_LINT_RULE.at(at, message, "remove this line, and repair what it finds")


def unused_ignores(spec: Spec, found: Iterable[Finding]) -> Iterator[Finding]:
    """`found` is all that every pass found, before any was waived."""
    used = {(finding.entry, finding.check) for finding in found}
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
