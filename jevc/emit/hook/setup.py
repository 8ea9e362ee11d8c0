"""What a hook needs of its spec, beyond the program."""

import posixpath
import re

from jevc.emit.registry import Target
from jevc.emit.target import Hook
from jevc.hosts.entries import project_folder
from jevc.hosts.protocol import Moment, host_named
from jevc.program import checkpoints
from jevc.program.model import Program
from jevc.program.stored import FILE_NAME
from jevc.spec.model import EmitRequest, Spec


def moments_of(program: Program) -> list[Moment]:
    """Each entry costs a process, so there are no more than the program needs."""
    moments: list[Moment] = ["call"]
    if checkpoints.needs_after_call(program):
        moments.append("after")
    if checkpoints.needs_stop(program):
        moments.append("stop")
    return moments


def hook_for(spec: Spec, request: EmitRequest, target: Target, is_in_folder: bool) -> Hook:
    hook = Hook(str(target.host), if_missing=request.if_missing)
    if not is_in_folder:
        return hook
    protected = _own_files(spec, request, target) if request.protect else []
    globs = [re.sub(r"[*?\[\]{}\\]|^!", r"\\\g<0>", path) for path in sorted(set(protected))]
    return hook._replace(folder=spec.out, protected=tuple(globs))


def _own_files(spec: Spec, request: EmitRequest, target: Target) -> list[str]:
    """Every hook guards the entries of all of them, since one agent can edit another's."""
    files = [spec.path, spec.lock_path]
    if spec.out in ("", ".") or spec.path.startswith(f"{spec.out}/"):
        files += [posixpath.join(spec.out, name) for name in (FILE_NAME, target.file_name)]
    else:
        files.append(spec.out)
    files += [other.to for other in spec.emit if other.to]
    place = request.to or target.places[0]
    folder = project_folder(place, target.places[0])
    switches = host_named(str(target.host)).SETTINGS
    return [*files, place, *(posixpath.join(folder, name) for name in switches)]
