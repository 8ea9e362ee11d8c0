"""What the commands of one call do to a required step."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from jevc.changes.shown import Sight, shown_files
from jevc.files import globs
from jevc.matching import checkout
from jevc.matching.actions import Action
from jevc.matching.call import Call
from jevc.matching.patterns import match_action
from jevc.program.change import FileChange, readable_texts
from jevc.program.checkpoints import steps_of
from jevc.program.model import Pattern, Program, Rule, Step, Truth
from jevc.shell.model import is_plain

STEP_COUNTS = (
    "A step counts only if it ends well, and if its failure would fail the call: "
    "not before `;`, `||`, `&`, or `|` without `pipefail`."
)

# These change files that the line does not name, as in `git stash && make test && git stash pop`.
_SWAPPING_FILES = Pattern(
    "",
    command=("git stash pop", "git stash apply", "git apply", "git checkout", "git switch"),
    without_flags=("-b", "-B", "-c", "-C", "--create"),
)


def steps_in(program: Program, rule: Rule) -> list[Step]:
    steps = []
    for id in rule.evidence:
        pattern = program.patterns.get(id)
        if pattern and pattern.missing_step:
            steps.append(pattern.missing_step)
    return steps


def root_of(call: Call, action: Action) -> str | None:
    """The root in the worktree where the action runs. None in another repository."""
    folders = {reading.folder for reading in action.readings}
    if not call.checkouts or not call.root or action.command is None or len(folders) != 1:
        return call.root
    folder = call.absolute(folders.pop())
    top = call.checkouts.top(folder) if is_plain(folder) else None
    if top is None:
        return call.root
    root = checkout.root_for(folder, call.root)
    is_nested = os.path.commonpath([root, top]) in (root, top)  # a submodule, or the reverse
    return root if is_nested else None


def missing_before(step: Step, call: Call, action: Action, root: str | None) -> bool | None:
    """Whether the step is missing at `root` when `action` runs; None if the line does not say."""

    def guards_it(earlier: Action) -> bool:
        return bool(action.command and earlier.command and action.command.needs(earlier.command))

    position = next(index for index, other in enumerate(call.actions) if other is action)
    return _last_word(step, call, call.actions[:position], guards_it, root)


def missing_after(step: Step, call: Call, root: str | None) -> bool | None:
    """The same once the whole call has ended well."""

    def has_ended_well(action: Action) -> bool:
        return action.command is None or action.command.fails_line

    actions = call.actions
    for index, action in enumerate(call.actions):
        if step.after_changes_to and match_action(_SWAPPING_FILES, call, action):
            actions = call.actions[index:]  # a step before this did not see the files as they are
    return _last_word(step, call, actions, has_ended_well, root)


def _last_word(
    step: Step,
    call: Call,
    actions: Iterable[Action],
    counts: Callable[[Action], bool],
    root: str | None,
) -> bool | None:
    undoing = Pattern("", writes=step.after_changes_to)
    missing = None
    for action in actions:
        writes = match_action(undoing, call, action) if step.after_changes_to else False
        if writes:
            missing = True
        elif writes is None and missing is False:  # the step may not have seen this
            missing = None
        if not match_action(step.step, call, action) or not counts(action):
            continue
        if not step.after_changes_to or root_of(call, action) == root:  # it has seen these files
            missing = False
    return missing


class Rehearsal:
    """The session of a case, which begins with no step taken and nothing changed."""

    def __init__(self, program: Program) -> None:
        self.files: list[FileChange] = []
        self._program = program
        self._steps = steps_of(program)
        self._missing = [not step.after_changes_to for step in self._steps]

    def add_files(self, files: Iterable[FileChange]) -> None:
        for file in files:
            self.files.append(file)
            for index, step in enumerate(self._steps):
                self._missing[index] |= globs.matches(step.after_changes_to, file.path)

    def add_call(self, state: Mapping[str, Any]) -> None:
        call = Call.of(self._program, state)
        for file, _ in shown_files(call, Sight()):
            self.files.append(file._replace(texts=partial(readable_texts, file)))
        for index, step in enumerate(self._steps):
            missing = missing_after(step, call, call.root)
            if missing is not None:
                self._missing[index] = missing

    def is_missing(self, step: Step, root: str | None = None) -> Truth:
        return self._missing[self._steps.index(step)]
