"""A real project in a temporary folder, driven through the command line."""

import contextlib
import json
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from tests.support.machine import BIN


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err


class Project:
    def __init__(self, root: Path):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def write(self, path, content):
        """Text is dedented; bytes are written as they are."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        file.write_bytes(content)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def replace(self, path, old, new):
        text = self.read(path)
        assert old in text
        self.write(path, text.replace(old, new).encode())

    def snapshot(self):
        files = (file for file in self.root.rglob("*") if ".git" not in file.parts)
        return {str(f.relative_to(self.root)): f.read_bytes() for f in files if f.is_file()}

    def git(self, *args, check=True):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return Run(done.returncode, done.stdout, done.stderr)

    def commit(self, message="change"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", message)

    def jevc(self, *args, stdin=None, cwd="."):
        """Runs the command line in this process, which is quick. A crash fails the test."""
        from jevc.cli.main import cli

        with contextlib.chdir(self.root / cwd):
            done = CliRunner().invoke(cli, args, input=stdin, catch_exceptions=False)
        assert "Traceback" not in done.stderr, done.stderr
        return Run(done.exit_code, done.stdout, done.stderr)

    def spawn(self, *args, stdin=None, cwd=".", **options):
        """Runs the installed `jevc` program."""
        done = subprocess.run(
            [BIN / "jevc", *args],
            cwd=self.root / cwd,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            **options,
        )
        return Run(done.returncode, done.stdout, done.stderr)

    def ok(self, *args, **options):
        run = self.jevc(*args, **options)
        assert run.code == 0, run.text
        return run

    def findings(self, *args):
        """The findings of `jevc check`."""
        run = self.jevc("check", "--format", "json", *args)
        assert run.code in (0, 1), run.text
        return json.loads(run.out)["diagnostics"]

    def errors(self, *args):
        """The sorted rule names of the errors from `jevc check`."""
        return sorted(each["rule"] for each in self.findings(*args) if each["severity"] == "error")

    def told(self, rule):
        """The findings of one rule, as `FILE:LINE: MESSAGE (HELP)`."""
        found = (each for each in self.findings() if each["rule"] == rule)
        return ["{file}:{line}: {message} ({help})".format_map(each) for each in found]
