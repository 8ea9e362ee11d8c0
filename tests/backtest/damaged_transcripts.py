"""Transcripts with random damage, for a test and for the fuzzer."""

import copy
import json
from functools import cache

from jevc.backtest import printers
from jevc.backtest.sessions import backtest_sessions
from jevc.files.source import Overlay
from jevc.spec.loader import load_spec
from tests.support.transcripts import CLAUDE_ROWS, CODEX_ROWS, SPEC, as_lines, claude_call

ODD_VALUES = (None, True, 7, 1e999, [], {}, [None], {"type": []}, "", "\0", "\ud800", "~x/", "..")
ODD_TEXTS = ("\0", "\ud83d", "\n", '"', "\\", "*** Move to: ", "tools.apply_patch(", "C:\\", "/")
LAST = claude_call("Bash", command="git push --force")


def damaged(rng):
    rows = copy.deepcopy(rng.choice((CLAUDE_ROWS, CODEX_ROWS, CLAUDE_ROWS + CODEX_ROWS)))
    for _ in range(rng.randint(1, 6)):
        _damage(rng.choice(rows), rng)
    data = bytearray(as_lines(rows))
    for _ in range(rng.randrange(3)):
        start = rng.randrange(len(data))
        data[start : start + rng.randrange(9)] = rng.randbytes(rng.randrange(3))
    return bytes(data)


def _damage(holder, rng):
    key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    value = holder[key]
    if value and isinstance(value, dict | list) and rng.random() < 0.85:
        _damage(value, rng)
    elif isinstance(value, str) and rng.random() < 0.6:
        at = rng.randint(0, len(value))
        holder[key] = value[:at] + rng.choice(ODD_TEXTS) + value[at:]
    else:
        holder[key] = copy.deepcopy(rng.choice(ODD_VALUES))


@cache
def _program():
    return load_spec(Overlay({"guard.jevc.yaml": SPEC.encode()}), "guard.jevc.yaml").program


def check_transcript(data, folder):
    """Nothing crashes, every row is counted, and a sound call after the damage is still judged."""
    data += b"\n" + as_lines([LAST])
    (folder / "a.jsonl").write_bytes(data)
    [backtest], reading = backtest_sessions(str(folder), [_program()], str(folder))
    rows = [line for line in data.split(b"\n") if line.strip()]
    assert reading.understood + reading.skipped == len(rows)
    assert backtest.rules["force_push"].fired >= 1
    assert backtest.stopped <= backtest.judged
    tested = [printers.Tested("guard.jevc.yaml", _program(), backtest)]
    assert json.loads(printers.as_json(tested, reading)) and printers.as_text(tested, reading)
