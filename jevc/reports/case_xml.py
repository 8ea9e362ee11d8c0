"""The cases for other tools: JUnit XML, and Cobertura XML for the rules that they fire."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from jevc.cases.outcomes import CaseOutcome
from jevc.compiler.pipeline import Report
from jevc.compiler.project import ProjectReport
from jevc.findings.catalog import cases as checks
from jevc.findings.model import Finding
from jevc.sources import git
from jevc.sources.disk import Disk

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FAILED_CASES = (checks.FAILING_CASE.name, checks.UNEXPECTED_PASS.name)


def as_junit(reports: Sequence[Report], findings: Sequence[Finding], strict: bool) -> str:
    """A suite for each spec, with a test for each case and one for each other failure.

    It holds a failure exactly when `check` fails.
    """
    failing = [each for each in findings if strict or each.severity == "error"]
    unclaimed = dict.fromkeys(failing)
    root = Element("testsuites", name="jevc")
    for report in reports:
        own = [each for each in report.findings if strict or each.severity == "error"]
        for each in own:
            unclaimed.pop(each, None)
        root.append(_suite(report.path, _tests(report, own)))
    if unclaimed:
        root.append(_suite("project", (_finding("project", each) for each in unclaimed)))
    return _xml(_with_counts(root))


def write_coverage(disk: Disk, outcome: ProjectReport, path: str) -> None:
    """A rule's lines count as covered when a case that ran fires it."""
    top = git.top_level(disk.root) or disk.root  # diff-cover matches paths from there
    prefix = os.path.relpath(disk.root, top).replace(os.sep, "/")
    root = Element("coverage", version="1", timestamp="0")
    SubElement(SubElement(root, "sources"), "source").text = "."
    package = SubElement(SubElement(root, "packages"), "package", name="jevc")
    classes = SubElement(package, "classes")
    for report in outcome.reports:
        hits: dict[int, int] = {}
        for rule in report.cases.coverage if report.cases else ():
            # Of two rules on one line, the one with no case decides.
            hits.update({n: min(rule.hits, hits.get(n, rule.hits)) for n in rule.lines})
        file = posixpath.normpath(posixpath.join(prefix, report.path))
        spec = SubElement(classes, "class", name=posixpath.basename(file), filename=file)
        SubElement(spec, "methods")
        lines = SubElement(spec, "lines")
        for number in sorted(hits):
            SubElement(lines, "line", number=str(number), hits=str(hits[number]))
    for element in (*classes, package, root):
        counts = [line.get("hits") != "0" for line in element.iter("line")]
        rate = f"{sum(counts) / len(counts):.4f}" if counts else "1"
        element.attrib |= {"line-rate": rate, "branch-rate": "0", "complexity": "0"}
    root.attrib |= {"lines-valid": str(len(counts)), "lines-covered": str(sum(counts))}
    root.attrib |= {"branches-valid": "0", "branches-covered": "0"}
    write_report(path, f"{_xml(root)}\n")


def write_report(path: str, text: str) -> None:
    """To a path from the command line, which may lie anywhere."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode(errors="replace"))


def _tests(report: Report, failing: Sequence[Finding]) -> Iterator[Element]:
    outcomes = report.cases.outcomes if report.cases else ()
    rules = {each.check for each in failing}
    for outcome in outcomes:
        yield _case(report.path, outcome, rules)
    told = {(outcome.rule, outcome.location.file, outcome.message) for outcome in outcomes}
    for each in dict.fromkeys(failing):
        is_told = (each.check, each.location.file, each.message) in told
        if not is_told and each.check not in _FAILED_CASES:
            yield _finding(report.path, each)
    if not outcomes and not failing:  # many readers take a report with no test for a failure
        yield Element("testcase", classname=report.path, name="check")


def _case(suite: str, outcome: CaseOutcome, failing_rules: set[str]) -> Element:
    at = outcome.location
    test = Element("testcase", classname=suite, name=outcome.id, file=at.file, line=str(at.line))
    is_waived = outcome.status == "not run" and outcome.rule not in failing_rules
    if outcome.status == "known failure" or is_waived:
        SubElement(test, "skipped", message=f"{outcome.status}: {outcome.message}")
    elif outcome.status != "passed":
        _fail(test, outcome.rule or "", outcome.message, f"{at}: {outcome.message}")
    return test


def _finding(suite: str, finding: Finding) -> Element:
    at = finding.location
    name = f"{finding.check} at {at}"
    test = Element("testcase", classname=suite, name=name, file=at.file, line=str(at.line))
    detail = f"{at}: {finding.message}\nhelp: {finding.help}"
    _fail(test, finding.check, finding.message, detail)
    return test


def _fail(test: Element, rule: str, message: str, detail: str) -> None:
    SubElement(test, "failure", type=rule, message=message.partition("\n")[0]).text = detail


def _suite(name: str, tests: Iterable[Element]) -> Element:
    suite = Element("testsuite", name=name)
    suite.extend(list(tests))
    return _with_counts(suite)


def _with_counts(element: Element) -> Element:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    element.attrib |= {name: str(len(list(element.iter(tag)))) for name, tag in tags.items()}
    return element


def _xml(root: Element) -> str:
    indent(root)
    text = _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}'
