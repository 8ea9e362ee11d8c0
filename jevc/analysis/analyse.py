"""What can be proved about one program's rules, each with an input that shows it."""

from collections.abc import Iterator, Set

from jevc.analysis.dead_rules import dead_rules
from jevc.analysis.encoding import Encoding, between
from jevc.analysis.examples import Proof
from jevc.analysis.fingerprint import evidence_of, is_output
from jevc.analysis.formulas import STEPS, Formulas, OutOfSteps
from jevc.analysis.inputs import Inputs
from jevc.analysis.non_monotonic import non_monotonic_verdicts
from jevc.analysis.solver import Solver
from jevc.findings.catalog.analysis import ANALYSIS_UNDECIDED, UNREACHABLE_VERDICT, UNUSED_EVIDENCE
from jevc.program.model import DEFAULT_VERDICTS, Program


def analyse(program: Program, steps: int = STEPS) -> list[Proof]:
    """Past `steps`, what was proved so far and one finding that says so."""
    findings: list[Proof] = []
    if not program.rules and not program.patterns:
        return findings
    try:
        for finding in _findings(Encoding(Inputs(Formulas(steps), [program]))):
            findings.append(finding)
    except OutOfSteps:
        message = f"the analysis could not decide within {steps:,} steps, so it may miss faults"
        help = "split the spec into smaller ones, or set `lint: {analysis-undecided: off}`"
        findings.append(Proof(ANALYSIS_UNDECIDED, None, message, help, None))
    return findings


def _findings(encoding: Encoding) -> Iterator[Proof]:
    dead = set()
    for finding in dead_rules(encoding):
        dead.add(finding.entry)
        yield finding
    live = {index for index, rule in enumerate(encoding.rules) if rule.id not in dead}
    yield from _unused_evidence(encoding, live)
    if encoding.rules:
        yield from _unreachable_verdicts(encoding, live)
        yield from non_monotonic_verdicts(encoding)


def _unreachable_verdicts(encoding: Encoding, live: Set[int]) -> Iterator[Proof]:
    program, formulas = encoding.program, encoding.formulas
    givers = {encoding.rules[index].then: index for index in sorted(live, reverse=True)}
    expected = {program.otherwise, *givers}
    if program.verdicts != DEFAULT_VERDICTS:  # nobody promised to use all three of those
        expected |= set(program.verdicts) - {program.on_unknown}
    for rank, verdict in enumerate(program.verdicts):
        if verdict not in expected:
            continue
        levels = encoding.level(rank), encoding.level(rank - 1)
        if next(between(formulas, *levels, formulas.true), None):
            continue
        if verdict in givers:
            shown, help = givers[verdict], "narrow the rules that outrank it"
        elif verdict == program.otherwise:
            shown, help = 0, "the rules leave nothing to `otherwise`: narrow one, or change it"
        else:
            shown, help = 0, "add a rule that gives it, or remove it from `verdicts`"
        values = Solver(formulas).example(encoding.true[shown]) or encoding.inputs.rest
        example = encoding.inputs.example(0, values, encoding.named_by([shown]))
        message = (
            f"no input gives the verdict `{verdict}`\n"
            f"For example, when {example.text}, the verdict is `{encoding.verdict(values)}`."
        )
        yield Proof(UNREACHABLE_VERDICT, None, message, help, example)


def _unused_evidence(encoding: Encoding, live: Set[int]) -> Iterator[Proof]:
    program, solver = encoding.program, Solver(encoding.formulas)
    naming: dict[str, list[int]] = {}
    for index, rule in enumerate(encoding.rules):
        for id in rule.evidence:
            naming.setdefault(id, []).append(index)
    for id in evidence_of(program):
        if id in program.decisions and is_output(program, program.decisions[id]):
            continue
        rules = naming.get(id, [])
        if not rules:
            help = "give it a `then`, name it in a rule, or remove it"
            yield _unused(encoding, id, f"no rule names `{id}`", help)
        elif live.isdisjoint(rules):
            continue  # only dead rules name it, and they are the finding
        elif not _depend_on(encoding, solver, rules, encoding.variables[id]):
            cause = f"the rules that name `{id}` come out the same whatever it is"
            help = f"correct the tests on it in `{encoding.rules[rules[0]].id}`, or remove them"
            yield _unused(encoding, id, cause, help)


def _unused(encoding: Encoding, id: str, cause: str, help: str) -> Proof:
    rest = encoding.inputs.rest
    example = encoding.inputs.example(0, rest, {encoding.variables[id]})
    outcome = "there is no verdict"
    if encoding.rules:
        outcome = f"the verdict is `{encoding.verdict(rest)}`"
    message = f"{cause}\nFor example, when {example.text}, {outcome}, with or without it."
    return Proof(UNUSED_EVIDENCE, id, message, help, example)


def _depend_on(encoding: Encoding, solver: Solver, rules: list[int], variable: int) -> bool:
    formulas = encoding.formulas
    for index in rules:
        for formula in (encoding.true[index], encoding.not_false[index]):
            at_rest = formulas.given(formula, variable, 1)
            if solver.can(formulas.all((formula, formulas.negate(at_rest)))):
                return True
            if solver.can(formulas.all((at_rest, formulas.negate(formula)))):
                return True
    return False
