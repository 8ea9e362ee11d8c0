load(":launcher.bzl", "jevc_launcher")

jevc_launcher(
    name = "jevc",
    srcs = ["//:sources"],
    main = "main.py",
    python = "@jevc_python//:python",
    visibility = [
        "//:__pkg__",
        "//rules:__pkg__",
    ],
    wheels = "@jevc_python//:wheels",
)
