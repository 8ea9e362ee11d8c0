"""What a commit pays, on the bundled example, against `python -c pass`."""

from collections.abc import Iterator

from benchmarks import timing
from benchmarks.timing import Figure, against_python, jevc


def measure() -> Iterator[Figure]:
    root = timing.repository(timing.REPOSITORY / "examples/agents")
    click = [timing.installed() / "python", "-c", "import click"]
    yield Figure("importing click", against_python(lambda: timing.run(click, root)), None)
    yield Figure("cold check", against_python(lambda: timing.cold_check(root)), 25)
    yield Figure("check, nothing changed", against_python(lambda: jevc(root, "check")), 3)
    yield Figure("compile, nothing changed", against_python(lambda: jevc(root, "compile")), 3)
    timing.run(["git", "add", "--all"], root)
    in_hook = against_python(lambda: jevc(root, "check", "--hook"))
    yield Figure("check --hook, nothing changed", in_hook, 3)
