"""Copilot running Claude Code's entries: that host's names for the tools, and its own arguments."""

from jevc.hosts import claude, copilot
from jevc.hosts.protocol import Payload
from jevc.hosts.tools import object_at, text_at
from jevc.session.calls import ToolCall

_OWN_NAMES = {tool.name: name for name, tool in copilot.TOOLS.items() if not tool.patch}

MARKS = ("timestamp",)
EVENTS = claude.EVENTS
TOOLS = {name: copilot.TOOLS[own_name] for name, own_name in _OWN_NAMES.items()}
REPLIES = claude.REPLIES


def calls(payload: Payload) -> list[ToolCall]:
    return copilot.calls_of(_own_name(payload), payload.get("tool_input"))


def ended_well(payload: Payload) -> bool:
    result = object_at(payload, "tool_result")
    kind, text = result.get("result_type"), result.get("text_result_for_llm")
    return copilot.succeeded(_own_name(payload), kind, text)


def request(payload: Payload) -> str | None:
    return None


def _own_name(payload: Payload) -> str:
    name = text_at(payload, "tool_name")
    return _OWN_NAMES.get(name, name)
