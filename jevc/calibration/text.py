"""The calibration report of one spec as text. The page shows the same tables and sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from jevc.calibration.cost import Cost
from jevc.calibration.error_bound import ErrorBound
from jevc.calibration.label_names import short_name
from jevc.calibration.report import MOST_CLASSES, Calibration, Measured
from jevc.calibration.significance import Paired
from jevc.calibration.statistics import Statistics
from jevc.findings.wording import counted, listed
from jevc.program.answers import Label

Table = list[list[str]]  # the first row is the heading

_FIGURES = ("n", "accuracy", "95% interval", "mean p", "ECE", "Brier")
_ESCALATION = ("escalated", "settled accuracy")
_DIFFERENCE = ("difference", "95% interval", "p")


def as_text(report: Calibration) -> str:
    lines = [f"{report.path}: {report.summary or 'no cases'}"]
    for table in overview_tables(report):
        lines += ["", *_aligned(table, "  ")]
    facts = list(overview_facts(report))
    if report.bars:
        facts.insert(0, bars_held(report))
    if facts:
        lines += ["", *(f"  {fact}" for fact in facts)]
    for measured in report.measured:
        if measured.statistics or measured.error_bound:
            lines += ["", f"  {measured.title}"]
            for table in class_tables(measured):
                lines += _aligned(table, "    ")
            lines += [f"    {line}" for line in advice(measured)]
    return "\n".join(lines)


def overview_tables(report: Calibration) -> list[Table]:
    tables = (_figure_table(report), _baseline_table(report), _comparison_table(report))
    return [table for table in tables if len(table) > 1]


def overview_facts(report: Calibration) -> Iterator[str]:
    if report.cost:
        yield _cost(report.cost)
    if report.comparison is None:
        return
    model, _, flipped, cost = report.comparison
    if cost:
        yield f"with `{model}`, {_cost(cost)}"
    if flipped:
        yield f"with `{model}`, {counted(len(flipped), 'verdict')} would flip: {listed(flipped, 5)}"


def bars_held(report: Calibration) -> str:
    held = len([bar for bar in report.bars if bar.holds])
    return f"bars that hold: {held} of {len(report.bars)}"


def class_tables(measured: Measured) -> list[Table]:
    """What was said for each label, with its precision and recall."""
    statistics, names = measured.statistics, measured.names
    if statistics is None:
        return []
    seen: set[Label] = set()
    for pair in statistics.confusion:
        seen.update(pair)
    labels = [label for label in names if label in seen]
    if len(labels) > MOST_CLASSES:
        table = [["label", "n", "precision", "recall"]]
        for label in labels:
            n, precision, recall = statistics.of_class(label)
            table.append([names[label], str(n), share(precision), share(recall)])
        return [table, _commonest_mistakes(measured, statistics)]
    table = [["label \\ said", *(short_name(measured.decision, label) for label in labels)]]
    table[0] += ["precision", "recall"]
    for label in labels:
        counts = [str(statistics.confusion.get((label, said), 0)) for said in labels]
        _, precision, recall = statistics.of_class(label)
        table.append([names[label], *counts, share(precision), share(recall)])
    return [table]


def advice(measured: Measured) -> Iterator[str]:
    total = len(measured.samples)
    if measured.error_bound:  # it answers the question that a fitted threshold only guesses at
        yield _error_bound(measured.error_bound, total)
        return
    for setting, decided, right, level in measured.suggestions:
        ((key, value),) = setting.items()
        effect = f"gets {right} of {total} right"
        if level is not None:
            name = short_name(measured.decision, level)
            effect = f"tells level {name} and up from the rest in {right} of {total}"
        elif decided < total:
            effect = f"decides {decided} of {total}, and gets {right} of those right"
        yield f"fitted to these cases, `{key}: {value}` {effect}"


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _error_bound(bound: ErrorBound, total: int) -> str:
    goal = f"an error below {100 * bound.max_error:g}%, with 95% confidence"
    if bound.chosen:
        setting, settled, wrong = bound.chosen
        ((key, value),) = setting.items()
        effect = f"settles {settled} of {total}, {wrong} of them wrongly"
        if bound.fires is not None:
            effect = f"with `fires: {str(bound.fires).lower()}` {effect}"
        return f"for {goal}: `uncertain: {{{key}: {value}}}` {effect}"
    if not total:
        return f"to show {goal}, it needs labels"
    if bound.more_labels is not None:
        return f"to show {goal}, it needs about {counted(bound.more_labels, 'more label')}"
    return f"no threshold gives {goal}, and more labels like these would not change that"


def _cost(cost: Cost) -> str:
    parts = []
    if cost.dollars_per_1000 is not None:
        parts.append(f"1,000 calls cost ${cost.dollars_per_1000:.3f}")
    elif cost.input_tokens is not None:
        parts.append(f"1,000 calls take {1000 * cost.input_tokens:,.0f} input tokens")
    parts.append(
        f"a call takes {cost.median_seconds:.2f} s, and 95% at most {cost.p95_seconds:.2f} s"
    )
    return f"{'; '.join(parts)} (from {counted(cost.calls, 'recorded call')})"


def _figure_table(report: Calibration) -> Table:
    rows = [(measured.title, measured.statistics) for measured in report.measured]
    if len([measured for measured in report.decisions if measured.statistics]) > 1:
        rows.insert(len(report.decisions), ("all decisions", report.overall))
    table = [[report.model, *_FIGURES, *_ESCALATION]]
    for title, statistics in rows:
        if statistics is None:
            table.append([title, "0", *["-"] * (len(table[0]) - 2)])
            continue
        low, high = statistics.interval
        row = [title, str(statistics.n), share(statistics.accuracy), f"{low:.3f} to {high:.3f}"]
        row += map(share, (statistics.mean_p, statistics.ece, statistics.brier))
        table.append(row + _escalation(statistics))
    return table


def _baseline_table(report: Calibration) -> Table:
    table = [["against the baseline", "n", "baseline", *_DIFFERENCE, "cascade"]]
    for measured in report.measured:
        if measured.statistics and measured.statistics.baseline:
            against, cascade = measured.statistics.baseline
            row = [measured.title, str(against.n), share(against.second)]
            table.append([*row, *_difference(against), share(cascade)])
    return table


def _comparison_table(report: Calibration) -> Table:
    if report.comparison is None:
        return []
    model, rivals, _, _ = report.comparison
    table = [[f"{model}, against the pin", "n", "accuracy", *_DIFFERENCE, *_ESCALATION]]
    for measured in report.measured:
        if measured.id in rivals:
            statistics, against = rivals[measured.id]
            row = [measured.title, str(against.n), share(against.first)]
            table.append(row + _difference(against) + _escalation(statistics))
    return table


def _difference(against: Paired) -> list[str]:
    low, high = against.interval
    p = "<0.001" if against.p < 0.001 else share(against.p)
    return [f"{against.difference:+.3f}", f"{low:+.3f} to {high:+.3f}", p]


def _escalation(statistics: Statistics) -> list[str]:
    return [share(statistics.escalated), share(statistics.settled_accuracy)]


def _commonest_mistakes(measured: Measured, statistics: Statistics) -> Table:
    table = [["commonest mistakes: label", "said", "n"]]
    for (label, said), count in Counter(statistics.confusion).most_common():
        if label != said and len(table) <= MOST_CLASSES:
            table.append([measured.names[label], measured.names[said], str(count)])
    return table


def _aligned(table: Sequence[Sequence[str]], indent: str) -> list[str]:
    """The first column is text, and the others figures."""
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    lines = []
    for name, *cells in table:
        figures = [cell.rjust(width) for cell, width in zip(cells, widths, strict=True)]
        lines.append(indent + "  ".join([name.ljust(first), *figures]))
    return lines
