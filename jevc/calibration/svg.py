"""The report's plots, as inline SVG."""

import zlib
from collections.abc import Iterator, Sequence
from html import escape

from jevc.calibration.report import MOST_CLASSES, Measured, Point, word
from jevc.calibration.statistics import Statistics
from jevc.program.answers import answer_text, prediction
from jevc.program.model import Decision

_QUARTERS = (0, 0.25, 0.5, 0.75, 1)
_ROW = 44  # pixels, as are all lengths here
_NAME_CHARACTERS = 16


def reliability(statistics: Statistics) -> str:
    """Accuracy against probability, for the bins that ECE is computed from."""
    left, top, side = 52, 14, 220
    bottom = top + side
    parts = []
    for tick in _QUARTERS:
        x, y = left + tick * side, bottom - tick * side
        parts += [_line(x, top, x, bottom), _text(x, bottom + 16, f"{tick:g}")]
        parts += [_line(left, y, left + side, y), _text(left - 6, y + 4, f"{tick:g}", "end")]
    parts.append(_line(left, bottom, left + side, top, "edge"))
    spots = [(left + bin.mean_p * side, bottom - bin.accuracy * side) for bin in statistics.bins]
    curve = " ".join(f"{x:.1f},{y:.1f}" for x, y in spots)
    parts.append(f'<polyline class="curve" points="{curve}"/>')
    for (x, y), bin in zip(spots, statistics.bins, strict=True):
        parts.append(
            _mark(x, y, "right", f"n {bin.n}, p {bin.mean_p:.3f}, right {bin.accuracy:.3f}")
        )
    parts.append(_text(left + side / 2, bottom + 34, "probability given"))
    parts.append(f'<g transform="rotate(-90)">{_text(-top - side / 2, 12, "share right")}</g>')
    return _svg(left + side + 14, bottom + 40, "Reliability diagram", parts)


def answer_strips(measured: Measured) -> Iterator[str]:
    """Each case's answer, in a row for its label, on every axis that a threshold may lie on."""
    decision, edges = measured.decision, measured.thresholds or {}
    if decision and measured.points:
        main = "confidence" if decision.kind == "choice" else decision.kind
        for field in dict.fromkeys([main, *edges]):
            yield _strip(measured, decision, field, edges.get(field, []))


def _strip(measured: Measured, decision: Decision, field: str, edges: Sequence[float]) -> str:
    rows = _rows(measured)
    left, top, width = 130, 22, 550
    bottom = top + _ROW * len(rows)
    most = len(decision.criteria) - 1 if field == "score" else 1

    def x_of(value: float) -> float:
        return left + value / most * width

    parts = []
    unknown = _unknown_range(decision, field, edges)
    if unknown:
        low, high = map(x_of, unknown)
        place = f'x="{low:.1f}" y="{top}" width="{high - low:.1f}" height="{bottom - top}"'
        parts.append(f'<rect class="band" {place}><title>unknown</title></rect>')
    for tick in range(most + 1) if field == "score" else _QUARTERS:
        x = x_of(tick)
        parts += [_line(x, top, x, bottom), _text(x, bottom + 16, f"{tick:g}")]
    for index, (name, points) in enumerate(rows):
        y = top + _ROW * index
        clipped = name if len(name) <= _NAME_CHARACTERS else f"{name[: _NAME_CHARACTERS - 1]}…"
        parts.append(_line(left, y + _ROW, left + width, y + _ROW))
        parts.append(_text(left - 12, y + _ROW / 2 + 4, clipped, "end"))
        # Wrong answers last, so that none is hidden.
        for point in sorted(points, key=lambda point: _kind(decision, point) == "wrong"):
            spread = zlib.crc32(point.case.encode()) % (_ROW - 14)
            title = f"{point.case}: {answer_text(decision, point.answer)}"
            x = x_of(point.answer[field])
            parts.append(_mark(x, y + 7 + spread, _kind(decision, point), title))
    for edge in edges:
        x = x_of(edge)
        parts += [
            _line(x, top - 4, x, bottom, "edge"),
            _text(x, top - 9, f"{edge:g}", kind="value"),
        ]
    parts += [
        _text(left + width / 2, bottom + 34, field),
        _text(left - 12, top - 9, "label", "end"),
    ]
    return _svg(left + width + 20, bottom + 40, f"The {field} of each case", parts)


def _unknown_range(
    decision: Decision, field: str, edges: Sequence[float]
) -> tuple[float, float] | None:
    if field == "noul" and set(decision.band) <= set(edges):
        return decision.band
    if field == "confidence" and decision.below_confidence is not None:
        return 0, decision.below_confidence
    return None


def _rows(measured: Measured) -> list[tuple[str, list[Point]]]:
    by_label: dict[object, list[Point]] = {}
    for point in measured.points:
        by_label.setdefault(point.label, []).append(point)
    rows = [(word(label), by_label[label]) for label in measured.classes if label in by_label]
    if len(rows) > MOST_CLASSES:
        rows = [("any", [point for _, points in rows for point in points])]
    return [*rows, *([("(none)", by_label[None])] if None in by_label else [])]


def _kind(decision: Decision, point: Point) -> str:
    if point.label is None:
        return "plain"
    return "right" if prediction(decision, point.answer)[0] == point.label else "wrong"


def _mark(x: float, y: float, kind: str, title: str) -> str:
    tip = f"<title>{escape(title)}</title>"
    if kind == "wrong":
        return f'<path class="wrong" d="M{x - 4:.1f} {y - 4:.1f}l8 8m0-8l-8 8">{tip}</path>'
    return f'<circle class="{kind}" cx="{x:.1f}" cy="{y:.1f}" r="4">{tip}</circle>'


def _line(x1: float, y1: float, x2: float, y2: float, kind: str = "grid") -> str:
    return f'<path class="{kind}" d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle", kind: str = "tick") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text class="{kind}" {place}>{escape(text)}</text>'


def _svg(width: int, height: int, label: str, parts: Sequence[str]) -> str:
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return f'<svg {size} role="img" aria-label="{label}">{"".join(parts)}</svg>'
