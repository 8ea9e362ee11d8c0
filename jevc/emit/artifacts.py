"""A spec's artifacts, as a map from path to text. Nothing here writes."""

import json
import posixpath
from dataclasses import dataclass, field, replace

from jevc.diagnostics.model import Diagnostic
from jevc.diagnostics.wording import suggest
from jevc.emit.checks import BROKEN_EMIT, REFUSED_TARGET
from jevc.emit.code import reducer
from jevc.emit.registry import REDUCER, RESIDUAL, TARGETS
from jevc.emit.target import Job
from jevc.files.source import Source, relative
from jevc.program import stored
from jevc.prose.residual import residual
from jevc.spec.model import EmitRequest, Spec


@dataclass
class Generated:
    files: dict[str, str] = field(default_factory=dict)  # in the output folder; paths from the root
    copies: dict[str, str] = field(default_factory=dict)  # what each `to` file must hold
    enforced: list[str] = field(default_factory=list)  # lines that say what is enforced where
    diagnostics: list[Diagnostic] = field(default_factory=list)


def generate(spec: Spec, source: Source) -> Generated:
    job = Job(spec.program, posixpath.basename(spec.path), has_residual=spec.shape.residual)
    program_json = stored.to_json(spec.program, relative(spec.path, spec.out))
    texts = {
        stored.FILE_NAME: json.dumps(program_json, indent=2, ensure_ascii=False) + "\n",
        REDUCER: reducer.render(job),
    }
    if spec.shape.residual:
        texts[RESIDUAL] = residual_text(spec)
    generated = Generated({posixpath.join(spec.out, name): text for name, text in texts.items()})
    for request in spec.emit:
        _emit(spec, request, job, generated)
    return generated


def residual_text(spec: Spec) -> str:
    parts = [residual(spec.prose, spec.resolution), spec.mapped.residual if spec.mapped else ""]
    return "\n".join(part.rstrip("\n") + "\n" for part in parts if part.strip())


def _emit(spec: Spec, request: EmitRequest, job: Job, generated: Generated) -> None:
    at = spec.document.locate_key(*request.keys)
    if request.target not in TARGETS:
        message = f"`{request.target}` is no target"
        generated.diagnostics.append(BROKEN_EMIT.at(at, message, suggest(request.target, TARGETS)))
        return
    target = TARGETS[request.target]
    if request.only:
        rules = spec.program.rules
        picked = {id: rule for id, rule in rules.items() if id in request.only}
        left_out = tuple(rule for id, rule in rules.items() if id not in picked)
        job = replace(job, program=replace(spec.program, rules=picked), left_out=left_out)
    refusals = list(target.backend().refusals(job))
    for refusal in refusals:
        generated.diagnostics.append(REFUSED_TARGET.at(at, refusal.reason, refusal.way_out))
    if not refusals:
        generated.files[posixpath.join(spec.out, target.file_name)] = target.backend().render(job)
