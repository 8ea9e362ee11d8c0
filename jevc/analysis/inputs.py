"""All that a verdict can depend on, as variables: patterns, answers and the state's fields."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from jevc.analysis.answer_ranges import answer_cells
from jevc.analysis.examples import Example, phrase, sentence
from jevc.analysis.fingerprint import Evidence, content, evidence_of
from jevc.analysis.formulas import Formula, Formulas, Values
from jevc.program.logic import decision_truth, negate
from jevc.program.model import TOOL_CALL, Condition, Decision, Program

_PATTERN_CELLS = (False, True, None)
_PRESENT = 1  # the first cell of a field


class Inputs:
    """Evidence with the same content is one variable, in one program or across two.

    `same` maps the content of further evidence to the content that it is taken to agree with.
    """

    def __init__(
        self, formulas: Formulas, programs: Sequence[Program], same: Mapping[str, str] = {}
    ) -> None:
        self.formulas = formulas
        self.cells: list[Sequence[Any]] = []  # by variable: truths or answers
        self.variables: list[dict[str, int]] = [{} for _ in programs]  # by program, then id
        self.programs = programs
        self._labels: list[tuple[str, Evidence]] = []
        for uses in _uses_by_content(programs, same):
            decisions = [(each, tests) for _, each, tests in uses if isinstance(each, Decision)]
            cells = answer_cells(decisions, formulas.spend) if decisions else _PATTERN_CELLS
            variable = formulas.new_variable(len(cells))
            self.cells.append(cells)
            for side, evidence, _ in uses:
                self.variables[side][evidence.id] = variable
            side, evidence, _ = max(uses, key=lambda use: use[0])
            is_reused = side < len(programs) - 1 and (
                evidence.id in programs[-1].patterns or evidence.id in programs[-1].decisions
            )
            self._labels.append((f"{'the old ' * is_reused}`{evidence.id}`", evidence))
        self._present = self._fields()
        self._asked = [
            {id: self._has_any(decision.needs) for id, decision in program.decisions.items()}
            for program in programs
        ]

    @property
    def rest(self) -> Values:
        return [1] * len(self.formulas.domains)

    def truth(self, side: int, condition: Condition) -> tuple[Formula, Formula]:
        """When a condition of the program at `side` is true, and when it is false."""
        variable = self.variables[side][condition.id]
        cells = self.cells[variable]
        if decision := self.programs[side].decisions.get(condition.id):
            truths = [decision_truth(condition, decision, answer) for answer in cells]
        else:
            truths = [match if condition.value else negate(match) for match in cells]
        asked = self._asked[side].get(condition.id, self.formulas.true)

        def when(wanted: bool) -> Formula:
            mask = sum(1 << cell for cell, truth in enumerate(truths) if truth is wanted)
            return self.formulas.all((asked, self.formulas.test(variable, mask)))

        return when(True), when(False)

    def value(self, variable: int, values: Values) -> Any:
        return self.cells[variable][values[variable].bit_length() - 1]

    def example(
        self, side: int, values: Values, shown: Collection[int], hidden: int | None = None
    ) -> Example:
        """The text has the variables `shown` and all that are not at rest, but not `hidden`."""
        self.formulas.spend(4 * len(values))
        program, variables = self.programs[side], self.variables[side]
        missing = tuple(path for path, field in self._present.items() if not field.holds(values))
        unasked = set[int]()
        if missing:
            unasked = {self.variables[n][id] for n, ids in enumerate(self._asked) for id in ids}
            for ids, asked in zip(self.variables, self._asked, strict=True):
                unasked -= {ids[id] for id in asked if asked[id].holds(values)}
        phrases = [
            phrase(label, evidence, self.value(variable, values))
            for variable, (label, evidence) in enumerate(self._labels)
            if (values[variable] != 1 or variable in shown)
            and variable != hidden
            and variable not in unasked
        ]
        phrases += [f"the state has no `{path}`" for path in missing]
        return Example(
            sentence(phrases) if phrases or hidden is None else "",
            matches={id: self.value(variables[id], values) for id in program.patterns},
            answers={
                id: self.value(variables[id], values)
                for id, asked in self._asked[side].items()
                if not missing or asked.holds(values)
            },
            missing=missing,
        )

    def _fields(self) -> dict[str, Formula]:
        """When the state has each field. Decisions that need the same one go unasked together."""
        formulas = self.formulas
        paths = sorted(
            {p for each in self.programs for d in each.decisions.values() for p in d.needs}
        )
        own = {path: formulas.test(formulas.new_variable(2), _PRESENT) for path in paths}
        if all(program.state == TOOL_CALL for program in self.programs):
            own["tool"] = formulas.true
        formulas.spend(len(paths) ** 2)
        return {
            path: formulas.any(
                field
                for inner, field in own.items()
                if f"{inner}.".startswith((f"{path}.", f"{path}["))
            )
            for path in paths
        }

    def _has_any(self, paths: Sequence[str]) -> Formula:
        return (
            self.formulas.any(map(self._present.__getitem__, paths))
            if paths
            else self.formulas.true
        )


def _uses_by_content(
    programs: Sequence[Program], same: Mapping[str, str]
) -> list[list[tuple[int, Evidence, list[Condition]]]]:
    uses: dict[str, list[tuple[int, Evidence, list[Condition]]]] = {}
    for side, program in enumerate(programs):
        tests: dict[str, list[Condition]] = {}
        for rule in program.rules.values():
            for condition in rule.conditions:
                tests.setdefault(condition.id, []).append(condition)
        for id, evidence in evidence_of(program).items():
            key = content(evidence)
            uses.setdefault(same.get(key, key), []).append((side, evidence, tests.get(id, [])))
    return list(uses.values())
