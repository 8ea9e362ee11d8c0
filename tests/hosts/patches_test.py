import pytest

from tests.hosts.random_patches import check_damaged, check_sound


@pytest.mark.parametrize("check", [check_sound, check_damaged])
def test_random_patches(check):
    for seed in range(200):
        check(seed)
