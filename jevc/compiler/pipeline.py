"""One spec through every stage. Each entry point runs this, on its own Source."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from jevc.analysis.analyse import analyse
from jevc.cases.outcomes import CaseRun
from jevc.compiler import freshness
from jevc.compiler.case_gate import check_cases
from jevc.compiler.output_folders import claim_findings
from jevc.compiler.severity import adjusted, setting_findings, unused_ignores
from jevc.emit.artifacts import Generated, generate
from jevc.emit.install import own_places
from jevc.files.naming import is_personal
from jevc.files.source import Source, Watched
from jevc.findings.catalog.artifacts import IGNORED_FILE
from jevc.findings.model import Finding, InvalidInput, Location, has_errors
from jevc.findings.wording import counted, listed
from jevc.lint.registry import lint
from jevc.program.checkpoints import checkpoint_lines, is_plain
from jevc.prose.review import review
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec
from jevc.spec.selection import Selector


@dataclass(frozen=True)
class Report:
    """All that a run keeps of one spec."""

    path: str
    findings: tuple[Finding, ...]
    out: str | None = None  # None if the spec did not load
    inputs: tuple[str, ...] = ()  # each file that `check` read, artifacts included
    outputs: tuple[str, ...] = ()  # the files that no other spec may write
    copies: tuple[str, ...] = ()  # the hosts' files that it edits or withdraws
    changes: tuple[freshness.Rewrite, ...] = ()
    interim: tuple[tuple[str, str], ...] = ()  # paths and texts to write before `changes`
    prompts: tuple[str, ...] = ()
    excluded: tuple[Selector, ...] = ()
    summary: tuple[str, ...] = ()
    cases: CaseRun | None = None
    caveats: tuple[str, ...] = ()  # for `compile` to print when it writes
    drift: Mapping[str, object] | None = None  # what `--live` found, for JSON


@dataclass
class Build:
    spec: Spec
    found: list[Finding]  # before the spec's `lint` and `ignore` are applied
    generated: Generated
    changes: list[freshness.Rewrite] = field(default_factory=list)

    @property
    def findings(self) -> list[Finding]:
        return adjusted(self.spec, self.found)


def program_findings(spec: Spec) -> list[Finding]:
    """What is wrong with the program itself, wherever it is emitted."""
    return [*spec.findings, *setting_findings(spec), *lint(spec), *_analysis(spec)]


def build(source: Source, spec: Spec) -> Build:
    """Everything that can stop `compile`: lint, analysis and the targets' refusals."""
    generated = generate(spec, source)
    refusals = [
        *generated.findings,
        *claim_findings(source, spec.out, spec.document.locate("out")),
    ]
    built = Build(spec, program_findings(spec) + refusals, generated)
    # With a quote unresolved or a target refused, there is no right content to compare with.
    if not has_errors((*spec.resolution.findings, *adjusted(spec, refusals))):
        built.changes = freshness.changes(source, spec.out, generated)
    return built


def compile_spec(source: Source, path: str) -> Report:
    """The report's changes are for the caller to write. With an error, there are none."""
    try:
        built = build(source, load_spec(source, path))
    except InvalidInput as error:
        return Report(path, error.findings)
    report = _report(built)
    if has_errors(report.findings):
        return report
    interim = tuple(built.generated.interim.items())
    return replace(report, changes=tuple(built.changes), interim=interim)


def check_spec(source: Source, path: str) -> Report:
    """The gate."""
    watched = Watched(source)
    try:
        spec = load_spec(watched, path)
        report = check_loaded(watched, spec)
    except InvalidInput as error:
        return Report(path, error.findings, inputs=tuple(sorted(watched.found)))
    report = replace(report, inputs=tuple(sorted(watched.found)))
    # A spec that git ignores is one person's, and so is all that goes with it.
    return report if source.is_ignored(path) else _with_ignored_files(source, spec, report)


def ignored_file(path: str) -> Finding:
    message = f"git ignores `{path}`, so a clone lacks it"
    if is_personal(path):
        help = "name a shared file; to keep this one, set `lint: {ignored-file: off}`"
        return IGNORED_FILE.at(Location(path), message, help)
    command = shlex.join(["git", "add", "--force", path])
    return IGNORED_FILE.repaired_by(command, Location(path), message, ", or stop ignoring it")


def _with_ignored_files(source: Source, spec: Spec, report: Report) -> Report:
    ignored = [path for path in report.inputs if source.is_ignored(path)]
    if not ignored:
        return report
    findings = (*report.findings, *adjusted(spec, map(ignored_file, ignored)))
    summary = (*report.summary, f"only on this machine: git ignores {listed(ignored)}")
    return replace(report, findings=findings, summary=summary)


def check_loaded(source: Source, spec: Spec) -> Report:
    """The gate, for a caller that needs the spec too. Raises InvalidInput."""
    built = build(source, spec)
    cases = check_cases(spec, source)
    built.found += review(spec.prose, spec.lock, spec.resolution, spec.review)
    built.found += [freshness.finding(change, spec.document.locate()) for change in built.changes]
    built.found += cases.findings
    built.found += list(unused_ignores(spec, built.found))
    report = _report(built)
    summary = list(report.summary)
    if cases.summary:
        summary.append(cases.summary)
    summary += checkpoint_lines(spec.program)
    summary += _enforcement(built)
    return replace(report, summary=tuple(summary), cases=cases)


def _report(built: Build) -> Report:
    spec = built.spec
    return Report(
        spec.path,
        tuple(built.findings),
        out=spec.out,
        outputs=(*built.generated.files, *own_places(spec)),
        copies=tuple(built.generated.copies),
        prompts=tuple(spec.prose.paths),
        excluded=spec.prompts.excluded,
        summary=tuple(_contents(spec)),
        caveats=tuple(built.generated.caveats),
    )


def _analysis(spec: Spec) -> Iterator[Finding]:
    for found in analyse(spec.program):
        at = spec.locate(found.entry) if found.entry else spec.document.locate("verdicts")
        yield found.check.at(at, found.message, found.help, found.entry)


def _contents(spec: Spec) -> Iterator[str]:
    program = spec.program
    decisions = counted(len(program.decisions), "decision") if program.decisions else "no decisions"
    rules, patterns = counted(len(program.rules), "rule"), counted(len(program.patterns), "pattern")
    yield f"{rules}, {patterns}, {decisions}"
    if spec.prose.files:
        cited = {statement.location for statement in spec.resolution.cited.values()}
        total = counted(len(spec.prose.statements), "statement")
        yield f"{len(cited)} of {total} enforced, in {counted(len(spec.prose.files), 'prompt')}"
    if spec.mapped:
        fates = [left.fate for left in spec.mapped.left]
        yield (
            f"schema: {len(spec.mapped.decisions)} mapped, {fates.count('residual')} left to the "
            f"LLM, {fates.count('dropped')} dropped"
        )


def _enforcement(built: Build) -> list[str]:
    if built.spec.emit or not built.spec.program.rules:
        return [*built.generated.enforced, *built.generated.caveats]
    if not is_plain(built.spec.program):
        return ["enforced only by `jevc enforce` and `jevc.evaluate`: the spec has no `emit`"]
    return ["enforced only where you call `jevc.evaluate`: the spec has no `emit`"]
