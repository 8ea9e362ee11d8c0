"""Model names, as the API and its gateways spell them, and what a call costs."""

import re

DOLLARS_PER_INPUT_TOKEN = 0.042 / 1_000_000  # Jev's list price; output is free

_JEV = r"(?:(?:.+/)?typesafe(?:-ai)?/)?jev"
_JEV_ALIAS = re.compile(rf"{_JEV}(?:-latest|-preview)?")
_JEV_BUILD = re.compile(rf"{_JEV}-(?P<minor>\d+\.\d+)(?:\.(?P<patch>\d+))?(?:-(?P<date>\d{{8}}))?")


def is_alias(name: str) -> bool:
    """Whether the model behind this name can change."""
    name = name.lower()
    return bool(_JEV_ALIAS.fullmatch(name)) or name.endswith(("-latest", ":latest"))


def is_jev(name: str) -> bool:
    name = name.lower()
    return bool(_JEV_ALIAS.fullmatch(name) or _JEV_BUILD.fullmatch(name))


def same_model(pinned: str, served: str) -> bool:
    """Whether an answer from `served` will do for `pinned`. An alias accepts any Jev build."""
    pinned, served = (name.lower().removesuffix(":latest") for name in (pinned, served))
    if _JEV_ALIAS.fullmatch(pinned):
        return is_jev(served)
    wanted, got = _JEV_BUILD.fullmatch(pinned), _JEV_BUILD.fullmatch(served)
    if wanted and got:
        same_date = not (wanted["date"] and got["date"]) or wanted["date"] == got["date"]
        return same_date and _version(wanted) == _version(got)
    if wanted or got:
        return False
    # A proxy may add or drop its route: `local/org/model` for `org/model`.
    return f"/{pinned}".endswith(f"/{served}") or f"/{served}".endswith(f"/{pinned}")


def _version(build: re.Match[str]) -> str:
    return f"{build['minor']}.{build['patch'] or 0}"
