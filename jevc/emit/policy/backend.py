"""What a policy backend provides, beyond what every backend does."""

from collections.abc import Mapping
from typing import Any, Protocol

from jevc.emit.target import Backend
from jevc.program.model import Pattern


class PolicyBackend(Backend, Protocol):
    def matches(self, pattern: Pattern, state: Mapping[str, Any]) -> bool:
        """Whether our model of the host would fire on this call, given a pattern it accepted."""


class Inexact(Exception):
    """The host has no form for this. The message completes the sentence of the refusal."""
