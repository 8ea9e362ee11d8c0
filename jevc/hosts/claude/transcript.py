"""The user's last message, from the end of a Claude Code transcript that may be very long."""

import json
import mmap
import time
from collections.abc import Iterator
from typing import Any

# Claude Code files these under the user's name, and the user wrote none of them.
_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary")
_NOTICES = (
    "<task-notification>",
    "<system-reminder>",
    "<local-command-",
    "<bash-stdout>",
    "<bash-stderr>",
    "[Request interrupted",
)
_WAITS = (0, 0.05, 0.1, 0.2)  # Claude Code writes the transcript a moment after the turn starts


def last_request(path: object, prompt_id: object) -> str | None:
    """None unless the transcript has reached this turn: an older message may hold old consent."""
    if not isinstance(path, str):
        return None
    turn = prompt_id.encode() if isinstance(prompt_id, str) else b""
    for seconds in _WAITS:
        time.sleep(seconds)
        try:
            with (
                open(path, "rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as m,
            ):
                if m.rfind(turn) >= 0:
                    return next(filter(None, map(_typed_text, _user_rows(m))), None)
        except (OSError, ValueError):  # not there yet, empty, or with half a row
            continue
    return None


def _user_rows(transcript: mmap.mmap) -> Iterator[Any]:
    """The last one first. Quotes inside JSON strings are escaped, so text cannot pass for a key."""
    end = len(transcript)
    while (found := transcript.rfind(b'"user"', 0, end)) >= 0:
        start, stop = transcript.rfind(b"\n", 0, found) + 1, transcript.find(b"\n", found)
        line = transcript[start : stop if stop >= 0 else end]
        if b'"tool_result"' not in line:
            yield json.loads(line)
        end = start


def _typed_text(row: Any) -> str | None:
    if row.get("type") != "user" or any(map(row.get, _NOT_TYPED)):
        return None
    content = row["message"]["content"]
    parts = [content] if isinstance(content, str) else [b.get("text", "[image]") for b in content]
    return "\n".join(part for part in parts if not part.startswith(_NOTICES))
