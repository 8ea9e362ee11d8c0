"""Findings as SARIF 2.1.0, which code scanning services read."""

import json
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from jevc import __version__
from jevc.compiler.known_checks import all_checks
from jevc.explain.checks import explain_check
from jevc.findings.model import Check, Finding

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def as_sarif(findings: Sequence[Finding]) -> str:
    checks = all_checks()
    names = sorted({finding.check for finding in findings})
    rules = [_rule(checks.get(name) or Check(name, name)) for name in names]
    run = {
        "tool": {"driver": {"name": "jevc", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, names.index(finding.check)) for finding in findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(check: Check) -> dict[str, Any]:
    return {
        "id": check.name,
        "shortDescription": {"text": _literal(check.summary)},
        "fullDescription": {"text": _literal(check.summary)},
        "help": {"text": _literal(explain_check(check))},
        "defaultConfiguration": {"level": check.severity},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    where = finding.location
    region = {"startLine": where.line, "startColumn": where.column}
    if where.width:
        region["endColumn"] = where.column + where.width
    uri = quote(where.file or ".", errors="surrogateescape")
    place = {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region}
    return {
        "ruleId": finding.check,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": _literal(f"{finding.message}\nhelp: {finding.help}")},
        "locations": [{"physicalLocation": place}],
    }


def _literal(text: str) -> str:
    """In a SARIF message `{0}` is a placeholder, and `[words](target)` a link."""
    text = text.replace("{", "{{").replace("}", "}}")
    return re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text
