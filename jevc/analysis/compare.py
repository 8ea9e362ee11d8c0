"""Whether one program gives stricter or looser verdicts than another, over every input."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice, starmap
from typing import Literal

from jevc.analysis.encoding import Encoding, between
from jevc.analysis.examples import Example, sentence
from jevc.analysis.fingerprint import content
from jevc.analysis.formulas import STEPS, Formulas, OutOfSteps, Values
from jevc.analysis.inputs import Inputs
from jevc.analysis.setting_changes import Reworded, can_agree, obstacles, remarks, reworded
from jevc.program.checkpoints import CHECKPOINTS, at_checkpoint, binding, is_plain
from jevc.program.model import Program

Relation = Literal["equivalent", "stricter", "looser", "mixed", "not-comparable", "undecided"]
Direction = Literal["looser", "stricter", "unranked"]

MOST_EXAMPLES = 5  # in each direction
_DIRECTIONS: tuple[Direction, ...] = ("looser", "unranked", "stricter")
_UNCLEAR: tuple[Relation, ...] = ("undecided", "not-comparable")


@dataclass(frozen=True)
class Difference:
    """One input, in each program's own ids, on which their verdicts differ."""

    direction: Direction
    was: str | None  # None from a program with no rules
    now: str | None
    before: Example
    after: Example


@dataclass(frozen=True)
class Comparison:
    relation: Relation
    differences: tuple[Difference, ...] = ()  # these take reworded evidence to come out as before
    notes: tuple[str, ...] = ()  # sentences; first come those on what could not be compared
    old_rules: tuple[str, ...] = ()  # the rules whose logic or evidence the other program lacks
    new_rules: tuple[str, ...] = ()


def compare(old: Program, new: Program, steps: int = STEPS) -> Comparison:
    """At each checkpoint, so that a rule which is lost at one, or made advisory, is looser."""
    if is_plain(old) and is_plain(new):
        return _compare_at_one(old, new, steps)
    by_checkpoint = {}
    for checkpoint in CHECKPOINTS:
        before = binding(at_checkpoint(old, checkpoint))
        after = binding(at_checkpoint(new, checkpoint))
        rules = (*before.rules.values(), *after.rules.values())
        if checkpoint == "call" or any(rule.when for rule in rules):
            by_checkpoint[checkpoint] = _compare_at_one(before, after, steps)
    return _joined(by_checkpoint)


def _joined(by_checkpoint: Mapping[str, Comparison]) -> Comparison:
    places: dict[tuple[object, ...], list[str]] = {}
    examples = {}
    for checkpoint, comparison in by_checkpoint.items():
        for difference in comparison.differences:
            key = (difference.was, difference.now, difference.after.text)
            places.setdefault(key, []).append(f"`{checkpoint}`")
            examples[key] = difference
    differences = []
    for key, difference in examples.items():
        text = f"{difference.after.text}, at {sentence(places[key])}"
        differences.append(replace(difference, after=difference.after._replace(text=text)))
    differences.sort(key=lambda difference: _DIRECTIONS.index(difference.direction))

    def gathered(field: str) -> tuple[str, ...]:
        parts = (getattr(comparison, field) for comparison in by_checkpoint.values())
        return tuple(dict.fromkeys(chain.from_iterable(parts)))

    relations = {comparison.relation for comparison in by_checkpoint.values()}
    unclear: list[Relation] = [name for name in _UNCLEAR if name in relations]
    relation = unclear[0] if unclear else _relation(differences, [])
    return Comparison(
        relation, tuple(differences), *map(gathered, ("notes", "old_rules", "new_rules"))
    )


def _compare_at_one(old: Program, new: Program, steps: int) -> Comparison:
    pairs = reworded(old, new)
    same = {content(before): content(after) for before, after in pairs if can_agree(before, after)}
    differences: list[Difference] = []
    own: tuple[list[int], list[int]] = [], []
    unclear = list(obstacles(old, new))
    try:
        inputs = Inputs(Formulas(steps), [old, new], same)
        sides = Encoding(inputs, 0), Encoding(inputs, 1)
        own = _own_rules(*sides), _own_rules(*reversed(sides))
        # Where a question changed its kind, any example would only restate that.
        if (old.rules or new.rules) and all(starmap(can_agree, pairs)):
            for direction in _DIRECTIONS:
                differences += _examples(sides, own, direction)
    except OutOfSteps:
        relation: Relation = "undecided"
        unclear += _unranked(differences)
        unclear.append(f"The comparison could not be finished within {steps:,} steps.")
    else:
        unclear += _unranked(differences) if differences else _verdict_comes_or_goes(old, new)
        relation = _relation(differences, unclear)
    notes = (*unclear, *remarks(old, new))
    changed = _changed_rules(old, own[0], pairs), _changed_rules(new, own[1], pairs)
    return Comparison(relation, tuple(differences), notes, *changed)


def _unranked(differences: list[Difference]) -> Iterator[str]:
    if any(difference.direction == "unranked" for difference in differences):
        yield "`verdicts` changed, so some old and new verdicts have no agreed order."


def _verdict_comes_or_goes(old: Program, new: Program) -> Iterator[str]:
    if bool(old.rules) != bool(new.rules):
        yield f"The program {'now' if new.rules else 'no longer'} gives a verdict."


def _relation(differences: list[Difference], unclear: list[str]) -> Relation:
    directions = {difference.direction for difference in differences}
    if unclear:
        return "not-comparable"
    if not directions:
        return "equivalent"
    if len(directions) > 1:
        return "mixed"
    return "looser" if "looser" in directions else "stricter"


def direction_of(old: Program, new: Program, was: str | None, now: str | None) -> Direction | None:
    """Which way a verdict moved. No verdict stops nothing, so it ranks as the last one."""
    if was == now:
        return None
    if was is None:
        return None if now == new.verdicts[-1] else "stricter"
    if now is None:
        return None if was == old.verdicts[-1] else "looser"
    return _direction_by_rank(old, new, was, now)


def _direction_by_rank(old: Program, new: Program, was: str, now: str) -> Direction:
    orders = [program for program in (old, new) if {was, now} <= set(program.verdicts)]
    falls = [program.rank(now) > program.rank(was) for program in orders]
    if falls and falls[0]:
        return "looser"
    return "stricter" if falls and not any(falls) else "unranked"


def _changed_rules(program: Program, own: list[int], pairs: Reworded) -> tuple[str, ...]:
    reworded_ids = {after.id for _, after in pairs}
    indexes = set(own)
    return tuple(
        rule.id
        for index, rule in enumerate(program.rules.values())
        if index in indexes or not reworded_ids.isdisjoint(rule.evidence)
    )


def _own_rules(side: Encoding, other: Encoding) -> list[int]:
    def meanings(encoding: Encoding) -> list[object]:
        verdicts = (rule.then for rule in encoding.rules)
        return list(zip(verdicts, encoding.true, encoding.not_false, strict=True))

    shared = set(meanings(other))
    return [index for index, meaning in enumerate(meanings(side)) if meaning not in shared]


def _examples(
    sides: tuple[Encoding, Encoding], own: tuple[list[int], list[int]], direction: Direction
) -> list[Difference]:
    """The simplest inputs that move this way, each with a changed rule that no other has."""
    old, new = sides
    differences: list[Difference] = []
    explained: set[tuple[str, int]] = set()
    for values in sorted(_moves(old, new, direction), key=_distance_from_rest):
        in_old, in_new = _not_false(old, own[0], values), _not_false(new, own[1], values)
        causes = {("old", index) for index in in_old} | {("new", index) for index in in_new}
        if differences and causes <= explained:
            continue
        explained |= causes
        shown = old.named_by(in_old) | new.named_by(in_new)
        was, now = (side.verdict(values) if side.rules else None for side in sides)
        before, after = old.inputs.example(0, values, shown), new.inputs.example(1, values, shown)
        differences.append(Difference(direction, was, now, before, after))
        if len(differences) == MOST_EXAMPLES:
            break
    return differences


def _distance_from_rest(values: Values) -> tuple[int, int]:
    return len(values) - values.count(1), sum(values)


def _not_false(side: Encoding, rules: list[int], values: Values) -> list[int]:
    return [index for index in rules if side.not_false[index].holds(values)]


def _moves(old: Encoding, new: Encoding, direction: Direction) -> Iterator[Values]:
    """Inputs on which the verdict moves this way; none only if there is none."""
    formulas = old.formulas

    def ranked(side: Encoding) -> list[tuple[int, str | None]]:
        verdicts = side.program.verdicts
        return list(enumerate(verdicts)) if side.rules else [(len(verdicts) - 1, None)]

    for rank, was in ranked(old):
        formulas.spend(8 * len(new.program.verdicts))
        ways = {at: direction_of(old.program, new.program, was, now) for at, now in ranked(new)}
        for way, run in groupby(ways, ways.get):
            if way != direction:
                continue
            ranks = list(run)
            # The side with the stricter verdict reaches a level that the other one misses.
            strict = old.level(rank), old.level(rank - 1)
            lax = new.level(ranks[-1]), new.level(ranks[0] - 1)
            if direction == "stricter":
                strict, lax = lax, strict
            also = formulas.all((formulas.negate(strict[1].reached), lax[0].reached))
            yield from islice(between(formulas, strict[0], lax[1], also), MOST_EXAMPLES)
