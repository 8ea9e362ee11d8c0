"""Bazel with no registry.

The rules depend on no module, but Bazel's own `@bazel_tools` does. These stand-ins hold only what
Bazel loads from them before it reaches our targets. Users need none of this.
"""

import platform
import sys
from pathlib import Path

_MODULES = (
    *("abseil-cpp", "apple_support", "bazel_features", "bazel_skylib", "buildozer", "platforms"),
    *("protobuf", "rules_apple", "rules_cc", "rules_java", "rules_license", "rules_proto"),
    *("rules_python", "rules_shell", "rules_swift", "zlib"),
)
_IN_WORKSPACE_SUFFIX = ("bazel_skylib", "rules_cc", "rules_python")
_CONSTRAINTS = {
    "os": "android freebsd ios linux macos openbsd osx windows",
    "cpu": "aarch64 arm arm64 armv7 mips64 ppc ppc64le riscv64 s390x x86_32 x86_64",
}
_LOADED = {
    "bazel_skylib/bzl_library.bzl": "bzl_library",
    "rules_cc/cc/defs.bzl": "cc_library",
    "rules_python/python/defs.bzl": "py_binary py_library py_test",
    "rules_shell/shell/sh_binary.bzl": "sh_binary",
}
_EVERYONE = 'visibility = ["//visibility:public"]'


def write_bazelrc(folder: Path, bzlmod: bool) -> Path:
    """Writes the stand-ins into `folder`, and a bazelrc that uses them."""
    for path, text in (*_modules(), *_platforms(), *_macros()):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    (folder / "registry").mkdir(exist_ok=True)
    flags = [f"--registry={(folder / 'registry').as_uri()}", "--lockfile_mode=off"]
    flags.append("--experimental_repository_disable_download")
    if bzlmod:
        flags += [f"--override_module={name}={folder / name}" for name in _MODULES]
    else:
        flags += ["--noenable_bzlmod", "--enable_workspace"]
        flags += [f"--override_repository={name}={folder / name}" for name in _IN_WORKSPACE_SUFFIX]
    bazelrc = folder / "offline.bazelrc"
    bazelrc.write_text("".join(f'common "{flag}"\n' for flag in flags))
    return bazelrc


def _modules():
    for name in _MODULES:
        # Bazel refuses to override a module that nothing depends on.
        needs = [other for other in _MODULES if other != name] if name == "platforms" else []
        lines = [f'module(name = "{name}")', *(f'bazel_dep(name = "{need}")' for need in needs)]
        yield f"{name}/MODULE.bazel", "\n".join(lines)
        yield f"{name}/WORKSPACE", ""
        yield f"{name}/BUILD", ""


def _platforms():
    for setting, values in _CONSTRAINTS.items():
        targets = [f'constraint_setting(name = "{setting}", {_EVERYONE})']
        targets += [
            f'constraint_value(name = "{value}", constraint_setting = "{setting}", {_EVERYONE})'
            for value in values.split()
        ]
        yield f"platforms/{setting}/BUILD", "\n".join(targets)
    system = "osx" if sys.platform == "darwin" else sys.platform
    host = [f"@platforms//os:{system}", f"@platforms//cpu:{platform.machine()}"]
    yield "platforms/host/constraints.bzl", f"HOST_CONSTRAINTS = {host}"
    yield (
        "platforms/host/BUILD",
        f'platform(name = "host", constraint_values = {host}, {_EVERYONE})',
    )


def _macros():
    for path, names in _LOADED.items():
        lines = ["def _nothing(name, **_):", "    native.filegroup(name = name)"]
        yield path, "\n".join([*lines, *(f"{name} = _nothing" for name in names.split())])
        yield f"{path.rpartition('/')[0]}/BUILD", ""
