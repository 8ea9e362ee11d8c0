"""A new spec: its name and its text."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from jevc.files.naming import SUFFIX
from jevc.files.source import relative
from jevc.prose.addresses import split_address
from jevc.prose.instruction_files import is_instruction_file
from jevc.wire.questions import DEFAULT_MODEL

FOLDER = "prompts"
_GUARD = "guard"
_EVERY_SKILL = "**/SKILL.md"
# Words that say nothing of what a prompt is for.
_FILLERS = {"system", "prompt", "prompts", "template", "instructions", "content", "messages"}
_FILLERS |= {"build", "create", "get", "make"}


@dataclass(frozen=True)
class Starter:
    """Every path is relative to the root."""

    prompts: Sequence[str]  # FILE, or FILE#NAME
    hooks: Mapping[str, str] = field(default_factory=dict)  # by target: its host's file
    left_out: Mapping[str, str] = field(default_factory=dict)  # by path: what kind of file it is
    folder: str = FOLDER  # of the spec

    @property
    def is_guard(self) -> bool:
        return bool(self.hooks) or any(map(is_instruction_file, self.prompts))

    def paths(self) -> list[str]:
        """Where the spec may go, the best place first."""
        names = [_GUARD] if self.is_guard else _names(self.prompts[0])
        return [f"{self.folder}/{name}{SUFFIX}" for name in names]

    def text(self) -> str:
        lines = ["version: 1", f"model: {DEFAULT_MODEL}", "prompts:"]
        lines += [f"  - {_from_spec(prompt, self.folder)}" for prompt in self.prompts]
        lines += dict.fromkeys(self._exclusions())
        if self.is_guard:
            lines += self._guard_lines()
        else:
            lines.append("# state: state.schema.json  # the JSON Schema of what is judged")
            lines.append("# emit: [python]  # or sdk, for TypeScript")
        return "\n".join(lines) + "\n"

    def _exclusions(self) -> Iterator[str]:
        for path, kind in self.left_out.items():
            if posixpath.basename(path) == "SKILL.md":
                path, kind = _EVERY_SKILL, "skill"
            excluded = json.dumps(f"!{relative(path, self.folder)}", ensure_ascii=False)
            yield f"  - {excluded}  # a {kind}: its rules do not always apply"

    def _guard_lines(self) -> Iterator[str]:
        if len(self.prompts) > 1:
            yield "residual: false  # agents read each file itself, and nothing reads them joined"
        yield "state: tool-call"
        yield "emit:"
        for target, place in self.hooks.items():
            yield f"  - {emit_entry(target, place)}"
        if not self.hooks:
            yield "  - claude-hook"


def emit_entry(target: str, place: str) -> str:
    return f"{target}: {{to: {_from_spec(place, FOLDER)}}}"


def _names(prompt: str) -> list[str]:
    """`app/checks.py#SPAM_PROMPT` is `spam`, or else `checks_spam`, or else `app_checks_spam`."""
    path, fragment = split_address(prompt)
    folder, file = posixpath.split(path)
    names = []
    words: list[str] = []
    for part in (fragment, posixpath.splitext(file)[0], posixpath.basename(folder)):
        words = [word for word in _words(part) if word not in _FILLERS] + words
        if words:
            names.append("_".join(words))
    return [*names, "_".join([*words, "prompt"])]


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return re.findall(r"[^\W\d_][^\W_]*", spaced.lower())


def _from_spec(address: str, folder: str) -> str:
    path, fragment = split_address(address)
    written = relative(path, folder) + fragment
    is_plain = re.fullmatch(r"[\w./][\w./#-]*", written)
    return written if is_plain else json.dumps(f"./{written}", ensure_ascii=False)
