"""What a call costs and how long it takes, from the usage in the recording."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from jevc.cases.recording import Usage
from jevc.cases.replay import Replay
from jevc.wire.models import DOLLARS_PER_INPUT_TOKEN, is_jev


class Cost(NamedTuple):
    calls: int  # that it is measured on
    input_tokens: float | None  # of a mean call; None if the server counted none
    dollars_per_1000: float | None  # None for a model with no known price
    median_seconds: float
    p95_seconds: float


def cost(run: Replay, model: str) -> Cost | None:
    """A call is all the answers about one state. None if none was recorded with its usage."""
    tokens, seconds = [], []
    for usages in _calls(run):
        seconds.append(max(usage.seconds for usage in usages))
        shares = [usage.token_share for usage in usages if usage.token_share is not None]
        if len(shares) == len(usages):
            tokens.append(sum(shares))
    if not seconds:
        return None
    mean = fmean(tokens) if tokens else None
    dollars = None
    if mean is not None and is_jev(model):
        dollars = 1000 * mean * DOLLARS_PER_INPUT_TOKEN
    seconds.sort()
    return Cost(len(seconds), mean, dollars, _quantile(seconds, 0.5), _quantile(seconds, 0.95))


def _calls(run: Replay) -> list[list[Usage]]:
    entries = run.recording.entries
    calls = {}
    for replayed in run.cases:
        for subject in replayed.subjects:
            keys = tuple(subject.keys[id] for id in subject.answers)
            usages = list(filter(None, (entries[key].usage for key in keys)))
            if usages and len(usages) == len(subject.keys):
                calls[keys] = usages
    return list(calls.values())


def _quantile(ordered: Sequence[float], share: float) -> float:
    return ordered[math.ceil(share * len(ordered)) - 1]
