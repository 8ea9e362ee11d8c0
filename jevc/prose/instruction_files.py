"""Which files coding agents read as instructions, and the folder that each one governs."""

import posixpath
import re
from typing import Literal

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
_IN_A_SKILL = r"(^|(^|/)\.\w+/)skills/[^/]+/"
_SAMPLE_FOLDER = (
    r"(?i)[._]*(examples?|samples?|templates?|(test[-_]?)?fixtures?|test[-_]?data|snapshots"
    r"|vendor|third[-_]party|node_modules)_*"
)

# Every instruction file's path holds one of these.
NAME_PARTS = (*_PER_FOLDER, "SKILL.md", ".mdc", "instructions.md", ".claude/rules/")


def is_instruction_file(path: str) -> bool:
    return posixpath.basename(path) in _PER_FOLDER or bool(_ELSEWHERE.search(path))


def is_always_on(path: str) -> bool:
    """Whether hosts apply it unasked to work on this project."""
    return is_instruction_file(path) and why_left_out(path) is None


def why_left_out(path: str) -> Literal["skill", "sample"] | None:
    """A skill binds only while it is in use, and a sample is about some other project."""
    # Below a host's own folder, `templates` is a topic and holds no samples.
    host = _HOST_FOLDER.search(path)
    folders = path[: host.start()].split("/") if host else path.split("/")[:-1]
    if any(re.fullmatch(_SAMPLE_FOLDER, folder) for folder in folders):
        return "sample"
    if posixpath.basename(path) == "SKILL.md" or re.search(_IN_A_SKILL, path):
        return "skill"
    return None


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
