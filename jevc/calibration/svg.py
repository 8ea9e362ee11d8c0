"""The report's plots, as inline SVG. All lengths are in pixels."""

import math
import zlib
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from jevc.calibration.label_names import clipped
from jevc.calibration.report import MOST_CLASSES, Measured, Point
from jevc.calibration.statistics import Statistics, escalation_curve
from jevc.program.answers import answer_text, number_text, prediction
from jevc.program.model import Decision

MOST_MARKS = 200  # in one row of a strip
_QUARTERS = (0, 0.25, 0.5, 0.75, 1)
_MOST_CURVE_POINTS = 200
_ROW = 44
_NAME_CHARACTERS = 24


class _Frame(NamedTuple):
    """A plot of one share against another. Its vertical axis begins at `floor`."""

    width: int
    height: int
    floor: float = 0
    left: int = 56
    top: int = 14

    def x(self, share: float) -> float:
        return self.left + share * self.width

    def y(self, share: float) -> float:
        return self.top + (1 - share) / (1 - self.floor) * self.height

    def drawn(self, title: str, across: str, up: str, parts: Sequence[str]) -> str:
        bottom = self.top + self.height
        axes = []
        for quarter in _QUARTERS:
            x = self.x(quarter)
            axes += [_line(x, self.top, x, bottom), _text(x, bottom + 16, f"{quarter:.0%}")]
            level = self.floor + quarter * (1 - self.floor)
            y = self.y(level)
            axes.append(_line(self.left, y, self.x(1), y))
            axes.append(_text(self.left - 6, y + 4, f"{level:.0%}", "end"))
        axes.append(_text(self.x(0.5), bottom + 34, across))
        axes.append(f'<g transform="rotate(-90)">{_text(-self.top - self.height / 2, 12, up)}</g>')
        return _svg(self.left + self.width + 22, bottom + 40, title, [*axes, *parts])


def escalation(measured: Measured, statistics: Statistics) -> str:
    """Accuracy among the settled against the share escalated, with the baseline and the spec."""
    points = escalation_curve(measured.samples)
    points = [*points[: -1 : math.ceil(len(points) / _MOST_CURVE_POINTS)], points[-1]]
    baseline = statistics.baseline.paired.second if statistics.baseline else None
    levels = [point.settled_accuracy for point in points]
    levels += [level for level in (baseline, statistics.settled_accuracy) if level is not None]
    frame = _Frame(400, 240, floor=max(0, math.floor((min(levels) - 0.03) * 5) / 5))
    spots = [(frame.x(point.escalated), frame.y(point.settled_accuracy)) for point in points]
    parts = [_curve(spots)]
    for (x, y), point in zip(spots, points, strict=True):
        tip = f"from {number_text(point.threshold)}: {point.escalated:.0%} escalated"
        parts.append(_dot(x, y, "step", f"{tip}, {point.settled_accuracy:.1%} right", radius=2))
    if baseline is not None:
        y = frame.y(baseline)
        parts.append(_line(frame.x(0), y, frame.x(1), y, "baseline"))
        parts.append(_text(frame.x(1) - 4, y + 15, f"baseline {baseline:.1%}", "end", "value"))
    if statistics.settled_accuracy is not None:
        x, y = frame.x(statistics.escalated), frame.y(statistics.settled_accuracy)
        parts.append(_dot(x, y, "now", "the spec as it stands", radius=6))
        if statistics.escalated < 0.6:
            parts.append(_text(x + 10, y + 17, "this spec", "start", "value"))
        else:
            parts.append(_text(x - 10, y + 17, "this spec", "end", "value"))
    title = "Accuracy against the share escalated"
    return frame.drawn(title, "share escalated", "accuracy of the rest", parts)


def reliability(statistics: Statistics) -> str:
    """Accuracy against probability, for the bins that ECE is computed from."""
    frame = _Frame(240, 240)
    spots = [(frame.x(bin.mean_p), frame.y(bin.accuracy)) for bin in statistics.bins]
    parts = [_line(frame.x(0), frame.y(0), frame.x(1), frame.y(1), "diagonal"), _curve(spots)]
    for (x, y), bin in zip(spots, statistics.bins, strict=True):
        parts.append(
            _dot(x, y, "right", f"n {bin.n}, p {bin.mean_p:.3f}, right {bin.accuracy:.3f}")
        )
    return frame.drawn("Reliability diagram", "probability given", "share right", parts)


class Strip:
    """Each case's answer on one axis, in a row for its label."""

    _LEFT, _TOP, _WIDTH = 180, 22, 520

    def __init__(self, measured: Measured, decision: Decision, field: str) -> None:
        self._decision = decision
        self._field = field
        self._most = len(decision.criteria) - 1 if field == "score" else 1
        self._offset = decision.offset if field == "score" else 0
        self.rows = _rows(measured)
        self.edges = measured.thresholds.get(field, [])
        self._bottom = self._TOP + _ROW * len(self.rows)

    def drawn(self) -> str:
        left, top, bottom = self._LEFT, self._TOP, self._bottom
        parts = self._uncertain_range()
        for tick in range(self._most + 1) if self._field == "score" else _QUARTERS:
            x = self._x(tick)
            parts += [_line(x, top, x, bottom), _text(x, bottom + 16, f"{tick + self._offset:g}")]
        for index, (name, points) in enumerate(self.rows):
            parts += self._row(top + _ROW * index, name, points)
        for edge in self.edges:
            x = self._x(edge)
            parts.append(_line(x, top - 4, x, bottom, "edge"))
            parts.append(_text(x, top - 9, number_text(edge + self._offset), kind="value"))
        parts.append(_text(left + self._WIDTH / 2, bottom + 34, self._field))
        parts.append(_text(left - 12, top - 9, "label", "end"))
        return _svg(left + self._WIDTH + 20, bottom + 40, f"The {self._field} of each case", parts)

    def _x(self, value: float) -> float:
        return self._LEFT + value / self._most * self._WIDTH

    def _uncertain_range(self) -> list[str]:
        decision = self._decision
        if self._field == "noul" and set(decision.band) <= set(self.edges):
            low, high = map(self._x, decision.band)
        elif self._field == "confidence" and decision.below_confidence is not None:
            low, high = self._x(0), self._x(decision.below_confidence)
        else:
            return []
        size = f'width="{high - low:.1f}" height="{self._bottom - self._TOP}"'
        return [f'<rect class="band" x="{low:.1f}" y="{self._TOP}" {size}/>']

    def _row(self, y: float, name: str, points: Sequence[Point]) -> list[str]:
        parts = [
            _line(self._LEFT, y + _ROW, self._LEFT + self._WIDTH, y + _ROW),
            _text(self._LEFT - 12, y + _ROW / 2 + 4, clipped(name, _NAME_CHARACTERS), "end"),
        ]
        crosses = []  # drawn last, so that none is hidden
        for point in points[:: math.ceil(len(points) / MOST_MARKS)]:
            place = self._x(point.answer[self._field]), y + 7 + _scatter(point.case)
            tip = f"{point.case}: {answer_text(self._decision, point.answer)}"
            if point.label is None:
                parts.append(_dot(*place, "plain", tip))
            elif prediction(self._decision, point.answer)[0] == point.label:
                parts.append(_dot(*place, "right", tip))
            else:
                crosses.append(_cross(*place, tip))
        return parts + crosses


def strips(measured: Measured) -> list[Strip]:
    """One for each axis that a threshold may lie on."""
    decision = measured.decision
    if decision is None or not measured.points:
        return []
    main = "confidence" if decision.kind == "choice" else decision.kind
    fields = dict.fromkeys([main, *measured.thresholds])
    return [Strip(measured, decision, field) for field in fields]


def _rows(measured: Measured) -> list[tuple[str, list[Point]]]:
    by_label: dict[object, list[Point]] = {}
    for point in measured.points:
        by_label.setdefault(point.label, []).append(point)
    rows = [(name, by_label[label]) for label, name in measured.names.items() if label in by_label]
    if len(rows) > MOST_CLASSES:
        rows = [("any", [point for point in measured.points if point.label is not None])]
    if None in by_label:
        rows.append(("(none)", by_label[None]))
    return rows


def _scatter(case: str) -> int:
    return zlib.crc32(case.encode()) % (_ROW - 14)


def _curve(spots: Sequence[tuple[float, float]]) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in spots)
    return f'<polyline class="curve" points="{points}"/>'


def _dot(x: float, y: float, kind: str, tip: str, radius: int = 4) -> str:
    place = f'cx="{x:.1f}" cy="{y:.1f}" r="{radius}"'
    return f'<circle class="{kind}" {place}><title>{escape(tip)}</title></circle>'


def _cross(x: float, y: float, tip: str) -> str:
    path = f"M{x - 4:.1f} {y - 4:.1f}l8 8m0-8l-8 8"
    return f'<path class="wrong" d="{path}"><title>{escape(tip)}</title></path>'


def _line(x1: float, y1: float, x2: float, y2: float, kind: str = "grid") -> str:
    return f'<path class="{kind}" d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle", kind: str = "tick") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text class="{kind}" {place}>{escape(text)}</text>'


def _svg(width: int, height: int, label: str, parts: Sequence[str]) -> str:
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return f'<svg {size} role="img" aria-label="{label}">{"".join(parts)}</svg>'
