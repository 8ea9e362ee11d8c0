load("//rules:defs.bzl", "jevc_program")

jevc_program(
    name = "guard",
    srcs = [
        "//:AGENTS.md",
        "//:guard_fixtures",
    ],
    spec = "guard.jevc.yaml",
    visibility = ["//:__pkg__"],
)
