"""Changes that leave every verdict as it is, and let `jevc check` pass more."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from jevc.cases.loader import Case, Cases
from jevc.compiler.known_checks import all_checks
from jevc.files.shapes import as_data
from jevc.findings.wording import counted, listed
from jevc.spec.model import Spec

_REVIEWS = ("none", "rules", "all")  # the weakest first
_LEVELS = ("off", "warning", "error")
_MOST_NAMED = 5


def weaker_settings(before: Spec, after: Spec) -> Iterator[str]:
    if _REVIEWS.index(after.review) < _REVIEWS.index(before.review):
        yield f"`review` was `{before.review}` and is `{after.review}`."
    unread = [path for path in before.prose.paths if path not in after.prose.paths]
    if unread:
        yield f"It no longer reads {listed(unread, _MOST_NAMED)}."
    if before.recording and not after.recording:
        yield "It no longer has a `recording`."
    yield from _lowered_lints(before, after)
    yield from _new_ignores(before, after)
    yield from _lowered_bars(before, after)


def weaker_cases(before: Cases, after: Cases) -> Iterator[str]:
    still_there = {case.id for case in after.sound} | {case.id for case in after.left_out}
    deleted = [case.id for case in before.sound if case.id not in still_there]
    if deleted:
        yield f"It lost {counted(len(deleted), 'case')}: {listed(deleted, _MOST_NAMED)}."
    excused = sorted(_known_failures(after) - _known_failures(before))
    if excused:
        yield f"`known_failure` is new on {listed(excused, _MOST_NAMED)}."
    yield from _changed_assertions(before, after)


def _known_failures(cases: Cases) -> set[str]:
    return {case.id for case in cases.sound if case.known_failure}


def _changed_assertions(before: Cases, after: Cases) -> Iterator[str]:
    now = {case.id: case for case in after.sound}
    ids: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for was in before.sound:
        new = _assertions(now.get(was.id, was))
        for (kind, name), value in _assertions(was).items():
            if new.get((kind, name)) != value:
                fate = "is changed in" if (kind, name) in new else "is gone from"
                ids[kind, fate][was.id] = None
    for (kind, fate), cases in ids.items():
        yield f"{kind} {fate} {listed(list(cases), _MOST_NAMED)}."


def _assertions(case: Case) -> dict[tuple[str, str], object]:
    """All that a case holds the program to, by its kind and by the decision that it is about."""
    kinds: dict[str, Mapping[str, object]] = {
        "A `verdict`": {"": case.verdict},
        "An `advises`": {"": case.advises},
        "An `expect`": case.expect,
        "A label": case.labels,
        "A baseline's answer": {**case.baseline, "": case.baseline_verdict},
    }
    found = {}
    for kind, values in kinds.items():
        found.update({(kind, name): value for name, value in values.items() if value is not None})
    return found


def _lowered_lints(before: Spec, after: Spec) -> Iterator[str]:
    for name in sorted({*before.shape.lint, *after.shape.lint} & all_checks().keys()):
        default = all_checks()[name].severity
        was, now = before.shape.lint.get(name, default), after.shape.lint.get(name, default)
        if _LEVELS.index(now) < _LEVELS.index(was):
            yield f"The lint `{name}` was `{was}` and is `{now}`."


def _new_ignores(before: Spec, after: Spec) -> Iterator[str]:
    old = before.entries
    for id, entry in after.entries.items():
        names = [name for name in entry.ignore if id in old and name not in old[id].ignore]
        if names:
            yield f"`{id}` now ignores {listed(names)}."


def _lowered_bars(before: Spec, after: Spec) -> Iterator[str]:
    old, new = _bars(before), _bars(after)
    for keys, was in old.items():
        name, now = ".".join(keys), new.get(keys)
        bar = keys[2] if keys[0] == "decisions" else keys[1]
        is_ceiling = bar.startswith("max_")
        if now is None:
            yield f"The bar `{name}` was {was:g} and is gone."
        elif now != was and (now > was) == is_ceiling:
            yield f"The bar `{name}` was {was:g} and is {now:g}."


def _bars(spec: Spec) -> dict[tuple[str, ...], float]:
    """By the keys that lead to each. A bar's name says its sense: `min_` or `max_`."""
    calibration = spec.shape.calibration
    if calibration is None:
        return {}
    return dict(_numbers(as_data(calibration), ()))


def _numbers(data: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], float]]:
    if isinstance(data, Mapping):
        for key, value in data.items():
            yield from _numbers(value, (*keys, str(key)))
    elif isinstance(data, int | float):
        yield keys, data
