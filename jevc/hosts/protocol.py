"""What jevc must know of a host. A hook runs before every call, so it imports its own alone."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Literal, NamedTuple, Protocol, cast

from jevc.session.calls import ToolCall

Payload = Mapping[str, Any]
Moment = Literal["call", "after", "stop"]  # before a call, after one, and at the end of a turn

TEXT = "TEXT"  # in a reply, it stands for what the hook has to say
SECONDS = 30  # the host's time limit; the script gives up before it
HAND_OVER = "Do not work around this. Ask the user to take this step, or to change the rule."
_NOTHING: Payload = {}

# A payload is in the first of these whose MARKS it has.
DIALECTS = ("cursor", "copilot", "gemini", "claude", "codex", "copilot_as_claude")


class Tool(NamedTuple):
    """A host's tool: its name in Claude Code's vocabulary, and the names of its arguments."""

    name: str
    command: str = ""
    path: str = ""
    content: str = ""
    replaces: str = ""  # the text that `content` replaces
    everywhere: str = ""  # true if it replaces each occurrence
    patch: str = ""
    folder: str = ""  # where the command runs
    glob: str = ""  # which files a search reads
    deletes: bool = False

    @property
    def required(self) -> list[str]:
        if self.name in ("Grep", "Glob"):
            return []
        return [key for key in (self.command, self.path, self.content, self.patch) if key]


class Dialect(Protocol):
    """What a hook is sent, and what it may answer."""

    @property
    def MARKS(self) -> tuple[str, ...]:
        """Keys, one of which its payloads have."""

    @property
    def EVENTS(self) -> Mapping[Moment, str]: ...

    @property
    def TOOLS(self) -> Mapping[str, Tool]: ...

    @property
    def REPLIES(self) -> Mapping[str, Payload]:
        """By outcome: `deny`, `ask`, `allow`, `note` (which stops nothing) and `send back`.

        Without one for `ask`, the host cannot ask. For any other that is absent, nothing is said.
        """

    def calls(self, payload: Payload) -> list[ToolCall]:
        """With paths as the payload spells them. Raises StateError if it is not understood."""

    def ended_well(self, payload: Payload) -> bool:
        """Whether the host says, after a call, that it has finished and succeeded."""

    def request(self, payload: Payload) -> str | None:
        """The user's last message, where the host keeps it."""


class Layout(NamedTuple):
    """How a host's file holds its hooks."""

    script_at: str = "sys.argv[1]"  # Python for the script's path, given that from the project
    last_argument: str = ""  # shell text that `script_at` needs
    starts_at_top: bool = False  # the path starts from git's top level, whatever holds the file
    is_grouped: bool = True  # each hook is in a group, which has the matcher
    holds_only_hooks: bool = True  # so the file goes with its last hook
    frame: Payload = _NOTHING  # what the file must hold beside `hooks`
    command_keys: tuple[str, ...] = ("command",)
    keys: Payload = _NOTHING  # of each hook
    call_keys: Payload = _NOTHING  # of the hook before a call


class Host(Dialect, Protocol):
    @property
    def TITLE(self) -> str: ...

    @property
    def LAYOUT(self) -> Layout: ...

    @property
    def SIGNS(self) -> tuple[str, ...]:
        """Paths that show that a repository is worked on with it."""

    @property
    def LIFT_COMMAND(self) -> str:
        """Reads a prompt from its input, and prints the reply."""

    @property
    def FIRST_STEP(self) -> str:
        """What each user must do before it runs a project's hooks."""

    @property
    def LIMITS(self) -> tuple[str, ...]:
        """Where it runs no hook, whatever the files say."""

    @property
    def ALSO_RUNS(self) -> str:
        """Another host, whose entries serve it as well as its own. It may be empty."""

    @property
    def CALL_KEYS(self) -> tuple[str, str]:
        """Where a payload has the tool's name, and its arguments."""

    @property
    def SETTINGS(self) -> tuple[str, ...]:
        """The files that can switch hooks off. A later one overrides an earlier one."""

    def switch_that_is_off(self, settings: Payload) -> tuple[str, ...]:
        """The keys of the setting that stops jevc's hook from running, if there is one."""


def host_named(name: str) -> Host:
    return cast(Host, dialect_named(name))


def dialect_named(name: str) -> Dialect:
    return cast(Dialect, import_module(f"jevc.hosts.{name}"))
