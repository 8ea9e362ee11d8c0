"""Maps random schemas and validates what random answers decode to.

Usage: python -m fuzz.schema [FIRST_SEED [COUNT]]
"""

import sys

from tests.schema.generators import check_generated, check_soup


def main(first: int = 0, count: int = 2000) -> int:
    failures = 0
    for seed in range(first, first + count):
        for check in (check_generated, check_soup):
            try:
                check(seed)
            except Exception as error:
                failures += 1
                headline = str(error).partition("\n")[0][:200]
                print(f"{check.__name__}({seed}): {type(error).__name__}: {headline}")
    print(f"{count} seeds from {first}: {failures} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
