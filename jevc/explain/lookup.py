"""Finds what a name, a file or a state refers to among the specs, and explains it."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from jevc.compiler.known_checks import all_checks
from jevc.errors import JevcError, StateError
from jevc.explain.checks import explain_check
from jevc.explain.entries import explain_entries, names, overview
from jevc.explain.fates import explain_file, inputs
from jevc.explain.layout import View
from jevc.explain.shell_call import shell_call, takes_commands
from jevc.explain.trace import trace
from jevc.findings.model import Finding, InvalidInput, has_errors
from jevc.findings.printers import printable
from jevc.findings.wording import nearest
from jevc.sources.discovery import in_root, shown
from jevc.sources.disk import Disk
from jevc.spec.loader import load_spec


class Explanation(NamedTuple):
    texts: list[str]
    findings: list[Finding]  # why some specs do not load
    warnings: Sequence[str] = ()


def explain_state(
    disk: Disk, spec_paths: Sequence[str], state: object, line: str | None
) -> Explanation:
    """Traces `line` as a shell call if it is given, and otherwise `state`."""
    views, findings = _load(disk, spec_paths)
    if line is not None:
        views = [view for view in views if takes_commands(view.spec.program)]
        if not views and not findings:
            raise JevcError("no spec here has `state: tool-call`; give the state with --state")
    traces = []
    refusals = []
    for view in views:
        name = view.path(view.spec.path)
        given = state if line is None else shell_call(view.spec.program, line, disk.root)
        try:
            traced = trace(view, disk, given, disk.root)
        except StateError as error:
            refusals.append(f"{name} does not take this state: {error}")
        except InvalidInput as error:
            findings += error.findings
        else:
            traces.append(f"{name}\n{traced}" if len(views) > 1 else traced)
    if refusals and not traces and not findings:
        raise JevcError(printable("\n".join(refusals)))
    return Explanation([*traces, *refusals], findings, _outdated(views))


def explain_finding(disk: Disk, spec_paths: Sequence[str], name: str) -> Explanation:
    """One plain word, such as `generation`, may well be an entry's id too."""
    views, _ = _load(disk, spec_paths)
    return Explanation([*_entries(disk, views, name), explain_check(all_checks()[name])], [])


def explain_name(disk: Disk, spec_paths: Sequence[str], name: str) -> Explanation:
    views, findings = _load(disk, spec_paths)
    is_file = os.path.isfile(name)
    texts = _files(disk, views, name) if is_file else []
    texts = texts or _entries(disk, views, name)
    if texts or findings:
        return Explanation(texts, findings)
    if is_file:
        raise JevcError(f"no spec reads {name} as a prompt or a schema; list it under `prompts`")
    known = list(all_checks())
    for view in views:
        known += names(view.spec)
    match = nearest(name, known)
    hint = f"did you mean `{match}`?" if match else "see `jevc explain --help`"
    raise JevcError(printable(f"`{name}` is no pattern, decision, rule, finding or file; {hint}"))


def _entries(disk: Disk, views: Iterable[View], name: str) -> list[str]:
    texts = []
    for view in views:
        texts += explain_entries(view, disk, name)
    return texts


def _files(disk: Disk, views: Iterable[View], name: str) -> list[str]:
    path = in_root(disk, name)
    texts = []
    for view in views:
        files = inputs(view.spec)
        same = [file for file in files if disk.real_path(file) == disk.real_path(path)]
        if path == view.spec.path:
            texts.append(overview(view))
            texts += [explain_file(view, file) for file in files]
        elif same:
            texts.append(explain_file(view, path if path in same else same[0]))
    return texts


def _load(disk: Disk, paths: Iterable[str]) -> tuple[list[View], list[Finding]]:
    """The specs that load, and why the others do not."""
    views = []
    findings: list[Finding] = []
    for path in paths:
        try:
            views.append(View(load_spec(disk, path), partial(shown, disk)))
        except InvalidInput as error:
            findings += error.findings
    return views, findings


def _outdated(views: Iterable[View]) -> list[str]:
    """A rule whose sentence has changed still gives a verdict, which may no longer be meant."""
    return [
        f"{view.path(view.spec.path)} no longer fits its prompts; run `jevc check`"
        for view in views
        if has_errors(view.spec.resolution.findings)
    ]
