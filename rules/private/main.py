"""Starts jevc from a runfiles tree. The first argument is the folder of the wheels."""

import sys
from pathlib import Path

# Not resolved: the link leads to the source tree, where undeclared files lie.
sys.path[:0] = [str(Path(__file__).parents[2]), sys.argv.pop(1)]

if __name__ == "__main__":
    from jevc.__main__ import main

    main()
