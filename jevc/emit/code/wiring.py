"""`python`: the decisions through jevc, and the residual through the caller's LLM."""

from jevc.emit.code.literals import PYTHON, fill, lines_literal, python_header, quoted, template
from jevc.emit.code.loading import beside, program_source
from jevc.emit.code.value_types import python_type
from jevc.emit.registry import RESIDUAL
from jevc.emit.target import Job, Refusal


def refusals(job: Job) -> list[Refusal]:
    return []


def caveats(job: Job) -> list[str]:
    return []


def render(job: Job) -> str:
    program = job.program
    source, residual = program_source(job), _residual(job)
    return fill(
        template("wiring.py"),
        header=python_header(job),
        import_os="import os\n" if beside(RESIDUAL) in residual or source.startswith("os.") else "",
        verdict_names=", ".join(map(quoted, program.verdicts)) if program.rules else "None",
        value_type=python_type(program),
        source=source,
        residual=residual,
    )


def _residual(job: Job) -> str:
    if job.standalone_residual is None and job.has_residual:
        return fill(_READ_RESIDUAL, path=beside(RESIDUAL))
    text = job.standalone_residual if job.has_residual else None
    return f"return {lines_literal(text or '', PYTHON)}"


_READ_RESIDUAL = """\
path = %path
    with open(path, encoding="utf-8-sig") as file:
        return file.read()"""
