"""How a spec names a prompt that lives inside another file: `FILE#NAME` or `FILE#/pointer`."""

import posixpath

# By a file's suffix: its language, which is a key of `jevc.prose.embedded.extractors.EXTRACTORS`.
_LANGUAGES = {
    ".py": "python",
    **dict.fromkeys((".js", ".mjs", ".cjs", ".jsx"), "javascript"),
    **dict.fromkeys((".ts", ".mts", ".cts"), "typescript"),
    ".tsx": "tsx",
    **dict.fromkeys((".yaml", ".yml"), "yaml"),
    ".json": "json",
}


def language_of(path: str) -> str | None:
    """None for a file that is prose from start to end."""
    return _LANGUAGES.get(posixpath.splitext(path)[1].lower())


def split_address(written: str) -> tuple[str, str]:
    """The file, and the fragment with its `#`. Any other `#`, as in `c#/AGENTS.md`, is a letter."""
    for index, character in enumerate(written):
        if character == "#" and language_of(written[:index]):
            return written[:index], written[index:]
    return written, ""
