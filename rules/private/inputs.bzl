"""The files of one program, and the manifest that tells jevc about them."""

visibility("//rules")

TOOLCHAIN = Label("//rules:toolchain_type")

InputsInfo = provider(
    doc = "What the gate, the test and the updater of one program share.",
    fields = {
        "files": "dict: every input, by its path from the root of its repository",
        "label": "string: the gate, as a user types it",
        "out": "string: the output folder, from the root",
        "spec": "string: the spec, from the root",
        "strict": "bool: whether warnings fail",
    },
)

def write_manifest(ctx, suffix, inputs, paths, outputs = {}):
    """Writes what jevc/bazel/manifest.py reads.

    Args:
      ctx: The rule's context.
      suffix: What follows the target's name in the manifest's.
      inputs: An `InputsInfo`.
      paths: Where the tool finds each input, by its path from the root.
      outputs: Where the tool puts each artifact, by its path from the root.

    Returns:
      The manifest.
    """
    manifest = ctx.actions.declare_file(ctx.label.name + suffix)
    ctx.actions.write(manifest, json.encode({
        "files": paths,
        "generated": [path for path, file in inputs.files.items() if not file.is_source],
        "label": inputs.label,
        "out": inputs.out,
        "outputs": outputs,
        "spec": inputs.spec,
        "strict": inputs.strict,
    }))
    return manifest

def _from_root(file):
    path = file.short_path
    return path.split("/", 2)[2] if path.startswith("../") else path

def _joined(package, path):
    names = []
    for name in (package + "/" + path).split("/"):
        if name == ".." and not names:
            fail("`%s` is outside the repository" % path, attr = "out")
        elif name == "..":
            names.pop()
        elif name not in ("", "."):
            names.append(name)
    return "/".join(names)

def _jevc_inputs_impl(ctx):
    files = {}
    for file in [ctx.file.spec] + ctx.files.srcs + ctx.files.checked_in:
        if file.owner.workspace_name != ctx.label.workspace_name:
            fail("a spec cannot name %s: it is in another repository" % file.owner, attr = "srcs")
        if file.is_directory:
            fail("%s gives a directory; list files" % file.owner, attr = "srcs")

        # Of a checked-in file and a generated one at the same path, the generated one counts.
        if not file.is_source or _from_root(file) not in files:
            files[_from_root(file)] = file

    # buildifier: disable=canonical-repository
    repository = "@@" + ctx.label.workspace_name if ctx.label.workspace_name else ""
    return [InputsInfo(
        files = files,
        label = "%s//%s:%s" % (repository, ctx.label.package, ctx.attr.program),
        out = _joined(ctx.label.package, ctx.attr.out),
        spec = _from_root(ctx.file.spec),
        strict = ctx.attr.strict,
    )]

jevc_inputs = rule(
    implementation = _jevc_inputs_impl,
    provides = [InputsInfo],
    attrs = {
        "checked_in": attr.label_list(allow_files = True),
        "out": attr.string(),
        "program": attr.string(),
        "spec": attr.label(allow_single_file = True),
        "srcs": attr.label_list(allow_files = True),
        "strict": attr.bool(),
    },
)
