"""A question about a file's text, on a call whose state has none, such as a heredoc or `rm`."""

from collections.abc import Iterator, Mapping
from typing import Any

from jevc.changes.files import ChangedFile, as_edit
from jevc.program.change import Unreadable
from jevc.program.checkpoints import FILE_KEYS, about_the_file, named_by, subjects_of
from jevc.program.evaluation import unanswerable
from jevc.program.logic import Matches, rule_truth
from jevc.program.model import Program
from jevc.program.possible_verdicts import assuming


def what_is_asked(
    program: Program, state: Mapping[str, Any], matches: Matches, file: ChangedFile | None
) -> Iterator[tuple[Program, Mapping[str, Any]]]:
    """The rules and their state: the call itself, and then each part of the text that it adds."""
    on_file = about_the_file(program, unanswerable(program, state)) if file else []
    waiting = _waiting_for(on_file, program, matches) if on_file else []
    if not file or not waiting:
        yield program, state
        return
    on_call, on_text = {}, {}
    for id, rule in program.rules.items():
        on_call[id] = assuming(rule, on_file, holds=False) if id in waiting else rule
        on_text[id] = rule if id in waiting else assuming(rule, program.decisions, holds=False)
    yield program._replace(rules=on_call), state
    try:
        parts = file.added_parts
    except Unreadable:  # a later checkpoint will see it
        return
    for_text = program._replace(rules=on_text, otherwise=program.verdicts[-1])
    names_the_branch = any("branch" in named_by(program.decisions[id]) for id in on_file)
    for _, text in parts:
        edit: dict[str, Any] = as_edit(file.path, text)
        if names_the_branch:
            edit["branch"] = state.get("branch")
        yield for_text, edit


def _waiting_for(decisions: list[str], program: Program, matches: Matches) -> list[str]:
    """The rules about a changed file that these decisions leave unknown."""
    waiting = []
    for id, rule in program.rules.items():
        if set(decisions).isdisjoint(rule.evidence):
            continue
        is_about_a_file = not subjects_of(program, rule).isdisjoint(FILE_KEYS)
        if is_about_a_file and rule_truth(program, rule, matches, {}) is None:
            waiting.append(id)
    return waiting
