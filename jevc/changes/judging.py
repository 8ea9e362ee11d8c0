"""The rules that a change breaks, and where."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any, NamedTuple

from jevc.changes.files import Spot
from jevc.changes.subjects import ChangeSubject, subjects, unseen_rules
from jevc.errors import JevcError
from jevc.program.answers import answer_text
from jevc.program.change import Change
from jevc.program.logic import Answers, rule_truth, verdict_among
from jevc.program.model import Pattern, Program, Rule, Step, Truth
from jevc.program.state import value_at
from jevc.wire.answers import checked_answer

Ask = Callable[[Any, Mapping[str, Any]], Mapping[str, Any]]  # state and questions, to answers

NEEDS_THE_MODEL = "it needs the model"


class Firing(NamedTuple):
    """A rule that holds, or that may hold and cannot be told."""

    rule: Rule
    verdict: str
    is_certain: bool
    path: str | None = None
    commit: str | None = None  # its id, for a rule that is judged for each commit
    field: str | None = None  # such as `commit.message`, when the line is one of that text
    line: int | None = None  # None: it concerns the file or the change as a whole
    column: int = 1
    width: int = 0
    text: str = ""  # the line
    is_removed: bool = False  # then the line is one of the old file
    others: int = 0  # the file's further new matches
    cause: str | None = None  # why it cannot be told


class Judgement(NamedTuple):
    firings: list[Firing]  # one for each rule, file and commit
    not_checked: dict[str, str]  # by rule id: why
    passed_over: dict[str, str]  # by rule id: a commit whose files it needs git's message to judge


def judge(
    program: Program,
    change: Change,
    checkpoint: str,
    ask: Ask | None = None,
    is_missing: Callable[[Step], Truth] | None = None,
    is_ask_optional: bool = False,
) -> Judgement:
    """Without `ask`, or once an optional one fails, a rule that stays open is not checked."""
    not_checked = unseen_rules(program, change, checkpoint)
    passed_over: dict[str, str] = {}
    why_unasked = NEEDS_THE_MODEL
    firings: dict[tuple[str, str | None, str | None], Firing] = {}
    for subject in subjects(program, change, checkpoint, is_missing):
        plan = subject.plan
        passed_over |= subject.passed_over
        try:
            answers = _answers(subject, ask) if ask and plan.asked else {}
        except JevcError as error:
            if not is_ask_optional:
                raise
            ask, answers = None, {}
            why_unasked = f"{NEEDS_THE_MODEL}: {error.cause}"
        for rule in plan.program.rules.values():
            truth = rule_truth(plan.program, rule, plan.matches, answers)
            if truth is False or rule.then == program.verdicts[-1]:
                continue
            if truth is None and not ask and not set(plan.asked).isdisjoint(rule.evidence):
                not_checked[rule.id] = why_unasked
                continue
            firing = _firing(program.rules[rule.id], subject, answers, is_certain=bool(truth))
            key = (rule.id, firing.path, firing.commit)
            if key not in firings or (firing.is_certain and not firings[key].is_certain):
                firings[key] = firing
    return Judgement(list(firings.values()), not_checked, passed_over)


def ask_model(model: str, state: Any, questions: Mapping[str, Any]) -> Mapping[str, Any]:
    """With `model` filled in, an `Ask` that goes to the API."""
    from jevc.client.asking import ask, check_model

    reply = ask(model, state, questions)
    check_model(model, reply, state)
    return reply.answers


def _answers(subject: ChangeSubject, ask: Ask) -> Answers:
    questions = subject.plan.questions
    answers = ask(subject.plan.state, questions)
    return {id: checked_answer(id, question, answers) for id, question in questions.items()}


def _firing(rule: Rule, subject: ChangeSubject, answers: Answers, is_certain: bool) -> Firing:
    place = subject.place
    verdict = rule.then
    if not is_certain:
        verdict = verdict_among(subject.plan.program, None, [rule.then])
    firing = Firing(
        rule,
        verdict,
        is_certain,
        path=place.file.path if place.file else None,
        commit=place.commit.id if place.commit else None,
        cause=None if is_certain else _doubt(rule, subject, answers),
    )
    field, spot = _offending_line(rule, subject)
    return firing._replace(field=field, **spot._asdict()) if spot else firing


def _offending_line(rule: Rule, subject: ChangeSubject) -> tuple[str | None, Spot | None]:
    """The line of the file if a test points at one, else that of a message, title or branch."""
    plan, place = subject.plan, subject.place
    patterns = []
    for condition in chain(*rule.when):
        pattern = plan.program.patterns.get(condition.id)
        if pattern and plan.matches[pattern.id] is condition.value:
            patterns.append(pattern)
    for pattern in patterns:
        spot = place.file.spot(pattern) if place.file and plan.matches[pattern.id] else None
        if spot:
            return None, spot
    if subject.spot and not set(plan.asked).isdisjoint(rule.evidence):
        return None, subject.spot
    for pattern in patterns if place.file is None else ():
        if pattern.field:
            field = pattern.field.removesuffix(".length")
            return field, _line_of_field(pattern, value_at(place.fields(), field))
    return None, None


def _line_of_field(pattern: Pattern, value: object) -> Spot:
    text = ", ".join(value) if isinstance(value, list) else str(value)
    start = width = 0
    if pattern.regex:
        import regex

        match = regex.search(pattern.regex, text)  # it has just run within its time limit
        if match:
            start, width = match.start(), len(match[0].partition("\n")[0])
    line = text.count("\n", 0, start)
    return Spot(line + 1, start - text.rfind("\n", 0, start), width, text.split("\n")[line])


def _doubt(rule: Rule, subject: ChangeSubject, answers: Answers) -> str:
    file, program = subject.place.file, subject.plan.program
    if file and file.doubt:
        return file.doubt
    for id in rule.evidence:
        if id in answers:
            answer = answer_text(program.decisions[id], answers[id])
            return f"the model is not sure: `{id}` is {answer}"
    unknown = [id for id in rule.evidence if subject.plan.matches.get(id, False) is None]
    return f"`{unknown[0]}` cannot be judged on this" if unknown else "it cannot be judged on this"
