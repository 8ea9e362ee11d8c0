"""The calibration report as one HTML page, with no script and nothing to fetch."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from jevc.calibration import svg
from jevc.calibration.report import (
    COLUMNS,
    Calibration,
    Measured,
    advice,
    confusion_rows,
    figure_rows,
)
from jevc.findings.model import Finding


def as_html(reports: Sequence[Calibration], findings: Sequence[Finding]) -> str:
    style = files("jevc.calibration").joinpath("report.css").read_text(encoding="utf-8")
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>jevc calibration report</title>\n<style>\n{style}</style>",
        "<h1>Calibration report</h1>",
        *_findings(findings),
    ]
    for report in reports:
        parts += _spec(report)
    return "\n".join([*parts, "</html>\n"])


def _findings(findings: Sequence[Finding]) -> Iterator[str]:
    for severity in ("error", "warning"):
        found = [finding for finding in findings if finding.severity == severity]
        if found:
            opened = " open" if severity == "error" and len(found) <= 10 else ""
            title = f"{severity.title()}s: {len(found)}"
            yield f'<details{opened}><summary class="{severity}">{title}</summary><ul>'
            for finding in found:
                headline = _with_code(finding.message.partition("\n")[0])
                place = escape(str(finding.location))
                yield f'<li>{headline} <span class="soft">{place}</span></li>'
            yield "</ul></details>"


def _spec(report: Calibration) -> Iterator[str]:
    yield f"<h2>{escape(report.path)}</h2>"
    yield f'<p class="soft">{escape(report.summary or "No cases")}</p>'
    if rows := figure_rows(report):
        yield _table([[report.model, *COLUMNS], *rows])
    for measured in report.measured:
        if measured.statistics or measured.points:
            yield from _section(measured)


def _section(measured: Measured) -> Iterator[str]:
    yield f"<section><h3>{escape(measured.title)}</h3>"
    if measured.decision and (asked := measured.decision.instructions):
        text = asked if isinstance(asked, str) else json.dumps(asked, ensure_ascii=False)
        yield f'<p class="soft">{_with_code(text)}</p>'
    yield '<div class="row">'
    if measured.statistics:
        caption = "Reliability. Below the diagonal is overconfident."
        yield _figure(svg.reliability(measured.statistics), caption)
    if strips := list(svg.answer_strips(measured)):
        caption = (
            "One mark for each case: a dot is right, a cross is wrong, grey has no label.<br>"
            "Dashed lines are the spec's thresholds. Point at a mark to see its case."
        )
        yield _figure("".join(strips), caption)
    if measured.statistics:
        yield _table(confusion_rows(measured))
    yield "</div>"
    if lines := list(advice(measured)):
        items = "".join(f"<li>{_with_code(line[0].upper() + line[1:])}.</li>" for line in lines)
        yield f"<ul>{items}</ul>"
    yield "</section>"


def _figure(svg: str, caption: str) -> str:
    return f"<figure>{svg}<figcaption>{caption}</figcaption></figure>"


def _table(rows: Sequence[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in rows[0])
    body = "".join(
        f'<tr><th scope="row">{escape(name)}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in cells)
        + "</tr>"
        for name, *cells in rows[1:]
    )
    return (
        f'<div class="scroll"><table><thead><tr>{head}</thead><tbody>{body}</tbody></table></div>'
    )


def _with_code(text: str) -> str:
    parts = escape(text).split("`")
    if len(parts) % 2 == 0:
        return escape(text)
    return "".join(f"<code>{part}</code>" if n % 2 else part for n, part in enumerate(parts))
