"""The toolchain that supplies jevc to the rules."""

def _jevc_toolchain_impl(ctx):
    tool = ctx.attr.tool[DefaultInfo]
    runfiles = ctx.runfiles([ctx.executable.tool]).merge(tool.default_runfiles)
    return [platform_common.ToolchainInfo(
        tool = tool.files_to_run,
        runfiles = runfiles,
        execution_requirements = {} if ctx.attr.remote_execution else {"no-remote-exec": "1"},
    )]

jevc_toolchain = rule(
    implementation = _jevc_toolchain_impl,
    doc = "Wrap it in a `toolchain` of the type `@rules_jevc//rules:toolchain_type`.",
    attrs = {
        "remote_execution": attr.bool(
            doc = "Whether the tool can run on another machine. A remote cache works either way.",
            default = True,
        ),
        "tool": attr.label(
            doc = "An executable that is jevc's command line, of the same revision as the rules.",
            mandatory = True,
            executable = True,
            allow_files = True,
            cfg = "exec",
        ),
    },
)
