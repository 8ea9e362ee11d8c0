"""Real Claude Code, with a cleared environment, in a network namespace that has only loopback.

    outcomes = drive(project.root, ["shipit prod", ("Write", {"file_path": ..., "content": ...})],
                     fakes=["shipit"])
    assert outcomes[0].refused and outcomes[0].ran == []

A stub stands in for its model and makes the given tool calls, one a turn. Every tool is allowed
on the command line, so a call is refused only by the project's settings or hooks. Nobody is there
to answer an `ask`, so that refuses too.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.machine import BIN, REPOSITORY, TOOLS, missing_program, program
from tests.support.stub import Stub

_TOOLS = "Bash,Edit,Glob,Grep,NotebookEdit,Read,Write"
_SECONDS = 120


@dataclass
class Outcome:
    refused: bool  # by a permission rule or a hook, as Claude Code itself reports
    text: str  # what the model is told
    ran: list  # the fake programs that the call started, each as `name arguments`


def drive(root, calls, *, fakes=(), answers=None, prompt="go"):
    """One Outcome for each call: a shell line, or a tool's name and its input.

    `fakes` names programs to put on PATH, which only log that they ran. `answers` is for the
    System One stub that hooks see. `python3` is the Python of these tests.
    """
    binaries = sorted((TOOLS / "node/node_modules/@anthropic-ai").glob("claude-code-*/claude"))
    if not binaries:
        missing_program("needs Claude Code; .ci/install-consumers installs it")
    isolated = [program("unshare"), "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if subprocess.run([*isolated, "true"], capture_output=True).returncode:
        missing_program("needs permission to make a network namespace")
    job = {
        "claude": str(binaries[0]),
        "ip": program("ip", "/usr/sbin"),
        "root": str(root),
        "calls": [("Bash", {"command": call}) if isinstance(call, str) else call for call in calls],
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
    return [Outcome(**outcome) for outcome in json.loads(done.stdout)]


def _run_inside_namespace(job):
    subprocess.run([job["ip"], "link", "set", "lo", "up"], check=True)
    with tempfile.TemporaryDirectory() as home, Stub(job["answers"]) as jev:
        fakes, log = Path(home, "bin"), Path(home, "ran.log")
        fakes.mkdir()
        log.touch()
        for name in job["fakes"]:
            (fakes / name).write_text(f'#!/bin/sh\necho "{name}" "$@" >> "{log}"\n')
            (fakes / name).chmod(0o755)
        model = _Model(job["calls"], log)
        threading.Thread(target=model.serve_forever, daemon=True).start()
        environment = jev.environment | {
            "HOME": home,
            "TMPDIR": home,
            "PATH": f"{fakes}:{BIN}:/usr/bin:/bin",
            "ANTHROPIC_API_KEY": "dummy-key-for-the-stub",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        options = ["--output-format", "json", "--permission-mode", "default"]
        done = subprocess.run(
            [job["claude"], "-p", job["prompt"], *options, "--allowedTools", _TOOLS],
            cwd=job["root"],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_SECONDS,
        )
    assert done.returncode == 0 and len(model.results) == len(job["calls"]), done
    refused = {denial["tool_use_id"] for denial in json.loads(done.stdout)["permission_denials"]}
    return [result | {"refused": id in refused} for id, result in model.results.items()]


class _Model(ThreadingHTTPServer):
    def __init__(self, calls, log):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.calls, self.log, self.results = calls, log, {}

    def next_block(self, request):
        """Notes the result of the last call, and makes the next one."""
        contents = [m["content"] for m in request["messages"] if isinstance(m["content"], list)]
        for block in (block for content in contents for block in content):
            if block["type"] == "tool_result" and block["tool_use_id"] not in self.results:
                told = block.get("content", "")
                text = told if isinstance(told, str) else "".join(p.get("text", "") for p in told)
                ran = self.log.read_text().splitlines()
                self.results[block["tool_use_id"]] = {"text": text, "ran": ran}
                self.log.write_text("")
        turn = len(self.results)
        if not request.get("tools") or turn == len(self.calls):
            return {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
        name, arguments = self.calls[turn]
        start = {"type": "tool_use", "id": f"toolu_{turn:04}", "name": name, "input": {}}
        return start, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.partition("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        start, delta = self.server.next_block(request)
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"type": "message", "role": "assistant", "content": [], "usage": usage}
        message |= {"id": f"msg_{len(self.server.results)}", "model": request["model"]}
        stop = "tool_use" if start["type"] == "tool_use" else "end_turn"
        events = {
            "message_start": {"message": message},
            "content_block_start": {"index": 0, "content_block": start},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": stop}, "usage": usage},
            "message_stop": {},
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for kind, data in events.items():
            self.wfile.write(
                f"event: {kind}\ndata: {json.dumps({'type': kind} | data)}\n\n".encode()
            )

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    json.dump(_run_inside_namespace(json.load(sys.stdin)), sys.stdout)
