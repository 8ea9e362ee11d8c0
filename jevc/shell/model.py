"""What a shell line is found to run."""

import re
import time
from typing import NamedTuple

from jevc.limits import SHELL_LINE_CHARACTERS

# Stand-ins for the parts of a word that only the running shell knows.
COMPUTED = "\0"  # any text: `$x`, `$(cat list)`
WILD = "\1"  # any part of one name but a leading dot: an unquoted `*`, `?` or `[ab]`
PART = "\2"  # any part of one name: the `*` of `find -name`
DEEP = "\3"  # any number of names, one below the other: `**/`, or what `find` walks through
NUMBER = "\4"  # digits, or the random part of a new name: `$$`, `$(mktemp)`
ROOT = "\5"  # the project's folder, as `$PWD` starts with it
LISTED = "\6"  # ends each line of an output that holds some of those lines, or none

_MOST_SECONDS = 2
_STAND_IN = re.compile("[\0-\6]")
_FILE_NAME = re.compile(
    r""".\.(?!(?:d|git|app|egg|framework|xc\w+)$)[a-z][a-z0-9_]*$
      | ^\.(?:env(?:\W.*)?|\w*rc|\w*ignore|git-credentials|gitattributes|pgpass|htpasswd)$
      | ^(?:[A-Z][a-z]+file|LICENSE|CODEOWNERS|id_[a-z0-9]+\W?)$""",
    re.VERBOSE,
)

Words = tuple[str, ...]


class Unparsed(Exception):
    """The text is not valid shell, or is too long or too deep to read.

    Its text is the part at fault, where that is known.
    """


class Budget:
    """Bounds the work on one line, with all that is parsed again inside it."""

    def __init__(self) -> None:
        self._left = 8 * SHELL_LINE_CHARACTERS
        self._deadline = time.thread_time() + _MOST_SECONDS

    @property
    def is_spent(self) -> bool:
        return self._left < 0 or time.thread_time() > self._deadline

    def spend(self, characters: int) -> None:
        self._left -= characters + 32
        if self.is_spent:
            raise Unparsed


class Redirect(NamedTuple):
    operator: str  # `<<` for every heredoc and here-string
    target: str  # a word; for `<<` the text that is fed
    descriptor: str = ""


class Run(NamedTuple):
    """One way in which a command may run. With no words it is a bare redirect or assignment."""

    words: Words  # unquoted, with values filled in and leading assignments left out
    redirects: tuple[Redirect, ...] = ()
    folder: str = ""  # from the root, or absolute
    stdin: str | None = COMPUTED  # None if it is fed a file

    @property
    def name(self) -> str:
        return without_exe(program_name(self.words))


class Switch(NamedTuple):
    """The checkout at `folder` goes to another branch."""

    folder: str
    branch: str
    is_new_checkout: bool = False
    may_be_path: str = ""  # `git checkout docs` is no switch if there is such a path
    added_from: str | None = None  # for a new worktree, a folder of its repository


History = tuple[Switch, ...]


class Command(NamedTuple):
    """A simple command that the line may run."""

    runs: tuple[Run, ...]  # several if it depends on which way the line went before
    texts: tuple[str, ...] = ()  # as written, with its heredocs: whole, and from its name on
    unknown_words: Words = ()  # as written, those whose value the line does not show
    histories: frozenset[History] = frozenset({()})
    bit: int = 0  # stands for it in `succeeded`
    succeeded: int = 0  # the commands that have ended well whenever this one runs
    fails_line: bool = False  # the line ends well only if this ran and ended well
    is_wrapped: bool = False  # so its redirects are those of the command before it
    is_powershell: bool = False

    @property
    def words(self) -> Words:
        """The words that all its runs share, with COMPUTED for the others."""
        if len(self.runs) == 1:
            return self.runs[0].words
        if len({len(run.words) for run in self.runs}) > 1:
            return (agreed_text([run.name for run in self.runs]), COMPUTED)
        columns = zip(*(run.words for run in self.runs), strict=True)
        return tuple(agreed_text(list(column)) for column in columns)

    @property
    def name(self) -> str:
        return without_exe(program_name(self.words))

    @property
    def text(self) -> str:
        return self.texts[0] if self.texts else ""

    @property
    def stdin(self) -> str | None:
        """The text that it is fed, if the line shows all of it."""
        text = agreed_text([COMPUTED if run.stdin is None else run.stdin for run in self.runs])
        return text if is_plain(text) else None

    def needs(self, earlier: "Command") -> bool:
        """Whether this runs only after `earlier` has ended well."""
        return earlier.bit < self.bit and bool(self.succeeded & earlier.bit)


def agreed_text(texts: list[str]) -> str:
    return texts[0] if len(set(texts)) == 1 else COMPUTED


def program_name(words: Words) -> str:
    return words[0].rpartition("/")[2] if words else ""


def without_exe(name: str) -> str:
    """Git Bash and WSL run `git.exe` as `git`."""
    return name.removesuffix(".exe")


def is_plain(word: str) -> bool:
    return not _STAND_IN.search(word)


def known_start(word: str) -> str:
    return _STAND_IN.split(word, maxsplit=1)[0]


def names_a_file(path: str) -> bool:
    """Whether the last name, such as `main.go` or `.env`, can be taken for no folder's."""
    return bool(_FILE_NAME.search(path.rpartition("/")[2]))


def joined(folder: str, path: str) -> str:
    if path[:2] in ("~", "~/") or path[:1] in ("/", COMPUTED, ROOT) or not folder:
        return path
    return f"{folder}/{path}"


def resolved(folder: str, path: str) -> str:
    """`path` from the root or absolute, given a `folder` that is."""
    path = joined(folder, path)
    if path[:2] in (ROOT, f"{ROOT}/"):
        path = f".{path[1:]}"
    return path.replace(ROOT, COMPUTED)
