"""A policy file's comments and values. Every string is quoted, as the hosts read YAML 1.2."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from math import nextafter

from jevc.emit.code.literals import PYTHON, comment, header, quoted
from jevc.emit.policy.decision_list import Cut
from jevc.emit.target import Job
from jevc.program.model import Citation

_YAML = PYTHON._replace(indent="  ")


def heading(job: Job, caveats: Iterable[str]) -> list[str]:
    lines = [header(job, _YAML, ())]
    for text in caveats:
        lines += comment(text, _YAML)
    return lines


def quotes(sources: Iterable[Citation], depth: int) -> Iterator[str]:
    for source in dict.fromkeys(sources):
        yield from comment(f"{source.file}: {source.quote}", _YAML, depth)


def strings(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(quoted, texts))}]"


def decimal(number: float) -> str:
    """With no exponent, which bouncer refuses."""
    return format(Decimal(repr(number)), "f")


def least_above(cut: Cut) -> float:
    return nextafter(cut.at, 2) if cut.is_strict else cut.at


def most_below(cut: Cut) -> float:
    return cut.at if cut.is_strict else nextafter(cut.at, -1)
