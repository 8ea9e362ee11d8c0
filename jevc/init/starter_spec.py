"""The first spec of a project."""

import json
import posixpath
import re
from collections.abc import Sequence

from jevc.emit.registry import TARGETS
from jevc.files.source import Source, relative
from jevc.prose.instruction_files import is_instruction_file
from jevc.wire.questions import DEFAULT_MODEL

SPEC_PATH = "prompts/guard.jevc.yaml"


def instruction_files(source: Source) -> list[str]:
    """Shallow ones first, so that of two copies the root's is the one that quotes name."""
    found = (path for path in source.files() if is_instruction_file(path))
    return sorted(found, key=lambda path: (path.count("/"), path.startswith("."), path))


def starter_spec(prompts: Sequence[str], for_claude: bool) -> str:
    lines = ["version: 1", f"model: {DEFAULT_MODEL}", "prompts:"]
    lines += [f"  - {_from_spec(path)}" for path in prompts]
    if for_claude or any(map(is_instruction_file, prompts)):
        hook = "claude-hook"
        if for_claude:
            hook += f": {{to: {_from_spec(TARGETS[hook].places[0])}}}"
        lines += ["state: tool-call", "emit:", f"  - {hook}"]
    else:
        lines += [
            "# state: state.schema.json  # the JSON Schema of what is judged",
            "verdicts: [deny, ask, allow]  # strictest first",
        ]
    return "\n".join(lines) + "\n"


def _from_spec(path: str) -> str:
    written = relative(path, posixpath.dirname(SPEC_PATH))
    is_plain = re.fullmatch(r"[\w./][\w./-]*", written)
    return written if is_plain else json.dumps(f"./{written}", ensure_ascii=False)
