load("//rules:defs.bzl", "jevc_update")

exports_files(["AGENTS.md"])

# `bazel run //:jevc -- ARGS` is the command line, with nothing installed.
alias(
    name = "jevc",
    actual = "//rules/private:jevc",
    visibility = ["//visibility:public"],
)

# The `jevc` package with its data files, for a `py_library` of your own.
filegroup(
    name = "sources",
    srcs = glob(
        ["jevc/**"],
        exclude = ["**/__pycache__/**"],
    ),
    visibility = ["//visibility:public"],
)

filegroup(
    name = "guard_fixtures",
    srcs = glob(["fixtures/guard.*"]),
    visibility = ["//prompts:__pkg__"],
)

jevc_update(
    name = "update",
    programs = [
        "//examples/migration:router",
        "//examples/tickets:triage",
        "//prompts:guard",
    ],
)
