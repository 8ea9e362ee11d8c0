"""`NAME`: one action that checks a spec and, if it passes, gives the compiled files.

The check is no validation action, which `--norun_validations` or a `tools` edge would skip.
"""

load(":inputs.bzl", "InputsInfo", "TOOLCHAIN", "write_manifest")

visibility("//rules")

JevcProgramInfo = provider(
    doc = "A program that has passed `jevc check`.",
    fields = {
        "artifacts": "dict of string to File: every compiled file, by name, such as `reducer.py`",
        "decisions": "File: decisions.json, which `jevc.load` reads",
        "spec": "File: the spec",
    },
)

# The names that jevc owns in an output folder. A test holds this equal to the Python list.
_ARTIFACTS = [
    "ai-sdk.ts",
    "bouncer.yaml",
    "claude.json",
    "claude_hook.py",
    "codex_hook.py",
    "copilot_hook.py",
    "cursor_hook.py",
    "decisions.json",
    "gemini_hook.py",
    "langchain_wiring.py",
    "reducer.py",
    "request.json",
    "residual.md",
    "sdk.ts",
    "toolgate.yaml",
    "wiring.py",
]

def _prefix(folder):
    return folder + "/" if folder else ""

def _absent(ctx, artifacts):
    """A file for each other name, which fails to build. An empty group would skip the gate."""
    files = {
        name: ctx.actions.declare_file("%s.absent/%s" % (ctx.label.name, name))
        for name in _ARTIFACTS
        if name not in artifacts
    }
    if files:
        ctx.actions.run_shell(
            command = 'echo "$1" >&2; exit 1',
            arguments = ["The spec emits only %s; see its `emit`." % ", ".join(artifacts.keys())],
            inputs = artifacts.values(),
            outputs = files.values(),
            mnemonic = "JevcAbsent",
        )
    return files

def _jevc_gate_impl(ctx):
    inputs = ctx.attr.inputs[InputsInfo]
    out, package = _prefix(inputs.out), _prefix(ctx.label.package)
    folder = out.removeprefix(package) if out.startswith(package) else ctx.label.name + "/"

    # Starlark cannot read `emit`, but the action passes only if it names the checked-in files.
    artifacts = {
        name: ctx.actions.declare_file(folder + name)
        for name in _ARTIFACTS
        if name == "decisions.json" or out + name in inputs.files
    }
    manifest = write_manifest(
        ctx,
        ".jevc.json",
        inputs,
        paths = {path: file.path for path, file in inputs.files.items()},
        outputs = {out + name: file.path for name, file in artifacts.items()},
    )
    request = ctx.actions.args().add(manifest)
    request.use_param_file("@%s", use_always = True).set_param_file_format("multiline")
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN].tool,
        toolchain = TOOLCHAIN,
        arguments = ["bazel", "build", request],
        inputs = [manifest] + inputs.files.values(),
        outputs = artifacts.values(),
        mnemonic = "Jevc",
        progress_message = "Checking %{label}",
        execution_requirements = {
            "block-network": "1",
            "requires-worker-protocol": "json",
            "supports-workers": "1",
        } | ctx.toolchains[TOOLCHAIN].execution_requirements,
    )
    groups = artifacts | _absent(ctx, artifacts)
    return [
        DefaultInfo(files = depset(artifacts.values()), runfiles = ctx.runfiles(artifacts.values())),
        OutputGroupInfo(**{name: depset([file]) for name, file in groups.items()}),
        JevcProgramInfo(
            artifacts = artifacts,
            decisions = artifacts["decisions.json"],
            spec = inputs.files[inputs.spec],
        ),
    ]

jevc_gate = rule(
    implementation = _jevc_gate_impl,
    provides = [JevcProgramInfo],
    attrs = {"inputs": attr.label(providers = [InputsInfo], mandatory = True)},
    toolchains = [TOOLCHAIN],
)
