"""The command in a hook's entry. It reads the same in sh and in PowerShell."""

import re
import shlex

from jevc.hosts.protocol import HAND_OVER, TEXT, Host, Moment

# The one part of the line that is the user's to choose: `uv run python`, `.venv/bin/python`.
_INTERPRETER = re.compile(
    r"""(?:(?:uv|poetry|pdm|pipenv|hatch) run(?: [^\s;&|#]+)* )?"""
    r"""(?:[^\s;&|#]*python[\d.]*(?:\.exe)?"?|py(?: -3)?)(?= |$)"""
)
# `-c` puts the working folder on the path, where a project's own `json.py` would be found.
_START = "import os,sys; sys.path=[*filter(None,sys.path)]"
_RUN = "exec(open(__file__,'rb').read())"
# Only status 2 blocks everywhere, and PowerShell 5 has no `||`. After a success, `$?` is 0 in sh,
# where `$true` is empty, and is `$true` in PowerShell.
_OR_EXIT_2 = "; exit $((2 * !!($? - $true + 0)))"
_SCRIPT = re.compile(
    rf"""{re.escape(_RUN)}[^"]*" (.*?_hook\.py'?)(?=[ ;]|$)"""
    r"""|"\$CLAUDE_PROJECT_DIR"/(.*claude_hook\.py'?) \|\| exit 2$"""
)


def launcher(host: Host, moment: Moment, script: str, earlier: object = None) -> str:
    """`script` is its path from the project's folder. The `earlier` command's Python is kept."""
    chosen = _INTERPRETER.match(earlier) if isinstance(earlier, str) else None
    python = chosen[0] if chosen else "python3"
    steps = [_START, f"__file__={host.LAYOUT.script_at}", _RUN]
    arguments = [shlex.quote(script), moment, host.LAYOUT.last_argument]
    ending = ""  # at the end of a turn 2 means "keep working", so a broken hook would loop
    if moment == "call":
        steps.insert(1, _fallback(host))
        steps.append("sys.excepthook()")  # only a script that is empty or cut short comes back
        ending = _OR_EXIT_2
    return f'{python} -c "{"; ".join(steps)}" {" ".join(filter(None, arguments))}{ending}'


def launched_script(command: str) -> str | None:
    """The script of a command that jevc wrote, in this release or an earlier one."""
    found = _SCRIPT.search(command)
    return None if found is None else re.sub("[\"']", "", found[1] or found[2])


def _fallback(host: Host) -> str:
    """Answers for a script that is missing or damaged, so that the repair can be approved."""
    text = "The script of this jevc hook is missing or damaged. Run jevc compile."
    reply = repr(host.REPLIES.get("ask")).replace(TEXT, text)
    if "ask" not in host.REPLIES:
        reply = repr(host.REPLIES["deny"]).replace(TEXT, f"{text} {HAND_OVER}")
    answer = f"print(json.dumps({reply}),flush=True)"
    return f"import json; sys.excepthook=lambda *_: ({answer},os._exit(0))"
