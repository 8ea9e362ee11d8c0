"""Simple commands: what each one changes, and the functions and commands that it runs."""

from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from jevc.shell.git import switches
from jevc.shell.model import (
    COMPUTED,
    Command,
    Redirect,
    Run,
    Unparsed,
    Words,
)
from jevc.shell.running.builtins import after_builtin
from jevc.shell.running.control import Control
from jevc.shell.running.flow import (
    Flow,
    Outcome,
    Shell,
    any_of,
    widened,
)
from jevc.shell.syntax import Simple, Statement, all_words, substitutions
from jevc.shell.wrappers import Inner, Script, Wrapped, unwrap

_NEVER_FAIL = ("", ":", "true", "echo", "export", "local", "set")
_TAKEN_TO_SUCCEED = (("cd",), ("pushd",), ("popd",), ("mkdir", "-p"))


class _Way(NamedTuple):
    run: Run
    shell: Shell  # as the command sees it, with its leading assignments


class Walker(Control):
    def __init__(self, wrappers: Words) -> None:
        super().__init__()
        self.wrappers = wrappers

    def parse(self, text: str, is_powershell: bool) -> Statement:
        if is_powershell:
            from jevc.shell.powershell import parse
        else:
            from jevc.shell.parsing import parse
        self.expander.notice(text)
        return parse(text, self.budget, self.context.depth)

    def simple(self, simple: Simple, flow: Flow) -> Outcome:
        names = [assignment.name for assignment in simple.assignments]
        for substitution in substitutions(all_words(simple)):
            inside = flow.with_shells(shell.forgetting(names[:-1]) for shell in flow.shells)
            flow = flow._replace(histories=self.aside(substitution, inside).histories)
        ways = []
        for shell in flow.shells:
            seen = self.expander.assigned(simple.assignments, shell)
            if simple.words:
                seen = seen._replace(exported=seen.exported.union(names))
            ways.append(_Way(self.expander.run(simple, shell), seen))
        unknown_words = self.expander.unknown_words(simple, flow.shells[0])
        ok, failed = self.command(Command((), simple.texts, unknown_words), ways, flow)
        if not simple.words:
            return _assigned(simple, Outcome(ok, failed), flow)
        if simple.declared and len(ok.shells) == len(flow.shells) == 1:
            ok = ok.with_shells([self.expander.declared(simple, flow.shells[0], ok.shells[0])])
        return Outcome(_restoring(ok, names, flow), _restoring(failed, names, flow))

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
            return self.exit("".join(words[1:]), flow)
        if command.name in ("break", "continue", "return"):
            self.jumps.append(flow)
        ok = _after(ways, flow)
        redirects = command.runs[0].redirects
        if command.name in (":", "true"):  # `cd a || true` allows for a failure
            ok = ok._replace(is_likely=ok.is_reached)
        if command.name in _NEVER_FAIL and not redirects:
            return Outcome(ok, flow.unreached())
        if words[:1] in _TAKEN_TO_SUCCEED or words[:2] in _TAKEN_TO_SUCCEED:
            may_fail = command.name == "cd" and Redirect(">", "/dev/null", "2") in redirects
            return Outcome(ok, flow if may_fail else flow._replace(is_likely=False))
        if command.name in ("read", "source", ".", "getopts", "let"):  # they assign and then fail
            return Outcome(ok, ok)
        return Outcome(ok, flow)

    def exit(self, status: str, flow: Flow) -> Outcome:
        never = flow.unreached()
        if status == "0":
            self.exits.append(Outcome(flow, never))
        elif status.isdigit():
            self.exits.append(Outcome(never, flow))
        else:
            self.exits.append(Outcome(flow, flow))
        return Outcome(never, never)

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
            text = first.text if len(set(alike)) == 1 else COMPUTED
            self.traps.append(partial(self.script, Script(text, same_shell=True), outer))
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


def _assigned(simple: Simple, outcome: Outcome, before: Flow) -> Outcome:
    """Assignments alone fail only with a substitution, and have been made by then."""
    ok = outcome.ok
    if not substitutions(all_words(simple)):
        return outcome
    # One whose output is known, such as `$(mktemp)`, is taken to succeed.
    is_known = all(name in ok.shells[0].variables for name, _, _ in simple.assignments)
    is_likely = before.is_likely and not is_known
    return Outcome(ok, ok._replace(succeeded=before.succeeded, is_likely=is_likely))


def _restoring(flow: Flow, names: list[str], before: Flow) -> Flow:
    if not names:
        return flow
    earlier = widened(list(before.shells))
    return flow.with_shells(shell.restoring(names, earlier) for shell in flow.shells)


def _returned(flow: Flow, before: Flow) -> Flow:
    """What a function has set may have been local to it."""
    caller = widened(list(before.shells))
    shells = []
    for shell in flow.shells:
        changed = [name for name in shell.variables if shell.value(name) != caller.value(name)]
        shells.append(shell.forgetting(changed)._replace(stdin=COMPUTED))
    return flow.with_shells(shells)
