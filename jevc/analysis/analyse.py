"""What can be proved about one program's rules, each with an input that shows it."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain

from jevc.analysis.dead_rules import dead_rules
from jevc.analysis.encoding import Encoding, between
from jevc.analysis.examples import Proof
from jevc.analysis.fingerprint import evidence_of, is_output
from jevc.analysis.formulas import STEPS, Formula, Formulas, OutOfSteps
from jevc.analysis.inputs import Inputs
from jevc.analysis.non_monotonic import non_monotonic_verdicts
from jevc.analysis.solver import Solver
from jevc.findings.catalog.analysis import ANALYSIS_UNDECIDED, UNREACHABLE_VERDICT, UNUSED_EVIDENCE
from jevc.program.checkpoints import CHECKPOINTS, at_checkpoint, binding, is_plain, steps_of
from jevc.program.model import DEFAULT_VERDICTS, Program


def analyse(program: Program, steps: int = STEPS) -> list[Proof]:
    """Past `steps`, what was proved so far and one finding that says so."""
    findings: list[Proof] = []
    if not program.rules and not program.patterns:
        return findings
    try:
        for finding in _findings(program, steps):
            findings.append(finding)
    except OutOfSteps:
        message = f"the analysis could not decide within {steps:,} steps, so it may miss faults"
        help = "split the spec into smaller ones, or set `lint: {analysis-undecided: off}`"
        findings.append(Proof(ANALYSIS_UNDECIDED, None, message, help, None))
    return findings


def _findings(program: Program, steps: int) -> Iterator[Proof]:
    whole = Encoding(Inputs(Formulas(steps), [program]))
    by_checkpoint = {"call": whole}
    if not is_plain(program):
        for checkpoint in CHECKPOINTS:
            part = binding(at_checkpoint(program, checkpoint))
            by_checkpoint[checkpoint] = Encoding(Inputs(Formulas(steps), [part]))
    dead: set[str | None] = set()
    for finding in _dead_everywhere(list(by_checkpoint.values())):
        dead.add(finding.entry)
        yield finding
    yield from _unused_evidence(whole, _live(whole, dead))
    if not program.rules:
        return
    at_call, *elsewhere = by_checkpoint.values()
    given_elsewhere: set[str] = set()
    for encoding in elsewhere:
        given_elsewhere.update(encoding.rules[index].then for index in _live(encoding, dead))
    yield from _unreachable_verdicts(at_call, _live(at_call, dead), given_elsewhere)
    if not program.unknown_always:  # there, the middle of a band is meant to stand apart
        yield from _once_each(map(non_monotonic_verdicts, by_checkpoint.values()))


def _dead_everywhere(encodings: Sequence[Encoding]) -> Iterator[Proof]:
    """A rule that decides at one of its checkpoints is alive."""
    if len(encodings) == 1:
        yield from dead_rules(encodings[0])
        return
    proofs: dict[str | None, Proof] = {}
    alive: set[str | None] = set()
    for encoding in encodings:
        if any(rule.when for rule in encoding.rules):
            dead = {proof.entry: proof for proof in dead_rules(encoding)}
            alive.update(rule.id for rule in encoding.rules if rule.id not in dead)
            proofs = dead | proofs
    yield from (proof for id, proof in proofs.items() if id not in alive)


def _live(encoding: Encoding, dead: Set[str | None]) -> set[int]:
    return {index for index, rule in enumerate(encoding.rules) if rule.when and rule.id not in dead}


def _once_each(groups: Iterable[Iterable[Proof]]) -> Iterator[Proof]:
    told = set()
    for proof in chain.from_iterable(groups):
        if proof.entry not in told:
            told.add(proof.entry)
            yield proof


def _unreachable_verdicts(encoding: Encoding, live: Set[int], given: Set[str]) -> Iterator[Proof]:
    """`given` are the verdicts that are known to be reached."""
    formulas = encoding.formulas
    expected = _expected_verdicts(encoding, live)
    for rank, verdict in enumerate(encoding.program.verdicts):
        if verdict not in expected or verdict in given:
            continue
        levels = encoding.level(rank), encoding.level(rank - 1)
        if next(between(formulas, *levels, formulas.true), None) is not None:
            continue
        shown, goal, help = expected[verdict]
        values = Solver(formulas).example(goal) or encoding.inputs.rest
        example = encoding.inputs.example(0, values, encoding.named_by([shown]))
        message = (
            f"no input gives the verdict `{verdict}`\n"
            f"For example, when {example.text}, the verdict is `{encoding.verdict(values)}`."
        )
        yield Proof(UNREACHABLE_VERDICT, None, message, help, example)


def _expected_verdicts(encoding: Encoding, live: Set[int]) -> dict[str, tuple[int, Formula, str]]:
    """The verdicts that the spec counts on. Each has a rule and an input to show, and help."""
    program, formulas = encoding.program, encoding.formulas
    expected = {}
    is_custom = program.verdicts != DEFAULT_VERDICTS  # nobody promised to use all three of those
    for verdict in program.verdicts if is_custom else ():
        help = "add a rule that gives it, or remove it from `verdicts`"
        expected[verdict] = 0, encoding.true[0], help
    expected.pop(program.on_unknown or "", None)
    if program.on_unknown and (is_custom or program.on_unknown != "ask"):
        for index in sorted(live, reverse=True):
            doubt = formulas.all((encoding.not_false[index], formulas.negate(encoding.true[index])))
            if encoding.not_false[index] is not encoding.true[index]:
                expected[program.on_unknown] = index, doubt, _on_unknown_help(program)
    help = "the rules leave nothing to `otherwise`: narrow one, or change it"
    expected[program.otherwise] = 0, encoding.true[0], help
    for index in sorted(live, reverse=True):
        help = "narrow the rules that outrank it"
        expected[encoding.rules[index].then] = index, encoding.true[index], help
    return expected


def _on_unknown_help(program: Program) -> str:
    if program.unknown_always:
        return "no doubt ever changes the verdict: add a rule that gives it, or name another"
    return (
        "plain `on_unknown` is kept within the verdicts that the rules could give; "
        f"to give it on every doubt, write `on_unknown: {{always: {program.on_unknown}}}`"
    )


def _unused_evidence(encoding: Encoding, live: Set[int]) -> Iterator[Proof]:
    program, solver = encoding.program, Solver(encoding.formulas)
    naming: dict[str, list[int]] = {}
    for index, rule in enumerate(encoding.rules):
        for id in rule.evidence:
            naming.setdefault(id, []).append(index)
    steps = {step.step.id for step in steps_of(program)}
    for id in evidence_of(program):
        if id in steps:
            continue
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
