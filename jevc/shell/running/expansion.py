"""Filling in a word: braces, the values that the line itself sets, splitting and globs."""

import re
from fnmatch import fnmatchcase

from jevc.files.globs import expand_braces
from jevc.shell.model import COMPUTED, DEEP, LISTED, WILD, Budget, Redirect, Run, Words, is_plain
from jevc.shell.outputs import printed
from jevc.shell.running.flow import UNKNOWN, Shell
from jevc.shell.syntax import (
    HOLE,
    Array,
    Assignment,
    Filling,
    Group,
    Hole,
    Parameter,
    Redirection,
    Simple,
    Statement,
    Substitution,
    Word,
)
from jevc.shell.words import quoted, unescaped

_HOLE = re.compile(rf"{HOLE}(\d+){HOLE}")
_SEPARATORS = re.compile(rf"[ \t\n{LISTED}]+")
_GLOB_OR_ESCAPE = re.compile(r"\\(.)|[*?]|\[[^\[\]/\\]+\]", re.DOTALL)
_ANY_DEPTH = re.compile(rf"(?<![^/]){WILD}{WILD}(?=/)")
_MAY_CLIMB = re.compile(rf"(?<![^/])\.{WILD}(?=/)")  # `.*/` may be `../`
_ARITHMETIC = re.compile(r"(?:\(\(|\$\[)(.*)")
_COUNTED = r"\b(\w+)\s*(?:[-+*/%|&^<>]{0,2}=(?!=)|\+\+|--)|(?:\+\+|--)\s*(\w+)"
_SET_IN_PASSING = re.compile(r"\$\{(\w+):?=|\{(\w+)\}[<>]")
_WITH_ATTRIBUTE = re.compile(r"\b(?:declare|typeset|local)\s+-\w*[nilucA]([^;&|\n]*)")
_LONGEST_BRACE_WORD = 1024
_LONGEST_TRIMMED = 512


class Expander:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._untracked: set[str] = set()

    def notice(self, script: str) -> None:
        """Stop following the variables that the script sets in ways that are not modelled."""
        found = _SET_IN_PASSING.findall(script)
        for arithmetic in _ARITHMETIC.findall(script):
            found += re.findall(_COUNTED, arithmetic.rpartition("))")[0] or arithmetic)
        for names in found:
            self._untracked.update(names)
        for declaration in _WITH_ATTRIBUTE.findall(script):
            self._untracked.update(re.findall(r"\w+", declaration))

    def run(self, simple: Simple, shell: Shell) -> Run:
        redirects: list[Redirect] = []
        stdin = shell.stdin
        for redirection in simple.redirections:
            operator, word, descriptor = redirection
            if operator == "<<":
                targets: Words = (self.text(word, shell),)
            else:
                targets = self.fields((word,), shell)
            redirects += [Redirect(operator, target, descriptor) for target in targets]
            if operator.startswith("<") and descriptor in ("", "0"):
                stdin = self._fed(redirection, targets, shell)
        return Run(self.fields(simple.words, shell), tuple(redirects), shell.folder, stdin)

    def fields(self, words: tuple[Word, ...], shell: Shell) -> Words:
        """The arguments that the words become."""
        fields = []
        for word in words:
            for template in _with_braces_expanded(word.template):
                self._budget.spend(len(template))
                pieces = self._filled(template, word.holes, shell)
                if word.holes and '"' not in word.text and "'" not in word.text:
                    pieces = [piece for piece in pieces if piece]
                fields += [_argument(piece, shell) for piece in pieces]
        return tuple(fields)

    def text(self, word: Word, shell: Shell) -> str:
        """A word that is neither split nor taken for a glob."""
        template = _with_home(word.template, shell)
        holes = tuple(Hole(hole.filling, is_quoted=True) for hole in word.holes)
        return unescaped(" ".join(self._filled(template, holes, shell)))

    def assigned(self, assignments: tuple[Assignment, ...], shell: Shell) -> Shell:
        for assignment in assignments:
            shell = shell.with_values({assignment.name: self.new_value(assignment, shell)})
        return shell

    def declared(self, simple: Simple, before: Shell, after: Shell) -> Shell:
        """`export A=1 B=$A` expands all of its words before it assigns any."""
        for assignment in simple.declared:
            after = after.with_values({assignment.name: self.new_value(assignment, before)})
        return after

    def unknown_words(self, simple: Simple, shell: Shell) -> Words:
        """As written, the arguments and files whose value the line does not show."""
        files = [target for operator, target, _ in simple.redirections if operator != "<<"]
        unknown = []
        for word in (*simple.words, *files):
            if word.holes and COMPUTED in self.text(word, shell):
                unknown.append(word.text)
        return tuple(unknown)

    def new_value(self, assignment: Assignment, shell: Shell) -> Words:
        name, operator, word = assignment
        if operator not in ("=", "+="):
            return UNKNOWN
        before = shell.value(name) if operator == "+=" else ()
        if word.holes and isinstance(word.holes[0].filling, Array):
            return before + self.fields(word.holes[0].filling.items, shell)
        if operator == "=" and len(shell.value(name)) > 1:
            return (self.text(word, shell), *shell.value(name)[1:])
        return ("".join(before[:1]) + self.text(word, shell), *before[1:])

    def output(self, statement: Statement, shell: Shell) -> str:
        """What the statement prints, as far as the line shows it."""
        if isinstance(statement, Simple):
            run = self.run(statement, shell)
            if any(map(_diverts_output, run.redirects)):
                return COMPUTED
            return printed(run, self.assigned(statement.assignments, shell))
        if statement.kind == "subshell":
            return self.output(statement.parts[0], shell)
        if statement.kind != "pipeline":
            return COMPUTED
        for stage in statement.parts:
            shell = self.piped_from(stage, shell)
        return shell.stdin or ""

    def piped_from(self, stage: Statement, shell: Shell) -> Shell:
        return shell._replace(stdin=self.output(stage, shell))

    def _fed(self, redirection: Redirection, targets: Words, shell: Shell) -> str | None:
        if redirection.operator == "<<":
            return targets[0]
        if redirection.target.text.startswith("<("):
            filling = redirection.target.holes[0].filling
            if isinstance(filling, Substitution):
                return self.output(filling.statement, shell)
        is_file = redirection.operator == "<" and not "".join(targets).startswith("/dev/fd/")
        return None if is_file else COMPUTED

    def _filled(self, template: str, holes: tuple[Hole, ...], shell: Shell) -> list[str]:
        """The template with its holes filled, split where a value splits it."""

        def fill(found: re.Match[str]) -> str:
            filling, is_quoted = holes[int(found[1])]
            items = self._value(filling, shell)
            self._budget.spend(sum(map(len, items)))
            if is_quoted:
                return HOLE.join(COMPUTED if LISTED in item else quoted(item) for item in items)
            if "IFS" in shell.variables:
                return COMPUTED
            return _SEPARATORS.sub(HOLE, re.sub(r"[\\~]", r"\\\g<0>", " ".join(items)))

        return _HOLE.sub(fill, template).split(HOLE) if holes else [template]

    def _value(self, filling: Filling, shell: Shell) -> Words:
        if isinstance(filling, Parameter):
            return self._parameter(filling, shell)
        if isinstance(filling, Array):
            return UNKNOWN
        if filling.value is not None:
            return (filling.value,)
        return (self.output(filling.statement, shell).rstrip(f"\n{LISTED}"),)

    def _parameter(self, parameter: Parameter, shell: Shell) -> Words:
        name, operator, word = parameter
        items = UNKNOWN if name in self._untracked else shell.value(name)
        if operator == "[@]" or (name, operator) == ("@", ""):
            return items
        if operator == "[*]" or name in ("*", "@"):
            return (" ".join(items),) if operator in ("", "[*]") else UNKNOWN
        value = "".join(items[:1])
        argument = self.text(word, shell) if word else ""
        return (_with_operator(value, operator, argument),)


def without_values(words: tuple[Word, ...], budget: Budget) -> Words:
    unknown = Hole(Substitution(Group("sequence", ()), COMPUTED), is_quoted=True)
    blind = tuple(word._replace(holes=(unknown,) * len(word.holes)) for word in words)
    return Expander(budget).fields(blind, Shell(variables={"HOME": ("~",)}))


def _with_operator(value: str, operator: str, argument: str) -> str:
    if operator.startswith(("%", "#")):
        return _trimmed(value, operator, argument)
    if value or not operator.endswith("-"):
        return value
    return argument if operator == ":-" and not argument.startswith("~") else COMPUTED


def _trimmed(value: str, operator: str, glob: str) -> str:
    """`${f%.go}`, `${f##*/}`."""
    if (operator, glob) == ("##", "*/"):
        name = value.rpartition("/")[2]
        return name if COMPUTED not in name and DEEP not in name else COMPUTED
    is_longest = len(operator) == 2
    if len(value) > _LONGEST_TRIMMED or not is_plain(glob + value if is_longest else glob):
        return COMPUTED
    for size in sorted(range(len(value) + 1), reverse=is_longest):
        cut = size if operator[0] == "#" else len(value) - size
        kept, removed = value[:cut], value[cut:]
        if operator[0] == "#":
            kept, removed = removed, kept
        if not is_plain(removed):
            return COMPUTED
        if fnmatchcase(removed, glob):
            return kept
    return value


def _with_braces_expanded(template: str) -> list[str]:
    if "{" not in template:
        return [template]
    unquoted = re.sub(r"\\.", "", template)
    if "{" not in unquoted or ("," not in unquoted and ".." not in unquoted):
        return [template]
    if len(template) > _LONGEST_BRACE_WORD:
        return [COMPUTED]
    try:
        return expand_braces(template)
    except ValueError:
        return [COMPUTED]


def _argument(field: str, shell: Shell) -> str:
    if field.startswith("\\~"):
        field = f"./{field}"
    field = _GLOB_OR_ESCAPE.sub(lambda found: found[1] or WILD, _with_home(field, shell))
    return _ANY_DEPTH.sub(DEEP, _MAY_CLIMB.sub(COMPUTED, field))


def _with_home(template: str, shell: Shell) -> str:
    if not template.startswith("~"):
        return template
    user, slash, rest = template[1:].partition("/")
    home = COMPUTED if user else quoted("".join(shell.value("HOME")))
    return home + slash + rest


def _diverts_output(redirect: Redirect) -> bool:
    return ">" in redirect.operator and redirect.descriptor in ("", "1")
