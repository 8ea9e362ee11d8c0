load(":toolchain.bzl", "jevc_toolchain")

package(default_visibility = ["//visibility:public"])

exports_files(["requirements.txt"])

toolchain_type(name = "toolchain_type")

jevc_toolchain(
    name = "from_source",
    remote_execution = False,  # it uses the host's standard library
    tool = "//rules/private:jevc",
    visibility = ["//visibility:private"],
)

toolchain(
    name = "default_toolchain",
    toolchain = ":from_source",
    toolchain_type = ":toolchain_type",
)
