"""Damages one file of a sound project, and looks for a crash."""

import sys

from fuzz.seeds import run
from tests.spec.damage import check_damaged

if __name__ == "__main__":
    sys.exit(run(check_damaged))
