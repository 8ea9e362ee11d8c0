import pytest

from tests.support import ruled as rules


@pytest.fixture
def ruled(built_by):
    return built_by(rules.set_up)
