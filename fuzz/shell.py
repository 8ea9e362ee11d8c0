"""Fuzz the shell matcher, by hand: `python -m fuzz.shell [--seed N] [--lines N]`.

Random valid lines must split as shfmt splits them. The same lines, damaged at random and mixed
with wrappers and file commands, must match without an exception and without a long wait.
"""

import argparse
import random
import shutil
import sys
import time
import traceback
from collections import Counter

from jevc.matching.patterns import match_all
from jevc.program.model import Pattern, Program
from tests.support.shell_lines import ours, random_line, shfmts

SLOW_SECONDS = 1
BATCH = 100
PATTERNS = (
    Pattern("push", command=("git push", "a/b.sh"), flags=("-f",), without_flags=("-n",)),
    Pattern("wipe", command=("rm",), args=("*", "/"), except_args=("dist", "*.tmp")),
    Pattern("edit", writes=("**/*.pem", "a/*/gen", "!a/b", "~/x", "../y")),
    Pattern("peek", reads=(".env*",), cwd=("a",), regex="a.*b"),
)
PROGRAM = Program("fuzz", patterns={pattern.id: pattern for pattern in PATTERNS}, root="/a/b")
PIECES = (
    *"'\"`\\$(){}[]<>|&;#*?~!=,\n\r\t -/\ud800é",
    *("$(", "${", "$((", "<<", "<<-", "<<EOF", "\nEOF\n", "$'\\", "{a,b}", "{1..9}", "..", " -- "),
    *(f"; {name} " for name in ("sudo", "env -S", "xargs -I", "bash -c", "eval", "cd", "git -C")),
    *(f"; {name} " for name in ("rm -r", "cp -t", "mv", "ln", "sed -i", "find -exec", "git mv")),
)


def damaged(rng: random.Random, line: str) -> str:
    for _ in range(rng.randint(1, 6)):
        at = rng.randint(0, len(line))
        line = line[:at] + rng.choice(PIECES) + line[at + rng.choice([0, 0, 1, 5]) :]
    return line


def survives(line: str) -> bool:
    started = time.process_time()
    try:
        match_all(PROGRAM, {"tool": "Bash", "command": line})
    except Exception:
        traceback.print_exc()
        return False
    return time.process_time() - started < SLOW_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--lines", type=int, default=2000)
    options = parser.parse_args()
    shfmt = shutil.which("shfmt") or sys.exit("shfmt is not on PATH; it comes with jevc[dev]")
    rng = random.Random(options.seed)
    counts: Counter[str] = Counter()
    for done in range(0, options.lines, BATCH):
        lines = [random_line(rng) for _ in range(min(BATCH, options.lines - done))]
        for line, expected in zip(lines, shfmts(shfmt, lines), strict=True):
            found = ours(line)
            if expected is None or found is None:
                counts["invalid" if expected is None else "unknown"] += 1
            elif found == expected:
                counts["agreed"] += 1
            else:
                counts["failed"] += 1
                print(f"split unlike shfmt: {line!r}")
            for mutant in (damaged(rng, line), damaged(rng, line[:12])):
                if not survives(mutant):
                    counts["failed"] += 1
                    print(f"raised or was slow: {mutant!r}")
    print(", ".join(f"{counts[key]} {key}" for key in ("agreed", "unknown", "invalid", "failed")))
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
