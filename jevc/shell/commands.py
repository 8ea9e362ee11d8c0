"""The simple commands that a shell line may run, found by following the line as the shell would."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import NamedTuple

from jevc.limits import NESTING, SHELL_LINE_CHARACTERS
from jevc.shell.expansion import Expander
from jevc.shell.flow import (
    ANY_HISTORY,
    Flow,
    Outcome,
    Shell,
    after_builtin,
    any_of,
    merged,
    widened,
)
from jevc.shell.git import switches
from jevc.shell.model import (
    COMPUTED,
    NUMBER,
    Budget,
    Command,
    Run,
    Unparsed,
    Words,
    agreed_text,
    is_plain,
)
from jevc.shell.syntax import HOLE, Group, Simple, Statement, all_words, substitutions
from jevc.shell.wrappers import Inner, Script, Wrapped, unwrap

_MOST_TURNS = 100  # of a loop that is followed turn by turn
_MOST_COMMANDS = 1000  # past which no loop is
_NEVER_FAIL = ("", ":", "true", "echo", "export", "local", "set")
_TAKEN_TO_SUCCEED = (("cd",), ("pushd",), ("popd",), ("mkdir", "-p"))


def simple_commands(
    line: str, folder: str = "", wrappers: Words = (), is_powershell: bool = False
) -> list[Command] | None:
    """The commands of a line, each wrapper before what it wraps. None if it cannot be read."""
    if len(line) > SHELL_LINE_CHARACTERS or not is_plain(line) or HOLE in line:
        return None
    walker = _Walker(wrappers)
    start = Flow((Shell().moved_to(folder)._replace(previous_folder=COMPUTED),))
    try:
        statement = walker.parse(line.removeprefix("\ufeff").replace("\r\n", "\n"), is_powershell)
        succeeded = walker.line(statement, start, is_powershell).ok.succeeded
    except (Unparsed, RecursionError):
        return None
    return [
        command._replace(fails_line=bool(succeeded & command.bit)) for command in walker.commands
    ]


class _Way(NamedTuple):
    run: Run
    shell: Shell  # as the command sees it, with its leading assignments


class _Context(NamedTuple):
    depth: int = 0
    is_tested: bool = False  # so that `set -e` does not apply
    is_powershell: bool = False
    calling: Words = ()


class _Walker:
    """Each method collects commands, and returns what is known after them."""

    def __init__(self, wrappers: Words) -> None:
        self.wrappers = wrappers
        self.budget = Budget()
        self.expander = Expander(self.budget)
        self.commands: list[Command] = []
        self.context = _Context()
        self.exits: list[Outcome] = []
        self.traps: list[tuple[Script, Command]] = []
        self.jumps: list[Flow] = []  # at each `break`, `continue` and `return`
        self.functions: dict[str, list[Statement]] = {}
        self.uncalled: dict[Statement, Flow] = {}

    def parse(self, text: str, is_powershell: bool) -> Statement:
        if is_powershell:
            from jevc.shell.powershell import parse
        else:
            from jevc.shell.parsing import parse
        self.expander.notice(text)
        return parse(text, self.budget, self.context.depth)

    @contextmanager
    def within(self, context: _Context) -> Iterator[None]:
        if context.depth > NESTING:
            raise Unparsed
        outer, self.context = self.context, context
        try:
            yield
        finally:
            self.context = outer

    def line(self, statement: Statement, flow: Flow, is_powershell: bool) -> Outcome:
        with self.within(_Context(is_powershell=is_powershell)):
            outcome = self.apart(statement, flow, flow)
        while self.uncalled:  # a later call may use it
            body, defined = self.uncalled.popitem()
            shells = [Shell(shell.folder) for shell in defined.shells]
            self.apart(body, defined.with_shells(shells), defined)
        return outcome

    def apart(self, statement: Statement, inside: Flow, outside: Flow) -> Outcome:
        """In a shell of its own, which changes nothing outside it but the disk."""
        outer = self.exits, self.traps, self.jumps
        self.exits, self.traps, self.jumps = [], [], []
        ends = [self.statement(statement, inside), *self.exits]
        ok = merged([end.ok for end in ends])
        failed = merged([end.failed for end in ends])
        while self.traps:
            trap, command = self.traps.pop()
            self.script(trap._replace(same_shell=True), command, merged([ok, failed]))
        self.exits, self.traps, self.jumps = outer
        return Outcome(ok._replace(shells=outside.shells), failed._replace(shells=outside.shells))

    def aside(self, statement: Statement, flow: Flow) -> Flow:
        """For a statement whose status is not looked at."""
        inside = flow.with_shells(shell._replace(options=frozenset()) for shell in flow.shells)
        return flow._replace(histories=self.apart(statement, inside, flow).either.histories)

    def statement(self, statement: Statement, flow: Flow) -> Outcome:
        if isinstance(statement, Simple):
            return self.checked(self.simple(statement, flow))
        return _GROUPS[statement.kind](self, statement, flow)

    def checked(self, outcome: Outcome) -> Outcome:
        """Under `set -e`, a failure ends the shell."""
        if self.context.is_tested or not outcome.failed.has_option("errexit"):
            return outcome
        self.exits.append(Outcome(outcome.ok.unreached(), outcome.failed))
        return Outcome(outcome.ok, outcome.failed.unreached())

    def tested(self, statement: Statement, flow: Flow) -> Outcome:
        with self.within(self.context._replace(is_tested=True)):
            return self.statement(statement, flow)

    def sequence(self, group: Group, flow: Flow) -> Outcome:
        outcome = Outcome(flow, flow.unreached())
        for part in group.parts:
            outcome = self.statement(part, outcome.either)
        return outcome

    def chain(self, group: Group, flow: Flow) -> Outcome:
        ok, failed = flow, flow.unreached()
        for part in group.parts:
            follow = self.statement if part is group.parts[-1] else self.tested
            if isinstance(part, Group) and part.kind == "fallback":
                outcome = follow(part, failed)
                ok, failed = merged([ok, outcome.ok]), outcome.failed
            else:
                outcome = follow(part, ok)
                ok, failed = outcome.ok, merged([failed, outcome.failed])
        return Outcome(ok, failed)

    def negated(self, group: Group, flow: Flow) -> Outcome:
        ok, failed = self.tested(group.parts[0], flow)
        return Outcome(failed, ok)

    def pipeline(self, group: Group, flow: Flow) -> Outcome:
        shells, histories = list(flow.shells), flow.histories
        succeeded = flow.succeeded
        for stage in group.parts:
            outcome = self.apart(stage, flow.with_shells(shells), flow)
            histories |= outcome.either.histories
            is_last = stage is group.parts[-1]
            if is_last or flow.has_option("pipefail"):
                succeeded |= outcome.ok.succeeded
            if not is_last:
                shells = [self.expander.piped_from(stage, shell) for shell in shells]
        failed = flow._replace(histories=histories)
        return self.checked(Outcome(failed._replace(succeeded=succeeded), failed))

    def subshell(self, group: Group, flow: Flow) -> Outcome:
        return self.checked(self.apart(group.parts[0], flow, flow))

    def background(self, group: Group, flow: Flow) -> Outcome:
        after = merged([flow, self.aside(group.parts[0], flow)])
        return Outcome(after, after.unreached())

    def expression(self, group: Group, flow: Flow) -> Outcome:
        for part in group.parts:
            flow = self.aside(part, flow)
        return Outcome(flow, flow)

    def redirected(self, group: Group, flow: Flow) -> Outcome:
        opened, body = group.parts
        assert isinstance(opened, Simple)
        self.simple(opened, flow)
        fed = [
            shell._replace(stdin=self.expander.run(opened, shell).stdin) for shell in flow.shells
        ]
        ok, failed = self.statement(body, flow.with_shells(fed))
        return Outcome(_with_input_read(ok), _with_input_read(failed))

    def conditional(self, group: Group, flow: Flow) -> Outcome:
        outcomes = []
        parts = list(group.parts)
        while len(parts) > 1:
            holds, flow = self.tested(parts.pop(0), flow)
            outcomes.append(self.statement(parts.pop(0), holds))
        outcomes.append(self.sequence(Group("sequence", tuple(parts)), flow))
        return any_of(outcomes)

    def branch(self, group: Group, flow: Flow) -> Outcome:
        return any_of([Outcome(flow, flow.unreached()), self.sequence(group, flow)])

    def while_loop(self, group: Group, flow: Flow) -> Outcome:
        condition, body = group.parts

        def turn(start: Flow) -> Flow:
            holds, ends = self.tested(condition, start)
            return merged([ends, self.statement(body, holds).either])

        after = self.repeated(turn, flow)
        return Outcome(after, after)

    def for_loop(self, group: Group, flow: Flow) -> Outcome:
        for substitution in substitutions(group.items):
            flow = self.aside(substitution, flow)
        lists = {self.expander.fields(group.items, shell) for shell in flow.shells}
        items = lists.pop() if len(lists) == 1 else (COMPUTED,)
        first_jump = len(self.jumps)
        outcome = Outcome(flow, flow.unreached())
        for index, item in enumerate(items):
            flow = merged([outcome.either, *self.jumps[first_jump:]])
            if len(items) > _MOST_TURNS or len(self.commands) > _MOST_COMMANDS:
                outcome = self.turns(group, _common_shape(items[index:]), flow)
                break
            outcome = self.turns(group, item, flow)
        jumps = [Outcome(jump, jump) for jump in self.jumps[first_jump:]]
        return any_of([outcome, *jumps])

    def turns(self, loop: Group, item: str, flow: Flow) -> Outcome:
        """One turn for a plain item, and any number for a glob or a computed one."""

        def turn(start: Flow) -> Outcome:
            shells = [shell.with_values({loop.name: (item,)}) for shell in start.shells]
            return self.statement(loop.parts[0], start.with_shells(shells))

        if is_plain(item):
            return turn(flow)
        after = self.repeated(lambda start: turn(start).either, flow)
        return Outcome(after, after)

    def repeated(self, turn: Callable[[Flow], Flow], flow: Flow) -> Flow:
        """Forgets what a turn changes, and tries again, until one more turn changes nothing."""
        first, first_jump = len(self.commands), len(self.jumps)
        while True:
            after = merged([flow, turn(flow), *self.jumps[first_jump:]])
            start = flow
            if after.histories != flow.histories:
                start = start._replace(histories=ANY_HISTORY)
            if after.shells != flow.shells:
                start = start.with_shells([widened([*flow.shells, *after.shells])])
            if start == flow:
                return flow._replace(succeeded=after.succeeded)
            del self.commands[first:], self.jumps[first_jump:]
            flow = start

    def function(self, group: Group, flow: Flow) -> Outcome:
        body = group.parts[0]
        if body not in self.functions.setdefault(group.name, []):
            self.functions[group.name].append(body)
            self.uncalled[body] = flow
        return Outcome(flow, flow.unreached())

    def simple(self, simple: Simple, flow: Flow) -> Outcome:
        nested = substitutions(all_words(simple))
        assigned = [assignment.name for assignment in simple.assignments]
        for substitution in nested:
            inside = flow.with_shells(shell.forgetting(assigned[:-1]) for shell in flow.shells)
            flow = flow._replace(histories=self.aside(substitution, inside).histories)
        ways = []
        for shell in flow.shells:
            seen = self.expander.assigned(simple.assignments, shell)
            if simple.words:
                seen = seen._replace(exported=seen.exported.union(assigned))
            ways.append(_Way(self.expander.run(simple, shell), seen))
        unknown_words = self.expander.unknown_words(simple, flow.shells[0])
        ok, failed = self.command(Command((), simple.texts, unknown_words), ways, flow)
        if not simple.words:
            ok = ok.with_shells(way.shell for way in ways)
            if nested:  # `$(mktemp)`, whose value is known, is taken to succeed
                is_known = all(name in ways[0].shell.variables for name in assigned)
                is_likely = flow.is_likely and not is_known
                failed = ok._replace(succeeded=flow.succeeded, is_likely=is_likely)
            return Outcome(ok, failed)
        if simple.declared and len(ok.shells) == len(flow.shells) == 1:
            ok = ok.with_shells([self.expander.declared(simple, flow.shells[0], ok.shells[0])])
        return Outcome(_restoring(ok, assigned, flow), _restoring(failed, assigned, flow))

    def command(self, command: Command, ways: list[_Way], flow: Flow) -> Outcome:
        command = self.record(command, [way.run for way in ways], flow)
        is_bypass = command.is_wrapped and command.name in self.context.calling  # `command rm`
        if command.name in self.functions and not is_bypass:
            outcome = self.call(command.name, ways, flow)
        else:
            outcome = self.own_outcome(command, ways, flow)
            inners = [list(unwrap(way.run.words, way.run.stdin, self.wrappers)) for way in ways]
            for alike in zip_longest(*inners):
                passed = self.inner(alike, command, ways, flow, outcome)
                if passed and max(map(len, inners)) == 1:
                    outcome = passed
        ok = outcome.ok._replace(succeeded=outcome.ok.succeeded | command.bit)
        if command.name == "exec" and len(command.words) > 1:
            self.exits.append(Outcome(ok, outcome.failed))
        return Outcome(ok, outcome.failed)

    def record(self, command: Command, runs: list[Run], flow: Flow) -> Command:
        self.budget.spend(len(self.commands) // 64)
        command = command._replace(
            runs=tuple(dict.fromkeys(runs)),
            histories=flow.histories,
            bit=1 << len(self.commands),
            succeeded=flow.succeeded,
            is_powershell=self.context.is_powershell,
        )
        self.commands.append(command)
        return command

    def own_outcome(self, command: Command, ways: list[_Way], flow: Flow) -> Outcome:
        words = command.words
        if command.name == "exit":
            is_zero = words[1:] == ("0",)
            is_failure = not is_zero and "".join(words[1:]).isdigit()
            never = flow.unreached()
            self.exits.append(Outcome(never if is_failure else flow, never if is_zero else flow))
            return Outcome(never, never)
        if command.name in ("break", "continue", "return"):
            self.jumps.append(flow)
        ok = _after(ways, flow)
        if command.name in _NEVER_FAIL and not command.runs[0].redirects:
            return Outcome(ok, flow.unreached())
        if words[:1] in _TAKEN_TO_SUCCEED or words[:2] in _TAKEN_TO_SUCCEED:
            return Outcome(ok, flow._replace(is_likely=False))
        if command.name in ("read", "source", ".", "getopts", "let"):  # they assign and then fail
            return Outcome(ok, ok)
        return Outcome(ok, flow)

    def call(self, name: str, ways: list[_Way], flow: Flow) -> Outcome:
        if name in self.context.calling:
            lost = flow.with_shells(Shell(COMPUTED) for _ in ways)
            return Outcome(lost, lost)
        inside = flow.with_shells(
            way.shell.with_arguments(way.run.words[1:])._replace(stdin=way.run.stdin)
            for way in ways
        )
        calling = (*self.context.calling, name)
        outer, self.jumps = self.jumps, []
        outcomes = []
        with self.within(self.context._replace(depth=self.context.depth + 1, calling=calling)):
            for body in list(self.functions[name]):
                self.uncalled.pop(body, None)
                outcomes.append(self.statement(body, inside))
        ok, failed = any_of(outcomes + [Outcome(jump, jump) for jump in self.jumps])
        self.jumps = outer
        return Outcome(_returned(ok, flow), _returned(failed, flow))

    def inner(
        self,
        alike: tuple[Inner | None, ...],
        outer: Command,
        ways: list[_Way],
        flow: Flow,
        own: Outcome,
    ) -> Outcome | None:
        """One thing that a wrapper runs, as each way has it. Its outcome, if that is passed on."""
        first = next(inner for inner in alike if inner is not None)
        if isinstance(first, Script) and first.is_trap:
            text = agreed_text([str(getattr(inner, "text", "")) for inner in alike])
            self.traps.append((first._replace(text=text), outer))
            return None
        with self.within(self.context._replace(depth=self.context.depth + 1)):
            if not any(isinstance(inner, Script) for inner in alike):
                outcome = self.wrapped(alike, outer, ways, flow)
            elif isinstance(first, Script) and len(set(alike)) == 1:
                outcome = self.script(first, outer, flow.with_shells(way.shell for way in ways))
            else:
                outcome = self.script(Script(COMPUTED), outer, flow)
        if not first.same_shell:
            ok = outcome.ok._replace(shells=own.ok.shells)
            outcome = Outcome(ok, outcome.failed._replace(shells=own.failed.shells))
        return outcome if first.passes_status else None

    def wrapped(
        self, alike: tuple[Inner | None, ...], outer: Command, ways: list[_Way], flow: Flow
    ) -> Outcome:
        inner_ways = []
        for inner, (run, shell) in zip(alike, ways, strict=True):
            if not isinstance(inner, Wrapped) or not inner.is_certain:
                inner_ways.append(_Way(Run((), folder=run.folder), shell))
            if isinstance(inner, Wrapped):
                self.budget.spend(sum(map(len, inner.words)) + len(run.redirects))
                shell = shell.with_environment(inner.variables)
                if inner.folder:
                    shell = shell.moved_to(inner.folder)
                inner_ways.append(_Way(run._replace(words=inner.words, folder=shell.folder), shell))
        names = [way.run.words[0] for way in inner_ways if way.run.words]
        if not names:
            return Outcome(flow, flow)
        whole, own = outer.texts
        texts = (whole, own[own.find(f" {names[0]}") + 1 :])
        return self.command(outer._replace(texts=texts, is_wrapped=True), inner_ways, flow)

    def script(self, script: Script, outer: Command, flow: Flow) -> Outcome:
        unknown = outer._replace(is_wrapped=True)
        if COMPUTED in script.text:  # the part that is computed can hold further commands
            self.record(unknown, [Run((COMPUTED,), folder=COMPUTED)], flow)
        try:
            statement = self.parse(script.text, script.is_powershell)
        except Unparsed:
            self.record(unknown, [Run((COMPUTED,), folder=COMPUTED)], flow)
            return Outcome(flow, flow)
        if script.same_shell:
            return self.statement(statement, flow)
        shells = []
        for shell in flow.shells:
            child = shell.moved_to(script.folder).child().with_arguments(script.arguments)
            shells.append(child._replace(options=script.options))
        context = self.context._replace(is_tested=False, is_powershell=script.is_powershell)
        with self.within(context):
            return self.apart(statement, flow.with_shells(shells), flow)


_GROUPS: dict[str, Callable[[_Walker, Group, Flow], Outcome]] = {
    "sequence": _Walker.sequence,
    "chain": _Walker.chain,
    "fallback": _Walker.sequence,
    "negated": _Walker.negated,
    "pipeline": _Walker.pipeline,
    "subshell": _Walker.subshell,
    "background": _Walker.background,
    "redirected": _Walker.redirected,
    "if": _Walker.conditional,
    "branch": _Walker.branch,
    "while": _Walker.while_loop,
    "for": _Walker.for_loop,
    "function": _Walker.function,
    "expression": _Walker.expression,
}


def _after(ways: list[_Way], flow: Flow) -> Flow:
    """Once the command has ended well."""
    shells: list[Shell] = []
    histories = set()
    for run, shell in ways:
        shells += after_builtin(shell, run)
        switched = switches(run)
        histories |= {history + switched for history in flow.histories}
    after = flow.with_shells(shells).with_histories(histories)
    if any(shell.folder != way.run.folder for shell, way in zip(shells, ways, strict=False)):
        return after._replace(is_likely=flow.is_reached)  # `cd a || cd b` may end in either
    return after


def _common_shape(items: Words) -> str:
    return NUMBER if all(map(str.isdigit, items)) else COMPUTED


def _restoring(flow: Flow, names: list[str], before: Flow) -> Flow:
    if not names:
        return flow
    earlier = widened(list(before.shells))
    return flow.with_shells(shell.restoring(names, earlier) for shell in flow.shells)


def _with_input_read(flow: Flow) -> Flow:
    return flow.with_shells(shell._replace(stdin=COMPUTED) for shell in flow.shells)


def _returned(flow: Flow, before: Flow) -> Flow:
    """What a function has set may have been local to it."""
    caller = widened(list(before.shells))
    shells = []
    for shell in flow.shells:
        changed = [name for name in shell.variables if shell.value(name) != caller.value(name)]
        shells.append(shell.forgetting(changed)._replace(stdin=COMPUTED))
    return flow.with_shells(shells)
