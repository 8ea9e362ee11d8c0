"""Patterns against a state: true, false, or None where it cannot be told."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from jevc.files.globs import name_matches, parse
from jevc.matching.actions import Action, Reading
from jevc.matching.branches import branches_of, only_moves
from jevc.matching.call import Call
from jevc.matching.commands import command_holds
from jevc.matching.fields import Search, value_holds
from jevc.matching.files import touches
from jevc.matching.paths import agreed, folder_matches
from jevc.program.logic import all_of, any_of
from jevc.program.model import Pattern, Program, Truth
from jevc.program.state import value_at
from jevc.shell.model import is_plain

if TYPE_CHECKING:
    from jevc.matching.checkout import Disk


def match_all(program: Program, state: object, call: Call | None = None) -> dict[str, Truth]:
    call = call or Call.of(program, state)
    matches = {}
    for id, pattern in program.patterns.items():
        if is_on_branch(pattern, call) and not looks_at_actions(pattern):
            matches[id] = _match(pattern, call, _concerned(program, id, call))
        else:
            matches[id] = match_call(pattern, call)
    return matches


def match(
    pattern: Pattern, state: object, root: str | None = None, checkouts: "Disk | None" = None
) -> Truth:
    return match_call(pattern, Call(state, root, checkouts))


def match_call(pattern: Pattern, call: Call) -> Truth:
    if pattern.command:
        candidates = call.actions_that_may_run(pattern.command)
    elif pattern.writes or pattern.reads:
        candidates = call.actions_with_effects["writes" if pattern.writes else "reads"]
    else:
        return _match(pattern, call, None)
    return _match(pattern, call, candidates) if candidates else False


def match_action(pattern: Pattern, call: Call, action: Action) -> Truth:
    return _match(pattern, call, [action])


def looks_at_actions(pattern: Pattern) -> bool:
    return bool(pattern.cwd or pattern.writes or pattern.reads or needs_command(pattern))


def needs_command(pattern: Pattern) -> bool:
    flags = pattern.flags or pattern.all_flags or pattern.without_flags
    in_text = pattern.regex is not None and pattern.field is None
    return bool(pattern.command or flags or pattern.args or pattern.except_args or in_text)


def is_on_branch(pattern: Pattern, call: Call) -> bool:
    """Each command of a line has a branch of its own."""
    is_name = isinstance(call.fields.get("branch", ""), str)
    return pattern.field == "branch" and is_name and "command" in call.fields


def _concerned(program: Program, id: str, call: Call) -> list[Action]:
    """The actions whose branch matters: those that the other patterns of its rules may match."""
    others: list[Pattern] = []
    for rule in program.rules.values():
        if id in rule.evidence:
            others += filter(None, map(program.patterns.get, rule.evidence))
    others = list(filter(looks_at_actions, others))
    concerned = []
    for action in call.actions:
        if any(match_action(other, call, action) is not False for other in others):
            concerned.append(action)
    return concerned or _landing(call)


def _landing(call: Call) -> list[Action]:
    return [action for action in call.actions if not only_moves(action)] or call.actions


def _match(pattern: Pattern, call: Call, actions: list[Action] | None) -> Truth:
    truth = _tool_matches(pattern.tool, call) if pattern.tool else True
    on_branch = is_on_branch(pattern, call)
    if truth is not False and pattern.field is not None and not on_branch:
        truth = all_of((truth, value_holds(pattern, value_at(call.state, pattern.field))))
    if truth is False:
        return False
    if looks_at_actions(pattern):
        search = Search(pattern.regex) if pattern.regex and pattern.field is None else None
        found = any_of(
            _action_holds(pattern, call, action, search) for action in actions or call.actions
        )
        return all_of((truth, found))
    if on_branch:
        truths = (_branch_holds(pattern, call, action) for action in actions or _landing(call))
        return all_of((truth, agreed(truths)))
    return truth


def _tool_matches(globs: tuple[str, ...], call: Call) -> Truth:
    tool = call.fields.get("tool")
    if not isinstance(tool, str):
        return None
    hits = [glob for glob in parse(globs) if name_matches("/".join(glob.route.names), tool)]
    return bool(hits) and not hits[-1].negated


def _branch_holds(pattern: Pattern, call: Call, action: Action) -> Truth:
    return agreed(value_holds(pattern, branch) for branch in branches_of(call, action))


def _action_holds(pattern: Pattern, call: Call, action: Action, search: Search | None) -> Truth:
    truths = []
    for reading in action.readings:
        truths.append(all_of(_reading_truths(pattern, call, action, reading, search)))
    truth = agreed(truths)
    if truth is not False and is_on_branch(pattern, call):
        return all_of((truth, _branch_holds(pattern, call, action)))
    return truth


def _reading_truths(
    pattern: Pattern, call: Call, action: Action, reading: Reading, search: Search | None
) -> Iterator[Truth]:
    is_computed = reading.run is not None and not is_plain(reading.run.name)
    unseen = None if is_computed else False  # what a computed command adds to each test
    if needs_command(pattern):
        if action.command is None:
            yield False
        elif is_computed:
            yield None
        else:
            yield command_holds(pattern, call, reading, action.command.is_powershell)
        if search and action.command:
            yield any_of((search.in_any(action.command.texts), unseen))
    if pattern.cwd:
        folders = call.names_of(reading.folder or ".")
        yield any_of(folder_matches(pattern.cwd, folder, call.root) for folder in folders)
    for mode, globs in (("writes", pattern.writes), ("reads", pattern.reads)):
        if globs:
            effects = [effect for effect in reading.effects if effect.mode == mode]
            touched = any_of(touches(globs, call, effect) for effect in effects)
            yield any_of((touched, unseen))
