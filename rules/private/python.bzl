"""A repository that holds the host's Python and the wheels of requirements.txt, unpacked."""

visibility("//rules")

_CANDIDATES = ["python3", "python3.14", "python3.13", "python3.12", "python3.11"]

# The real path steps past a version manager's shim and out of a virtual environment.
_PROBE = """\
import os, sys
import pip
if sys.version_info < (3, 11):
    sys.exit("it is Python %d.%d" % sys.version_info[:2])
print(os.path.realpath(sys.executable))
"""

# RECORD files and scripts hold absolute paths, which would keep checkouts from sharing a cache.
_BUILD = """\
package(default_visibility = ["//visibility:public"])

exports_files(["python"])

filegroup(
    name = "wheels",
    srcs = glob(["site/**"], exclude = ["site/bin/**", "site/*.dist-info/RECORD"]),
)
"""

def _find_python(rctx):
    """The program that has pip, and the interpreter behind it."""
    chosen = rctx.getenv("JEVC_PYTHON")
    problems = []
    for name in [chosen] if chosen else _CANDIDATES:
        program = name if "/" in name else rctx.which(name)
        if not program or not rctx.path(program).exists:
            problems.append("%s: not found" % name)
            continue
        probe = rctx.execute([program, "-c", _PROBE])
        if probe.return_code == 0:
            return program, probe.stdout.strip()
        problems.append("%s: %s" % (name, probe.stderr.strip().split("\n")[-1]))
    fail("\n  ".join([
        "jevc needs Python 3.11 or later, with pip; name one with --repo_env=JEVC_PYTHON=PATH",
    ] + problems))

def _run(rctx, what, arguments):
    rctx.report_progress(what)
    result = rctx.execute(arguments)
    if result.return_code != 0:
        fail("%s failed:\n%s%s" % (what, result.stdout, result.stderr))

def _jevc_python_impl(rctx):
    program, interpreter = _find_python(rctx)
    rctx.watch(interpreter)  # an upgrade in place may need other wheels
    rctx.symlink(interpreter, "python")
    rctx.file("requirements.txt", rctx.read(rctx.attr._requirements), executable = False)
    _run(rctx, "Installing jevc's wheels", [program, "-m", "pip", "install"] + [
        "--quiet",
        "--disable-pip-version-check",
        "--require-hashes",
        "--only-binary=:all:",
        "--no-deps",
        "--no-compile",
        "--no-user",
        "--target=site",
        "--requirement=requirements.txt",
    ])

    # Bytecode with no time stamp and a relative path is the same in every checkout.
    _run(rctx, "Compiling jevc's wheels", [interpreter, "-I", "-S", "-m", "compileall"] + [
        "-q",
        "--invalidation-mode=unchecked-hash",
        "site",
    ])
    rctx.file("BUILD", _BUILD, executable = False)

jevc_python = repository_rule(
    implementation = _jevc_python_impl,
    configure = True,
    attrs = {"_requirements": attr.label(default = "//rules:requirements.txt")},
)
