"""The default tool: jevc's sources on the host's Python, with the locked wheels and no others."""

load(":scripts.bzl", "in_runfiles", "runfiles_path", "write_script")

visibility("private")

def _jevc_launcher_impl(ctx):
    python = runfiles_path(ctx, ctx.file.python)
    script = write_script(ctx, [
        in_runfiles(python),
        "-I -S -B -X utf8",
        in_runfiles(runfiles_path(ctx, ctx.file.main)),
        in_runfiles(python.rpartition("/")[0] + "/site"),
    ])
    files = [ctx.file.python, ctx.file.main] + ctx.files.srcs + ctx.files.wheels
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(files))]

jevc_launcher = rule(
    implementation = _jevc_launcher_impl,
    executable = True,
    attrs = {
        "main": attr.label(allow_single_file = True, mandatory = True),
        "python": attr.label(allow_single_file = True, mandatory = True),
        "srcs": attr.label_list(allow_files = True),
        "wheels": attr.label(doc = "The files under `site`, beside `python`.", mandatory = True),
    },
)
