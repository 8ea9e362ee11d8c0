"""The benchmarks and the fuzzers are run by hand, so a rename could break one unseen."""

from importlib import import_module

import pytest

from benchmarks.__main__ import NAMES
from tests.support.machine import REPOSITORY

FUZZERS = sorted(path.stem for path in (REPOSITORY / "fuzz").glob("[a-z]*.py"))


@pytest.mark.parametrize("name", NAMES)
def test_benchmark_loads(name):
    assert callable(import_module(f"benchmarks.{name}").measure)


@pytest.mark.parametrize("name", FUZZERS)
def test_fuzzer_loads(name):
    assert import_module(f"fuzz.{name}").__doc__
