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
def copies():
    return {}


@pytest.fixture
def built_by(project, copies, tmp_path_factory):
    """Gives the project as `set_up(project)` leaves it. After the first time, that is a copy."""

    def build(set_up):
        if set_up in copies:
            shutil.copytree(copies[set_up], project.root, dirs_exist_ok=True)
        else:
            set_up(project)
            copies[set_up] = shutil.copytree(project.root, tmp_path_factory.mktemp("built") / "it")
        return project

    return build


@pytest.fixture
def guarded(built_by):
    return built_by(guard.set_up)


@pytest.fixture
def stub(monkeypatch):
    with Stub(measured.answers) as server:
        yield server.use(monkeypatch)


def record(project):
    measured.write(project)
    project.ok("eval")
    assert project.findings() == []


@pytest.fixture
def recorded(built_by, stub):
    project = built_by(record)
    stub.requests.clear()
    return project
