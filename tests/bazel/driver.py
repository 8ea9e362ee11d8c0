"""Real Bazel servers on copies of this repository, for the tests and the benchmark."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.bazel.offline import write_bazelrc

REPOSITORY = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("JEVC_TEST_TOOLS", REPOSITORY / ".tools")).resolve()

_CHECKOUT = (
    *(".bazelignore", ".bazelrc", "BUILD", "MODULE.bazel", "WORKSPACE", "WORKSPACE.bzlmod"),
    *("AGENTS.md", "examples", "fixtures", "jevc", "prompts", "rules"),
)


@dataclass(frozen=True)
class Release:
    version: str
    bzlmod: bool

    @property
    def prefix(self):
        return TOOLS / f"bazel-{self.version}"

    @property
    def program(self):
        # conda-forge's `bazel` is a wrapper that splits arguments and starts a server each time.
        return self.prefix / "bin" / "bazel-real"

    def __str__(self):
        return f"bazel-{self.version}-{'bzlmod' if self.bzlmod else 'workspace'}"


BZLMOD = Release("9.0.0", bzlmod=True)
WORKSPACE = Release("7.7.1", bzlmod=False)


def copy_repository(to: Path) -> Path:
    to.mkdir(parents=True)
    litter = shutil.ignore_patterns("__pycache__", "bazel-*", "node_modules")
    for name in _CHECKOUT:
        if (REPOSITORY / name).is_dir():
            shutil.copytree(REPOSITORY / name, to / name, ignore=litter, symlinks=True)
        else:
            shutil.copy(REPOSITORY / name, to / name)
    return to


@dataclass
class Result:
    code: int
    text: str
    runners: dict[str, str]  # for each target whose jevc action was not up to date


class Bazel:
    """One server. Use it in a `with`, which shuts it down."""

    def __init__(self, release: Release, workspace: Path, scratch: Path):
        self.release = release
        self.workspace = workspace
        self._log = scratch / "spawns.json"
        self._java = {"JAVA_HOME": str(release.prefix / "lib" / "jvm")}
        self._start = [
            release.program,
            "--nohome_rc",
            "--nosystem_rc",
            "--max_idle_secs=600",
            # Only the helper programs unpacked there find conda-forge's shared libraries.
            f"--output_user_root={release.prefix / 'share' / 'bazel'}",
            f"--output_base={scratch / 'base'}",
            f"--bazelrc={write_bazelrc(scratch / 'offline', release.bzlmod)}",
        ]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self("clean", "--expunge")  # it stops the server, and frees the read-only outputs

    def __call__(self, command, *arguments, cwd="."):
        flags = []
        if command in ("build", "run", "test"):
            flags = ["--symlink_prefix=/", f"--execution_log_json_file={self._log}"]
            # The sandbox has a /tmp of its own, and Bazel may be installed under the real one.
            flags.append(f"--sandbox_add_mount_pair={self.release.prefix}")
        self._log.write_text("")
        done = subprocess.run(
            [*self._start, command, *flags, *arguments],
            cwd=self.workspace / cwd,
            env=os.environ | self._java,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=3600,
        )
        return Result(done.returncode, done.stdout, dict(self._runners()))

    def ok(self, *arguments, **options):
        result = self(*arguments, **options)
        assert result.code == 0, result.text
        return result

    def fails(self, *arguments):
        """What it printed. Status 1 is a failed build or update, and 3 a failed test."""
        result = self(*arguments)
        assert result.code in (1, 3), result.text
        assert "Traceback (most recent call last):\n  File" not in result.text, result.text
        return result.text

    def info(self, key):
        return self.ok("info", key).text.splitlines()[-1]

    def _runners(self):
        text, decoder, at = self._log.read_text(errors="replace"), json.JSONDecoder(), 0
        while (at := text.find("{", at)) >= 0:
            spawn, at = decoder.raw_decode(text, at)
            if spawn["mnemonic"] == "Jevc":
                yield spawn["targetLabel"].lstrip("@"), spawn["runner"]
