"""Shell scripts that start a program from their runfiles."""

visibility("private")

_SCRIPT = """\
#!/bin/sh
set -eu
if [ -d "$0.runfiles" ]; then
  RUNFILES_DIR=$0.runfiles
fi
case ${{RUNFILES_DIR:?jevc needs a runfiles tree}} in
  /*) ;;
  *) RUNFILES_DIR=$PWD/$RUNFILES_DIR ;;
esac
export RUNFILES_DIR
# Under `bazel run`, a path on the command line is relative to where the user stands.
if [ -n "${{BUILD_WORKING_DIRECTORY-}}" ]; then
  cd "$BUILD_WORKING_DIRECTORY"
fi
exec {command} "$@"
"""

def runfiles_path(ctx, file):
    """The path of a file from the top of a runfiles tree."""
    if file.short_path.startswith("../"):
        return file.short_path.removeprefix("../")
    return ctx.workspace_name + "/" + file.short_path

def in_runfiles(path):
    """A shell word for a path from the top of the runfiles tree."""
    return "\"$RUNFILES_DIR\"/'%s'" % path.replace("'", "'\\''")

def write_script(ctx, words):
    """Writes the rule's executable, which runs these shell words with its own arguments."""
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, _SCRIPT.format(command = " ".join(words)), is_executable = True)
    return script
