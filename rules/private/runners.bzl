"""`NAME.test`, `NAME.update` and `NAME.eval`: scripts that run jevc on manifests."""

load(":inputs.bzl", "InputsInfo", "TOOLCHAIN", "write_manifest")
load(":scripts.bzl", "in_runfiles", "runfiles_path", "write_script")

visibility("//rules")

def _runner(ctx, command, programs, files):
    toolchain = ctx.toolchains[TOOLCHAIN]
    manifests = [
        write_manifest(ctx, ".%d.jevc.json" % index, inputs, {
            path: runfiles_path(ctx, file)
            for path, file in inputs.files.items()
        })
        for index, inputs in enumerate(programs)
    ]
    paths = [in_runfiles(runfiles_path(ctx, file)) for file in [toolchain.tool.executable] + manifests]
    return [DefaultInfo(
        executable = write_script(ctx, [paths[0], "bazel", command] + paths[1:]),
        runfiles = ctx.runfiles(manifests + files).merge(toolchain.runfiles),
    )]

def _jevc_test_impl(ctx):
    inputs = ctx.attr.inputs[InputsInfo]
    where = testing.ExecutionInfo(ctx.toolchains[TOOLCHAIN].execution_requirements)
    return _runner(ctx, "test", [inputs], inputs.files.values()) + [where]

jevc_test = rule(
    implementation = _jevc_test_impl,
    test = True,
    attrs = {"inputs": attr.label(providers = [InputsInfo], mandatory = True)},
    toolchains = [TOOLCHAIN],
)

def _jevc_writer_impl(ctx):
    programs = [target[InputsInfo] for target in ctx.attr.inputs]

    # Sources are read in the workspace, so one that the command is to create may still be missing.
    generated = [file for inputs in programs for file in inputs.files.values() if not file.is_source]
    return _runner(ctx, ctx.attr.command, programs, generated)

jevc_writer = rule(
    implementation = _jevc_writer_impl,
    executable = True,
    attrs = {
        "command": attr.string(values = ["eval", "update"], mandatory = True),
        "inputs": attr.label_list(providers = [InputsInfo], allow_empty = False),
    },
    toolchains = [TOOLCHAIN],
)
