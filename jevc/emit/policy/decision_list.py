"""Rules over nouls as a first-match list, in which each step looks at one answer.

A step is taken wherever one answer settles the verdict whatever the others are. That finds a list
whenever one exists, and each step is proved by the solver.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from jevc.analysis.encoding import Encoding
from jevc.analysis.formulas import STEPS, Formula, Formulas, OutOfSteps
from jevc.analysis.inputs import Inputs
from jevc.analysis.solver import Solver
from jevc.program.model import Program


class Cut(NamedTuple):
    """Parts the answers into those above it and the rest."""

    at: float
    is_strict: bool  # whether `at` itself is among the rest

    def is_below(self, answer: float) -> bool:
        return answer > self.at if self.is_strict else answer >= self.at


class Step(NamedTuple):
    id: str
    above: Cut | None
    below: Cut | None
    verdict: str


class DecisionList(NamedTuple):
    steps: tuple[Step, ...]
    default: str


def decision_list(program: Program) -> DecisionList | None:
    """None if there is no such list. The rules name only nouls, and every one is answered."""
    if not program.rules:
        return DecisionList((), program.otherwise)
    try:
        return _Search(program).run()
    except OutOfSteps:
        return None


class _Search:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._formulas = formulas = Formulas(STEPS)
        self._inputs = Inputs(formulas, [program])
        level = Encoding(self._inputs).level
        self._is_not = {
            verdict: formulas.any((level(rank - 1).reached, formulas.negate(level(rank).reached)))
            for rank, verdict in enumerate(program.verdicts)
        }
        # The cells of each answer that no step has taken yet.
        self._left = {n: list(range(len(cells))) for n, cells in enumerate(self._inputs.cells)}

    def run(self) -> DecisionList | None:
        steps: list[Step] = []
        while True:
            before = len(steps)
            for verdict in self._program.verdicts:
                for variable in self._left:
                    default = self._constant()
                    if default:
                        return DecisionList(tuple(steps), default)
                    steps += self._take(variable, verdict)
            if len(steps) == before:
                return None

    def _constant(self) -> str | None:
        for verdict in self._is_not:
            if self._is_sure(verdict, self._formulas.true):
                return verdict
        return None

    def _take(self, variable: int, verdict: str) -> Iterator[Step]:
        cells = self._left[variable]
        sure = {cell for cell in cells if self._is_sure(verdict, self._within(variable, [cell]))}
        self._left[variable] = [cell for cell in cells if cell not in sure]
        for is_sure, group in groupby(cells, sure.__contains__):
            if is_sure:
                run = list(group)
                above = None if run[0] == cells[0] else self._cut(variable, run[0] - 1)
                below = None if run[-1] == cells[-1] else self._cut(variable, run[-1])
                yield Step(self._ids(variable)[0], above, below, verdict)

    def _ids(self, variable: int) -> list[str]:
        return [id for id, number in self._inputs.variables[0].items() if number == variable]

    def _is_sure(self, verdict: str, given: Formula) -> bool:
        left = (self._within(variable, cells) for variable, cells in self._left.items())
        goal = self._formulas.all((*left, given, self._is_not[verdict]))
        return not Solver(self._formulas).can(goal)

    def _within(self, variable: int, cells: list[int]) -> Formula:
        return self._formulas.test(variable, sum(1 << cell for cell in cells))

    def _cut(self, variable: int, cell: int) -> Cut:
        """The one between this cell and the next."""
        lower, upper = (answer["noul"] for answer in self._inputs.cells[variable][cell : cell + 2])
        cuts = self._cuts(self._ids(variable))
        return next(cut for cut in cuts if cut.is_below(upper) and not cut.is_below(lower))

    def _cuts(self, ids: list[str]) -> Iterator[Cut]:
        for rule in self._program.rules.values():
            for test in rule.conditions:
                if test.id in ids and test.op == "is":
                    low, high = self._program.decisions[test.id].band
                    yield from (Cut(high, False), Cut(low, True))
                elif test.id in ids:
                    yield Cut(test.value, test.op in ("gt", "lte"))
