"""The named strings of one source file, whatever its language."""

import inspect
import textwrap
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from jevc.prose.embedded.located import Located, Unreadable, joined

Node = TypeVar("Node")
Scope = tuple[str, ...]  # the classes and functions around a name, outermost first

FEWEST_WORDS = 3  # of a string that reads as a prompt

Transforms = dict[str, Callable[[str], str]]

# Each changes only white space, or wraps a template and leaves its variables to be seen.
FUNCTIONS: Transforms = {
    **dict.fromkeys(("dedent", "outdent", "stripIndent"), textwrap.dedent),
    "cleandoc": inspect.cleandoc,
    **dict.fromkeys(("Template", "from_template", "fromTemplate", "raw"), str),
}
METHODS: Transforms = {
    **dict.fromkeys(("strip", "trim"), str.strip),
    **dict.fromkeys(("lstrip", "trimStart"), str.lstrip),
    **dict.fromkeys(("rstrip", "trimEnd"), str.rstrip),
    "format": str,
}


class Binding(NamedTuple, Generic[Node]):
    value: Node | None  # None for a parameter, and for what a loop or a branch adds
    scope: Scope  # in which the value's own names are looked up
    is_added: bool = False  # by `+=`


class Constants(ABC, Generic[Node]):
    """A language binds the names that it finds, and says what an expression comes to."""

    def __init__(self) -> None:
        self._bindings: dict[Scope, list[Binding[Node]]] = defaultdict(list)
        self._values: dict[Scope, Located | None] = {}
        self._returning: set[Scope] = set()

    @abstractmethod
    def evaluate(self, node: Node, scope: Scope) -> Located:
        """An expression that is no constant string gives a placeholder."""

    def bind(self, name: str, value: Node | None, scope: Scope, is_added: bool = False) -> None:
        self._bindings[(*scope, name)].append(Binding(value, scope, is_added))

    def rebind(self, name: str, value: Node | None, scope: Scope, is_added: bool = False) -> None:
        """A function that assigns to a name from outside it changes that name when it runs."""
        path = self._path(name, scope)
        if path is None or path[:-1] == scope:
            self.bind(name, value, scope, is_added)
        else:
            self._bindings[path].append(Binding(None, scope, is_added=True))

    def bind_result(self, value: Node, function: Scope) -> None:
        """A function that returns a string names it too."""
        self._returning.add(function)
        self._bindings[function].append(Binding(value, function))

    def names(self) -> list[str]:
        return [".".join(path) for path in self._bindings]

    def read(self, name: str) -> Located | None:
        """None if there is no such name. The classes and functions before it may be left out."""
        steps = tuple(name.split("."))
        if steps in self._bindings:
            return self._value(steps)
        paths = [path for path in self._bindings if path[-len(steps) :] == steps]
        if len(paths) > 1:
            raise Unreadable(f"it may be `{'.'.join(paths[0])}` or `{'.'.join(paths[1])}`")
        return self._value(paths[0]) if paths else None

    def lookup(self, name: str, scope: Scope) -> Located | None:
        """What a name, such as `RULES` or `Prompts.RULES`, stands for inside another string."""
        path = self._path(name, scope)
        value = self._known(path) if path else None
        if value and _may_be_field(name) and len(value.text.split()) < FEWEST_WORDS:
            return None
        return value

    def definition(self, name: str, scope: Scope) -> tuple[Node | None, Scope]:
        """The one expression that a name is given, and the scope in which to evaluate that."""
        path = self._path(name, scope)
        if path is None or len(self._bindings[path]) > 1 or _may_be_field(name):
            return None, scope
        (binding,) = self._bindings[path]
        return binding.value, binding.scope

    def _path(self, name: str, scope: Scope) -> Scope | None:
        steps = tuple(name.split("."))
        if steps[0] in ("self", "cls", "this"):
            steps, scope = steps[1:], scope[:-1]
        for depth in range(len(scope), -1, -1):
            path = (*scope[:depth], *steps)
            if path in self._bindings and path not in self._returning:
                return path
        return None

    def _known(self, path: Scope) -> Located | None:
        if path not in self._values:
            self._values[path] = None  # for a name that is defined by itself
            try:
                self._values[path] = self._value(path)
            except _NoConstant:
                return None
        return self._values[path]

    def _value(self, path: Scope) -> Located:
        first, *later = self._bindings[path]
        if not all(binding.is_added for binding in later):
            raise _NoConstant("it is given a value in more than one place")
        parts = []
        for binding in (first, *later):
            if binding.value is None:
                raise _NoConstant("its value is only known when the program runs")
            parts.append(self.evaluate(binding.value, binding.scope))
        value = joined(parts)
        if not value.is_known:
            raise _NoConstant("it is not a constant string")
        return value


class _NoConstant(Unreadable):
    """Inside another string, such a name is a template variable."""


def _may_be_field(name: str) -> bool:
    """The class gives `self.plan` only a default, and each instance has its own."""
    owner, _, attribute = name.partition(".")
    return owner in ("self", "this") and not attribute.isupper()


def transformed(value: Located, function: str, known: Transforms) -> Located | None:
    """None if the function may do more than we know."""
    transform = known.get(function.rpartition(".")[2])
    if transform is None or not value.is_known:
        return None
    return value._replace(text=transform(value.text))
