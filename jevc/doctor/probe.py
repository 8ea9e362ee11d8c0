"""Running an entry's command as its host would, on a call that every hook refuses."""

import json
import os
import subprocess

from jevc.hosts.protocol import SECONDS, Host

# It is only shown to the hook, and never run.
_LINE = "echo 'Jevc-Approved: probe: from jevc doctor'"


def why_not_refused(host: Host, command: str, folder: str) -> str | None:
    try:
        done = subprocess.run(
            _shell(command),
            input=json.dumps(_payload(host, folder)),
            cwd=folder,
            env=os.environ | {"CLAUDE_PROJECT_DIR": folder},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"it could not be run: {type(error).__name__}"
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2]
        return f"it ended with status {done.returncode}: {said}"
    reason = _longest_text(done.stdout)
    if not reason:
        return "it let the call pass"
    is_refused = '"deny"' in done.stdout or '"ask"' in done.stdout
    is_failure = reason.startswith(("jevc could not", "The script"))
    return None if is_refused and not is_failure else reason.partition("\n")[0]


def _shell(command: str) -> list[str]:
    if os.name == "nt":
        return ["powershell", "-NoProfile", "-Command", command]
    return ["sh", "-c", command]


def _payload(host: Host, folder: str) -> dict[str, object]:
    name, tool = next((name, tool) for name, tool in host.TOOLS.items() if tool.name == "Bash")
    name_key, arguments_key = host.CALL_KEYS
    return {
        "hook_event_name": host.EVENTS["call"],
        "session_id": "jevc-doctor",
        "cwd": folder,
        name_key: name,
        arguments_key: {tool.command: _LINE},
    }


def _longest_text(reply: str) -> str:
    """In every dialect, that is the reason."""
    texts = [""]

    def collect(pairs: list[tuple[str, object]]) -> None:
        texts.extend(value for _, value in pairs if isinstance(value, str) and " " in value)

    try:
        json.loads(reply or "{}", object_pairs_hook=collect)
    except ValueError:
        return "its answer is not JSON"
    return max(texts, key=len)
