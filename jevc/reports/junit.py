"""Cases and findings as JUnit XML."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement

from jevc.cases.outcomes import CaseOutcome
from jevc.compiler.pipeline import Report
from jevc.findings.catalog.cases import FAILING_CASE, UNEXPECTED_PASS
from jevc.findings.model import Finding
from jevc.reports.text import fails
from jevc.reports.xml_text import xml_text

_FAILED_CASES = (FAILING_CASE.name, UNEXPECTED_PASS.name)


def as_junit(
    reports: Sequence[Report],
    findings: Sequence[Finding],
    strict: bool,
    linked: Callable[[str], str] = str,
) -> str:
    """A suite for each spec, with a test for each case and one for each other failure.

    It holds a failure exactly when `check` fails. `linked` gives the path by which a reader of the
    report finds a file.
    """
    root = Element("testsuites", name="jevc")
    claimed: set[Finding] = set()
    for report in reports:
        claimed.update(report.findings)
        root.append(_suite(report.path, _tests(report, _failing(report.findings, strict))))
    unclaimed = [finding for finding in _failing(findings, strict) if finding not in claimed]
    if unclaimed:
        root.append(_suite("project", [_finding("project", finding) for finding in unclaimed]))
    elif not reports:  # many readers take a report with no test for a failure
        root.append(_suite("project", [Element("testcase", classname="project", name="check")]))
    for test in root.iterfind(".//testcase[@file]"):
        test.set("file", linked(test.attrib["file"]))
    return xml_text(_with_counts(root))


def _failing(findings: Iterable[Finding], strict: bool) -> list[Finding]:
    return [finding for finding in dict.fromkeys(findings) if fails([finding], strict)]


def _tests(report: Report, failing: Sequence[Finding]) -> Iterator[Element]:
    outcomes = report.cases.outcomes if report.cases else ()
    failing_checks = {finding.check for finding in failing}
    told = set()
    for outcome in outcomes:
        told.add((outcome.rule, outcome.location.file, outcome.message))
        yield _case(report.path, outcome, failing_checks)
    for finding in failing:
        is_told = (finding.check, finding.location.file, finding.message) in told
        if not is_told and finding.check not in _FAILED_CASES:
            yield _finding(report.path, finding)
    if not outcomes and not failing:
        yield Element("testcase", classname=report.path, name="check")


def _case(suite: str, outcome: CaseOutcome, failing_checks: set[str]) -> Element:
    at = outcome.location
    test = Element("testcase", classname=suite, name=outcome.id, file=at.file, line=str(at.line))
    is_waived = outcome.status == "not run" and outcome.rule not in failing_checks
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
    for name, tag in tags.items():
        element.set(name, str(len(element.findall(f".//{tag}"))))
    return element
