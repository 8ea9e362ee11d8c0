"""Seeded lines of harmless file commands, and the files that real bash changes with them.

Every variable has a value and every path lies in the scratch folder. No command fails, so each one
runs under some answer to the line's conditions.
"""

import itertools
import os
import re
import shutil
import subprocess

from jevc.files import globs
from jevc.matching.call import Call
from jevc.matching.patterns import match_call
from jevc.program.model import Pattern

LAYOUT = ("c.txt", "gen/a.txt", "gen/b.lock", "lib/a.txt", "lib/.env")
FILES = (*LAYOUT, *(f"pkg/{path}" for path in LAYOUT))
GLOBS = (*FILES, "gen", "pkg/lib", "**/*.lock", "*.txt")
INHERITED = {"d": "lib", "f": "c.txt"}
MOST_CONDITIONS = 2

PARTS = {
    "DIR": ("gen", "lib", "./gen", "lib/../gen", "$d", '"${d}"', '"$PWD/lib"', "TOP/gen"),
    "FILE": (*LAYOUT, "DIR/a.txt", "DIR/a.txt", '"$f"', "$f", "{gen,lib}/a.txt", "gen/*.lock"),
    "ONE": (*LAYOUT, "DIR/a.txt", '"$f"', '"${f%.txt}.txt"', "$(echo DIR)/a.txt"),
    "SET": ("d=gen", "d=lib", "export d=gen", "f=$d/a.txt", "f=c.txt", "read d <<< gen"),
    "MOVE": ("cd TOP", "cd TOP/pkg", 'cd "$PWD"', "cd lib/.."),
    "ACT": (
        *("touch FILE", "rm -f FILE", "echo x >> ONE", ">ONE echo x", "echo x | tee FILE"),
        *("truncate -s 0 FILE", "cp SEED ONE", "cp -t DIR SEED", "uniq SEED ONE", "cat SEED"),
        *("sort -o ONE SEED", "dd if=SEED of=ONE", "echo FILE | xargs touch", "env touch FILE"),
        *("find DIR -name '*.txt' -exec touch {} +", "find . -name '*.lock' -delete"),
        *('t=$(mktemp); echo x > "$t"', "d=gen bash -c 'touch $d/a.txt'", "eval 'touch FILE'"),
    ),
    "STEP": (
        *("ACT", "ACT", "ACT", "ACT", "SET", "SET", "MOVE", "STEP && STEP", "( STEP; STEP )"),
        *("{ STEP; STEP; }", "{ STEP; } | cat", ": $( STEP )", "if TEST; then STEP; STEP; fi"),
        *("if TEST; then STEP; else STEP; fi", "{ TEST && SET; true; }", "{ TEST || MOVE; }"),
        *("for d in gen lib; do STEP; done", "for f in DIR/*.txt; do touch $f; done"),
        "for i in 1 2; do STEP; STEP; done",
        "{ find DIR -name a.txt | while read -r f; do touch $f; done; }",
        "{ run() { STEP; }; run; }",
    ),
}


def random_line(rng):
    """With TOP for the root."""
    while True:
        line = "; ".join(_part(rng, "STEP", 0) for _ in range(rng.randint(2, 4)))
        if line.count("TEST") <= MOST_CONDITIONS and line.count("run()") <= 1:
            break
    for number in range(MOST_CONDITIONS):
        line = line.replace("TEST", f'[ "$c{number}" = 1 ]', 1)
    return line


def _part(rng, name, depth):
    shapes = PARTS[name] if depth < 2 or name != "STEP" else ("ACT", "SET", "MOVE")
    return re.sub(
        "|".join(PARTS), lambda inner: _part(rng, inner[0], depth + 1), rng.choice(shapes)
    )


def wrong_results(line, scratch):
    """Each glob that is false though bash wrote it, or true though it never did."""
    root = scratch / "project"
    (scratch / "a.txt").write_text("seed\n")
    line = line.replace("TOP", str(root)).replace("SEED", str(scratch / "a.txt"))
    written = set()
    for answers in itertools.product("01", repeat=line.count('" = 1 ]')):
        written |= _written(line, root, answers)
    call = Call({"tool": "Bash", "command": line}, str(root))
    truths, wrong = [], []
    for glob in GLOBS:
        truth = match_call(Pattern("p", writes=(glob,)), call)
        truths.append(truth)
        if truth is not None and truth != any(globs.matches([glob], path) for path in written):
            wrong.append(f"{glob} is {truth} for: {line}")
    return wrong, truths


def _written(line, root, answers):
    shutil.rmtree(root, ignore_errors=True)
    for name in FILES:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("old\n")
        os.utime(root / name, (0, 0))
    conditions = {f"c{number}": answer for number, answer in enumerate(answers)}
    environment = {
        "PATH": os.environ["PATH"],
        "TMPDIR": str(root.parent),
        **INHERITED,
        **conditions,
    }
    subprocess.run(["bash", "-uc", line], cwd=root, env=environment, capture_output=True, input=b"")
    return {name for name in FILES if not (root / name).exists() or (root / name).stat().st_mtime}
