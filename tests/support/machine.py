"""What a test may need from outside the repository."""

import os
import shutil
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
TOOLS = Path(os.environ.get("JEVC_TEST_TOOLS", REPOSITORY / ".tools"))


def shared_data(*parts):
    """A path under the real inputs that lie beside the checkout. Skips without them."""
    path = REPOSITORY.parent.joinpath("shared", "data", *parts)
    if not path.exists():
        pytest.skip("needs the real inputs in ../shared/data")
    return path


def missing_program(reason):
    """Skips, except in CI, where a missing program is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name, folder=None):
    """The path of a program: in `folder`, beside this Python, or on PATH."""
    folders = [folder, BIN, os.environ.get("PATH")]
    found = shutil.which(name, path=os.pathsep.join(str(each) for each in folders if each))
    return found or missing_program(f"needs `{name}`; .ci/run installs it")
