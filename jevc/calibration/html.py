"""The calibration report as one HTML page, with no script and nothing to fetch."""

import heapq
import json
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from typing import Any

from jevc.calibration import svg, text
from jevc.calibration.bars import Bar
from jevc.calibration.label_names import clipped
from jevc.calibration.report import Calibration, Measured
from jevc.calibration.samples import Sample
from jevc.calibration.statistics import Statistics
from jevc.findings.catalog.cases import BROKEN_BAR
from jevc.findings.model import Finding
from jevc.findings.printers import printable

_MOST_MISTAKES = 20
_MOST_FINDINGS = 100
_FIELD_CHARACTERS = 500


def as_html(reports: Sequence[Calibration], findings: Sequence[Finding]) -> str:
    style = files("jevc.calibration").joinpath("report.css").read_text(encoding="utf-8")
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>jevc calibration report</title>\n<style>\n{style}</style>",
        "<h1>Calibration report</h1>",
    ]
    others = [finding for finding in findings if finding.check != BROKEN_BAR.name]
    parts += _findings(others, "error")
    for report in reports:
        parts += _spec(report)
    parts += _findings(others, "warning")
    return "\n".join([*parts, "</html>\n"])


def _findings(findings: Sequence[Finding], severity: str) -> Iterator[str]:
    found = [finding for finding in findings if finding.severity == severity]
    if not found:
        return
    opened = " open" if severity == "error" and len(found) <= 5 else ""
    title = f"{severity.title()}s: {len(found)}"
    yield f'<details{opened}><summary class="{severity}">{title}</summary><ul>'
    for finding in found[:_MOST_FINDINGS]:
        headline = _with_code(finding.message.partition("\n")[0])
        yield f'<li>{headline} <span class="soft">{escape(str(finding.location))}</span></li>'
    if len(found) > _MOST_FINDINGS:
        yield "<li><code>jevc check</code> lists the rest.</li>"
    yield "</ul></details>"


def _spec(report: Calibration) -> Iterator[str]:
    yield f"<h2>{escape(report.path)}</h2>"
    yield f'<p class="soft">{escape(report.summary or "No cases")}; {escape(report.model)}</p>'
    weakest = report.weakest
    yield '<div class="row"><div class="lead">'
    yield from _bars(report)
    if weakest and weakest.statistics:
        yield from _weakest(weakest, weakest.statistics)
        yield f"</div>{_curve(weakest, weakest.statistics)}</div>"
    else:
        yield "</div></div>"
    yield from _mistakes(report)
    tables = text.overview_tables(report)
    if tables:
        yield "<section><h3>All figures</h3>"
        yield from map(_table, tables)
        yield _sentences(list(text.overview_facts(report)))
        yield "</section>"
    for measured in report.measured:
        if measured.statistics or measured.points:
            yield from _section(measured, with_curve=measured is not weakest)


def _bars(report: Calibration) -> Iterator[str]:
    if not report.bars:
        yield "<h3>No bars</h3>"
        yield '<p class="soft">Set them under <code>calibration</code> in the spec.</p>'
        return
    kind = "good" if all(bar.holds for bar in report.bars) else "error"
    yield f'<h3 class="{kind}">{text.bars_held(report).capitalize()}</h3><ul class="bars">'
    yield from map(_bar, sorted(report.bars, key=lambda bar: bar.holds))
    yield "</ul>"


def _bar(bar: Bar) -> str:
    mark = '<b class="good">holds</b>' if bar.holds else '<b class="error">fails</b>'
    return f"<li>{mark}<span>{_with_code(bar.message)}</span></li>"


def _weakest(measured: Measured, statistics: Statistics) -> Iterator[str]:
    if measured.id:
        yield f"<h3>Weakest decision: {escape(measured.id)}</h3>"
    else:
        yield "<h3>The verdict</h3>"
    lines = [f"It gets {statistics.accuracy:.1%} of {statistics.n:,} right."]
    if statistics.settled_accuracy is None:
        lines.append("It escalates every case.")
    elif statistics.escalated:
        rest = f"{statistics.settled_accuracy:.1%} of the rest right"
        lines.append(f"It escalates {statistics.escalated:.1%}, and gets {rest}.")
    else:
        lines.append("It escalates none.")
    if statistics.baseline:
        against, cascade = statistics.baseline
        lines.append(f"The baseline gets {against.second:.1%}, and the cascade {cascade:.1%}.")
    yield f"<p>{' '.join(lines)}</p>"


def _curve(measured: Measured, statistics: Statistics) -> str:
    caption = f"{escape(measured.id or 'The verdict')}: the least sure answers are escalated first."
    return _figure(svg.escalation(measured, statistics), caption)


def _mistakes(report: Calibration) -> Iterator[str]:
    labelled = [measured for measured in report.decisions if measured.statistics]
    if not labelled and not report.verdict.statistics:
        return
    mistakes = []
    for measured in labelled or [report.verdict]:
        for sample in measured.samples:
            if sample.settled not in (None, sample.label):
                mistakes.append((measured, sample))
    yield f"<section><h3>Confident mistakes: {len(mistakes):,}</h3>"
    if mistakes:
        shown = f" These are the surest {_MOST_MISTAKES}." if mistakes[_MOST_MISTAKES:] else ""
        yield f'<p class="soft">Wrong, and not escalated. Check each label too.{shown}</p>'
        names = ("case", "text", "decision", "label", "said", "p")
        yield f'<div class="scroll"><table class="mistakes">{_heading(names)}<tbody>'
        for measured, sample in heapq.nlargest(_MOST_MISTAKES, mistakes, lambda pair: pair[1].p):
            yield _mistake(measured, sample)
        yield "</tbody></table></div>"
    yield "</section>"


def _mistake(measured: Measured, sample: Sample) -> str:
    said = sample.said if sample.settled is None else sample.settled
    facts = (measured.id or "verdict", measured.names[sample.label], measured.names[said])
    cells = "".join(f"<td>{escape(fact)}</td>" for fact in (*facts, f"{sample.p:.2f}"))
    state = f'<td class="state">{_state(sample.state)}</td>'
    return f'<tr><th scope="row">{escape(sample.case)}</th>{state}{cells}</tr>'


def _state(state: Any) -> str:
    if not isinstance(state, dict):
        return _field(state)
    if len(state) == 1:
        return _field(*state.values())
    fields = []
    for name, value in state.items():
        fields.append(f'<span class="soft">{escape(name)}:</span> {_field(value)}')
    return "<br>".join(fields)


def _field(value: Any) -> str:
    return f"<bdi>{escape(printable(clipped(_plain(value), _FIELD_CHARACTERS)))}</bdi>"


def _section(measured: Measured, with_curve: bool) -> Iterator[str]:
    yield f"<section><h3>{escape(measured.title)}</h3>"
    if measured.decision and measured.decision.instructions:
        yield f'<p class="soft">{_with_code(_plain(measured.decision.instructions))}</p>'
    yield from map(_table, text.class_tables(measured))
    yield _sentences(list(text.advice(measured)))
    yield '<div class="row">'
    if measured.statistics:
        if with_curve:
            yield _curve(measured, measured.statistics)
        caption = "Below the diagonal is overconfident."
        yield _figure(svg.reliability(measured.statistics), caption)
    for strip in svg.strips(measured):
        yield _figure(strip.drawn(), _strip_caption(strip))
    yield "</div></section>"


def _strip_caption(strip: svg.Strip) -> str:
    parts = ["A dot is right, and a cross is wrong."]
    if any(points[0].label is None for _, points in strip.rows):
        parts.append("Grey has no label.")
    if any(len(points) > svg.MOST_MARKS for _, points in strip.rows):
        parts.append(f"A row shows up to {svg.MOST_MARKS} of its cases.")
    if strip.edges:
        parts.append("Dashed lines are the spec's thresholds.")
    return " ".join([*parts, "Point at a mark to see its case."])


def _sentences(lines: Sequence[str]) -> str:
    return "".join(f"<p>{_with_code(line[0].upper() + line[1:])}.</p>" for line in lines)


def _figure(plot: str, caption: str) -> str:
    return f"<figure>{plot}<figcaption>{caption}</figcaption></figure>"


def _table(table: text.Table) -> str:
    rows = []
    for name, *cells in table[1:]:
        figures = "".join(f"<td>{escape(cell)}</td>" for cell in cells)
        rows.append(f'<tr><th scope="row">{escape(name)}</th>{figures}</tr>')
    body = f"<tbody>{''.join(rows)}</tbody>"
    return f'<div class="scroll"><table>{_heading(table[0])}{body}</table></div>'


def _heading(names: Sequence[str]) -> str:
    cells = "".join(f'<th scope="col">{escape(name)}</th>' for name in names)
    return f"<thead><tr>{cells}</tr></thead>"


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _with_code(line: str) -> str:
    parts = escape(line).split("`")
    if len(parts) % 2 == 0:
        return escape(line)
    parts[1::2] = [f"<code>{code}</code>" for code in parts[1::2]]
    return "".join(parts)
