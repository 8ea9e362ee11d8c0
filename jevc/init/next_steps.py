"""What is left for the user to do once there is a spec, with the lines to paste."""

import json
import posixpath
import shlex
from collections.abc import Iterator
from string import Template

from jevc.emit.registry import hook_targets
from jevc.files.naming import spec_name
from jevc.init.setup import Setup
from jevc.init.starter_spec import emit_entry
from jevc.prose.addresses import split_address
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk

_LIFT = Template("""\
Next, have your agent lift the rules, and compile them:

    $lift --with 'claude -p'    # or any command that reads a request and prints a reply
    jevc compile""")

_MERGES = """\
Merges, in .gitattributes:

    *.jevc.lock merge=union
    *.recording.jsonl merge=union"""

_BAZEL_FILES = {"MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"}
_BAZEL = Template("""\
Bazel, in $folder/BUILD:

    load("@rules_jevc//rules:defs.bzl", "jevc_program")

    jevc_program(
        name = "$name",
        spec = "$spec",
        srcs = $labels + glob(["$name.*"], exclude = ["$spec"], allow_empty = True),
    )""")

_GATES = """\
pre-commit, in .pre-commit-config.yaml. Fill in the URL or path of jevc's git repository and a
commit of it, and run `pre-commit install`:

    repos:
      - repo: JEVC_GIT_URL
        rev: JEVC_COMMIT
        hooks: [{id: jevc-compile}, {id: jevc-check}]

CI:

    jevc check --strict --format github"""

_GUARD_GATES = """\
pre-commit, in .pre-commit-config.yaml. Fill in the URL or path of jevc's git repository and a
commit of it, and run `pre-commit install`:

    default_install_hook_types: [pre-commit, commit-msg]
    default_stages: [pre-commit]
    repos:
      - repo: JEVC_GIT_URL
        rev: JEVC_COMMIT
        hooks:
          - id: jevc-compile
          - id: jevc-check
          - id: jevc-enforce
          - id: jevc-enforce-message

CI, on a checkout with its history (`fetch-depth: 0`), naming the branch that you merge into:

    jevc check --strict --format github
    jevc enforce --since origin/main --offline --format github"""


def next_steps(disk: Disk, setup: Setup, is_lifted: bool) -> Iterator[str]:
    """Each is one paragraph."""
    if not is_lifted:
        path = shlex.quote(shown(disk, setup.path))
        lift = "jevc lift" if setup.starter.is_guard else f"jevc lift {path}"
        yield _LIFT.substitute(lift=lift)
    for host in hook_targets():
        if host.target in setup.uninstalled:
            entry = emit_entry(host.target, host.place)
            yield f"{host.title} is not guarded: add `{entry}` to the spec's `emit`, and compile."
        elif host.target in setup.starter.hooks and host.first_step:
            yield f"{host.title}: {host.first_step}"
    if setup.starter.hooks:
        yield "`jevc doctor` says whether the hooks are in force on this machine."
    elif is_lifted and setup.starter.is_guard:
        yield _no_hook()
    yield _MERGES
    if not is_lifted or _BAZEL_FILES.intersection(disk.names("")):
        yield _bazel(setup)
    yield _GUARD_GATES if setup.starter.is_guard else _GATES


def _no_hook() -> str:
    lines = ["No agent is hooked. Put the line for yours under the spec's `emit`, and compile:\n"]
    lines += [f"    - {emit_entry(host.target, host.place)}" for host in hook_targets()]
    return "\n".join(lines)


def _bazel(setup: Setup) -> str:
    labels = []
    for path in dict.fromkeys(split_address(prompt)[0] for prompt in setup.starter.prompts):
        name = path.removeprefix(f"{setup.starter.folder}/")
        if name == path:
            labels.append(f"//:{path}")
        elif not name.startswith(f"{spec_name(setup.path)}."):  # or the glob has it
            labels.append(name)
    return _BAZEL.substitute(
        folder=setup.starter.folder,
        name=spec_name(setup.path),
        spec=posixpath.basename(setup.path),
        labels=json.dumps(labels, ensure_ascii=False),
    )
