"""The module extension behind the default toolchain. A `bazel_dep` needs no call to it."""

load("//rules/private:python.bzl", "jevc_python")

def _jevc_impl(module_ctx):
    jevc_python(name = "jevc_python")
    return module_ctx.extension_metadata(reproducible = True)

jevc = module_extension(
    implementation = _jevc_impl,
    doc = "Declares `@jevc_python`: the host's Python and the hash-locked wheels.",
)
