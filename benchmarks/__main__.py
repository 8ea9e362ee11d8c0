"""Runs the benchmarks: `python -m benchmarks [NAME...]`. A figure past its limit fails."""

import sys
from importlib import import_module
from pathlib import Path

SHARED = ("__init__", "__main__", "timing")
NAMES = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if path.stem not in SHARED)


def main(names: list[str]) -> int:
    if not set(names) <= set(NAMES):
        sys.exit(f"usage: python -m benchmarks [{' | '.join(NAMES)}]...")
    missed = 0
    for name in names or NAMES:
        for label, value, limit in import_module(f"benchmarks.{name}").measure():
            is_missed = limit is not None and value > limit
            missed += is_missed
            bound = "" if limit is None else f"limit {limit:g}"
            print(f"{value:8.2f}  {bound:12} {'MISSED ' * is_missed}{label}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
