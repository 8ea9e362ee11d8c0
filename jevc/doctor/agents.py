"""Whether one host runs one spec's hook."""

import os
import posixpath
import shlex
import shutil
from collections.abc import Collection, Iterator

from jevc.doctor import probe, trust
from jevc.doctor.remarks import Remark
from jevc.emit.install import entries_in
from jevc.emit.registry import TARGETS, HookTarget
from jevc.errors import JevcError
from jevc.files.naming import is_personal
from jevc.files.source import relative
from jevc.files.text import decode
from jevc.hosts.entries import project_folder
from jevc.hosts.protocol import host_named
from jevc.hosts.settings import Settings
from jevc.hosts.switches import switch_that_is_off
from jevc.program.stored import FILE_NAME
from jevc.sources import git
from jevc.sources.disk import Disk
from jevc.spec.model import Spec


def not_installed(spec: Spec, hook: HookTarget) -> Remark:
    text = f"the repository uses it, and {hook.place} has no entry for this spec"
    return Remark("gap", text, how_to_install(spec, hook))


def how_to_install(spec: Spec, hook: HookTarget) -> str:
    entry = f"{hook.target}: {{to: {relative(hook.place, spec.folder)}}}"
    return f"add `{entry}` to `emit` in {spec.path}, and run `jevc compile`"


class Installation:
    def __init__(self, disk: Disk, spec: Spec, name: str, place: str) -> None:
        self._disk = disk
        self._place = place
        self._target = TARGETS[name]
        self._host = host_named(str(self._target.host))
        self._folder = project_folder(place, self._target.places[0])
        self._script = posixpath.join(spec.out, self._target.file_name)
        self._files = [place, self._script, posixpath.join(spec.out, FILE_NAME)]

    def remarks(self, stale: Collection[str]) -> Iterator[Remark]:
        changed = [path for path in self._files if path in stale]
        if changed:  # and so it is not run: it may be anything
            yield Remark(
                "gap", f"{changed[0]} is not what the spec compiles to", "run `jevc compile`"
            )
            return
        yield Remark("ok", f"{self._place} has its entries")
        if not self._target.is_read_at(self._place):
            yield Remark("note", f"started in the root, it does not read {self._place} by itself")
        yield self._tracking()
        yield from self.user_remarks(str(self._target.host))
        yield self._probe()

    def user_remarks(self, name: str) -> Iterator[Remark]:
        """`name` is the host that runs the entries, which need not be their own."""
        host, home = host_named(name), trust.HOMES[name]
        folder = os.path.normpath(os.path.join(self._disk.root, self._folder))
        paths = [home.path(home.settings), *(os.path.join(folder, file) for file in host.SETTINGS)]
        switch = switch_that_is_off(host, {path: trust.file_bytes(path) for path in paths})
        if switch:
            file = switch.file.removeprefix(os.path.join(self._disk.root, ""))
            yield Remark("gap", f"`{switch.key}` in {file} switches hooks off", "remove it")
        is_here = os.path.isdir(home.path()) or shutil.which(host.LIFT_COMMAND.split()[0])
        if host.FIRST_STEP and not (is_here and home.distrust):
            yield Remark("note", f"each user must first {host.FIRST_STEP}")
        elif home.distrust:
            place = os.path.join(self._disk.root, self._place)
            cause = home.distrust(home, trust.Project(folder, place, self._script))
            if cause:
                yield Remark("gap", f"{cause}, and so nothing is checked", host.FIRST_STEP)
            else:
                yield Remark("ok", "it trusts them")
        for limit in host.LIMITS:
            yield Remark("note", limit)

    def _tracking(self) -> Remark:
        try:
            listed = git.run(
                self._disk.root, "ls-files", "-z", "--recurse-submodules", "--", *self._files
            )
        except JevcError:
            return Remark("note", "this is no git repository, so nothing shares the hook")
        untracked = [path for path in self._files if path not in git.paths_in(listed)]
        if untracked == [self._place] and is_personal(self._place):
            return Remark("note", f"{self._place} is yours alone, so others have no hook")
        if untracked:
            text = f"git does not track {untracked[0]}, so other clones have no hook"
            return Remark("gap", text, f"run `{shlex.join(['git', 'add', '-f', *untracked])}`")
        return Remark("ok", "git tracks them, and the script")

    def _probe(self) -> Remark:
        settings = Settings(decode(self._disk.read(self._place) or b"", self._place), self._place)
        command = entries_in(settings, self._target).command(self._script, "call") or ""
        folder = os.path.normpath(os.path.join(self._disk.root, self._folder))
        cause = probe.why_not_refused(self._host, command, folder)
        if cause is None:
            return Remark("ok", "the hook refuses a probe call")
        mend = f"remove that cause; {self._place} may name another Python, such as `uv run python`"
        return Remark("gap", f"the hook does not judge a probe call: {cause}", mend)
