"""Settings that stop a host from running any hook of ours."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from jevc.files.parsing import parse_json
from jevc.files.text import decode
from jevc.findings.model import InvalidInput
from jevc.hosts.protocol import Host
from jevc.hosts.settings import merged

# Gemini and Copilot allow comments in their JSON.
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


class Switch(NamedTuple):
    file: str
    key: str


def switch_that_is_off(host: Host, files: Mapping[str, bytes | None]) -> Switch | None:
    """Of `files`, a later one overrides an earlier one."""
    settings: dict[str, Any] = {}
    switch = None
    for path, data in files.items():
        own = parsed_settings(path, data)
        for key, value in own.items():
            settings[key] = merged(settings.get(key), value)
        if host.switch_that_is_off(own):
            switch = Switch(path, ".".join(host.switch_that_is_off(own)))
    return switch if host.switch_that_is_off(settings) else None


def parsed_settings(path: str, data: bytes | None) -> dict[str, Any]:
    """Empty if it is missing or cannot be read, since then it sets nothing."""
    try:
        text = decode(data or b"", path)
        if path.endswith(".toml"):
            import tomllib

            return tomllib.loads(text)
        parsed = parse_json(_STRING_OR_COMMENT.sub(r"\1", text), path).data
    except (InvalidInput, ValueError):
        return {}
    return parsed if isinstance(parsed, dict) else {}
