import shutil

import pytest

from tests.support import ruled as rules
from tests.support.project import Project

_TEMPLATE = []


@pytest.fixture
def ruled(project, tmp_path_factory):
    """Compiled once, and copied for each test."""
    if not _TEMPLATE:
        _TEMPLATE.append(rules.set_up(Project(tmp_path_factory.mktemp("ruled"))).root)
    shutil.copytree(_TEMPLATE[0], project.root, dirs_exist_ok=True)
    return project
