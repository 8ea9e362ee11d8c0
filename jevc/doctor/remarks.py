"""What the doctor says, and how it is printed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from jevc.findings.wording import counted


class Remark(NamedTuple):
    kind: Literal["ok", "gap", "note"]  # a note is about what no file can mend or show
    text: str
    mend: str = ""


Report = Mapping[str, Sequence[Remark]]  # by what they are about


def gaps(report: Report) -> list[Remark]:
    found = []
    for remarks in report.values():
        found += [remark for remark in remarks if remark.kind == "gap"]
    return found


def lines(report: Report) -> Iterator[str]:
    for subject, remarks in report.items():
        yield subject
        for remark in remarks:
            yield f"  {remark.kind:<5} {remark.text}"
            if remark.mend:
                yield f"        mend: {remark.mend}"
    count = len(gaps(report))
    yield f"Failed: {counted(count, 'gap')}." if count else "The rules are in force."
