"""A spec's artifacts, as a map from path to text. Nothing here writes."""

import json
import posixpath
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, cast

from jevc.emit import enforcement
from jevc.emit.code import reducer
from jevc.emit.hook.setup import hook_for, moments_of
from jevc.emit.install import Copies
from jevc.emit.registry import RESIDUAL, TARGETS
from jevc.emit.target import BackendWithCaveats, Job
from jevc.emit.validate import narrowed, request_findings, unread_place
from jevc.files.naming import REDUCER
from jevc.files.source import Source, relative
from jevc.findings.catalog.targets import REFUSED_TARGET
from jevc.findings.model import Finding, InvalidInput
from jevc.findings.wording import listed
from jevc.program import stored
from jevc.program.checkpoints import advising_entries
from jevc.prose.residual import residual
from jevc.spec.model import EmitRequest, Spec

if TYPE_CHECKING:
    from jevc.emit.policy.backend import PolicyBackend


@dataclass
class Generated:
    files: dict[str, str] = field(default_factory=dict)  # in the output folder; paths from the root
    copies: dict[str, str | None] = field(default_factory=dict)  # the hosts' files; None must go
    # To write first, so that a kill leaves a record of all that is ours in a shared file.
    interim: dict[str, str] = field(default_factory=dict)
    enforced: list[str] = field(default_factory=list)  # lines that say what is enforced where
    caveats: list[str] = field(default_factory=list)  # what is left out, and where a host is weaker
    findings: list[Finding] = field(default_factory=list)


def generate(spec: Spec, source: Source) -> Generated:
    job = Job(spec.program, posixpath.basename(spec.path), has_residual=spec.shape.residual)
    program_json = stored.to_json(spec.program, relative(spec.path, spec.out))
    texts = {
        stored.FILE_NAME: json.dumps(program_json, indent=2, ensure_ascii=False) + "\n",
        REDUCER: reducer.render(job),
    }
    if spec.shape.residual:
        texts[RESIDUAL] = residual_text(spec)
    copies = Copies(source, spec.out)
    files = {posixpath.join(spec.out, name): text for name, text in texts.items()}
    generated = Generated(files, copies.texts, copies.interim)
    try:
        copies.withdraw(kept=[(request.target, request.to) for request in spec.emit])
    except InvalidInput as error:
        generated.findings += error.findings
    for request in spec.emit:
        try:
            text = artifact_text(spec, request, job, source, generated)
            if request.to is not None:
                at = spec.document.locate_key(*request.keys)
                moments = moments_of(narrowed(job, request.only).program)
                text = copies.install(request.target, text, request.to, at, moments)
                generated.findings += unread_place(spec, request)
        except InvalidInput as error:
            generated.findings += [new for new in error.findings if new not in generated.findings]
            continue
        path = posixpath.join(spec.out, TARGETS[request.target].file_name)
        generated.files[path] = text
        generated.enforced += enforcement.described(spec, request, path)
    generated.enforced += enforcement.carried_nowhere(spec)
    return generated


def residual_text(spec: Spec) -> str:
    parts = [
        residual(spec.prose, spec.resolution, spec.path, advising_entries(spec.program)),
        spec.mapped.residual if spec.mapped else "",
    ]
    return "\n".join(part.rstrip("\n") + "\n" for part in parts if part.strip())


def artifact_text(
    spec: Spec, request: EmitRequest, job: Job, source: Source, generated: Generated
) -> str:
    """The artifact. Warnings go to `generated`."""
    findings = list(request_findings(spec, request))
    if findings:
        raise InvalidInput(*findings)
    name, job = request.target, narrowed(job, request.only)
    target = TARGETS[name]
    backend = target.backend()
    if target.host:
        job = replace(job, hook=hook_for(spec, request, target, job.standalone_residual is None))
    for refusal in backend.refusals(job):
        at = spec.locate(refusal.rule) if refusal.rule else spec.document.locate_key(*request.keys)
        findings.append(REFUSED_TARGET.at(at, refusal.reason, refusal.way_out))
    if findings:
        raise InvalidInput(*findings)
    if job.left_out:
        generated.caveats.append(f"{name}: leaves out {listed(rule.id for rule in job.left_out)}")
    if target.has_caveats:
        for caveat in cast(BackendWithCaveats, backend).caveats(job):
            generated.caveats.append(f"{name}: {caveat}")
    if target.is_policy:
        from jevc.cases.loader import load_cases
        from jevc.emit.policy.host_differences import differences

        host = cast("PolicyBackend", backend)
        generated.findings += differences(name, host, job.program, load_cases(source, spec).sound)
    return backend.render(job)
