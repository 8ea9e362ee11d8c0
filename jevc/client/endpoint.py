"""Where calls go, and with which key. Both come from the environment alone, never from a spec."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from jevc.errors import ApiError

DEFAULT_HOST = "api.typesafe.ai"
_VISIBLE_ASCII = re.compile(r"[!-~]+")


@dataclass(frozen=True)
class Endpoint:
    host: str  # all that a message shows: a gateway's path may hold a token
    url: str = field(repr=False)
    key: str | None = field(repr=False)


def endpoint() -> Endpoint:
    """Raises ApiError, saying what to set, if no call could succeed."""
    base = os.environ.get("TYPESAFE_BASE_URL", "").strip() or f"https://{DEFAULT_HOST}"
    key = os.environ.get("TYPESAFE_API_KEY") or None
    host = _host(base)
    if host is None:
        raise ApiError(
            f"TYPESAFE_BASE_URL must look like https://{DEFAULT_HOST} or http://127.0.0.1:8000, "
            "with no user name, password or query"
        )
    if key is None and urlsplit(base).hostname == DEFAULT_HOST:
        raise ApiError(
            "asking the model needs a key: set TYPESAFE_API_KEY, "
            "or set TYPESAFE_BASE_URL to a server that needs none"
        )
    if key is not None and not _VISIBLE_ASCII.fullmatch(key):
        raise ApiError(
            "TYPESAFE_API_KEY holds white space or a character that is not ASCII; copy it again"
        )
    root = base.rstrip("/").removesuffix("/v1/systemone").removesuffix("/v1")
    return Endpoint(host, f"{root}/v1/systemone", key)


def _host(base: str) -> str | None:
    try:
        parts = urlsplit(base)
        _ = parts.port  # raises unless it is a number in range
    except ValueError:
        return None
    is_plain = "@" not in parts.netloc and not re.search(r"[\s?#]", base) and base.isprintable()
    is_web = parts.scheme in ("http", "https") and parts.hostname
    return parts.netloc if is_plain and is_web else None
