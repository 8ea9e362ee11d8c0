"""Which files coding agents read as instructions, and the folder that each one governs."""

import posixpath
import re

_PER_FOLDER = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md", ".cursorrules")
_ELSEWHERE = re.compile(
    r"\.mdc$|(^|/)("
    r"SKILL\.md"
    r"|\.github/copilot-instructions\.md"
    r"|\.github/instructions/.+\.instructions\.md"
    r"|\.claude/rules/.+\.md"
    r")$"
)
_HOST_FOLDER = re.compile(r"(^|/)\.(agents|claude|codex|cursor|gemini|github)/")


def is_instruction_file(path: str) -> bool:
    return posixpath.basename(path) in _PER_FOLDER or bool(_ELSEWHERE.search(path))


def governed_folder(path: str) -> str:
    """The folder to which a host applies the file. Empty for the root, and for any other prompt."""
    if not is_instruction_file(path):
        return ""
    folder, name = posixpath.split(path)
    host = _HOST_FOLDER.search(path)
    # `.github/AGENTS.md` is about `.github`, but `.claude/CLAUDE.md` is about the folder above.
    if name in _PER_FOLDER and not (host and name == f"{host[2].upper()}.md"):
        return folder
    return path[: host.start()] if host else ""
