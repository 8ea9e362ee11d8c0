import random
from collections import Counter

import pytest

from jevc.changes.lines import in_parts, new_lines


@pytest.mark.parametrize(
    ("before", "after", "indexes"),
    [
        ("a b c", "a b c", []),
        ("a b c", "c a b", []),
        ("a b c", "a n b c", [1]),
        ("a x b c d", "n x m a x b c e", [0, 1, 2, 7]),
        ("a x b c d", "n a x b c x e", [0, 5, 6]),
    ],
)
def test_of_equal_lines_the_one_in_new_surroundings_is_new(before, after, indexes):
    assert new_lines(before.split(), after.split()) == indexes


def test_indentation_does_not_count():
    assert new_lines(["if a:", "  b"], ["try:", "  if a:", "    b"]) == [0]


def test_exactly_the_surplus_of_each_line_is_new():
    rng = random.Random(1)
    for _ in range(300):
        before = rng.choices("abcd", k=rng.randrange(12))
        after = rng.choices("abcde", k=rng.randrange(12))
        new = Counter(after[index] for index in new_lines(before, after))
        assert new == Counter(after) - Counter(before)


@pytest.mark.parametrize("text", ["", "ab\ncd\nef\n", "abcdefghijkl", "a\n" + "b" * 9 + "\nc"])
def test_parts_lose_nothing_and_keep_their_size(text):
    parts = in_parts(text, 5)
    assert "".join(parts) == text
    assert max(map(len, parts)) <= 5
