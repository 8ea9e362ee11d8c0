"""Front matter and the scope that it sets.

Hosts accept `globs: *.py`, which is not YAML, so the few keys that matter are read by line.
"""

import glob
import posixpath
import re

from jevc.prose.bans import reads_as_ban
from jevc.prose.instruction_files import governed_folder

_FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"""["']?([\w.-]+)["']?:""")
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,])+")
_SENTENCE = re.compile(r"[^\W\d]{2} \S*[^\s,] \S|\b(?i:never|no|not|avoid) \S")
_HOST_KEY = re.compile(
    r"name|title|description|summary|globs|paths|applyTo|alwaysApply|excludeAgent|trigger|author"
    r"|when_to_use|argument-hint|(allowed-)?tools|model|hooks|license|compatibility|metadata|tags"
)
_COMMENT = re.compile(r"(^|\s)#.*")


def split_front_matter(text: str) -> tuple[str, str]:
    """The front matter without its fences, and the text with blank lines in its place.

    Prose between the fences stays in the text, since they may be two horizontal rules.
    """
    opening = _FENCE.match(text)
    closing = opening and _FENCE.search(text, opening.end())
    if not opening or not closing:
        return "", text
    matter = text[opening.end() : closing.start()]
    lines = [line for line in matter.split("\n") if line.strip()]
    first = next((line for line in lines if not line.startswith("#")), "")
    if lines and not _KEY.match(first):
        return "", text
    return matter, _prose_in(matter) + text[closing.end() :]


def _prose_in(matter: str) -> str:
    """Its lines, with those of each setting blank."""
    entries = _entries(matter)
    settings = set(filter(_is_setting, entries))
    if settings:  # then `#` starts a comment, and not a heading
        settings.update(entry for entry in entries if re.fullmatch(r"#.*\s*", entry))
    return "\n".join("\n" * entry.count("\n") if entry in settings else entry for entry in entries)


def _entries(matter: str) -> list[str]:
    """Each key with its value. A list is the value only of a key that has none on its own line."""
    entries = []
    for entry in re.split(r"\n(?=[^\s\]}-])", matter):
        first_line = _COMMENT.sub("", entry.partition("\n")[0]).rstrip()
        entries += [entry] if first_line.endswith(":") else re.split(r"\n(?=- )", entry)
    return entries


def _is_setting(entry: str) -> bool:
    """A key that hosts read, or one that looks like theirs and holds no sentence."""
    key = _KEY.match(entry)
    if key is None:
        return False
    if _HOST_KEY.fullmatch(key[1]):
        return True
    looks_like_one = key[1][0].islower() or bool(_HOST_KEY.fullmatch(key[1].lower()))
    return looks_like_one and not reads_as_ban(key[1]) and not _SENTENCE.search(entry)


def scope_of(path: str, matter: str) -> tuple[str, ...]:
    """Root-relative globs for the files that a prompt is about; empty when it is about all."""
    fields = _fields(matter)
    globs = [
        *map(_at_any_depth, _globs(fields.get("paths", []))),
        *_globs(fields.get("applyTo", [])),
    ]
    if "".join(fields.get("alwaysApply", [])).lower() != "true":
        globs += map(_at_any_depth, _globs(fields.get("globs", [])))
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


def _at_any_depth(written: str) -> str:
    """Cursor and Claude Code match a bare name in every folder, as `.gitignore` does."""
    sign = "!" if written.startswith("!") else ""
    return written if "/" in written.rstrip("/") else f"{sign}**/{written.removeprefix('!')}"


def _inside(folder: str, written: str) -> str:
    sign = "!" if written.startswith("!") else ""
    return sign + posixpath.join(folder, written.removeprefix("!").removeprefix("./").lstrip("/"))
