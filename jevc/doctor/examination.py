"""Every place where a project's rules should be in force."""

from collections.abc import Iterator, Sequence
from itertools import product

from jevc.client.endpoint import endpoint
from jevc.compiler.pipeline import build
from jevc.doctor.agents import Installation, how_to_install, not_installed
from jevc.doctor.git_hooks import git_remarks
from jevc.doctor.remarks import Remark, Report
from jevc.emit.registry import TARGETS, hook_targets, hook_targets_in_use
from jevc.errors import ApiError
from jevc.findings.catalog.targets import UNREAD_COPY
from jevc.findings.model import Finding, InvalidInput
from jevc.findings.wording import listed
from jevc.hosts.protocol import host_named
from jevc.program.checkpoints import rules_at
from jevc.program.model import TOOL_CALL, Program
from jevc.sources.disk import Disk
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec


def examine(disk: Disk, paths: Sequence[str]) -> Report:
    report: dict[str, list[Remark]] = {}
    programs = []
    for path in paths:
        try:
            spec = load_spec(disk, path)
            if spec.program.state != TOOL_CALL or not spec.program.rules:
                continue
            built = build(disk, spec)
            errors = [finding for finding in built.findings if finding.severity == "error"]
        except InvalidInput as error:
            errors = list(error.findings)
        if errors:
            text = f"{errors[0].location}: {errors[0].message.splitlines()[0]}"
            report[path] = [Remark("gap", text, "run `jevc check`, and mend what it finds")]
            continue
        programs.append(spec.program)
        report |= _unread_files(built.findings)
        report |= _agents(disk, spec, {change.path for change in built.changes})
    if any(rules_at(program, "commit") for program in programs):
        report["git"] = list(git_remarks(disk.root))
    if remarks := list(_model_remarks(programs)):
        report["The model"] = remarks
    if programs and not report:
        report["Rules"] = [Remark("note", "they are all checked at `merge`, which is for CI to do")]
    elif not report:
        text = "no spec here has rules for an agent"
        report["Rules"] = [Remark("gap", text, "run `jevc init`, and lift the rules of AGENTS.md")]
    return report


def _unread_files(findings: Sequence[Finding]) -> Iterator[tuple[str, list[Remark]]]:
    for finding in findings:
        if finding.check == UNREAD_COPY.name:
            yield str(finding.location), [Remark("gap", finding.message, finding.help)]


def _agents(disk: Disk, spec: Spec, stale: set[str]) -> Iterator[tuple[str, list[Remark]]]:
    if not rules_at(spec.program, "call") and not rules_at(spec.program, "stop"):
        return
    installed = {}
    for request in spec.emit:
        host = TARGETS[request.target].host
        if host and request.to:
            installed[host] = Installation(disk, spec, request.target, request.to)
    in_use = hook_targets_in_use(disk.root)
    if not installed and not in_use:
        mend = how_to_install(spec, hook_targets()[0])
        yield spec.path, [Remark("gap", "no agent's hook is installed", mend)]
    for hook in hook_targets():
        host, subject = str(TARGETS[hook.target].host), f"{hook.title}, for {spec.path}"
        lender = host_named(host).ALSO_RUNS
        if host in installed:
            yield subject, list(installed[host].remarks(stale))
        elif hook in in_use and lender in installed:
            borrowed = Remark("ok", f"it runs the entries of {host_named(lender).TITLE}")
            yield subject, [borrowed, *installed[lender].user_remarks(host)]
        elif hook in in_use:
            yield subject, [not_installed(spec, hook)]


def _model_remarks(programs: Sequence[Program]) -> Iterator[Remark]:
    """A rule that is checked at `merge` alone asks the model in CI, and not here."""
    ids: list[str] = []
    for program, checkpoint in product(programs, ("call", "stop", "commit")):
        for rule in rules_at(program, checkpoint):
            ids += [id for id in rule.evidence if id in program.decisions and id not in ids]
    if not ids:
        return
    try:
        yield Remark("ok", f"questions go to {endpoint().host}")
    except ApiError as error:
        text = f"{listed(ids, most=3)} cannot be asked: {error}"
        yield Remark("gap", text, "do that where the agent is started")
