"""A program's three-valued rules and its verdict, as two-valued formulas.

`verdict_of` clamps `on_unknown` between the possible verdicts. Seen from one rank, that is simple:
an unknown rule counts as true if that moves the verdict towards `on_unknown`, else as false.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from jevc.analysis.formulas import Formula, Formulas, Values
from jevc.analysis.inputs import Inputs
from jevc.analysis.solver import Solver
from jevc.program.model import Clauses, Condition


class Level:
    """When the verdict is a given one or outranks it. Rules go by their index."""

    def __init__(
        self,
        formulas: Formulas,
        raising: dict[int, Formula],
        lowering: dict[int, Formula],
        by_default: bool,
    ) -> None:
        self._formulas = formulas
        self.raising = raising  # the level is reached if one of these holds
        self.lowering = lowering  # or, where `otherwise` reaches it, if none of these does
        self.by_default = by_default

    @cached_property
    def raised(self) -> Formula:
        return self._formulas.any(self.raising.values())

    @cached_property
    def lowered(self) -> Formula:
        return (
            self._formulas.any(self.lowering.values()) if self.by_default else self._formulas.true
        )

    @cached_property
    def reached(self) -> Formula:
        return self._formulas.any((self.raised, self._formulas.negate(self.lowered)))

    @cached_property
    def missed(self) -> Solver:
        """Over the inputs that fall short of the level."""
        return Solver(self._formulas, [*self._not(self.raising), self.lowered])

    @cached_property
    def untouched(self) -> Solver:
        """Over the inputs on which no rule raises or lowers."""
        return Solver(self._formulas, self._not(self.raising | self.lowering))

    def _not(self, rules: dict[int, Formula]) -> list[Formula]:
        formulas, count = self._formulas, len(self.raising) + len(self.lowering)
        return [formulas.negate(rules.get(index, formulas.false)) for index in range(count)]


class Encoding:
    def __init__(self, inputs: Inputs, side: int = 0) -> None:
        self.inputs = inputs
        self.formulas = formulas = inputs.formulas
        self.program = program = inputs.programs[side]
        self.variables = inputs.variables[side]
        self.rules = list(program.rules.values())
        self.ranks = [program.rank(rule.then) for rule in self.rules]
        self.unknown_rank = program.rank(program.on_unknown) if program.on_unknown else 0
        self.true: list[Formula] = []
        self.not_false: list[Formula] = []
        self.naming: dict[int, list[int]] = {}  # the rules that name each variable
        self._side = side
        self._truths: dict[Condition, tuple[Formula, Formula]] = {}
        self._levels: dict[int, Level] = {}
        for index, rule in enumerate(self.rules):
            when_true, when_false = self.truth(rule.when)
            unless_true, unless_false = self.truth(rule.unless)
            self.true.append(formulas.all((when_true, unless_false)))
            self.not_false.append(formulas.none((when_false, unless_true)))
            for variable in self.named_by([index]):
                self.naming.setdefault(variable, []).append(index)

    def truth(self, clauses: Clauses) -> tuple[Formula, Formula]:
        """When one of the `clauses` is true, and when all are false."""
        formulas = self.formulas
        true, false = [], []
        for clause in clauses:
            truths = [self._truth(condition) for condition in clause]
            true.append(formulas.all(when_true for when_true, _ in truths))
            false.append(formulas.any(when_false for _, when_false in truths))
        return formulas.any(true), formulas.all(false)

    def named_by(self, rules: Iterable[int]) -> set[int]:
        ids = chain.from_iterable(self.rules[index].evidence for index in rules)
        return {self.variables[id] for id in ids}

    def level(self, rank: int) -> Level:
        """Rank -1 is never reached. A program with no rules stops nothing: it has the last."""
        if rank not in self._levels:
            self.formulas.spend(4 * len(self.rules))
            program = self.program
            up, down = self.true, self.not_false
            if self.unknown_rank <= rank:
                up, down = down, up
            raising = {index: up[index] for index, at in enumerate(self.ranks) if at <= rank}
            lowering = {index: down[index] for index, at in enumerate(self.ranks) if at > rank}
            if program.unknown_always and self.unknown_rank <= rank:
                raising |= self._doubts_below(rank)
            elif program.unknown_always:
                lowering |= self._rivals_of_otherwise()
            default = program.rank(program.otherwise if self.rules else program.verdicts[-1])
            self._levels[rank] = Level(self.formulas, raising, lowering, by_default=default <= rank)
        return self._levels[rank]

    def _doubts_below(self, rank: int) -> dict[int, Formula]:
        """With `always`: when a rule below the rank is open, so that two verdicts are possible."""
        formulas = self.formulas
        is_any_true = formulas.any(self.true)
        doubts = {}
        for index, at in enumerate(self.ranks):
            if at <= rank:
                continue
            as_high = [
                true for true, other in zip(self.true, self.ranks, strict=True) if other <= at
            ]
            parts = [self.not_false[index], formulas.none(as_high)]
            if self.rules[index].then == self.program.otherwise:
                parts.append(is_any_true)
            doubts[index] = formulas.all(parts)
        return doubts

    def _rivals_of_otherwise(self) -> dict[int, Formula]:
        """With `always`, `otherwise` stands only if no rule could give another verdict."""
        rivals = {}
        for index, rule in enumerate(self.rules):
            if rule.then != self.program.otherwise:
                rivals[index] = self.not_false[index]
        return rivals

    def verdict(self, values: Values) -> str:
        verdicts = self.program.verdicts
        for rank, verdict in enumerate(verdicts[:-1]):
            reached = self.level(rank).reached
            self.formulas.spend(reached.size)
            if reached.holds(values):
                return verdict
        return verdicts[-1]

    def _truth(self, condition: Condition) -> tuple[Formula, Formula]:
        if condition not in self._truths:
            self._truths[condition] = self.inputs.truth(self._side, condition)
        return self._truths[condition]


def between(formulas: Formulas, reached: Level, missed: Level, also: Formula) -> Iterator[Values]:
    """Inputs that reach one level and miss another, about one for each rule that can cause that.

    Going rule by rule keeps the proof short: a rule that both levels have needs no search.
    """
    common = formulas.all((formulas.negate(missed.raised), also))
    yield from _one_of(formulas, reached.raised, formulas.all((common, missed.lowered)))
    by_default = formulas.negate(reached.lowered)
    yield from _one_of(formulas, missed.lowered, formulas.all((common, by_default)))


def _one_of(formulas: Formulas, cases: Formula, given: Formula) -> Iterator[Values]:
    ruled_out = set(given.conjuncts)
    left = [case for case in cases.disjuncts if formulas.negate(case) not in ruled_out]
    if not left:
        return
    solver = Solver(formulas, given.conjuncts)
    if solver.can(formulas.true):
        for case in left:
            if (values := solver.example(case)) is not None:
                yield values
