import random

import pytest

from jevc.prose.instruction_files import NAME_PARTS
from jevc.sources import listing


@pytest.mark.parametrize("bytes_for_a_regex", [0, 10**9])
def test_both_searches_find_the_paths_that_hold_a_part(monkeypatch, bytes_for_a_regex):
    monkeypatch.setattr(listing, "_WORTH_A_REGEX", bytes_for_a_regex)
    rng = random.Random(0)
    pieces = [*NAME_PARTS, "a/", "b/", ".md", "README", "AGENTS", "é", "abc"]
    paths = sorted({"".join(rng.choices(pieces, k=3)) + "x" * (n % 2) for n in range(500)})
    output = "".join(f"H 100644 {'abc0' * 10} 0\t{path}\0" for path in paths).encode()
    for folder, parts in [("", NAME_PARTS), ("a", NAME_PARTS), ("", ("abc", "é"))]:
        inside = [path for path in paths if not folder or path.startswith(f"{folder}/")]
        expected = [path for path in inside if any(part in path for part in parts)]
        assert expected and listing.Listing(output).paths(folder, parts) == expected
