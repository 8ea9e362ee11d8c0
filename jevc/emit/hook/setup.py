"""What a hook needs of its spec, beyond the program."""

import posixpath

from jevc.emit.registry import Target
from jevc.emit.target import Hook
from jevc.files.source import relative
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
    """Only an installed script knows its root. Any other has the same bytes wherever that is."""
    hook = Hook(str(target.host), if_missing=request.if_missing)
    if request.to and is_in_folder:
        hook = hook._replace(root=relative("", spec.out))
    if not request.protect or not is_in_folder:
        return hook
    files = _own_files(spec, target)
    if not request.to:
        files = [_from_script(path, spec.out) for path in files]
    place = request.to or target.places[0]
    folder = project_folder(place, target.places[0])
    switches = [posixpath.join(folder, name) for name in host_named(hook.host).SETTINGS]
    return hook._replace(protected=tuple(sorted({*files, place, *switches})))


def _from_script(path: str, out: str) -> str:
    """It ends with the file's own name, which is what the script's summary looks for."""
    folder, name = posixpath.split(path)
    return f"./{posixpath.normpath(posixpath.join(relative(folder, out), name))}"


def _own_files(spec: Spec, target: Target) -> list[str]:
    """Every hook guards the entries of all of them, since one agent can edit another's."""
    files = [spec.path, spec.lock_path, *(request.to for request in spec.emit if request.to)]
    if spec.path.startswith(posixpath.join(spec.out, "")):
        return files + [posixpath.join(spec.out, name) for name in (FILE_NAME, target.file_name)]
    return [*files, spec.out]
