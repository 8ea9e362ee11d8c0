workspace(name = "rules_jevc")

load("//rules:repositories.bzl", "jevc_register_toolchains")

jevc_register_toolchains()
