"""What `jevc init` finds in a project, and the spec that it writes there."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from jevc.emit.registry import HookTarget, hook_targets, hook_targets_in_use
from jevc.errors import JevcError
from jevc.files.naming import beside
from jevc.findings.model import InvalidInput, has_errors
from jevc.init.starter_spec import Starter, emit_entry
from jevc.prose.addresses import split_address
from jevc.prose.instruction_files import is_instruction_file, why_left_out
from jevc.prose.prompts import read_prompts
from jevc.sources.discovery import in_root, shown
from jevc.sources.disk import Disk
from jevc.sources.writing import exclusive, write_files
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec

_CLAUDE = "claude-hook"
_OTHER_FOLDER = "decisions"


class Setup(NamedTuple):
    path: str
    starter: Starter
    is_new: bool
    uninstalled: Sequence[str] = ()  # the starter's hooks that an older spec does not install


def starter_for(disk: Disk, files: Sequence[str], claude: bool, agent: str | None) -> Starter:
    """`files` are as typed, and `agent` is the command of `--with`."""
    left_out: dict[str, str] = {}
    prompts = list(dict.fromkeys(_address(disk, file) for file in files))
    if not prompts:
        prompts, left_out = _instruction_files(disk)
    if not prompts:
        raise JevcError("found no instruction file, such as AGENTS.md; name one: `jevc init FILE`")
    findings = read_prompts(disk, prompts).findings
    if files and has_errors(findings):
        raise InvalidInput(*findings)
    hosts = [host for host in hook_targets() if claude and host.target == _CLAUDE]
    if agent and (claude or Starter(prompts).is_guard):
        hosts += _hosts_in_use(disk, agent)
    starter = Starter(prompts, {host.target: host.place for host in hosts}, left_out)
    if not starter.is_guard and _is_hidden_by_a_module(disk, starter.folder):
        return replace(starter, folder=_OTHER_FOLDER)
    return starter


def write_spec(disk: Disk, starter: Starter, may_resume: bool) -> Setup:
    """Overwrites nothing. To resume is to take the spec that an earlier run wrote."""
    with exclusive(disk):
        for path in starter.paths():
            if disk.read(path) is None:
                if starter.is_guard or _is_free(disk, beside(path, "")):
                    write_files(disk, {path: starter.text().encode()})
                    return Setup(path, starter, is_new=True)
                continue
            spec = load_spec(disk, path)
            if any(file.path + file.fragment in starter.prompts for file in spec.prose.files):
                if may_resume:
                    return _resumed(spec, starter)
                break
    help = "add files to its `prompts`"
    if _CLAUDE in starter.hooks:
        help = f"add `{emit_entry(_CLAUDE, starter.hooks[_CLAUDE])}` to its `emit`"
    raise JevcError(f"{shown(disk, path)} exists already", help=help)


def _is_free(disk: Disk, out: str) -> bool:
    return not disk.names(out) and not _is_hidden_by_a_module(disk, out)


def _is_hidden_by_a_module(disk: Disk, folder: str) -> bool:
    """Python would import `triage.py`, and never the generated code in `triage/`."""
    return disk.read(f"{folder}.py") is not None


def _resumed(spec: Spec, starter: Starter) -> Setup:
    installed = [request.target for request in spec.emit if request.to]
    uninstalled = [target for target in starter.hooks if target not in installed]
    return Setup(spec.path, starter, is_new=False, uninstalled=uninstalled)


def _address(disk: Disk, typed: str) -> str:
    file, fragment = (typed, "") if os.path.exists(typed) else split_address(typed)
    if not os.path.isfile(file):
        raise JevcError(f"{file} is a folder" if os.path.isdir(file) else f"{file} does not exist")
    return in_root(disk, file) + fragment


def _instruction_files(disk: Disk) -> tuple[list[str], dict[str, str]]:
    """Shallow ones first, so that of two copies the root's is the one that quotes name."""
    found = list(filter(is_instruction_file, disk.files()))
    found.sort(key=lambda path: (path.count("/"), path.startswith("."), path))
    always_on = []
    left_out: dict[str, str] = {}
    for path in found:
        if kind := why_left_out(path):
            left_out[path] = kind
        else:
            always_on.append(path)
    return always_on, left_out


def _hosts_in_use(disk: Disk, agent: str) -> list[HookTarget]:
    """Those that have left files in the project, and the one that does the lift."""
    programs = {os.path.basename(word) for word in agent.split()}
    lifting = [host for host in hook_targets() if host.lift_command.split()[0] in programs]
    return [*hook_targets_in_use(disk.root), *lifting]
