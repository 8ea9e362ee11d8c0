"""Control flow: which statements may run, and what is known once they have."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from jevc.limits import NESTING
from jevc.shell.model import (
    COMPUTED,
    NUMBER,
    Budget,
    Command,
    Unparsed,
    Words,
    is_plain,
)
from jevc.shell.running.expansion import Expander
from jevc.shell.running.flow import (
    ANY_HISTORY,
    Flow,
    Outcome,
    Shell,
    any_of,
    merged,
    widened,
)
from jevc.shell.syntax import Group, Simple, Statement, substitutions

_MOST_TURNS = 100  # of a loop that is followed turn by turn
_MOST_COMMANDS = 1000  # past which no loop is


class Context(NamedTuple):
    depth: int = 0
    is_tested: bool = False  # so that `set -e` does not apply
    is_powershell: bool = False
    calling: Words = ()


class Control(ABC):
    """Each method collects commands, and returns what is known after them."""

    def __init__(self) -> None:
        self.budget = Budget()
        self.expander = Expander(self.budget)
        self.commands: list[Command] = []
        self.context = Context()
        self.exits: list[Outcome] = []
        self.traps: list[Callable[[Flow], Outcome]] = []
        self.jumps: list[Flow] = []  # at each `break`, `continue` and `return`
        self.functions: dict[str, list[Statement]] = {}
        self.uncalled: dict[Statement, Flow] = {}

    @abstractmethod
    def simple(self, simple: Simple, flow: Flow) -> Outcome: ...

    @contextmanager
    def within(self, context: Context) -> Iterator[None]:
        if context.depth > NESTING:
            raise Unparsed
        outer, self.context = self.context, context
        try:
            yield
        finally:
            self.context = outer

    def line(self, statement: Statement, flow: Flow, is_powershell: bool) -> Outcome:
        with self.within(Context(is_powershell=is_powershell)):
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
            trap = self.traps.pop()
            trap(merged([ok, failed]))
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
            follow = self.tested
            if part is group.parts[-1]:
                follow = self.statement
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


_GROUPS: dict[str, Callable[[Control, Group, Flow], Outcome]] = {
    "sequence": Control.sequence,
    "chain": Control.chain,
    "fallback": Control.sequence,
    "negated": Control.negated,
    "pipeline": Control.pipeline,
    "subshell": Control.subshell,
    "background": Control.background,
    "redirected": Control.redirected,
    "if": Control.conditional,
    "branch": Control.branch,
    "while": Control.while_loop,
    "for": Control.for_loop,
    "function": Control.function,
    "expression": Control.expression,
}


def _common_shape(items: Words) -> str:
    return NUMBER if all(map(str.isdigit, items)) else COMPUTED


def _with_input_read(flow: Flow) -> Flow:
    return flow.with_shells(shell._replace(stdin=COMPUTED) for shell in flow.shells)
