"""Fuzzes the reader of `apply_patch`: `python -m fuzz.patches [FIRST_SEED [COUNT]]`."""

import sys

from fuzz.seeds import run
from tests.hosts.random_patches import check_damaged, check_sound

if __name__ == "__main__":
    sys.exit(run(check_sound, check_damaged))
