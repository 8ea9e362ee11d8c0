"""Front matter and the scope that it sets.

Hosts accept `globs: *.py`, which is not YAML, so the few keys that matter are read by line.
"""

import glob
import posixpath
import re

from jevc.prose.instruction_files import governed_folder

_FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"""["']?([\w.-]+)["']?:""")
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,])+")
_COMMENT = re.compile(r"(^|\s)#.*")


def split_front_matter(text: str) -> tuple[str, str]:
    """The front matter without its fences, and the text with blank lines in its place."""
    opening = _FENCE.match(text)
    closing = opening and _FENCE.search(text, opening.end())
    if not opening or not closing:
        return "", text
    matter = text[opening.end() : closing.start()]
    lines = [line for line in matter.split("\n") if line.strip()]
    first = next((line for line in lines if not line.startswith("#")), "")
    if lines and not _KEY.match(first):  # prose between two horizontal rules
        return "", text
    return matter, "\n" * text.count("\n", 0, closing.end()) + text[closing.end() :]


def scope_of(path: str, matter: str) -> tuple[str, ...]:
    """Root-relative globs for the files that a prompt is about; empty when it is about all."""
    fields = _fields(matter)
    globs = [*_globs(fields.get("paths", [])), *_globs(fields.get("applyTo", []))]
    if "".join(fields.get("alwaysApply", [])).lower() != "true":
        # Cursor matches a bare name at any depth.
        globs += [name if "/" in name else f"**/{name}" for name in _globs(fields.get("globs", []))]
    folder = glob.escape(governed_folder(path))
    if not globs or {"**", "**/*", "**/**"}.intersection(globs):
        return (f"{folder}/**",) if folder else ()
    return tuple(dict.fromkeys(_inside(folder, written) for written in globs))


def _fields(matter: str) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in matter.split("\n"):
        if key := _KEY.match(line):
            lines = fields.setdefault(key[1], [])
            line = line[key.end() :]
        lines.append(_COMMENT.sub("", line).strip())
    return fields


def _globs(lines: list[str]) -> list[str]:
    value = ",".join(line.removeprefix("- ") for line in lines if line)
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    globs = (part.strip().strip("\"'") for part in _GLOB.findall(value))
    return [name for name in globs if name not in ("", "null", "~", "|", "|-", ">", ">-")]


def _inside(folder: str, written: str) -> str:
    sign = "!" if written.startswith("!") else ""
    return sign + posixpath.join(folder, written.removeprefix("!").removeprefix("./").lstrip("/"))
