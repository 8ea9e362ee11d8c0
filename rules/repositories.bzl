"""Set-up for a WORKSPACE file."""

load("//rules/private:python.bzl", "jevc_python")

# buildifier: disable=unnamed-macro
def jevc_register_toolchains():
    """Registers the default toolchain. One that was registered earlier wins over it."""
    jevc_python(name = "jevc_python")
    native.register_toolchains(str(Label("//rules:default_toolchain")))
