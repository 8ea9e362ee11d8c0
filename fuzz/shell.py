"""Fuzz the shell matcher, by hand: `python -m fuzz.shell [--seed N] [--lines N]`.

Random valid lines must split as shfmt splits them. The same lines, damaged at random and mixed
with wrappers and file commands, must match without an exception and without a long wait.
Lines of harmless file commands must match as real bash runs them, in a scratch folder.
"""

import argparse
import random
import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from jevc.matching.call import Call
from jevc.matching.doubts import why_unknown
from jevc.matching.files import shown_writes
from jevc.matching.patterns import match_all
from jevc.program.model import Pattern, Program
from tests.support import file_lines
from tests.support.shell_lines import ours, random_line, shfmts

SLOW_SECONDS = 1
BATCH = 100
PATTERNS = (
    Pattern("push", command=("git push", "a/b.sh"), flags=("-f",), without_flags=("-n",)),
    Pattern("wipe", command=("rm",), args=("*", "/"), except_args=("dist", "*.tmp")),
    Pattern("edit", writes=("**/*.pem", "a/*/gen", "!a/b", "~/x", "../y")),
    Pattern("peek", reads=(".env*",), cwd=("a",), regex="a.*b"),
    Pattern("main", field="branch", comparisons=(("is", "main"),)),
)
PROGRAM = Program("fuzz", patterns={pattern.id: pattern for pattern in PATTERNS}, root="/a/b")
PIECES = (
    *"'\"`\\$(){}[]<>|&;#*?~!=,\n\r\t -/\ud800é",
    *("$(", "${", "$((", "<<", "<<-", "<<EOF", "\nEOF\n", "$'\\", "{a,b}", "{1..9}", "..", " -- "),
    *(f"; {name} " for name in ("sudo", "env -S", "xargs -I", "bash -c", "eval", "cd", "git -C")),
    *(f"; {name} " for name in ("rm -r", "cp -t", "mv", "ln", "sed -i", "find -exec", "git mv")),
    *(f"; {name} " for name in ("x=", "export", "read", "printf", "trap", "set", "f() { f; }; f")),
    *(f"; git {name} " for name in ("checkout", "worktree add", "show", "bisect run", "grep")),
    *(f"; {name} " for name in ("parallel", "pwsh -c", "mise x", "rtk", "curl -O", "rsync")),
    *(f" $({name} " for name in ("mktemp", "basename", "dirname", "find", "date", "ls", "rg -l")),
)


def damaged(rng: random.Random, line: str) -> str:
    for _ in range(rng.randint(1, 6)):
        at = rng.randint(0, len(line))
        line = line[:at] + rng.choice(PIECES) + line[at + rng.choice([0, 0, 1, 5]) :]
    return line


def use_fully(state: dict[str, str]) -> None:
    call = Call.of(PROGRAM, state)
    for id, truth in match_all(PROGRAM, state, call).items():
        if truth is None:
            why_unknown(PROGRAM.patterns[id], call)
    for action in call.actions:
        shown_writes(call, action)


def unlike_bash(rng: random.Random, lines: int) -> int:
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for _ in range(lines):
            wrong, _ = file_lines.wrong_results(
                file_lines.random_line(rng), Path(scratch).resolve()
            )
            if wrong:
                failed += 1
                print(f"unlike bash: {wrong[0]}")
    return failed


def survives(line: str) -> bool:
    started = time.process_time()
    try:
        for tool in ("Bash", "PowerShell"):
            use_fully({"tool": tool, "command": line, "branch": "main"})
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
    counts["failed"] += unlike_bash(rng, options.lines // 4)
    print(", ".join(f"{counts[key]} {key}" for key in ("agreed", "unknown", "invalid", "failed")))
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
