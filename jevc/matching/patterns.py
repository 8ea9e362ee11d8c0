"""Patterns against a state: true, false, or None where it cannot be told."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache

from jevc.files.globs import name_matches, parse, route
from jevc.matching.actions import Action, actions_of
from jevc.matching.fields import Search, field_holds
from jevc.matching.paths import matches_under, operand_matches, path_matches
from jevc.program.logic import all_of, any_of
from jevc.program.model import Pattern, Program, Truth
from jevc.shell.effects import Effect, git_folder
from jevc.shell.model import COMPUTED, Command, is_plain, joined
from jevc.shell.options import Arguments, holds_flag

Actions = Callable[[], list[Action | None]]  # called only if a pattern needs the line parsed


def match_all(program: Program, state: object) -> dict[str, Truth]:
    actions = _lazy_actions(state)
    return {id: _match(p, state, actions, program.root) for id, p in program.patterns.items()}


def match(pattern: Pattern, state: object, root: str | None = None) -> Truth:
    return _match(pattern, state, _lazy_actions(state), root)


def match_each(pattern: Pattern, state: object, root: str | None) -> list[tuple[str, Truth]]:
    """Each simple command as written, with the pattern's truth for it alone."""
    truths = []
    for action in _lazy_actions(state)():
        if action and action.command:
            alone: list[Action | None] = [action]
            truth = _match(pattern, state, alone.copy, root)
            truths.append((action.command.texts[0], truth))
    return truths


def _lazy_actions(state: object) -> Actions:
    return cache(lambda: actions_of(state if isinstance(state, Mapping) else {}))


def _match(pattern: Pattern, state: object, actions: Actions, root: str | None) -> Truth:
    def truths() -> Iterator[Truth]:
        if pattern.tool:
            yield _tool_matches(pattern.tool, state)
        if pattern.field is not None:
            yield field_holds(pattern, pattern.field, state)
        if pattern.cwd or pattern.writes or pattern.reads or _needs_command(pattern):
            search = Search(pattern.regex) if pattern.regex and pattern.field is None else None
            yield any_of(
                None if action is None else all_of(_action_truths(pattern, action, search, root))
                for action in actions()
            )

    return all_of(truths())


def _tool_matches(globs: tuple[str, ...], state: object) -> Truth:
    tool = state.get("tool") if isinstance(state, Mapping) else None
    if not isinstance(tool, str):
        return None
    hits = [glob for glob in parse(globs) if name_matches("/".join(glob.route.names), tool)]
    return bool(hits) and not hits[-1].negated


def _needs_command(pattern: Pattern) -> bool:
    flags = pattern.flags or pattern.all_flags or pattern.without_flags
    in_text = pattern.regex is not None and pattern.field is None
    return bool(pattern.command or flags or pattern.args or pattern.except_args or in_text)


def _action_truths(
    pattern: Pattern, action: Action, search: Search | None, root: str | None
) -> Iterator[Truth]:
    command, arguments = action.command, action.arguments
    is_computed = command is not None and not is_plain(command.name)
    unseen = None if is_computed else False  # what a computed command adds to each test
    if _needs_command(pattern):
        if command is None or arguments is None:
            yield False
            return
        yield None if is_computed else _command_holds(pattern, command, arguments, action, root)
        if search:
            yield any_of((search.in_any(command.texts), unseen))
    if pattern.cwd:
        inner = git_folder(arguments) if arguments else ""
        yield _agreed(
            path_matches(pattern.cwd, joined(folder, inner), root, contents=False)
            for folder in action.folders
        )
    for mode, globs in (("writes", pattern.writes), ("reads", pattern.reads)):
        if globs:
            touched = any_of(
                _agreed(_touches(globs, effect, folder, root) for folder in action.folders)
                for effect in action.effects
                if effect.mode == mode
            )
            yield any_of((all_of((touched, action.effects_are_certain or None)), unseen))


def _command_holds(
    pattern: Pattern, command: Command, arguments: Arguments, action: Action, root: str | None
) -> Truth:
    def holds(words: list[str]) -> Truth:
        if words and (named := _is_program(words[0], command, action.folders)) is not True:
            return named
        starts, used = _starts_with(words[1:], arguments)
        # In `git -C app commit`, the `-C` is not commit's.
        leading = [own for own in arguments.leading if not used or own.flag.startswith("--")]
        options = leading + arguments.options
        if (
            starts is False
            or (pattern.flags and not any(holds_flag(options, flag) for flag in pattern.flags))
            or not all(holds_flag(options, flag) for flag in pattern.all_flags)
            or any(holds_flag(options, flag) for flag in pattern.without_flags)
        ):
            return False
        operands = [word for index, word in enumerate(arguments.operands) if index not in used]
        exempt = (operand_matches(pattern.except_args, word, root) for word in operands)
        if operands and pattern.except_args and all(exempt):
            return False
        wanted = (operand_matches(pattern.args, word, root) for word in operands)
        return all_of((starts, any_of(wanted))) if pattern.args else starts

    if not command.words:
        return False
    return any_of(holds(alternative.split()) for alternative in pattern.command or ("",))


def _is_program(wanted: str, command: Command, folders: frozenset[str]) -> Truth:
    """A name matches in any folder; `scripts/deploy.sh` matches a path that ends so."""
    names = route(wanted).names or (wanted,)
    if command.name != names[-1]:
        return False
    if len(names) == 1 or route(wanted).anchor:
        return True
    paths = (joined(folder, command.words[0]) for folder in folders)
    return _agreed(
        route(path).names[-len(names) :] == names or (None if COMPUTED in path else False)
        for path in paths
    )


def _starts_with(words: list[str], arguments: Arguments) -> tuple[Truth, set[int]]:
    """Whether the operands start with the words, and which operands those are."""
    truth: Truth = True
    used: set[int] = set()
    for index, operand in enumerate(arguments.operands):
        if len(used) == len(words):
            break
        if arguments.after_flag.get(index):
            continue
        if operand == words[len(used)]:
            used.add(index)
        elif not is_plain(operand):
            return None, used
        elif index in arguments.after_flag:
            truth = None  # `tool -x a b` is `tool b` only if `-x` takes a value
        else:
            return False, used
    return (truth if len(used) == len(words) else False), used


def _touches(globs: tuple[str, ...], effect: Effect, folder: str, root: str | None) -> Truth:
    path = joined(folder, effect.path)
    truth = path_matches(globs, path, root)
    if not truth and effect.under != "none":
        under = matches_under(globs, path, root)
        truth = any_of((truth, under if effect.under == "all" else all_of((under, None))))
    if truth is not False and effect.if_folder is not None:
        return all_of((truth, matches_under(globs, joined(folder, effect.if_folder), root)))
    return truth


def _agreed(truths: Iterable[Truth]) -> Truth:
    """The truth that all possibilities share, else unknown."""
    distinct = set(truths)
    return distinct.pop() if len(distinct) == 1 else None
