import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests.support import guard, measured
from tests.support.project import Project
from tests.support.stub import Stub

# The starts of the variables by which a user, a CI service or an agent would steer jevc.
OUTSIDE = ("TYPESAFE_", "GIT_", "GITHUB_", "PRE_COMMIT", "CI_MERGE_REQUEST_", "CLAUDE_", "CODEX_")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path_factory):
    """No test sees the user's key, cache or git settings, or can reach the hosted API."""
    for name in list(os.environ):
        if name.startswith(OUTSIDE):
            monkeypatch.delenv(name)
    # Nothing can listen on port 0; a test that needs answers starts a stub.
    monkeypatch.setenv("TYPESAFE_BASE_URL", "http://127.0.0.1:0")
    monkeypatch.setenv("TYPESAFE_AI_BASE_URL", "http://127.0.0.1:0/v1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def built():
    """A copy of each project that many tests start from, so that it is set up only once."""
    return {}


@pytest.fixture
def guarded(project, built, tmp_path_factory):
    if "guarded" not in built:
        copy = tmp_path_factory.mktemp("guarded")
        built["guarded"] = shutil.copytree(guard.set_up(project).root, copy, dirs_exist_ok=True)
    else:
        shutil.copytree(built["guarded"], project.root, dirs_exist_ok=True)
    return project


@pytest.fixture
def stub(monkeypatch):
    with Stub(measured.answers) as server:
        yield server.use(monkeypatch)


@pytest.fixture
def recorded(project, stub):
    measured.write(project)
    project.ok("eval")
    stub.requests.clear()
    assert project.findings() == []
    return project
