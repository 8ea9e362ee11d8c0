"""The ruleset's own files."""

import ast
import re
import subprocess
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from jevc import __version__
from jevc.emit.registry import OWNED_NAMES
from tests.support.machine import REPOSITORY, TOOLS, program


def test_buildifier_passes():
    buildifier = program("buildifier", TOOLS / "misc/bin")
    files = ["BUILD", "MODULE.bazel", "WORKSPACE", "rules", "prompts", "examples"]
    subprocess.run(
        [buildifier, "-mode=check", "-lint=warn", "-r", *files], cwd=REPOSITORY, check=True
    )


def test_rules_know_every_artifact():
    text = (REPOSITORY / "rules/private/gate.bzl").read_text()
    assert ast.literal_eval(re.search(r"_ARTIFACTS = (\[.*?\])", text, re.S)[1]) == sorted(
        OWNED_NAMES
    )


def test_locked_wheels_meet_the_dependencies():
    lock = (REPOSITORY / "rules/requirements.txt").read_text()
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", lock, re.M))
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    for wanted in map(Requirement, project["dependencies"]):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier
    assert "://" not in lock


def test_module_has_the_version_of_the_package():
    assert f'version = "{__version__}"' in (REPOSITORY / "MODULE.bazel").read_text()
