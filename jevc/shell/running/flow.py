"""What is known of the shell at one point of a line."""

import os
import posixpath
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from jevc.shell.model import (
    COMPUTED,
    DEEP,
    NUMBER,
    ROOT,
    History,
    Switch,
    Words,
    agreed_text,
    is_plain,
    resolved,
)

UNKNOWN: Words = (COMPUTED,)
ANY_HISTORY: frozenset[History] = frozenset({(Switch(COMPUTED, COMPUTED),)})

_MOST_WAYS = 8
_LONGEST_FOLDER = 4096
_EVERY_COMMAND = -1  # all bits
_NUMBERS = ("$", "!", "?", "#", "RANDOM", "BASHPID", "PPID", "UID", "SECONDS")
_HAVE_DEFAULTS = ("HOME", "TMPDIR", "PWD", "OLDPWD", "IFS")


class Shell(NamedTuple):
    folder: str = ""
    previous_folder: str = COMPUTED
    pushed: Words = ()
    variables: Mapping[str, Words] = {}  # a value is an array, mostly of one item
    exported: frozenset[str] = frozenset()
    options: frozenset[str] = frozenset()  # `errexit`, `pipefail`
    stdin: str | None = COMPUTED

    def value(self, name: str) -> Words:
        if name in self.variables:
            return self.variables[name]
        if name in _NUMBERS:
            return (NUMBER,)
        defaults = {
            "HOME": os.path.expanduser("~"),
            "TMPDIR": "/tmp",  # the same on every machine, so that a case is too
            "PWD": absolute(self.folder),
            "OLDPWD": absolute(self.previous_folder),
        }
        return (defaults.get(name, COMPUTED),)

    def with_values(self, values: Mapping[str, Words]) -> "Shell":
        variables = {**self.variables, **values}
        for name, value in values.items():
            if value == UNKNOWN and name not in _HAVE_DEFAULTS:
                del variables[name]
        return self._replace(variables=variables)

    def forgetting(self, names: Iterable[str]) -> "Shell":
        return self.with_values(dict.fromkeys(names, UNKNOWN))

    def restoring(self, names: list[str], before: "Shell") -> "Shell":
        """After `A=1 command`, which sets `A` for that command alone."""
        variables = dict(self.variables)
        for name in names:
            variables.pop(name, None)
            if name in before.variables:
                variables[name] = before.variables[name]
        exported = self.exported - (set(names) - before.exported)
        return self._replace(variables=variables, exported=exported)

    def with_environment(self, assignments: Words) -> "Shell":
        """After `env A=1`."""
        values: dict[str, Words] = {}
        for assignment in assignments:
            name, _, value = assignment.partition("=")
            values[name] = (value,)
        return self.with_values(values)._replace(exported=self.exported.union(values))

    def with_arguments(self, arguments: Words) -> "Shell":
        """With `$1`, `$2` and `$@`."""
        values = {"@": arguments, "*": arguments}
        for number, argument in enumerate(arguments, 1):
            values[str(number)] = (argument,)
            if not is_plain(argument):  # it may be any number of words
                break
        return self.forgetting(filter(str.isdigit, self.variables)).with_values(values)

    def child(self) -> "Shell":
        """The shell that a command of this one starts."""
        inherited = self.exported.union(_HAVE_DEFAULTS) - {"IFS"}
        variables = {name: self.variables[name] for name in inherited & self.variables.keys()}
        return Shell(self.folder, variables=variables, exported=self.exported)

    def moved_to(self, destination: str) -> "Shell":
        if destination[:2] in ("~", "~/"):
            destination = self.value("HOME")[0] + destination[1:]
        folder = _normal(resolved(self.folder, destination or "."))
        variables = {name: value for name, value in self.variables.items() if name != "PWD"}
        return self._replace(folder=folder, previous_folder=self.folder, variables=variables)


class Flow(NamedTuple):
    """All the ways in which the line may have come to one point."""

    shells: tuple[Shell, ...]
    succeeded: int = 0  # a bit for each command that has ended well on all of them
    histories: frozenset[History] = frozenset({()})
    is_likely: bool = True  # not if a `cd` must have failed

    @property
    def is_reached(self) -> bool:
        return self.succeeded != _EVERY_COMMAND

    def unreached(self) -> "Flow":
        return self._replace(succeeded=_EVERY_COMMAND, is_likely=False)

    def with_shells(self, shells: Iterable[Shell]) -> "Flow":
        distinct: list[Shell] = []
        for shell in shells:
            if shell not in distinct:
                distinct.append(shell)
        if len(distinct) > _MOST_WAYS:
            distinct = [widened(distinct)]
        return self._replace(shells=tuple(distinct))

    def with_histories(self, histories: Iterable[History]) -> "Flow":
        distinct = frozenset(histories)
        return self._replace(histories=distinct if len(distinct) <= _MOST_WAYS else ANY_HISTORY)

    def has_option(self, option: str) -> bool:
        return all(option in shell.options for shell in self.shells)


class Outcome(NamedTuple):
    ok: Flow
    failed: Flow

    @property
    def either(self) -> Flow:
        return merged([self.ok, self.failed])


def any_of(outcomes: list[Outcome]) -> Outcome:
    ok = merged([outcome.ok for outcome in outcomes])
    return Outcome(ok, merged([outcome.failed for outcome in outcomes]))


def merged(flows: list[Flow]) -> Flow:
    reached = [flow for flow in flows if flow.is_reached] or flows
    if len(reached) == 1:
        return reached[0]
    likely = [flow for flow in reached if flow.is_likely] or reached
    succeeded = _EVERY_COMMAND
    shells: list[Shell] = []
    histories: frozenset[History] = frozenset()
    for flow in likely:
        shells += flow.shells
        histories |= flow.histories
    for flow in reached:
        succeeded &= flow.succeeded
        if flow not in likely:  # a `cd` is taken to succeed, but no earlier value is lost by that
            shells += [shells[0].with_values(shell.variables) for shell in flow.shells]
    return likely[0]._replace(succeeded=succeeded).with_shells(shells).with_histories(histories)


def widened(shells: list[Shell]) -> Shell:
    """One shell that knows only what all of them agree on."""
    first = shells[0]
    disputed = set()
    for shell in shells:
        names = shell.variables.keys() | first.variables.keys()
        disputed |= {name for name in names if shell.value(name) != first.value(name)}
    return first.forgetting(disputed)._replace(
        folder=agreed_text([shell.folder for shell in shells]),
        previous_folder=agreed_text([shell.previous_folder for shell in shells]),
        pushed=first.pushed if len({shell.pushed for shell in shells}) == 1 else (),
        exported=frozenset.intersection(*(shell.exported for shell in shells)),
        options=frozenset.intersection(*(shell.options for shell in shells)),
        stdin=first.stdin if len({shell.stdin for shell in shells}) == 1 else COMPUTED,
    )


def absolute(folder: str) -> str:
    return folder if folder[:1] in ("/", COMPUTED) else f"{ROOT}/{folder}".rstrip("/")


def _normal(folder: str) -> str:
    if len(folder) > _LONGEST_FOLDER:
        return COMPUTED
    if COMPUTED in folder or DEEP in folder:
        return folder
    normal = posixpath.normpath(folder)
    if normal.startswith("~"):
        return f"./{normal}"
    return "" if normal == "." else normal
