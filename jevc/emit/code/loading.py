"""How generated Python that imports jevc finds its program."""

from jevc.emit.code.literals import PYTHON, literal, quoted
from jevc.emit.target import Job
from jevc.program import stored


def program_source(job: Job) -> str:
    """The argument of `jevc.load`. decisions.json will do if it is there and has the same rules."""
    if job.standalone_residual is None and not job.left_out:
        return beside(stored.FILE_NAME)
    return literal(stored.to_json(job.program, job.origin), PYTHON)


def beside(name: str) -> str:
    return f"os.path.join(os.path.dirname(os.path.abspath(__file__)), {quoted(name)})"
