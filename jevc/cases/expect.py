"""`expect`: inclusive bounds on an answer."""

from collections.abc import Iterator, Mapping
from typing import Any

from jevc.findings.wording import listed
from jevc.program.answers import number_text
from jevc.wire.answers import Answer


def tidy(number: float) -> float:
    """Without float noise: the API sends 0.8099999999999999 for 0.81."""
    return round(number, 12)


def band_misses(id: str, band: Mapping[str, Any], answer: Answer) -> Iterator[tuple[str, str]]:
    """Each key of the band that the checked `answer` breaks, with a message."""
    for key, bound in band.items():
        name, _, side = key.partition("_")
        if name == "choice":
            options = bound if side else [bound]
            if answer["choice"] not in options:
                yield key, f"`{id}` chose `{answer['choice']}`, expected {listed(options)}"
        elif name == "prob":
            for outcome, limit in bound.items():
                subject = f"`{id}` gives `{outcome}` the probability"
                yield from _miss(key, subject, answer["probabilities"][outcome], limit)
        else:
            yield from _miss(key, f"`{id}` has {name}", answer[name], bound)


def _miss(key: str, subject: str, value: float, bound: float) -> Iterator[tuple[str, str]]:
    is_floor = key.endswith("_gte")
    holds = tidy(value) >= tidy(bound) if is_floor else tidy(value) <= tidy(bound)
    if holds:
        return
    got = number_text(value)
    if got == number_text(bound):
        got = str(tidy(value))
    side = "least" if is_floor else "most"
    yield key, f"{subject} {got}, expected at {side} {bound:g}"
