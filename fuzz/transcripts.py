"""Fuzzes `backtest --sessions`: `python -m fuzz.transcripts [FIRST_SEED [COUNT]]`."""

import random
import sys
import tempfile
from pathlib import Path

from fuzz import seeds
from tests.backtest.damaged_transcripts import check_transcript, damaged


def damaged_transcript(seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        check_transcript(damaged(random.Random(seed)), Path(folder))


if __name__ == "__main__":
    sys.exit(seeds.run(damaged_transcript))
