"""Verdicts that loosen and tighten again as one noul rises, mostly at a gap between two rules."""

from collections.abc import Iterator

from jevc.analysis.encoding import Encoding, Level
from jevc.analysis.examples import Proof, number
from jevc.analysis.formulas import Formula, Values
from jevc.findings.catalog.analysis import NON_MONOTONIC_VERDICT
from jevc.program.logic import banded


def non_monotonic_verdicts(encoding: Encoding) -> Iterator[Proof]:
    program = encoding.program
    ids: dict[int, list[str]] = {}
    for id, decision in program.decisions.items():
        if decision.kind == "noul" and encoding.variables[id] in encoding.naming:
            ids.setdefault(encoding.variables[id], []).append(id)
    for variable, names in ids.items():
        inner = list(range(1, len(encoding.inputs.cells[variable]) - 1))
        certain = _outside_bands(encoding, variable, inner)
        for rank in reversed(range(len(program.verdicts) - 1)):
            # Falling to `on_unknown` inside the band is what the band is for.
            middles = certain if rank < encoding.unknown_rank else inner
            if middles and (values := _dip(encoding, encoding.level(rank), variable, middles)):
                yield _finding(encoding, names[0], values, encoding.level(rank))
                break


def _outside_bands(encoding: Encoding, variable: int, cells: list[int]) -> list[int]:
    """Those of `cells` that lie in no band that a rule tests."""
    answers = encoding.inputs.cells[variable]
    for index in encoding.naming[variable]:
        for condition in encoding.rules[index].conditions:
            if condition.op == "is" and encoding.variables[condition.id] == variable:
                noul = encoding.program.decisions[condition.id]
                cells = [cell for cell in cells if banded(noul, answers[cell]["noul"]) is not None]
    return cells


def _dip(encoding: Encoding, level: Level, variable: int, middles: list[int]) -> Values | None:
    """An input that misses `level`, yet reaches it with the noul lower and with it higher."""
    formulas, naming = encoding.formulas, encoding.naming[variable]
    cells = range(len(encoding.inputs.cells[variable]))
    raised = _any_by_cell(encoding, level.raising, variable)
    lowering = level.lowering.keys() & naming if level.by_default else set()
    lowered = _any_by_cell(encoding, level.lowering, variable) if lowering else []
    for middle in middles:
        here = formulas.test(variable, 1 << middle)
        sides = (cells[:middle], cells[middle + 1 :])
        raisers = _new_disjuncts(raised, sides[0], middle), _new_disjuncts(raised, sides[1], middle)
        if all(raisers):
            goal = formulas.all((here, *map(formulas.any, raisers)))
            if values := level.missed.example(goal):
                return values
        if lowering:  # a side may also reach the level through `otherwise`
            either = []
            for own, side in zip(raisers, sides, strict=True):
                not_lowered = [formulas.negate(lowered[cell]) for cell in side]
                either.append(formulas.any([*own, *not_lowered]))
            goal = formulas.all((here, lowered[middle], *either))
            if values := level.untouched.example(goal, lowering):
                return values
    return None


def _any_by_cell(encoding: Encoding, rules: dict[int, Formula], variable: int) -> list[Formula]:
    """For each cell of `variable`: when one of the `rules` that name it holds."""
    formulas = encoding.formulas
    own = [rules[index] for index in encoding.naming[variable] if index in rules]
    by_cell = []
    for cell in range(len(encoding.inputs.cells[variable])):
        by_cell.append(formulas.any(formulas.given(rule, variable, 1 << cell) for rule in own))
    return by_cell


def _new_disjuncts(by_cell: list[Formula], cells: range, middle: int) -> list[Formula]:
    false = set(by_cell[middle].disjuncts)
    disjuncts = []
    for cell in cells:
        disjuncts += [part for part in by_cell[cell].disjuncts if part not in false]
    return disjuncts


def _finding(encoding: Encoding, id: str, values: Values, level: Level) -> Proof:
    inputs, variable = encoding.inputs, encoding.variables[id]
    middle = values[variable].bit_length() - 1

    def at(cell: int) -> Values:
        return [*values[:variable], 1 << cell, *values[variable + 1 :]]

    def nearest(cells: range) -> Values:
        return next(filter(level.reached.holds, map(at, cells)))

    below = nearest(range(middle - 1, -1, -1))
    above = nearest(range(middle + 1, len(inputs.cells[variable])))
    steps = ", ".join(
        f"`{encoding.verdict(point)}` at {number(inputs.value(variable, point)['noul'])}"
        for point in (below, values, above)
    )
    example = inputs.example(0, values, (), hidden=variable)
    given = f"when {example.text}, " if example.text else ""
    return Proof(
        NON_MONOTONIC_VERDICT,
        id,
        f"the verdict loosens and tightens again as `{id}` rises\n"
        f"For example, {given}it is {steps}.",
        "close the gap between the thresholds, or `ignore` this if both ends are to be strict",
        example,
    )
