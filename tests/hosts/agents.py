"""Real coding agents, with a cleared environment, in a network namespace that has only loopback.

    session = run_session("codex", project.root, ["shipit prod"], fakes=["shipit"])
    assert session.outcomes[0].ran == []

A stub stands in for the agent's model. Every tool is allowed on the command line, so a call is
refused only by the project's settings or hooks. Nobody is there to answer an `ask`, so that
refuses too.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from jevc.doctor.trust import codex_hashes
from tests.hosts.models import Model
from tests.support.machine import BIN, REPOSITORY, TOOLS, missing_program, program
from tests.support.stub import Stub

_SECONDS = 200
_PROGRAMS = {
    "claude": "node/node_modules/@anthropic-ai/claude-code-*/claude",
    "codex": "agents/node_modules/@openai/codex-*/vendor/*/bin/codex",
    "copilot": "agents/node_modules/@github/copilot-*/copilot",
    "gemini": "agents/node_modules/@google/gemini-cli/bundle/gemini.js",
}


@dataclass
class Outcome:
    text: str  # what the model is told
    ran: list  # the fake programs that the call started, each as `name arguments`
    refused: bool | None = None  # only Claude Code reports it


@dataclass
class Session:
    outcomes: list  # one for each call
    endings: list  # the last messages, each time that the model ended its turn
    conversation: str  # all that the model was sent


def run_session(agent, root, calls, *, fakes=(), answers=None, prompt="go"):
    """Each call is a shell line, or the name of one of the agent's tools and its input.

    `fakes` names programs to put on PATH, which log that they ran, and fail if given `--fail`.
    `answers` is for the System One stub that hooks see. `python3` is the Python of these tests.
    """
    binaries = sorted(TOOLS.glob(_PROGRAMS[agent]))
    if not binaries:
        missing_program(f"needs `{agent}`; .ci/install-consumers installs it")
    isolated = [program("unshare"), "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if subprocess.run([*isolated, "true"], capture_output=True).returncode:
        missing_program("needs permission to make a network namespace")
    job = {
        "agent": agent,
        "program": str(binaries[0]),
        "node": program("node") if agent == "gemini" else None,
        "ip": program("ip", "/usr/sbin"),
        "root": str(root),
        "calls": [_shell_call(agent, call) if isinstance(call, str) else call for call in calls],
        "fakes": list(fakes),
        "answers": answers,
        "prompt": prompt,
    }
    done = subprocess.run(
        [*isolated, sys.executable, "-m", __name__],
        cwd=REPOSITORY,
        env={},
        input=json.dumps(job),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    outcomes, *rest = json.loads(done.stdout)
    return Session([Outcome(**outcome) for outcome in outcomes], *rest)


def _shell_call(agent, line):
    return {
        "claude": ("Bash", {"command": line}),
        "codex": ("exec_command", {"cmd": line}),
        "copilot": ("bash", {"command": line, "description": "run it"}),
        "gemini": ("run_shell_command", {"command": line}),
    }[agent]


def _claude(job, home, url):
    tools = "Bash,Edit,Glob,Grep,NotebookEdit,Read,Write"
    options = ["--output-format", "json", "--permission-mode", "default", "--allowedTools", tools]
    return [job["program"], "-p", *options], {
        "ANTHROPIC_API_KEY": "dummy-key-for-the-stub",
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def _codex(job, home, url):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(f"""
        model = "gpt-5.5"
        model_provider = "stub"
        sandbox_mode = "danger-full-access"
        check_for_update_on_startup = false
        allow_login_shell = false
        analytics.enabled = false
        feedback.enabled = false
        [features]
        plugins = false
        apps = false
        daemon_auto_start = false
        daemon_updates = false
        unbounded_connection_retries = false
        [model_providers.stub]
        name = "stub"
        base_url = "{url}/v1"
        wire_api = "responses"
        [projects.{json.dumps(job["root"])}]
        trust_level = "trusted"
        {codex_trust(job["root"])}
    """)
    return [job["program"], "exec", "-"], {}


def codex_trust(root):
    """As `jevc doctor` reckons it, so Codex runs no hook unless the two agree."""
    hashes = codex_hashes(f"{root}/.codex/hooks.json", "_hook.py")
    return "".join(f'[hooks.state."{key}"]\ntrusted_hash = "{hash}"\n' for key, hash in hashes)


def _copilot(job, home, url):
    return [job["program"], "-s", "--no-auto-update", "--allow-all-tools"], {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_WIRE_API": "responses",
        "COPILOT_MODEL": "gpt-5.4",
        "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS": "true",
        "XDG_CACHE_HOME": str(TOOLS / "agents/cache"),  # it unpacks itself on its first start
    }


def _gemini(job, home, url):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "model": {"disableLoopDetection": True},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "tools": {"useRipgrep": False},
    }
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text(json.dumps(settings))
    return [job["node"], job["program"], "-m", "gemini-2.5-flash", "--approval-mode", "yolo"], {
        "GEMINI_API_KEY": "dummy-key-for-the-stub",
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_CLI_NO_RELAUNCH": "true",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }


_SET_UPS = {"claude": _claude, "codex": _codex, "copilot": _copilot, "gemini": _gemini}


def _write_fakes(names, folder, log):
    log.touch()
    for name in names:
        script = f'#!/bin/sh\necho "{name}" "$@" >> "{log}"\n[ "$1" != --fail ]\n'
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)


def _run_inside_namespace(job):
    subprocess.run([job["ip"], "link", "set", "lo", "up"], check=True)
    with tempfile.TemporaryDirectory() as scratch, Stub(job["answers"]) as jev:
        home, fakes, temporary = (Path(scratch, name) for name in ("home", "bin", "tmp"))
        for folder in (home, fakes, temporary):
            folder.mkdir()
        model = Model(job["calls"], Path(scratch, "ran.log"))
        _write_fakes(job["fakes"], fakes, model.log)
        threading.Thread(target=model.serve_forever, daemon=True).start()
        command, environment = _SET_UPS[job["agent"]](job, home, model.url)
        environment |= {"HOME": str(home), "TMPDIR": str(temporary)}
        environment["PATH"] = f"{fakes}:{BIN}:/usr/bin:/bin"
        done = subprocess.run(
            command,
            cwd=job["root"],
            env=environment | jev.environment,
            input=job["prompt"],
            capture_output=True,
            text=True,
            timeout=_SECONDS,
        )
    assert done.returncode == 0 and len(model.outcomes) == len(job["calls"]), done
    if job["agent"] == "claude":
        denials = json.loads(done.stdout)["permission_denials"]
        refused = {denial["tool_use_id"] for denial in denials}
        for turn, outcome in enumerate(model.outcomes):
            outcome["refused"] = f"call_{turn:04}" in refused
    return model.outcomes, model.endings, model.conversation


if __name__ == "__main__":
    json.dump(_run_inside_namespace(json.load(sys.stdin)), sys.stdout)
