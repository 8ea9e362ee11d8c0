"""Verdicts that loosen and tighten again as one noul rises, mostly at a gap between two rules."""

from collections.abc import Iterator

from jevc.analysis.encoding import Encoding, Level
from jevc.analysis.examples import Proof, number
from jevc.analysis.formulas import Formula, Values
from jevc.findings.catalog.analysis import NON_MONOTONIC_VERDICT
from jevc.program.logic import banded


def dips(encoding: Encoding) -> Iterator[Proof]:
    program = encoding.program
    ids: dict[int, list[str]] = {}
    for id, decision in program.decisions.items():
        if decision.kind == "noul" and encoding.variables[id] in encoding.naming:
            ids.setdefault(encoding.variables[id], []).append(id)
    for variable, names in ids.items():
        cells = encoding.inputs.cells[variable]
        rules = (encoding.rules[index] for index in encoding.naming[variable])
        with_band = {c.id for r in rules for c in r.conditions if c.op == "is" and c.id in names}
        inner = range(1, len(cells) - 1)
        certain = [
            cell
            for cell in inner
            if all(
                banded(program.decisions[id], cells[cell]["noul"]) is not None for id in with_band
            )
        ]
        for rank in reversed(range(len(program.verdicts) - 1)):
            # Falling to `on_unknown` inside the band is what the band is for.
            middles = certain if rank < encoding.unknown_rank else list(inner)
            if middles and (values := _dip(encoding, encoding.level(rank), variable, middles)):
                yield _finding(encoding, names[0], values, encoding.level(rank))
                break


def _dip(encoding: Encoding, level: Level, variable: int, middles: list[int]) -> Values | None:
    """An input that misses `level`, yet reaches it with the noul lower and with it higher."""
    formulas, naming = encoding.formulas, encoding.naming[variable]
    cells = range(len(encoding.inputs.cells[variable]))

    def any_by_cell(rules: dict[int, Formula]) -> list[Formula]:
        own = [rules[index] for index in naming if index in rules]
        return [formulas.any(formulas.given(f, variable, 1 << cell) for f in own) for cell in cells]

    raised = any_by_cell(level.raising)
    lowering = {index for index in naming if level.by_default and index in level.lowering}
    lowered = any_by_cell(level.lowering) if lowering else []
    for middle in middles:
        here = formulas.test(variable, 1 << middle)
        sides = (cells[:middle], cells[middle + 1 :])
        false = set(raised[middle].disjuncts)
        raisers = [
            [f for c in side for f in raised[c].disjuncts if f not in false] for side in sides
        ]
        if all(raisers):
            goal = formulas.all((here, *map(formulas.any, raisers)))
            if values := level.missed.example(goal):
                return values
        if lowering:  # a side may also reach the level through `otherwise`
            either = (
                formulas.any([*own, *(formulas.negate(lowered[cell]) for cell in side)])
                for own, side in zip(raisers, sides, strict=True)
            )
            goal = formulas.all((here, lowered[middle], *either))
            if values := level.untouched.example(goal, lowering):
                return values
    return None


def _finding(encoding: Encoding, id: str, values: Values, level: Level) -> Proof:
    inputs, variable = encoding.inputs, encoding.variables[id]
    middle = values[variable].bit_length() - 1

    def at(cell: int) -> Values:
        return [*values[:variable], 1 << cell, *values[variable + 1 :]]

    def nearest(cells: range) -> Values:
        return next(each for each in map(at, cells) if level.reached.holds(each))

    below = nearest(range(middle - 1, -1, -1))
    above = nearest(range(middle + 1, len(inputs.cells[variable])))
    steps = ", ".join(
        f"`{encoding.verdict(each)}` at {number(inputs.value(variable, each)['noul'])}"
        for each in (below, values, above)
    )
    example = inputs.example(0, values, (), hidden=variable)
    return Proof(
        NON_MONOTONIC_VERDICT,
        id,
        f"the verdict loosens and tightens again as `{id}` rises\n"
        f"For example, {f'when {example.text}, ' if example.text else ''}it is {steps}.",
        "close the gap between the thresholds, or `ignore` this if both ends are to be strict",
        example,
    )
