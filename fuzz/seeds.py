"""Runs checks on many seeds. The arguments of each such fuzzer are [FIRST_SEED [COUNT]]."""

import sys
from collections.abc import Callable


def run(*checks: Callable[[int], None]) -> int:
    first, count = (*map(int, sys.argv[1:]), *(0, 2000)[len(sys.argv) - 1 :])
    failures = 0
    for seed in range(first, first + count):
        for check in checks:
            try:
                check(seed)
            except Exception as error:
                failures += 1
                print(f"{check.__name__}({seed}): {error!r}"[:240])
    print(f"{count} seeds from {first}: {failures} failures")
    return 1 if failures else 0
