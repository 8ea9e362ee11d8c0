"""`jevc.load`. A compiled program loads without the YAML, Markdown and schema machinery."""

import json
import os
from collections.abc import Mapping

from jevc.errors import ProgramError
from jevc.program.model import Program
from jevc.program.stored import FILE_NAME, from_json
from jevc.sources.git import top_level


def load(path: str | os.PathLike[str] | Mapping[str, object]) -> Program:
    """Loads a `decisions.json`, the folder that holds one, or a `NAME.jevc.yaml`.

    A mapping is taken for a parsed `decisions.json`, and its root is found from the working folder.
    Raises ProgramError if the file is missing or invalid.
    """
    if isinstance(path, Mapping):
        here = os.getcwd()
        return from_json(dict(path), "the program")._replace(root=top_level(here) or here)
    file = os.path.realpath(path)
    file = os.path.join(file, FILE_NAME) if os.path.isdir(file) else file
    root = top_level(os.path.dirname(file))
    try:
        is_spec = file.endswith((".yaml", ".yml"))
        program = _from_spec(file, root) if is_spec else _from_compiled(file)
    except OSError as error:
        raise ProgramError(f"cannot read {error.filename}: {error.strerror}") from None
    return program._replace(root=root or os.getcwd())


def _from_compiled(file: str) -> Program:
    try:
        with open(file, encoding="utf-8-sig") as opened:
            data = json.load(opened)
    except (ValueError, RecursionError) as error:
        raise ProgramError(f"{file} is not JSON ({error}); run `jevc compile`") from None
    return from_json(data, file)


def _from_spec(file: str, root: str | None) -> Program:
    from jevc.compiler.severity import adjusted
    from jevc.findings.model import InvalidInput
    from jevc.sources.discovery import in_root
    from jevc.sources.disk import Disk
    from jevc.spec.loader import load_spec

    disk = Disk(root or os.path.commonpath((os.getcwd(), os.path.dirname(file))))
    spec = load_spec(disk, in_root(disk, file))
    errors = [finding for finding in adjusted(spec, spec.findings) if finding.severity == "error"]
    if errors:
        raise InvalidInput(*errors)
    return spec.program
