"""`reducer.py`: the questions and the rules, with no dependency."""

from jevc.emit.code.literals import PYTHON, fill, literal, python_header, quoted, template
from jevc.emit.code.rules import rule_list, tables
from jevc.emit.target import Job
from jevc.program.checkpoints import call_program


def render(job: Job) -> str:
    program = call_program(job.program)
    questions = {id: decision.question for id, decision in program.decisions.items()}
    reduce = template("reduce.py" if program.rules else "reduce_without_rules.py")
    return fill(
        template("reducer.py"),
        header=python_header(job),
        verdict_names=", ".join(map(quoted, program.verdicts)),
        questions=literal(questions, PYTHON),
        rules=rule_list(job.program, PYTHON),
        reduce=reduce.rstrip(),
        **tables(program, PYTHON),
    )
