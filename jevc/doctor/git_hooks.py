"""Whether git's hooks run `jevc enforce`."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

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
_CONFIG = ".pre-commit-config.yaml"
_OLD_STAGE_NAMES = {"commit": "pre-commit"}
# What the script of each manager of hooks says, and the files that it then follows.
_MANAGERS = {
    "pre-commit.com": (_CONFIG,),
    "prek": (_CONFIG, "prek.toml"),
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
        if not re.search(stage.runs_jevc, _commands_in(os.path.join(top, _CONFIG), name)):
            mend = f"have `{stage.hook_id}` in {_CONFIG}, at the stage `{name}`, and {mend}"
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
    return "\n".join(_commands_in(file, stage) for file in files)


def _commands_in(path: str, stage: str) -> str:
    data = file_bytes(path) or b""
    if os.path.basename(path) == _CONFIG:
        return "\n".join(_pre_commit_hooks(data, stage))
    return re.sub(r"(?m)(?:^|\s)#.*", "", data.decode(errors="replace"))


def _pre_commit_hooks(config: bytes, stage: str) -> list[str]:
    """The id and the command of each hook that may run at that stage."""
    lines = []
    try:
        for repository in yaml.safe_load(config)["repos"]:
            for hook in repository.get("hooks", ()):
                stages = [_OLD_STAGE_NAMES.get(name, name) for name in hook.get("stages", ())]
                if not stages or stage in stages:
                    words = [hook["id"], hook.get("entry", ""), *hook.get("args", ())]
                    lines.append(" ".join(words))
    except (yaml.YAMLError, AttributeError, LookupError, TypeError):
        return []  # pre-commit refuses such a file too
    return lines
