"""All that a verdict can depend on, as variables: patterns, answers and the state's fields."""

from collections.abc import Collection, Mapping, Sequence, Set
from typing import Any, NamedTuple

from jevc.analysis.answer_ranges import answer_cells
from jevc.analysis.examples import Example, phrase, sentence
from jevc.analysis.fingerprint import Evidence, content, evidence_of
from jevc.analysis.formulas import Formula, Formulas, Values
from jevc.program.logic import decision_truth, pattern_truth
from jevc.program.model import TOOL_CALL, Condition, Decision, Program

_PATTERN_CELLS = (False, True, None)
_PRESENT = 1  # the first cell of a field


class _Use(NamedTuple):
    side: int  # the index of its program
    evidence: Evidence
    tests: list[Condition]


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
            self._add_variable(uses)
        self._present = self._fields()
        self._asked = [self._when_asked(program) for program in programs]

    def _add_variable(self, uses: list[_Use]) -> None:
        decisions = [
            (use.evidence, use.tests) for use in uses if isinstance(use.evidence, Decision)
        ]
        cells = answer_cells(decisions, self.formulas.spend) if decisions else _PATTERN_CELLS
        variable = self.formulas.new_variable(len(cells))
        self.cells.append(cells)
        for use in uses:
            self.variables[use.side][use.evidence.id] = variable
        side, evidence, _ = max(uses, key=lambda use: use.side)
        label = f"`{evidence.id}`"
        if side < len(self.programs) - 1 and evidence.id in evidence_of(self.programs[-1]):
            label = f"the old {label}"
        self._labels.append((label, evidence))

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
            truths = [pattern_truth(condition, match) for match in cells]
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
        left_out = {hidden, *self._unasked(values)} if missing else {hidden}
        phrases = self._phrases(values, shown, left_out)
        phrases += [f"the state has no `{path}`" for path in missing]
        text = sentence(phrases) if phrases or hidden is None else ""
        matches = {id: self.value(variables[id], values) for id in program.patterns}
        return Example(text, matches, self._answers(side, values), missing)

    def _phrases(
        self, values: Values, shown: Collection[int], left_out: Set[int | None]
    ) -> list[str]:
        phrases = []
        for variable, (label, evidence) in enumerate(self._labels):
            is_at_rest = values[variable] == 1
            if (variable in shown or not is_at_rest) and variable not in left_out:
                phrases.append(phrase(label, evidence, self.value(variable, values)))
        return phrases

    def _answers(self, side: int, values: Values) -> dict[str, Any]:
        asked = [id for id, when in self._asked[side].items() if when.holds(values)]
        return {id: self.value(self.variables[side][id], values) for id in asked}

    def _unasked(self, values: Values) -> set[int]:
        """The variables of the questions that no program asks."""
        questions, asked = set[int](), set[int]()
        for side, variables in enumerate(self.variables):
            questions |= {variables[id] for id in self._asked[side]}
            asked |= {variables[id] for id in self._answers(side, values)}
        return questions - asked

    def _fields(self) -> dict[str, Formula]:
        """When the state has each field. Decisions that need the same one go unasked together."""
        formulas = self.formulas
        needed: set[str] = set()
        for program in self.programs:
            for decision in program.decisions.values():
                needed.update(decision.needs)
        paths = sorted(needed)
        own = {path: formulas.test(formulas.new_variable(2), _PRESENT) for path in paths}
        if all(program.state == TOOL_CALL for program in self.programs):
            own["tool"] = formulas.true
        formulas.spend(len(paths) ** 2)
        present = {}
        for path in paths:
            inside = [inner for inner in own if f"{inner}.".startswith((f"{path}.", f"{path}["))]
            present[path] = formulas.any(own[inner] for inner in inside)
        return present

    def _when_asked(self, program: Program) -> dict[str, Formula]:
        asked = dict.fromkeys(program.decisions, self.formulas.true)
        for id, decision in program.decisions.items():
            if decision.needs:
                asked[id] = self.formulas.any(self._present[path] for path in decision.needs)
        return asked


def _uses_by_content(programs: Sequence[Program], same: Mapping[str, str]) -> list[list[_Use]]:
    uses: dict[str, list[_Use]] = {}
    for side, program in enumerate(programs):
        tests: dict[str, list[Condition]] = {}
        for rule in program.rules.values():
            for condition in rule.conditions:
                tests.setdefault(condition.id, []).append(condition)
        for id, evidence in evidence_of(program).items():
            key = content(evidence)
            uses.setdefault(same.get(key, key), []).append(_Use(side, evidence, tests.get(id, [])))
    return list(uses.values())
