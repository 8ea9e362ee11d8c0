"""What a sample of this size can show: intervals and exact tests."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

_Z = 1.959964  # 95%

Interval = tuple[float, float]


class Paired(NamedTuple):
    """Two ways to answer, on the same cases."""

    n: int
    first: float  # its accuracy
    second: float
    difference: float  # the first less the second
    interval: Interval  # of the difference
    p: float


def wilson(share: float, n: int) -> Interval:
    pull = _Z**2 / n
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, middle - half), min(1.0, middle + half)


def paired(outcomes: Iterable[tuple[bool, bool]]) -> Paired | None:
    """From whether the first and the second were right, case by case. None with no case."""
    counts = Counter(outcomes)
    n = counts.total()
    if not n:
        return None
    both, wins, losses = counts[True, True], counts[True, False], counts[False, True]
    return Paired(
        n,
        first=(both + wins) / n,
        second=(both + losses) / n,
        difference=(wins - losses) / n,
        interval=_bonett_price(wins, losses, n),
        p=_mcnemar(wins, losses),
    )


def _bonett_price(wins: int, losses: int, n: int) -> Interval:
    """Wald's interval after adding one win and one loss, which keeps it honest on few cases."""
    won, lost = (wins + 1) / (n + 2), (losses + 1) / (n + 2)
    middle = won - lost
    half = _Z * math.sqrt((won + lost - middle**2) / (n + 2))
    return max(-1.0, middle - half), min(1.0, middle + half)


def _mcnemar(wins: int, losses: int) -> float:
    """Exact and two-sided."""
    return min(1.0, 2 * at_most(min(wins, losses), wins + losses, 0.5))


def at_most(count: int, n: int, rate: float) -> float:
    """The chance of at most `count` events in `n` trials. `rate` is strictly between 0 and 1."""
    if count >= n:
        return 1.0
    if count > n * rate:  # the sum below needs terms that shrink
        return 1 - at_most(n - count - 1, n, 1 - rate)
    ways = math.lgamma(n + 1) - math.lgamma(count + 1) - math.lgamma(n - count + 1)
    term = math.exp(ways + count * math.log(rate) + (n - count) * math.log1p(-rate))
    total = term
    for events in range(count, 0, -1):
        term *= events * (1 - rate) / ((n - events + 1) * rate)
        total += term
        if term <= total * 1e-17:
            break
    return min(total, 1.0)
