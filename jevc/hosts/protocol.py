"""What jevc must know of a host, and the list of them."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Protocol, cast

Payload = Mapping[str, Any]


class Host(Protocol):
    TITLE: str
    CAN_ASK: bool  # whether a hook can put the choice to the user
    ENTRY: str  # the event that comes before a call

    def calls(self, payload: Payload) -> list[dict[str, str]]:
        """In Claude Code's vocabulary, with paths as the payload spells them."""

    def request(self, payload: Payload) -> str | None:
        """The user's last message, where the host keeps it."""


def host_named(name: str) -> Host:
    """A hook runs before every call, so it imports its own host alone."""
    return cast(Host, import_module(f"jevc.hosts.{name}"))
