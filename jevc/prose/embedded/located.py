"""A string's value, with the place in the source that each of its characters came from."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import NamedTuple

from jevc import limits

_WORD = re.compile(r"\w+")
_WHITE_ESCAPE = re.compile(r"\\\\|\\[nrt]")


class Unreadable(Exception):
    """The value cannot be known without running the program. The message says why."""


class Located(NamedTuple):
    text: str
    # One for each character that is not white space, so `dedent` and `strip` leave them true.
    offsets: Sequence[int] = ()
    is_known: bool = True  # False if it only stands for an expression, as `{name}` does


def aligned(text: str, written: str, start: int) -> Located:
    """`text` is the value of the literal `written`, which begins at the offset `start`.

    Words are matched, so that no language's escapes or folding need a second implementation.
    """
    written = _WHITE_ESCAPE.sub("  ", written)
    places = _word_places(text, written)
    offsets = []
    after = len(written)
    for index in reversed(range(len(text))):
        if not text[index].isspace():
            after = places[index] if index in places else _just_before(text[index], written, after)
            offsets.append(start + min(after, len(written) - 1))
    return Located(text, offsets[::-1])


def placeholder(text: str, offset: int) -> Located:
    return Located(text, [offset] * visible_length(text), is_known=False)


def joined(parts: Iterable[Located]) -> Located:
    texts: list[str] = []
    offsets: list[int] = []
    size = 0
    is_known = False
    for part in parts:
        size += len(part.text)
        if size > limits.FILE_BYTES:
            raise Unreadable(f"it is longer than {limits.FILE_BYTES:,} characters")
        texts.append(part.text)
        offsets += part.offsets
        is_known = is_known or part.is_known
    return Located("".join(texts), offsets, is_known)


def separated(parts: Iterable[Located], separator: Located) -> Located:
    pieces: list[Located] = []
    for part in parts:
        pieces += (separator, part)
    return joined(pieces[1:])


def filled(
    template: Located, slot: str, value_for: Callable[[str, str], Located | None]
) -> Located:
    """`slot` is a regex of a key and a format. `value_for` gets both, and may leave the slot open.

    A slot with an empty key gets its number among such slots.
    """
    parts: list[Located] = []
    numbers = count()
    done = shown = 0
    for match in re.finditer(slot, template.text):
        value = None if match[1] is None else value_for(match[1] or str(next(numbers)), match[2])
        if value is not None:
            before = template.text[done : match.start()]
            size = visible_length(before)
            parts += (Located(before, template.offsets[shown : shown + size]), value)
            done, shown = match.end(), shown + size + visible_length(match[0])
    return joined([*parts, Located(template.text[done:], template.offsets[shown:])])


def visible_length(text: str) -> int:
    return sum(map(len, text.split()))


def _word_places(text: str, written: str) -> dict[int, int]:
    """For each character of a word that is written as it reads: from its index to its offset."""
    ours, theirs = list(_WORD.finditer(text)), list(_WORD.finditer(written))
    our_words, their_words = [word[0] for word in ours], [word[0] for word in theirs]
    if our_words == their_words:
        blocks: Iterable[tuple[int, int, int]] = [(0, 0, len(ours))]
    else:
        blocks = SequenceMatcher(None, our_words, their_words).get_matching_blocks()
    places: dict[int, int] = {}
    for our, their, size in blocks:
        for value, source in zip(ours[our : our + size], theirs[their : their + size], strict=True):
            places.update(zip(range(*value.span()), range(*source.span()), strict=True))
    return places


def _just_before(character: str, written: str, offset: int) -> int:
    """Where a mark, or a letter of a word with an escape in it, stands before `offset`."""
    found = written.rfind(character, 0, offset)
    is_near = found >= 0 and not re.search(r"\w{9}|\w\s+\w", written[found + 1 : offset][:200])
    return found if is_near else offset
