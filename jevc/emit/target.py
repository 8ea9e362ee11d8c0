"""What a backend is given, and what it provides."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from jevc.program.model import Program, Rule


class Hook(NamedTuple):
    host: str = "claude"  # a module of jevc.hosts
    root: str | None = None  # from the script
    protected: tuple[str, ...] = ()  # from the root or, after `./`, from the script
    if_missing: str = "ask"


@dataclass(frozen=True)
class Job:
    program: Program  # narrowed to the rules that `only` picks
    origin: str  # the name of the file that it is compiled from
    left_out: tuple[Rule, ...] = ()  # by `only`
    has_residual: bool = True  # whether residual.md is written beside it
    # Set for one shot to stdout: no other artifact lies beside it, so it must hold all it needs.
    # Otherwise it reads residual.md at run time, so that a prose edit changes that file alone.
    standalone_residual: str | None = None
    hook: Hook = Hook()  # noqa: RUF009 (a tuple)


class Refusal(NamedTuple):
    rule: str | None  # None when it concerns the whole program
    reason: str
    way_out: str


class Backend(Protocol):
    """One module per target."""

    def refusals(self, job: Job) -> Iterable[Refusal]:
        """Why the target cannot carry the program exactly."""

    def render(self, job: Job) -> str:
        """Called only when there is no refusal."""


class BackendWithCaveats(Backend, Protocol):
    def caveats(self, job: Job) -> Iterable[str]:
        """Where its consumer acts otherwise than `jevc.evaluate`."""
