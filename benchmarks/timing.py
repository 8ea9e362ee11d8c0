"""Timing whole processes, on jevc as users install it."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parents[1]
ROUNDS = 21
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

Command = Sequence[str | Path]


class Figure(NamedTuple):
    label: str
    value: float
    limit: float | None  # the most that it may be; None if it is only for comparison


class Usage(NamedTuple):
    seconds: float  # of CPU, children included
    output: str


def scratch() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="jevc-benchmark-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def installed(*packages: str) -> Path:
    """The `bin` of a new environment. An editable install would slow `python -c pass`."""
    folder = scratch()
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = [folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, *(packages or [REPOSITORY])], check=True)
    return folder / "bin"


def run(command: Command, root: Path, stdin: str = "", codes: Sequence[int] = (0,)) -> Usage:
    """The cache lies beside `root`. There is no key, so nothing can be asked."""
    environment = {
        "PATH": f"{installed()}{os.pathsep}{os.environ['PATH']}",
        "XDG_CACHE_HOME": f"{root}.cache",
        "TYPESAFE_BASE_URL": "http://127.0.0.1:0",
        "CLAUDE_PROJECT_DIR": str(root),
    }
    stream = partial(tempfile.TemporaryFile, "w+")
    with stream() as given, stream() as printed, stream() as errors:
        given.write(stdin)
        given.seek(0)
        process = subprocess.Popen(
            command, cwd=root, env=environment, stdin=given, stdout=printed, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        printed.seek(0)
        errors.seek(0)
        output = printed.read()
        if process.returncode not in codes:
            said = (output + errors.read())[-2000:]
            raise RuntimeError(f"{command} ended with {process.returncode}:\n{said}")
    return Usage(usage.ru_utime + usage.ru_stime, output)


def jevc(root: Path, *arguments: str) -> Usage:
    return run([installed() / "jevc", *arguments], root)


def cold_check(root: Path) -> Usage:
    shutil.rmtree(f"{root}.cache", ignore_errors=True)
    return jevc(root, "check")


def megabytes(root: Path, *arguments: str) -> float:
    """jevc's peak. A child counts its parent's memory too, so a small process starts it."""
    command = [installed() / "python", "-c", _PEAK, installed() / "jevc", *arguments]
    return int(run(command, root).output) / 1000


def against(top: Callable[[], Usage], bottom: Callable[[], Usage], rounds: int) -> float:
    """The median ratio of runs that take turns, so that both meet the same noise."""
    return median(top().seconds / bottom().seconds for _ in range(rounds))


def against_python(job: Callable[[], Usage], folder: Path | None = None) -> float:
    python = [(folder or installed()) / "python", "-c", "pass"]
    return against(job, lambda: run(python, REPOSITORY), ROUNDS)


def repository(copy_of: Path | None = None) -> Path:
    root = scratch() / "project"
    if copy_of:
        shutil.copytree(copy_of, root)
    subprocess.run(["git", "init", "--quiet", root], check=True)
    return root
