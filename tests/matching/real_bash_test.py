import random
import sys

import pytest

from tests.support.file_lines import random_line, wrong_results


@pytest.mark.skipif(sys.platform != "linux", reason="the lines use GNU's options")
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_writes_is_never_false_for_a_written_file_nor_true_for_one_that_cannot_be(seed, tmp_path):
    rng = random.Random(seed)
    seen = []
    for _ in range(12):
        wrong, truths = wrong_results(random_line(rng), tmp_path.resolve())
        assert wrong == []
        seen += truths
    assert seen.count(True) > 12
    assert seen.count(False) > seen.count(None)
