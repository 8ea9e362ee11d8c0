"""A spec's artifacts, as a map from path to text. Nothing here writes."""

import json
import posixpath
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, cast

from jevc.emit.code import reducer
from jevc.emit.install import Copies
from jevc.emit.registry import REDUCER, RESIDUAL, TARGETS
from jevc.emit.target import Job
from jevc.emit.validate import narrowed, request_findings, unread_place
from jevc.files.source import Source, relative
from jevc.findings.catalog.targets import REFUSED_TARGET
from jevc.findings.model import Finding, InvalidInput
from jevc.findings.wording import counted, listed
from jevc.program import stored
from jevc.prose.residual import residual
from jevc.spec.model import EmitRequest, Spec

if TYPE_CHECKING:
    from jevc.emit.policy.backend import PolicyBackend


@dataclass
class Generated:
    files: dict[str, str] = field(default_factory=dict)  # in the output folder; paths from the root
    copies: dict[str, str | None] = field(default_factory=dict)  # the hosts' files; None must go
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
    generated = Generated(files, copies.texts)
    try:
        copies.withdraw(kept=[(request.target, request.to) for request in spec.emit])
    except InvalidInput as error:
        generated.findings += error.findings
    for request in spec.emit:
        try:
            text, part = rendered(spec, request, job, source, generated)
            _place(spec, request, text, part, copies, generated)
        except InvalidInput as error:
            generated.findings += (d for d in error.findings if d not in generated.findings)
    generated.enforced += _carried_nowhere(spec)
    return generated


def residual_text(spec: Spec) -> str:
    parts = [residual(spec.prose, spec.resolution), spec.mapped.residual if spec.mapped else ""]
    return "\n".join(part.rstrip("\n") + "\n" for part in parts if part.strip())


def rendered(
    spec: Spec, request: EmitRequest, job: Job, source: Source, generated: Generated
) -> tuple[str, Job]:
    """The artifact, and the part of the job that it carries. Warnings go to `generated`."""
    if findings := list(request_findings(spec, request)):
        raise InvalidInput(*findings)
    name, job = request.target, narrowed(job, request.only)
    backend = TARGETS[name].backend()
    if refusals := list(backend.refusals(job)):
        at = spec.document.locate_key(*request.keys)
        raise InvalidInput(
            *(
                REFUSED_TARGET.at(spec.locate(it.rule) if it.rule else at, it.reason, it.way_out)
                for it in refusals
            )
        )
    if job.left_out:
        generated.caveats.append(f"{name}: leaves out {listed(it.id for it in job.left_out)}")
    if caveats := getattr(backend, "caveats", None):
        generated.caveats += (f"{name}: {caveat}" for caveat in caveats(job))
    if TARGETS[name].is_policy:
        from jevc.cases.loader import load_cases
        from jevc.emit.policy.host_differences import differences

        host = cast("PolicyBackend", backend)
        generated.findings += differences(name, host, job.program, load_cases(source, spec).sound)
    return backend.render(job), job


def _place(
    spec: Spec, request: EmitRequest, text: str, job: Job, copies: Copies, generated: Generated
) -> None:
    if request.to is not None:
        at = spec.document.locate_key(*request.keys)
        text = copies.install(request.target, text, request.to, at)
        generated.findings += unread_place(spec, request)
    path = posixpath.join(spec.out, TARGETS[request.target].file_name)
    generated.files[path] = text
    if job.program.rules:
        generated.enforced.append(_enforcement(request, job, path))


def _enforcement(request: EmitRequest, job: Job, path: str) -> str:
    name, target = request.target, TARGETS[request.target]
    if name == "json":
        return f"json: enforces no rule; {path} holds the questions alone"
    rules = counted(len(job.program.rules), "rule")
    if request.to is not None:
        return f"{name}: enforces {rules} through {request.to}"
    if target.usual_place:
        return f"{name}: enforces {rules} once you install {path}, or set `to`"
    return f"{name}: enforces {rules} where your code calls {path}"


def _carried_nowhere(spec: Spec) -> list[str]:
    carriers = [request for request in spec.emit if request.target != "json"]
    ids = [id for id in spec.program.rules if all(it.only and id not in it.only for it in carriers)]
    if not ids or not spec.emit:
        return []
    return [f"enforced only where you call `jevc.evaluate`: {listed(ids)}"]
