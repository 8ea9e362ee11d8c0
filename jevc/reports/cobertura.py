"""Cobertura XML, in which a rule's lines are covered when a case that ran fires it."""

import posixpath
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from jevc.compiler.pipeline import Report
from jevc.reports.xml_text import xml_text
from jevc.sources import git


def as_cobertura(reports: Sequence[Report], root: str) -> str:
    coverage = Element("coverage", version="1", timestamp="0")
    SubElement(SubElement(coverage, "sources"), "source").text = "."
    package = SubElement(SubElement(coverage, "packages"), "package", name="jevc")
    classes = SubElement(package, "classes")
    for report in reports:
        file = git.from_top_level(root, report.path)  # diff-cover matches paths from there
        spec = SubElement(classes, "class", name=posixpath.basename(file), filename=file)
        SubElement(spec, "methods")
        lines = SubElement(spec, "lines")
        for number, hits in sorted(_hits_by_line(report).items()):
            SubElement(lines, "line", number=str(number), hits=str(hits))
    for element in (*classes, package, coverage):
        covered, total = _count_lines(element)
        rate = f"{covered / total:.4f}" if total else "1"
        element.attrib |= {"line-rate": rate, "branch-rate": "0", "complexity": "0"}
    covered, total = _count_lines(coverage)
    coverage.attrib |= {"lines-valid": str(total), "lines-covered": str(covered)}
    coverage.attrib |= {"branches-valid": "0", "branches-covered": "0"}
    return xml_text(coverage)


def _hits_by_line(report: Report) -> dict[int, int]:
    hits: dict[int, int] = {}
    for rule in report.cases.coverage if report.cases else ():
        for line in rule.lines:
            # Of two rules on one line, the one with no case decides.
            hits[line] = min(rule.hits, hits.get(line, rule.hits))
    return hits


def _count_lines(element: Element) -> tuple[int, int]:
    hits = [line.get("hits") for line in element.iter("line")]
    return len(hits) - hits.count("0"), len(hits)
