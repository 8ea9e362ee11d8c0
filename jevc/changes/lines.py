"""Which lines of a text are new. One that only moved, or was indented anew, is not."""

from collections import Counter
from collections.abc import Sequence

# Of several equal lines, the old ones are those that kept their neighbours: both, one, or none.
_CONTEXTS = ((-1, 0, 1), (-1, 0), (0, 1), (0,))


def new_lines(before: Sequence[str], after: Sequence[str]) -> list[int]:
    """The indexes in `after` of the lines that `before` lacks, in linear time."""
    old = ["", *(line.strip() for line in before), ""]
    new = ["", *(line.strip() for line in after), ""]
    start, old_end, new_end = 1, len(old) - 1, len(new) - 1
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end -= 1
        new_end -= 1
    old_left = list(range(start, old_end))
    new_left = list(range(start, new_end))
    for offsets in _CONTEXTS:
        old_keys = {index: _context(old, index, offsets) for index in old_left}
        new_keys = {index: _context(new, index, offsets) for index in new_left}
        old_left = _unpaired(old_keys, Counter(new_keys.values()))
        new_left = _unpaired(new_keys, Counter(old_keys.values()))
    return [index - 1 for index in new_left]


def _context(lines: Sequence[str], index: int, offsets: Sequence[int]) -> str:
    return "\n".join(lines[index + offsets[0] : index + offsets[-1] + 1])


def _unpaired(keys: dict[int, str], partners: Counter[str]) -> list[int]:
    left = []
    for index, key in keys.items():
        if partners[key]:
            partners[key] -= 1
        else:
            left.append(index)
    return left


def in_parts(text: str, size: int) -> list[str]:
    """Cut at line ends where there are any."""
    parts = []
    start = 0
    while len(text) - start > size:
        end = text.rfind("\n", start, start + size) + 1 or start + size
        parts.append(text[start:end])
        start = end
    return [*parts, text[start:]]
