"""Fuzzes prose, also inside code: `python -m fuzz.prose [SECONDS] [FIRST_SEED]`.

Each failure prints its seed and input. Turn it into a test in tests/prose.
"""

import itertools
import random
import sys
import time
import traceback

from tests.prose.random_prompts import check_any_text, check_document, document, soup
from tests.prose.random_sources import check_damaged_source, check_embedding, prompt

MOST_FAILURES = 5
TARGETS = (
    (soup, check_any_text),
    (document, check_any_text),
    (document, check_document),
    (prompt, check_embedding),
    (prompt, check_damaged_source),
)


def main(seconds: int = 60, first_seed: int = 0) -> int:
    deadline = time.monotonic() + seconds
    failures = 0
    for seed in itertools.count(first_seed):
        if time.monotonic() > deadline or failures >= MOST_FAILURES:
            break
        for generate, check in TARGETS:
            rng = random.Random(seed)
            text = generate(rng)
            try:
                check(text, rng)
            except Exception:
                failures += 1
                print(f"seed {seed}, {check.__name__}: {text!r}\n{traceback.format_exc(-1)}")
    print(f"{(seed - first_seed) * len(TARGETS)} inputs, {failures} failures")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
