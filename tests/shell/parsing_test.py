import json
import random
import subprocess
import sys

import pytest

from jevc.shell.compounds import parse_fully
from jevc.shell.model import Budget, Unparsed
from jevc.shell.parsing import parse_plain
from tests.support.machine import shared_data
from tests.support.shell_lines import random_line


def compare_readers(lines):
    """How many of the lines are plain. Each of those must read as it does with the grammar."""
    plain = 0
    for line in lines:
        try:
            statement = parse_plain(line)
        except Unparsed:
            continue
        assert statement == parse_fully(line, Budget()), line
        plain += 1
    return plain


def test_a_plain_line_reads_as_it_does_with_the_grammar():
    rng = random.Random(3)
    odd = ["", "a &&", "a |\nb", "a; ;b", "a >| b", "a ${x:-b;c}", 'a "${x%"b;c"}"', "a >&2 && ! b"]
    assert compare_readers([*odd, *(random_line(rng, depth=2) for _ in range(400))]) > 50


@pytest.mark.slow
def test_most_real_lines_are_plain():
    rows = shared_data("traffic", "codex.jsonl").read_text(encoding="utf-8").splitlines()
    assert compare_readers(json.loads(row)["command"] for row in rows) > 0.8 * len(rows)


def test_a_plain_line_does_not_import_the_grammar():
    script = """
import sys
from jevc.shell.commands import simple_commands
assert len(simple_commands('cd a && git push -f "$remote" 2>&1 | tail > log')) == 3
print("tree_sitter" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
