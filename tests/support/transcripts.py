"""Made-up transcripts, in the formats of Claude Code and Codex."""

import itertools
import json

_IDS = itertools.count()


def claude_call(tool, cwd="/home/dev/shop", branch="main", **input):
    block = {"type": "tool_use", "id": f"toolu_{next(_IDS)}", "name": tool, "input": input}
    message = {"role": "assistant", "content": [{"type": "text", "text": "Next."}, block]}
    return {"type": "assistant", "cwd": cwd, "gitBranch": branch, "message": message}


def codex_start(cwd="/home/dev/shop", branch="main"):
    return {"type": "session_meta", "payload": {"cwd": cwd, "git": {"branch": branch}}}


def codex_call(name, **arguments):
    return _item(type="function_call", name=name, arguments=json.dumps(arguments))


def codex_custom(name, text):
    return _item(type="custom_tool_call", name=name, input=text)


def _item(**payload):
    return {"type": "response_item", "payload": {"call_id": f"call_{next(_IDS)}", **payload}}


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def as_lines(rows):
    lines = [row if isinstance(row, str) else json.dumps(row) for row in rows]
    return "".join(f"{line}\n" for line in lines).encode()


SPEC = """
version: 1
state: tool-call
patterns:
  force_push: {command: git push, flags: [--force], then: deny}
  edits_gen: {writes: [gen], then: deny}
  on_main: {command: git commit, field: branch, is: main, then: ask}
  bare_except: {changes: ["**/*.py"], adds: "except:", then: deny}
  untested: {changes: [src], without_changes: [tests], then: ask}
decisions:
  leaks: {kind: noul, instructions: Does `content` hold a key?, then: deny}
"""

CLAUDE_ROWS = [
    {"type": "file-history-snapshot", "snapshot": {}},
    claude_call("Bash", command="git push --force"),
    {"type": "user", "message": {"content": [{"type": "tool_result", "content": "Done"}]}},
    claude_call("Bash", command="git commit -m x"),
    claude_call("Bash", branch="topic", command="git commit -m x"),
    claude_call("Bash", cwd="/home/dev/shop/gen", command="touch a.txt"),
    claude_call("Edit", file_path="/home/dev/shop/a.py", old_string="x", new_string="except:"),
    claude_call(
        "Edit", file_path="/home/dev/shop/a.py", old_string="except: a", new_string="except: b"
    ),
    {"type": "progress", "data": {"message": claude_call("Bash", command='touch "$(pick)"')}},
]
CODEX_ROWS = [
    codex_start(),
    codex_call("exec_command", cmd="git push --force"),
    codex_call("exec_command", cmd="touch a.txt", workdir="/home/dev/shop/gen"),
    codex_call("shell", command=["bash", "-lc", "git commit -m x"]),
    codex_call("write_stdin", session_id=1, chars=""),
    codex_custom(
        "apply_patch", patch("*** Add File: gen/a.py", "+except:", "*** Delete File: gen/b")
    ),
    codex_custom(
        "exec",
        'await tools.exec_command({"cmd": "ls"}); await tools.exec_command({cmd: "rm gen/a"});',
    ),
    {"type": "turn_context", "payload": {"cwd": "/home/dev/shop/gen"}},
    codex_call("shell_command", command="rm a.txt"),
    {"type": "event_msg", "payload": {"type": "token_count"}},
]
