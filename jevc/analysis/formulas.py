"""Two-valued formulas over variables that each take one of a few cells.

A set of cells is a bit mask, and a variable's value is a mask with one bit set.
"""

from collections.abc import Iterable, Sequence

STEPS = 50_000_000  # for one analysis or one comparison; a step is about one test looked at
_STEPS_TO_BUILD = 8

Values = Sequence[int]  # by variable


class OutOfSteps(Exception):
    """The budget is spent, so nothing more can be proved."""


class Formula:
    """A test (`variable` is in `cells`), or else all or any of `parts`."""

    __slots__ = ("cells", "is_all", "opposite", "parts", "serial", "size", "variable", "variables")

    def __init__(
        self, serial: int, variable: int, cells: int, is_all: bool, parts: tuple["Formula", ...]
    ) -> None:
        self.serial = serial
        self.variable = variable
        self.cells = cells
        self.is_all = is_all
        self.parts = parts
        self.opposite: Formula | None = None
        self.size: int = 1
        self.variables: set[int] = {variable} if cells else set()
        for part in parts:
            self.size += part.size
            self.variables |= part.variables

    def holds(self, values: Values) -> bool:
        if self.cells:
            return self.cells & values[self.variable] != 0
        is_all = self.is_all
        for part in self.parts:
            # Tests are read in place: this loop is where the time goes.
            held = part.cells & values[part.variable] != 0 if part.cells else part.holds(values)
            if held is not is_all:
                return held
        return is_all

    @property
    def conjuncts(self) -> tuple["Formula", ...]:
        return self.parts if self.is_all else (self,)

    @property
    def disjuncts(self) -> tuple["Formula", ...]:
        return (self,) if self.is_all or self.cells else self.parts


class Formulas:
    """Builds each formula once, so that rules which say the same are the same object."""

    def __init__(self, steps: int) -> None:
        self.steps_left = steps
        self.domains: list[int] = []  # every cell of each variable
        self.true = Formula(0, 0, 0, True, ())
        self.false = Formula(1, 0, 0, False, ())
        self.true.opposite, self.false.opposite = self.false, self.true
        self._built: dict[object, Formula] = {(True, ()): self.true, (False, ()): self.false}

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfSteps

    def new_variable(self, cell_count: int) -> int:
        self.domains.append((1 << cell_count) - 1)
        return len(self.domains) - 1

    def test(self, variable: int, cells: int) -> Formula:
        cells &= self.domains[variable]
        if cells in (0, self.domains[variable]):
            return self.true if cells else self.false
        key = (variable, cells)
        if key not in self._built:
            self._built[key] = Formula(len(self._built), variable, cells, False, ())
        return self._built[key]

    def all(self, parts: Iterable[Formula]) -> Formula:
        return self._join(True, parts)

    def any(self, parts: Iterable[Formula]) -> Formula:
        return self._join(False, parts)

    def none(self, parts: Iterable[Formula]) -> Formula:
        return self.all(map(self.negate, parts))

    def negate(self, formula: Formula) -> Formula:
        if formula.opposite is None:
            if formula.cells:
                formula.opposite = self.test(formula.variable, ~formula.cells)
            else:
                formula.opposite = self._join(not formula.is_all, map(self.negate, formula.parts))
            formula.opposite.opposite = formula
        return formula.opposite

    def given(self, formula: Formula, variable: int, cell: int) -> Formula:
        """What is left of `formula` once `variable` has the value `cell`."""
        if variable not in formula.variables:
            return formula
        if formula.cells:
            return self.true if formula.cells & cell else self.false
        return self._join(formula.is_all, [self.given(p, variable, cell) for p in formula.parts])

    def _join(self, is_all: bool, parts: Iterable[Formula]) -> Formula:
        decisive = self.false if is_all else self.true
        tests: dict[int, Formula] = {}
        groups: dict[int, Formula] = {}
        for whole in parts:
            if whole is decisive:
                return decisive
            for part in whole.conjuncts if is_all else whole.disjuncts:
                if not part.cells:
                    groups[part.serial] = part
                    continue
                if other := tests.get(part.variable):
                    cells = part.cells & other.cells if is_all else part.cells | other.cells
                    part = self.test(part.variable, cells)
                    if part is decisive:
                        return decisive
                tests[part.variable] = part
        self.spend(_STEPS_TO_BUILD * (1 + len(tests) + len(groups)))
        joined = (*map(tests.__getitem__, sorted(tests)), *map(groups.__getitem__, sorted(groups)))
        if len(joined) == 1:
            return joined[0]
        key = (is_all, joined)
        if key not in self._built:
            self._built[key] = Formula(len(self._built), 0, 0, is_all, joined)
        return self._built[key]
