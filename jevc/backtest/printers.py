"""Backtests as text and as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import NamedTuple

from jevc.backtest.counts import Backtest, Example, Reading, RuleCount
from jevc.findings.printers import printable
from jevc.findings.wording import counted, listed
from jevc.program.model import Program, Rule

_SHOWN_EXAMPLES = 3  # JSON has more
_WIDTH = 100  # of one piece of users' text


class Tested(NamedTuple):
    file: str  # the spec, as the user would type it
    program: Program
    backtest: Backtest


def as_json(specs: Sequence[Tested], reading: Reading | None) -> str:
    records = []
    for file, program, backtest in specs:
        records.append({"name": program.name, "file": file, **asdict(backtest)})
    data: dict[str, object] = {"specs": records}
    if reading:
        data["transcripts"] = asdict(reading)
    return json.dumps(data, indent=2)


def as_text(specs: Sequence[Tested], reading: Reading | None) -> str:
    """With a `reading` of transcripts it is calls that were judged, and without one commits."""
    lines: list[str] = []
    if reading is None or reading.understood:
        for spec in specs:
            lines += _spec_lines(spec, "call" if reading else "commit")
    if reading:
        lines.append(_reading_line(reading))
    return "\n".join(printable(line).replace("\n", " ") for line in lines)


def _reading_line(reading: Reading) -> str:
    files = counted(reading.files, "transcript")
    if not reading.files:
        return f"Found no transcript {reading.place}, so nothing was judged."
    if not reading.understood:
        rows = counted(reading.skipped, "row")
        return f"Understood none of the {rows} in {files}: are they Claude Code's or Codex's?"
    if reading.skipped:
        return f"Read {files}, and skipped {counted(reading.skipped, 'row')} not understood."
    return f"Read {files}."


def _spec_lines(spec: Tested, noun: str) -> Iterator[str]:
    backtest = spec.backtest
    if backtest.rules:
        total = counted(backtest.judged, noun)
        yield f"{spec.file}: would have stopped {backtest.stopped} of {total}"
    else:
        yield f"{spec.file}: no rule can be judged on a {noun}"
    for id, count in sorted(backtest.rules.items(), key=lambda item: -item[1].fired):
        yield f"  {_rule_line(spec.program.rules[id], count, backtest.judged)}"
        surest = sorted(count.examples, key=lambda example: not example.is_certain)
        for example in surest[:_SHOWN_EXAMPLES]:
            yield from _example_lines(example, noun)
        unshown = count.fired + count.unknown - _SHOWN_EXAMPLES
        if unshown > 0:
            yield f"    and {unshown} more"
    by_reason: dict[str, list[str]] = {}
    for id, reason in backtest.not_judged.items():
        by_reason.setdefault(reason, []).append(id)
    for reason, ids in by_reason.items():
        yield f"  not judged ({reason}): {listed(ids)}"


def _rule_line(rule: Rule, count: RuleCount, judged: int) -> str:
    line = f"{rule.id} ({'advisory' if rule.advisory else rule.then}): "
    line += f"fired on {_with_share(count.fired, judged)}" if count.fired else "never fired"
    if count.unknown:
        line += f", could not tell on {_with_share(count.unknown, judged)}"
    return line


def _with_share(count: int, judged: int) -> str:
    return f"{count} ({count / judged:.1%})"


def _example_lines(example: Example, noun: str) -> Iterator[str]:
    where = example.where[:7] if noun == "commit" else example.where
    mark = "" if example.is_certain else " (could not tell)"
    yield f"    {where}{mark}: {_shortened(example.title)}"
    place = example.path
    if place and example.line:
        place += f":{example.line}"
    if place or example.text:
        yield "      " + ": ".join(filter(None, [place, _shortened(example.text or "")]))


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _WIDTH else f"{line[:_WIDTH]}..."
