"""`decisions` entries to Decisions, with the checks on a question's structure."""

import math
import re
from typing import Any

from jevc.files.document import Key
from jevc.findings.catalog import spec as checks
from jevc.findings.wording import listed, suggest
from jevc.program.model import Decision
from jevc.spec.collector import Collector
from jevc.spec.syntax import DecisionShape
from jevc.wire import questions

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_LIMITS = {"choice": ("options", questions.MAX_OPTIONS), "score": ("levels", questions.MAX_LEVELS)}


def written_decision(id: str, entry: DecisionShape, collector: Collector) -> Decision | None:
    keys = ("decisions", id)
    if entry.kind is None:
        help = "add `kind: noul`, `kind: choice` or `kind: score`"
        collector.add(checks.INVALID_VALUE, keys, f"`{id}` has no `kind`", help)
        return None
    decision = Decision(id, entry.kind, entry.instructions, entry.criteria)
    _check_instructions(decision, collector)
    if not _criteria_are_sound(decision, collector):
        return None
    return _with_uncertainty(decision, entry, collector)


def overridden_decision(mapped: Decision, entry: DecisionShape, collector: Collector) -> Decision:
    """A schema's decision with the spec's wording. Its options stay the schema's."""
    id, criteria = mapped.id, entry.criteria
    keys = ("decisions", id)
    decision = mapped
    if entry.kind not in (None, mapped.kind):
        message = f"the schema makes `{id}` a {mapped.kind}, not a {entry.kind}"
        collector.add(checks.BROKEN_OVERRIDE, (*keys, "kind"), message, "remove `kind`")
    if "instructions" in entry.written():
        decision = decision._replace(instructions=entry.instructions)
        _check_instructions(decision, collector)
    if criteria is not None and _criteria_are_sound(mapped._replace(criteria=criteria), collector):
        if mapped.kind == "score" and len(criteria) != len(mapped.criteria):
            message = f"the schema gives `{id}` {len(mapped.criteria)} levels, not {len(criteria)}"
            help = "describe each of the schema's values, lowest first"
            collector.add(checks.BROKEN_OVERRIDE, (*keys, "criteria"), message, help)
        elif mapped.kind == "choice":
            for option in criteria.keys() - mapped.criteria.keys():
                message = f"the schema gives `{id}` no option `{option}`"
                help = suggest(option, mapped.criteria)
                at = (*keys, "criteria", option)
                collector.add_at_key(checks.BROKEN_OVERRIDE, at, message, help)
            decision = decision._replace(criteria=mapped.criteria | criteria)
        else:
            decision = decision._replace(criteria=criteria)
    return _with_uncertainty(decision, entry, collector)


def has_placeholder_levels(decision: Decision) -> bool:
    """Whether the levels are numbers, or the same words around a number: `risk = 0`, `risk = 1`."""
    if decision.kind != "score":
        return False
    levels = [" ".join(questions.texts(level)) for level in decision.criteria]
    rests = {" ".join(re.findall(r"[^\W\d_]+", _NUMBER.sub("", text))).lower() for text in levels}
    # "1 file", "10 files" and "Up to 5 days" describe amounts; a run of 0, 1, 2 describes nothing.
    numbers = [float(found[0]) for found in map(_NUMBER.search, levels) if found]
    is_run = len(numbers) == len(levels) and numbers == [numbers[0] + n for n in range(len(levels))]
    return rests == {""} or (len(rests) == 1 and is_run)


def _check_instructions(decision: Decision, collector: Collector) -> None:
    keys = ("decisions", decision.id, "instructions")
    text = " ".join(questions.texts(decision.instructions)).strip()
    if not text or text.rstrip("?").casefold() == decision.id.casefold():
        flaw = "only repeat its id" if text else "are empty"
        message = f"the instructions of `{decision.id}` {flaw}"
        help = "write the question in full: the model never sees the id"
        collector.add(checks.EMPTY_INSTRUCTIONS, keys, message, help)


def _criteria_are_sound(decision: Decision, collector: Collector) -> bool:
    id, kind, criteria = decision.id, decision.kind, decision.criteria
    keys = ("decisions", id, "criteria")
    before = len(collector.all)
    if kind == "noul":
        _check_noul_criteria(criteria, keys, collector)
    elif kind == "choice" and not isinstance(criteria, dict):
        message = f"the choice `{id}` needs a map of options"
        help = "write one `option: when it applies` line for each option"
        collector.add(checks.CRITERIA_SHAPE, keys, message, help)
    elif kind == "score" and not _are_described_levels(criteria):
        message = f"the score `{id}` needs a list of described levels"
        help = "write one `- description` line for each level, lowest first"
        collector.add(checks.CRITERIA_SHAPE, keys, message, help)
    elif kind == "choice" and not all(map(str.strip, criteria)):
        collector.add(checks.CRITERIA_SHAPE, keys, f"`{id}` has an option with no name", "name it")
    else:
        _check_count(decision, keys, collector)
    return len(collector.all) == before


def _check_count(decision: Decision, keys: tuple[Key, ...], collector: Collector) -> None:
    noun, most = _LIMITS[decision.kind]
    count = len(decision.criteria)
    is_override = decision.mapped  # it may describe a single option
    if count < questions.MIN_OPTIONS and not is_override:
        message = f"`{decision.id}` needs at least {questions.MIN_OPTIONS} {noun}"
        collector.add(checks.TOO_FEW_OPTIONS, keys, message, "add one, or make it a noul")
    elif count > most:
        message = f"`{decision.id}` has {count} {noun}, and the API takes {most}"
        collector.add(checks.TOO_MANY_OPTIONS, keys, message, "merge some, or split the question")


def _check_noul_criteria(criteria: Any, keys: tuple[Key, ...], collector: Collector) -> None:
    if isinstance(criteria, dict):
        for key in criteria:
            if key not in ("true", "false"):
                help = suggest(key, ("true", "false"))
                collector.add_at_key(checks.UNKNOWN_KEY, (*keys, key), f"unknown key `{key}`", help)
    elif criteria is not None:
        message = f"the criteria of a noul are a map with the keys {listed(('true', 'false'))}"
        collector.add(checks.CRITERIA_SHAPE, keys, message, "describe each side under its key")


def _are_described_levels(criteria: Any) -> bool:
    if not isinstance(criteria, list):
        return False
    return all("".join(questions.texts(level)).strip() for level in criteria)


def _with_uncertainty(decision: Decision, entry: DecisionShape, collector: Collector) -> Decision:
    if entry.uncertain:
        keys = ("decisions", decision.id, "uncertain")
        band, floor = entry.uncertain.band, entry.uncertain.below_confidence
        if band is None and floor is None:
            help = "give it `band` or `below_confidence`, or remove it"
            collector.add(checks.INVALID_VALUE, keys, "`uncertain` is empty", help)
        if floor is not None:
            decision = _with_floor(decision, floor, collector)
        if band is not None:
            decision = _with_band(decision, band, collector)
    return _with_moved_band(decision, entry)


def _with_floor(decision: Decision, floor: float, collector: Collector) -> Decision:
    keys = ("decisions", decision.id, "uncertain", "below_confidence")
    if decision.kind == "noul":
        help = "use `uncertain: {band: [0.35, 0.65]}`"
        collector.add(checks.NOUL_CONFIDENCE, keys, "a noul has no confidence", help)
    elif not 0 <= floor <= 1:
        help = "write a fraction, such as 0.5"
        collector.add(checks.THRESHOLD_RANGE, keys, "a confidence runs from 0 to 1", help)
    return decision._replace(below_confidence=floor)


def _with_band(decision: Decision, band: list[float], collector: Collector) -> Decision:
    keys = ("decisions", decision.id, "uncertain", "band")
    if decision.kind != "noul":
        help = "use `uncertain: {below_confidence: 0.5}`"
        collector.add(checks.INVALID_VALUE, keys, "only a noul has a band", help)
    elif len(band) != 2 or not 0 <= band[0] <= band[1] <= 1:
        message = "a band is two numbers from 0 to 1, the lower first"
        collector.add(checks.THRESHOLD_RANGE, keys, message, "write it as `[0.35, 0.65]`")
    else:
        return decision._replace(band=(band[0], band[1]))
    return decision


def band_edge(entry: DecisionShape) -> tuple[str, float] | None:
    """The one-sided threshold in a noul's `fires`, which moves its band rather than bypass it."""
    tests = entry.fires.written() if entry.fires else {}
    if len(tests) != 1:
        return None
    [(op, value)] = tests.items()
    # No band within 0 to 1 says what these say, so they stay raw tests.
    is_past_an_end = (op, value) in (("gt", 1), ("lte", 1), ("lt", 0))
    is_edge = op in ("gte", "gt", "lte", "lt") and 0 <= value <= 1 and not is_past_an_end
    return (op, value) if is_edge else None


def firing_side(decision: Decision, entry: DecisionShape) -> bool | None:
    """Whether a noul with such a threshold fires when it is true. None if it has none."""
    edge = band_edge(entry) if decision.kind == "noul" else None
    return edge[0] in ("gte", "gt") if edge else None


def _with_moved_band(decision: Decision, entry: DecisionShape) -> Decision:
    edge = band_edge(entry)
    if decision.kind != "noul" or edge is None:
        return decision
    op, value = edge
    low, high = decision.band
    just_above = math.nextafter(value, 2)
    # Where the two ends meet, the noul is true: they may meet for `lt`, but not for `lte`.
    if op == "gte":
        band = min(low, value), value
    elif op == "gt":
        band = min(low, just_above), just_above
    elif op == "lte":
        band = value, max(high, just_above)
    elif value >= high:
        band = value, value
    else:
        band = math.nextafter(value, -1), high
    return decision._replace(band=band)
