"""Saves random rows as spreadsheets do, and looks for a misread or a crash."""

import sys

from fuzz.seeds import run
from tests.datasets.saved_tables import check_damaged, check_saved

if __name__ == "__main__":
    sys.exit(run(check_saved, check_damaged))
