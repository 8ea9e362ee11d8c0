"""Whether an `emit` entry makes sense, and the part of the program that it asks for."""

import posixpath
from collections.abc import Collection, Iterator
from dataclasses import replace

from jevc.emit.registry import TARGETS
from jevc.emit.target import Job
from jevc.files.source import relative
from jevc.findings.catalog.targets import BROKEN_EMIT, UNREAD_COPY
from jevc.findings.model import Finding
from jevc.findings.wording import listed, suggest
from jevc.hosts.entries import project_folder
from jevc.program.checkpoints import with_rules
from jevc.spec.model import EmitRequest, Spec

# Hosts that users ask for, each with why it is no target and what to do.
UNSUPPORTED = {
    "jev-guard": (
        "`jev-guard` has no policy file: its questions and rules are fixed in its source",
        "use `claude-hook`, `bouncer` or `toolgate`",
    )
}


def name_problem(target: str) -> tuple[str, str] | None:
    """The message and the help for a name that is no target."""
    if target in TARGETS:
        return None
    return UNSUPPORTED.get(target) or (f"`{target}` is no target", suggest(target, TARGETS))


def request_findings(spec: Spec, request: EmitRequest) -> Iterator[Finding]:
    at = spec.document.locate_key(*request.keys)
    first = next((other for other in spec.emit if other.target == request.target), request)
    if mistake := name_problem(request.target):
        yield BROKEN_EMIT.at(at, *mistake)
    elif first is not request:
        line = spec.document.locate_key(*first.keys).line
        message = f"`{request.target}` is already emitted, on line {line}"
        yield BROKEN_EMIT.at(at, message, "keep one entry: both would write the same file")
    else:
        yield from _only_findings(spec, request)
        yield from _hook_key_findings(spec, request)
        if mistake := _to_mistake(spec, request):
            yield BROKEN_EMIT.at(spec.document.locate(*request.keys, "to"), *mistake)


def unread_place(spec: Spec, request: EmitRequest) -> Iterator[Finding]:
    places = TARGETS[request.target].places
    if not TARGETS[request.target].is_read_at(request.to or ""):
        message = f"the host reads {listed(places)} in the root, and not `{request.to}`"
        wanted = relative(places[0], spec.folder)
        help = f"write `{wanted}`; if the host is pointed here, set `lint: {{unread-copy: off}}`"
        yield UNREAD_COPY.at(spec.document.locate(*request.keys, "to"), message, help)


def narrowed(job: Job, only: Collection[str] | None) -> Job:
    """With those rules alone, their evidence, and the decisions that a schema's value needs."""
    program = job.program
    if only is None or program.rules.keys() <= set(only):
        return job
    picked = [rule for id, rule in program.rules.items() if id in only]
    left_out = tuple(rule for id, rule in program.rules.items() if id not in only)
    return replace(job, program=with_rules(program, picked), left_out=left_out)


def _only_findings(spec: Spec, request: EmitRequest) -> Iterator[Finding]:
    keys, rules = (*request.keys, "only"), spec.program.rules
    if request.only is None and "only" in spec.document.node(*request.keys).children:
        help = "name the rules to carry, or remove `only` to carry all"
        yield BROKEN_EMIT.at(spec.document.locate_key(*keys), "`only` picks no rule", help)
    for index, id in enumerate(request.only or ()):
        if id not in rules:
            users = [rule.id for rule in rules.values() if id in rule.evidence]
            help = f"name a rule that uses it: {listed(users)}" if users else suggest(id, rules)
            yield BROKEN_EMIT.at(spec.document.locate(*keys, index), f"`{id}` is no rule", help)


def _hook_key_findings(spec: Spec, request: EmitRequest) -> Iterator[Finding]:
    written = spec.document.node(*request.keys).children
    for key in ("protect", "if_missing"):
        if key in written and not TARGETS[request.target].host:
            message = f"`{key}` is for hooks, and `{request.target}` is none"
            yield BROKEN_EMIT.at(spec.document.locate_key(*request.keys, key), message, "remove it")


def _to_mistake(spec: Spec, request: EmitRequest) -> tuple[str, str] | None:
    if request.to is None:
        return None
    usual = TARGETS[request.target].usual_place
    if usual is None:
        message = f"`to` puts a file where its host reads it, and `{request.target}` has no host"
        return message, "remove `to`; `out` moves the whole output folder"
    endings = (".json",) if usual.endswith(".json") else (".yaml", ".yml")
    if not request.to.endswith(endings):
        help = f"name the file itself, such as {usual}, relative to the spec"
        return f"`to` names no {endings[0]} file", help
    if posixpath.dirname(request.to) == spec.out:
        return "`to` is in the output folder", f"name the host's own file, such as {usual}"
    if TARGETS[request.target].is_permissions and project_folder(request.to, usual):
        picked = narrowed(Job(spec.program, ""), request.only or spec.program.rules).program
        if any(pattern.writes or pattern.reads for pattern in picked.patterns.values()):
            message = "Claude Code would start the paths from that folder, and not from the root"
            return message, f"name {usual} in the root, or emit `claude-hook`"
    return None
