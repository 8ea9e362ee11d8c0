"""`decisions` entries to Decisions, with the checks on a question's structure."""

import math
import re
from dataclasses import replace
from typing import Any

from jevc.files.document import Key
from jevc.findings.catalog import spec as checks
from jevc.findings.wording import listed, suggest
from jevc.program.model import Decision
from jevc.spec.collector import Collector
from jevc.spec.syntax import DecisionShape
from jevc.wire import questions

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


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
    if "instructions" in entry.model_fields_set:
        decision = replace(decision, instructions=entry.instructions)
        _check_instructions(decision, collector)
    if criteria is not None and _criteria_are_sound(replace(mapped, criteria=criteria), collector):
        if mapped.kind == "score" and len(criteria) != len(mapped.criteria):
            message = f"the schema gives `{id}` {len(mapped.criteria)} levels, not {len(criteria)}"
            help = "describe each of the schema's values, lowest first"
            collector.add(checks.BROKEN_OVERRIDE, (*keys, "criteria"), message, help)
        elif mapped.kind == "choice":
            for option in criteria.keys() - mapped.criteria.keys():
                message = f"the schema gives `{id}` no option `{option}`"
                help = suggest(option, mapped.criteria)
                collector.add_at_key(
                    checks.BROKEN_OVERRIDE, (*keys, "criteria", option), message, help
                )
            decision = replace(decision, criteria=mapped.criteria | criteria)
        else:
            decision = replace(decision, criteria=criteria)
    return _with_uncertainty(decision, entry, collector)


def has_placeholder_levels(decision: Decision) -> bool:
    """Whether the levels are numbers, or the same words around a number: `risk = 0`, `risk = 1`."""
    if decision.kind != "score":
        return False
    levels = [" ".join(questions.texts(level)) for level in decision.criteria]
    rests = {" ".join(re.findall(r"[^\W\d_]+", _NUMBER.sub("", text))).lower() for text in levels}
    # "1 file", "10 files" and "Up to 5 days" describe amounts; a run of 0, 1, 2 describes nothing.
    numbers = [float(found[0]) for text in levels if (found := _NUMBER.search(text))]
    is_run = len(numbers) == len(levels) and numbers == [numbers[0] + n for n in range(len(levels))]
    return rests == {""} or (len(rests) == 1 and is_run)


def _check_instructions(decision: Decision, collector: Collector) -> None:
    keys = ("decisions", decision.id, "instructions")
    text = " ".join(questions.texts(decision.instructions)).strip()
    if not text or text.rstrip("?").casefold() == decision.id.casefold():
        problem = "only repeat its id" if text else "are empty"
        message = f"the instructions of `{decision.id}` {problem}"
        help = "write the question in full: the model never sees the id"
        collector.add(checks.EMPTY_INSTRUCTIONS, keys, message, help)


def _criteria_are_sound(decision: Decision, collector: Collector) -> bool:
    id, kind, criteria = decision.id, decision.kind, decision.criteria
    keys = ("decisions", id, "criteria")
    before = len(collector.all)
    if kind == "noul":
        _check_noul_criteria(criteria, keys, collector)
    elif kind == "choice" and not isinstance(criteria, dict):
        help = "write one `option: when it applies` line for each option"
        collector.add(
            checks.CRITERIA_SHAPE, keys, f"the choice `{id}` needs a map of options", help
        )
    elif kind == "score" and (
        not isinstance(criteria, list) or not all(map(_is_described, criteria))
    ):
        help = "write one `- description` line for each level, lowest first"
        message = f"the score `{id}` needs a list of described levels"
        collector.add(checks.CRITERIA_SHAPE, keys, message, help)
    elif kind == "choice" and not all(option.strip() for option in criteria):
        collector.add(checks.CRITERIA_SHAPE, keys, f"`{id}` has an option with no name", "name it")
    else:
        is_choice = kind == "choice"
        noun, most = (
            ("options", questions.MAX_OPTIONS) if is_choice else ("levels", questions.MAX_LEVELS)
        )
        is_override = decision.mapped  # it may describe a single option
        if len(criteria) < questions.MIN_OPTIONS and not is_override:
            message = f"`{id}` needs at least {questions.MIN_OPTIONS} {noun}"
            collector.add(checks.TOO_FEW_OPTIONS, keys, message, "add one, or make it a noul")
        elif len(criteria) > most:
            message = f"`{id}` has {len(criteria)} {noun}, and the API takes {most}"
            collector.add(
                checks.TOO_MANY_OPTIONS, keys, message, "merge some, or split the question"
            )
    return len(collector.all) == before


def _check_noul_criteria(criteria: Any, keys: tuple[Key, ...], collector: Collector) -> None:
    if isinstance(criteria, dict):
        for key in criteria:
            if key not in ("true", "false"):
                help = suggest(key, ("true", "false"))
                collector.add_at_key(checks.UNKNOWN_KEY, (*keys, key), f"unknown key `{key}`", help)
    elif criteria is not None:
        message = f"the criteria of a noul are a map with the keys {listed(('true', 'false'))}"
        collector.add(checks.CRITERIA_SHAPE, keys, message, "describe each side under its key")


def _is_described(level: Any) -> bool:
    return any(text.strip() for text in questions.texts(level))


def _with_uncertainty(decision: Decision, entry: DecisionShape, collector: Collector) -> Decision:
    keys = ("decisions", decision.id, "uncertain")
    band = entry.uncertain.band if entry.uncertain else None
    floor = entry.uncertain.below_confidence if entry.uncertain else None
    if entry.uncertain and band is None and floor is None:
        help = "give it `band` or `below_confidence`, or remove it"
        collector.add(checks.INVALID_VALUE, keys, "`uncertain` is empty", help)
    if floor is not None:
        at = (*keys, "below_confidence")
        if decision.kind == "noul":
            help = "use `uncertain: {band: [0.35, 0.65]}`"
            collector.add(checks.NOUL_CONFIDENCE, at, "a noul has no confidence", help)
        elif not 0 <= floor <= 1:
            help = "write a fraction, such as 0.5"
            collector.add(checks.THRESHOLD_RANGE, at, "a confidence runs from 0 to 1", help)
        decision = replace(decision, below_confidence=floor)
    if band is not None:
        at = (*keys, "band")
        if decision.kind != "noul":
            help = "use `uncertain: {below_confidence: 0.5}`"
            collector.add(checks.INVALID_VALUE, at, "only a noul has a band", help)
        elif len(band) != 2 or not 0 <= band[0] <= band[1] <= 1:
            message = "a band is two numbers from 0 to 1, the lower first"
            collector.add(checks.THRESHOLD_RANGE, at, message, "write it as `[0.35, 0.65]`")
        else:
            decision = replace(decision, band=(band[0], band[1]))
    return _with_moved_band(decision, entry)


def band_edge(entry: DecisionShape) -> tuple[str, float] | None:
    """The one-sided threshold in a noul's `fires`, which moves its band rather than bypass it."""
    tests = entry.fires.model_dump(exclude_unset=True) if entry.fires else {}
    if len(tests) != 1:
        return None
    [(op, value)] = tests.items()
    # No band within 0 to 1 says what these say, so they stay raw tests.
    is_past_an_end = (op, value) in (("gt", 1), ("lte", 1), ("lt", 0))
    is_edge = op in ("gte", "gt", "lte", "lt") and 0 <= value <= 1 and not is_past_an_end
    return (op, value) if is_edge else None


def _with_moved_band(decision: Decision, entry: DecisionShape) -> Decision:
    if decision.kind != "noul" or not (edge := band_edge(entry)):
        return decision
    (op, value), (low, high) = edge, decision.band
    if op.startswith("g"):
        high = value if op == "gte" else math.nextafter(value, 2)
        return replace(decision, band=(min(low, high), high))
    # Where the two ends meet, the noul is true: they may meet for `lt`, but not for `lte`.
    if op == "lt":
        return replace(
            decision, band=(value if value >= high else math.nextafter(value, -1), max(high, value))
        )
    return replace(decision, band=(value, max(high, math.nextafter(value, 2))))
