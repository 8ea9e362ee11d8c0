"""Whether git's hooks run `jevc enforce`."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from jevc.doctor.remarks import Remark
from jevc.doctor.trust import file_bytes
from jevc.errors import JevcError
from jevc.sources import git


class _Stage(NamedTuple):
    hook_id: str  # in pre-commit
    runs_jevc: str  # a regex


_STAGES = {
    "pre-commit": _Stage("jevc-enforce", r"jevc[- ]enforce(?!-message|.*--message-file)"),
    "commit-msg": _Stage("jevc-enforce-message", r"jevc-enforce-message|enforce.*--message-file"),
}
# What the script of each manager of hooks says, and the files that it then follows.
_MANAGERS = {
    "pre-commit.com": (".pre-commit-config.yaml",),
    "prek": (".pre-commit-config.yaml", "prek.toml"),
    "lefthook": ("lefthook.yml", ".lefthook.yml", "lefthook.yaml"),
    '"$0")/h"': (".husky/{stage}",),
}


def git_remarks(root: str) -> Iterator[Remark]:
    try:
        found = git.run(root, "rev-parse", "--git-path", "hooks")
    except JevcError as error:
        yield Remark("gap", f"no commit is checked: {error}", "run `git init`")
        return
    folder = os.path.join(root, os.fsdecode(found).rstrip("\n"))
    top = git.top_level(root) or root
    for name, stage in _STAGES.items():
        if re.search(stage.runs_jevc, _commands(top, os.path.join(folder, name), name)):
            yield Remark("ok", f"the {name} hook runs `jevc enforce`")
            continue
        mend = f"run `pre-commit install --hook-type {name}`"
        if not re.search(stage.runs_jevc, _text(os.path.join(top, ".pre-commit-config.yaml"))):
            mend = f"add `{stage.hook_id}` to .pre-commit-config.yaml, and {mend}"
        yield Remark("gap", f"no {name} hook runs `jevc enforce`", mend)


def _commands(top: str, hook: str, stage: str) -> str:
    """The text of a hook, and of the configuration that it follows."""
    if not os.access(hook, os.X_OK):
        return ""
    script = (file_bytes(hook) or b"").decode(errors="replace")
    files = [hook]
    for sign, names in _MANAGERS.items():
        if sign in script:
            files += [os.path.join(top, name.format(stage=stage)) for name in names]
    return "\n".join(map(_text, files))


def _text(path: str) -> str:
    """Without its comments."""
    return re.sub(r"(?m)(?:^|\s)#.*", "", (file_bytes(path) or b"").decode(errors="replace"))
