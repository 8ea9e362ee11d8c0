import shutil

import pytest

from tests.bazel.driver import BZLMOD, WORKSPACE, Bazel, copy_repository
from tests.support.machine import missing_program
from tests.support.project import Project


@pytest.fixture(
    scope="module",
    params=[
        # One server serves a release's tests, so they must all go to one process.
        pytest.param(release, id=str(release), marks=pytest.mark.xdist_group(str(release)))
        for release in (BZLMOD, WORKSPACE)
    ],
)
def release(request):
    if not request.param.program.exists():
        missing_program(f"needs Bazel {request.param.version}; .ci/install-bazel installs it")
    return request.param


@pytest.fixture(scope="module")
def checkout(release, tmp_path_factory):
    return copy_repository(tmp_path_factory.mktemp("checkout") / "jevc")


@pytest.fixture(scope="module")
def bazel(release, checkout, tmp_path_factory):
    """A server on the example that uses the rules as an outsider does."""
    with Bazel(release, checkout / "examples/bazel", tmp_path_factory.mktemp("bazel")) as server:
        yield server


@pytest.fixture
def consumer(bazel):
    """That example's files, put back after each test."""
    project = Project(bazel.workspace)
    before = project.snapshot()
    yield project
    shutil.rmtree(project.root / ".git")
    for path in project.snapshot().keys() - before.keys():
        (project.root / path).unlink()
    for path, data in before.items() - project.snapshot().items():
        project.write(path, data)
