"""The user's last message, from a Claude Code transcript."""

import re
import time

from jevc.hosts.protocol import Payload
from jevc.hosts.tools import object_at
from jevc.hosts.transcripts import last_rows, text_of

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
# Quotes inside JSON strings are escaped, so text cannot pass for one of these.
_MESSAGES = rb'^(?!.*"tool_result").*"(?:user|queued_command)"'
_WAITS = (0, 0.05, 0.1, 0.2)  # Claude Code writes the transcript a moment after the turn starts


def last_request(path: object, prompt_id: object) -> str | None:
    """None unless the transcript has reached this turn: an older message may hold old consent."""
    if not isinstance(path, str):
        return None
    turn = re.escape(prompt_id.encode()) if isinstance(prompt_id, str) else b"."
    for seconds in _WAITS:
        time.sleep(seconds)
        try:
            if next(last_rows(path, turn), None) is not None:
                return next(filter(None, map(_typed_text, last_rows(path, _MESSAGES))), None)
        except (OSError, ValueError):
            continue
    return None


def _typed_text(row: Payload) -> str | None:
    queued = object_at(row, "attachment")  # a message that was typed while the agent worked
    if any(row.get(key) or queued.get(key) for key in _NOT_TYPED):
        return None
    if queued.get("type") == "queued_command" and queued.get("commandMode", "prompt") == "prompt":
        content = queued["prompt"]
    elif row.get("type") == "user":
        content = row["message"]["content"]
    else:
        return None
    return "\n".join(part for part in text_of(content) if not part.startswith(_NOTICES))
