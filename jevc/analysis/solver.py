"""Finds values that satisfy formulas, or proves that there are none.

The analysis asks hundreds of questions that differ in a rule or two. So the solver keeps its last
values and looks only at the constraints that they break, which makes a question cost about as
much as the rules near it. The search is complete: it branches on a test, and after a conflict it
jumps back to the latest choice that had a part in it.
"""

from collections.abc import Iterable, Set

from jevc.analysis.formulas import Formula, Formulas, Values

_STEPS_TO_REPAIR = 20

# By variable: the cells still allowed, and a mask of the choices that ruled out the others.
_Narrowed = dict[int, tuple[int, int]]


class Solver:
    def __init__(self, formulas: Formulas, constraints: Iterable[Formula] = ()) -> None:
        self._formulas = formulas
        self._values = [1] * len(formulas.domains)
        self._constraints: list[Formula] = []
        self._conflicts: list[int] = []  # by constraint; the troublesome ones are repaired first
        self._naming: dict[int, list[int]] = {}  # the constraints on each variable
        self._broken: set[int] = set()
        self._without: Set[int] = frozenset()
        self._narrowed: _Narrowed = {}
        self._pending: list[int] = []
        self._blame = 0
        for constraint in constraints:
            self._add(constraint)

    def can(self, goal: Formula, without: Set[int] = frozenset()) -> bool:
        """Whether `goal` can hold with the constraints, less those at the indexes `without`."""
        return self._solve(goal, without, simplify=False)

    def example(self, goal: Formula, without: Set[int] = frozenset()) -> Values | None:
        """As `can`, giving values of which none can move alone to an earlier cell."""
        return tuple(self._values) if self._solve(goal, without, simplify=True) else None

    def _solve(self, goal: Formula, without: Set[int], simplify: bool) -> bool:
        if goal is self._formulas.false:
            return False
        kept = len(self._constraints)
        self._without = without
        for part in goal.conjuncts:
            self._add(part)
        found = self._search()
        while found and simplify and self._simplify():
            pass
        while len(self._constraints) > kept:
            for variable in self._constraints.pop().variables:
                self._naming[variable].pop()
            self._conflicts.pop()
            self._broken.discard(len(self._constraints))
        return found

    def _add(self, constraint: Formula) -> None:
        self._formulas.spend(2 * constraint.size)
        index = len(self._constraints)
        self._constraints.append(constraint)
        self._conflicts.append(0)
        for variable in constraint.variables:
            self._naming.setdefault(variable, []).append(index)
        if not constraint.holds(self._values):
            self._broken.add(index)

    def _search(self) -> bool:
        choices: list[tuple[_Narrowed, Formula]] = []
        self._narrowed = {}
        self._pending = sorted(self._broken - self._without)
        while True:
            # A choice is made only when nothing is left that could be forced.
            may_choose = not self._pending
            index = self._worst_broken() if may_choose else self._pending.pop()
            if index is None:
                return True
            if index not in self._broken:
                continue
            self._formulas.spend(_STEPS_TO_REPAIR + self._constraints[index].size)
            self._blame = 0
            test, is_forced = self._repair(self._constraints[index])
            if test is None:
                self._conflicts[index] += 1
                if not self._blame:
                    return False
                latest = self._blame.bit_length() - 1
                self._narrowed, test = choices[latest]
                del choices[latest:]
                self._narrow(test.variable, ~test.cells, self._blame ^ 1 << latest)
            elif is_forced:
                self._pending.append(index)
                self._narrow(test.variable, test.cells, self._blame)
            elif may_choose:
                choices.append((self._narrowed.copy(), test))
                self._narrow(test.variable, test.cells, 1 << len(choices) - 1)

    def _worst_broken(self) -> int | None:
        self._formulas.spend(len(self._broken) + len(self._narrowed) // 8)
        broken = sorted(self._broken - self._without, reverse=True)
        return max(broken, key=self._conflicts.__getitem__, default=None)

    def _repair(self, broken: Formula) -> tuple[Formula | None, bool]:
        """A test that would help `broken` hold, if one still can, and whether it has to hold."""
        if broken.cells:
            allowed, blame = self._narrowed.get(broken.variable, (-1, 0))
            if allowed & broken.cells:
                return broken, True
            self._blame |= blame
            return None, False
        best: tuple[Formula | None, bool] = None, False
        for part in broken.parts:
            if broken.is_all and part.holds(self._values):
                continue
            test, is_forced = self._repair(part)
            if broken.is_all:
                if test is None:
                    return None, False
                if best[0] is None or is_forced > best[1]:
                    best = test, is_forced
            elif test is not None:
                if best[0] is not None:
                    return best[0], False
                best = test, is_forced
        return best

    def _narrow(self, variable: int, cells: int, blame: int) -> None:
        allowed, earlier = self._narrowed.get(variable) or (self._formulas.domains[variable], 0)
        allowed &= cells
        self._narrowed[variable] = allowed, blame | earlier
        if not self._values[variable] & allowed:
            self._move(variable, allowed & -allowed)
        self._pending += sorted(self._broken.intersection(self._naming[variable]) - self._without)

    def _move(self, variable: int, cell: int) -> None:
        self._values[variable] = cell
        steps = 0
        for index in self._naming[variable]:
            constraint = self._constraints[index]
            steps += constraint.size
            if constraint.holds(self._values):
                self._broken.discard(index)
            else:
                self._broken.add(index)
        self._formulas.spend(steps)

    def _simplify(self) -> bool:
        """Moves each variable to its earliest cell that breaks nothing. True if any moved."""
        values, moved = self._values, False
        for variable, found in enumerate(values):
            if found == 1:
                continue
            indexes = self._naming.setdefault(variable, [])
            naming = [self._constraints[index] for index in indexes if index not in self._without]
            self._formulas.spend(found.bit_length() * sum(rule.size for rule in naming))
            values[variable] = 1
            while values[variable] != found and not all(rule.holds(values) for rule in naming):
                values[variable] <<= 1
            if values[variable] != found:
                self._move(variable, values[variable])
                moved = True
        return moved
