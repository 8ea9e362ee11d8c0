"""Generated code on disk, and the real programs that load it."""

import json
import os
import subprocess
import sys
import types

from jevc.emit.code import reducer
from jevc.emit.registry import RESIDUAL, TARGETS
from jevc.emit.target import Job
from jevc.files.naming import REDUCER
from jevc.program import stored
from tests.support.machine import REPOSITORY, TOOLS, missing_program, program

CONSUMERS = REPOSITORY / "tests/consumers"
CODE_TARGETS = ["json", "python", "sdk", "ai-sdk", "langchain", "claude-hook"]
PEDANTIC = (
    "--strict --noUnusedLocals --noUnusedParameters --noUncheckedIndexedAccess "
    "--exactOptionalPropertyTypes --noImplicitReturns --verbatimModuleSyntax "
    "--noPropertyAccessFromIndexSignature --skipLibCheck --module nodenext --target es2022"
)

GUARD = """
version: 1
model: jev-1.14.0
state: tool-call
emit: [json, python, sdk, ai-sdk, langchain, claude-hook]
patterns:
  ships: {command: shipit prod, then: deny, reason: Use the pipeline.}
  wipes: {command: rm, flags: [-r], except_args: [dist], then: ask}
  edits_source: {writes: ["**", "!tests/**"]}
decisions:
  adds_secret:
    kind: noul
    instructions: Does `content` hold a real credential?
rules:
  no_secrets: {when: {edits_source: true, adds_secret: true}, then: deny, reason: No credentials.}
"""


def write_artifacts(folder, compiled, residual="", **job_fields):
    """Every code target that carries the program, as `compile` lays them out."""
    job = Job(compiled, "x.jevc.yaml", **job_fields)
    texts = {REDUCER: reducer.render(job)}
    if job.standalone_residual is None:
        texts[stored.FILE_NAME] = json.dumps(stored.to_json(compiled, "../x.jevc.yaml"))
        texts[RESIDUAL] = residual
    for target in map(TARGETS.get, CODE_TARGETS):
        if not list(target.backend().refusals(job)):
            texts[target.file_name] = target.backend().render(job)
    folder.mkdir(parents=True)
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())


def imported(file):
    module = types.ModuleType(file.stem)
    module.__file__ = str(file)
    exec(compile(file.read_bytes(), str(file), "exec"), vars(module))
    return module


def python_tools():
    if not (TOOLS / "python/.installed").exists():
        missing_program("needs LangChain and the formatters; .ci/install-consumers installs them")
    return str(TOOLS / "python")


def node_tool(name):
    program("node")
    if not (TOOLS / "node/.installed").exists():
        missing_program("needs the npm packages; .ci/install-consumers installs them")
    return str(TOOLS / "node/node_modules/.bin" / name)


def run(*command, cwd, env=None, stdin=None, code=0):
    """With none of the user's keys or settings in the environment."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env={"PATH": os.environ["PATH"], "HOME": str(cwd)} | (env or {}),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )
    assert code in (None, done.returncode), (done.stdout + done.stderr)[-6000:]
    return done


def run_with_langchain(script, cwd, stub, stdin=None):
    env = stub.environment | {"PYTHONPATH": python_tools()}
    return run(sys.executable, script, cwd=cwd, env=env, stdin=stdin).stdout


def tsc(folder, *files):
    """Compiles each file to JavaScript beside it, under the strictest options."""
    compiler = node_tool("tsc")
    if not (folder / "package.json").exists():
        (folder / "package.json").write_text('{"type": "module"}')
        (folder / "node_modules").symlink_to(TOOLS / "node/node_modules")
    run(compiler, *PEDANTIC.split(), *files, cwd=folder)
