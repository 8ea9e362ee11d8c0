"""The public rules. docs/guides/bazel.md is their manual."""

load("//rules/private:gate.bzl", "jevc_gate", _JevcProgramInfo = "JevcProgramInfo")
load("//rules/private:inputs.bzl", "jevc_inputs")
load("//rules/private:runners.bzl", "jevc_test", "jevc_writer")

JevcProgramInfo = _JevcProgramInfo

_SUFFIX = ".jevc.yaml"

def jevc_program(name, spec, srcs = [], out = None, strict = False, **kwargs):
    """Gates on one spec, and declares `NAME`, `NAME.update`, `NAME.eval` and `NAME.test`.

    Args:
      name: Building it runs `jevc check` on the spec, and gives the compiled files.
      spec: The path of a `*.jevc.yaml` file in this package.
      srcs: Every other file that the spec reads: prompts and their imports, schemas, cases,
        datasets, the recording, and each `to` file. The lock and the output folder are found
        without it.
      out: The output folder, relative to this package. Set it when the spec sets `out`.
      strict: Whether warnings fail too.
      **kwargs: Common attributes, such as `tags` and `visibility`, for all four targets.
    """
    path = spec.removeprefix(":") if type(spec) == "string" else ""
    if not path.endswith(_SUFFIX) or path.startswith(("/", "@", "../")):
        fail("spec must be the path of a *%s file in this package, not %r" % (_SUFFIX, spec))
    stem = path.removesuffix(_SUFFIX)
    out = (out or stem).removeprefix("./").rstrip("/")
    inputs = name + ".inputs"

    # Globs, so that a file which is not there yet gets a finding that says how to make it.
    checked_in = [stem + ".jevc.lock"]
    if out.split("/")[0] != "..":
        checked_in.append((out + "/*").removeprefix("./"))
    jevc_inputs(
        name = inputs,
        spec = path,
        srcs = srcs,
        checked_in = native.glob(checked_in, allow_empty = True),
        out = out,
        program = name,
        strict = strict,
        **kwargs
    )

    # No runner depends on the gate, so they all work while it fails.
    jevc_gate(name = name, inputs = inputs, **kwargs)
    jevc_writer(name = name + ".update", command = "update", inputs = [inputs], **kwargs)
    jevc_writer(name = name + ".eval", command = "eval", inputs = [inputs], **kwargs)
    jevc_test(name = name + ".test", inputs = inputs, size = "small", **kwargs)

def jevc_update(name, programs, **kwargs):
    """Declares one target that does what `NAME.update` does, for many programs.

    Args:
      name: The target to `bazel run`.
      programs: The labels of `jevc_program` targets.
      **kwargs: Common attributes, such as `tags` and `visibility`.
    """
    labels = [native.package_relative_label(program) for program in programs]
    inputs = [label.same_package_label(label.name + ".inputs") for label in labels]
    jevc_writer(name = name, command = "update", inputs = inputs, **kwargs)
